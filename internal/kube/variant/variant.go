// Package variant recognises what node overrides have made, by labels and names alone. A host may run
// node overrides and later stages as separate functions, which share no record.
package variant

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const (
	// Label holds a variant's id, in its selector and on its pods.
	Label = "strata.krm/variant"
	// HashAnnotation is on the pods of a variant that has copies, and changes with the files that it changes.
	HashAnnotation = "strata.krm/content-hash"
)

// IDOf returns the id of a DaemonSet that is a variant, or "".
func IDOf(item *yaml.RNode) string {
	return tree.Text(item.YNode(), "spec", "selector", "matchLabels", Label)
}

// CopyName returns the name of a variant's copy of a store. Where other DaemonSets use the store too,
// the copy's name holds that of the variant's base; otherwise base is "".
func CopyName(store, base, id string) string {
	if base == "" {
		return store + "-" + id
	}
	return store + "-" + base + "-" + id
}

// Originals returns, for each variant's copy among items, the ConfigMaps or Secrets that have its original's name.
func Originals(items []*yaml.RNode) map[*yaml.RNode][]*yaml.RNode {
	type name struct{ kind, namespace, name string }
	endings := map[name]bool{} // of copies' names, by namespace
	for _, item := range items {
		hash := tree.Text(item.YNode(), "spec", "template", "metadata", "annotations", HashAnnotation)
		if id := IDOf(item); id != "" && hash != "" {
			for _, own := range host.Names(item) {
				for _, base := range []string{"", strings.TrimSuffix(own, "-"+id)} {
					endings[name{namespace: manifest.Namespace(item), name: CopyName("", base, id)}] = true
				}
			}
		}
	}
	if len(endings) == 0 {
		return nil
	}
	stores := map[name][]*yaml.RNode{}
	for _, item := range items {
		if host.IsConfigMap(item) || manifest.IsSecret(item) {
			for _, own := range host.Names(item) {
				key := name{manifest.Kind(item), manifest.Namespace(item), own}
				stores[key] = append(stores[key], item)
			}
		}
	}
	originals := map[*yaml.RNode][]*yaml.RNode{}
	for key, copies := range stores {
		for cut := range len(key.name) {
			if key.name[cut] == '-' && endings[name{namespace: key.namespace, name: key.name[cut:]}] {
				named := stores[name{key.kind, key.namespace, key.name[:cut]}]
				for _, copied := range copies {
					originals[copied] = append(originals[copied], named...)
				}
			}
		}
	}
	return originals
}
