package flux

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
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
			c.implyStore(n, id)
			if tree.IsTrue(ref, "optional") {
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
	if n.parent == nil && !isExempt(k.Item) {
		for range maxRepeats {
			s.fillOwn(k.get("postBuild", "substitute"))
		}
	}
	return s
}

// fillOwn is for a bootstrap Kustomization. Since that applies itself, its next run has the values of substitute with
// their own variables filled in.
func (s substitution) fillOwn(substitute *yaml.Node) {
	before := maps.Clone(s.Known)
	for key, value := range tree.Pairs(substitute) {
		v, isSettled := before[key.Value], true
		filled, err := envsubst.Eval(value.Value, func(name string) (string, bool) {
			used, isKnown := before[name]
			if !isKnown {
				used.Unknown = s.Lacks
			}
			v.Unknown, v.IsSecret = cmp.Or(v.Unknown, used.Unknown), v.IsSecret || used.IsSecret
			isSettled = isSettled && !strings.Contains(used.Value, "${")
			return used.Value, true
		})
		if err == nil && isSettled { // the build reports what cannot be parsed
			v.Value = strings.ReplaceAll(filled, "\n", "")
			s.Known[key.Value] = v
		}
	}
}

func isNotHere(id finding.ID) string { return fmt.Sprintf("%s is not in the repository", id) }
