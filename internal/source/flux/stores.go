package flux

import (
	"iter"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// storeNames are the names of the ConfigMaps, or of the Secrets, that give variables and values.
type storeNames struct {
	// defined are in git. Several objects read each of shared, wherever that is made.
	defined, shared finding.Names
}

// implyStore takes a ConfigMap or a Secret that git lacks to be made outside it, unless the reference looks like
// a slip: git has the name in another namespace, or git or other objects have a name that is nearly the same.
func (c *cluster) implyStore(n *node, id finding.ID) {
	names := c.storeNames()[id.Kind]
	if !names.defined.Has(id.Name) && names.defined.Typo(id.Name) == "" && names.shared.Slip(id.Name) == "" {
		c.imply(n, id)
	}
}

// namesOfStores returns those of the cluster, by kind.
func (c *cluster) namesOfStores() map[string]storeNames {
	defined, shared, isRead := map[string][]string{}, map[string][]string{}, map[finding.ID]bool{}
	for id, found := range c.objects {
		switch spec := tree.Get(found[0].Item.YNode(), "spec"); id.Group {
		case "":
			defined[id.Kind] = append(defined[id.Kind], id.Name)
		case kustomizeGroup, helmGroup:
			for _, ref := range slices.Concat(tree.Items(spec, "postBuild", "substituteFrom"), tree.Items(spec, "valuesFrom")) {
				store := finding.ID{Kind: tree.Text(ref, "kind"), Name: tree.Text(ref, "name")}
				if isRead[store] {
					shared[store.Kind] = append(shared[store.Kind], store.Name)
				}
				isRead[store] = true
			}
		}
	}
	names := map[string]storeNames{}
	for _, kind := range []string{"ConfigMap", "Secret"} {
		names[kind] = storeNames{finding.NamesOf(defined[kind]), finding.NamesOf(shared[kind])}
	}
	return names
}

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
