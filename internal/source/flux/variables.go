package flux

import (
	"fmt"
	"iter"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// variable is one of a Kustomization's postBuild.
type variable struct {
	Value    string
	At       finding.Position
	IsSecret bool
	// Unknown says why its value is not known, or is "".
	Unknown string
}

func (v variable) setting(name string) model.Setting {
	switch {
	case v.Unknown != "":
		v.Value = "(unknown)"
	case v.IsSecret:
		v.Value = "(hidden)"
	}
	return model.Setting{Name: "${" + name + "}", Value: v.Value, Source: v.At}
}

var variableName = regexp.MustCompile(`^[_a-zA-Z][_a-zA-Z0-9]*$`)

// variablesOf reads substituteFrom in order, and then substitute. The last to give a variable wins.
func (c *cluster) variablesOf(n *node) substitution {
	k := n.object
	s := substitution{
		Known: map[string]variable{}, Kustomization: k.ID, At: k.at(k.get("postBuild")), Lenient: c.controllers.lenient,
		Always: k.text("postBuild", "substituteStrategy") == "Always",
	}
	set := func(from object, key *yaml.Node, value *yaml.Node, v variable) {
		if !variableName.MatchString(key.Value) && !v.IsSecret {
			s.Faults = append(s.Faults, from.messagef(value, "is no name of a variable, so Flux fails %s", k.ID))
		} else if !variableName.MatchString(key.Value) { // it may be a piece of a value
			s.Faults = append(s.Faults, from.messagef(nil, "has a key that is no name of a variable, so Flux fails %s", k.ID))
		}
		v.Value, v.At = strings.ReplaceAll(v.Value, "\n", ""), from.at(value)
		s.Known[key.Value] = v
	}
	for _, ref := range tree.Items(k.get("postBuild", "substituteFrom")) {
		id := finding.ID{Kind: tree.Text(ref, "kind"), Namespace: k.ID.Namespace, Name: tree.Text(ref, "name")}
		store, isKnown := c.findStore(id)
		if !isKnown {
			n.lacksObject = true
			if isTrue(tree.Get(ref, "optional")) {
				s.MayLack = isNotHere(id)
			} else {
				s.Lacks = isNotHere(id)
			}
			continue
		}
		for key, value := range entriesOf(store) {
			// What SOPS adds to a file of variables is gone once that is decrypted.
			if text, why, err := readEntry(store, key.Value); err != nil {
				s.Faults = append(s.Faults, finding.Split(err)...)
			} else if !strings.HasPrefix(key.Value, "sops_") {
				set(store, key, value, variable{Value: text, IsSecret: manifest.IsSecret(store.Item), Unknown: why})
			}
		}
	}
	for key, value := range tree.Pairs(k.get("postBuild", "substitute")) {
		set(k, key, value, variable{Value: tree.Text(value)})
	}
	return s
}

func isNotHere(id finding.ID) string { return fmt.Sprintf("%s is not in the repository", id) }

// findStore returns a ConfigMap or a Secret. One in the --clusters files stands for one that is encrypted.
func (c *cluster) findStore(id finding.ID) (object, bool) {
	store, isKnown := c.find(id)
	if listed, isListed := c.Listed(id); isKnown && isListed {
		for key := range entriesOf(store) {
			if _, why, _ := readEntry(store, key.Value); why != "" {
				return newObject(listed, nil), true
			}
		}
	}
	return store, isKnown
}

func entriesOf(store object) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for _, section := range []string{"data", "stringData"} {
			for key, value := range tree.Pairs(tree.Get(store.Item.YNode(), section)) {
				if !yield(key, value) {
					return
				}
			}
		}
	}
}

// readEntry returns the text under a key, or else why that is unknown.
func readEntry(store object, key string) (text, whyUnknown string, err error) {
	text, node, err := store.Entry(key)
	if unknown.IsCiphertext(text) || node != nil && unknown.IsCiphertext(node.Value) {
		return text, store.ID.String() + " is encrypted", nil
	}
	return text, "", err
}
