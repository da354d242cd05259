package nodeoverride

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/strict"
	"github.com/strata-krm/strata/internal/tree"
)

// daemonSets indexes the DaemonSets of the input by name and by namespace/name.
type daemonSets struct {
	current, previous map[string][]*yaml.RNode
	variants          map[string][]*yaml.RNode // by the namespace/name of their base
	keyOf             map[*yaml.RNode]string   // the key that has been given each one
}

func isDaemonSet(item *yaml.RNode) bool {
	group, _ := manifest.GroupVersion(item)
	return manifest.Kind(item) == "DaemonSet" && (group == "apps" || group == "extensions") && manifest.Name(item) != ""
}

// variantOf returns the id of a DaemonSet that is a variant, or "".
func variantOf(item *yaml.RNode) string {
	return tree.Text(item.YNode(), "spec", "selector", "matchLabels", variantLabel)
}

func qualified(namespace, name string) string {
	if namespace == "" {
		namespace = "default"
	}
	return namespace + "/" + name
}

func indexDaemonSets(items []*yaml.RNode) daemonSets {
	index := daemonSets{map[string][]*yaml.RNode{}, map[string][]*yaml.RNode{}, map[string][]*yaml.RNode{}, map[*yaml.RNode]string{}}
	for _, item := range items {
		if !filters.IsResource(item) || !isDaemonSet(item) {
			continue
		}
		name, namespace := manifest.Name(item), manifest.Namespace(item)
		addUnder(index.current, item, name, qualified(namespace, name))
		for _, old := range host.History(item) {
			addUnder(index.previous, item, old.Name, qualified(old.Namespace, old.Name), qualified(namespace, old.Name))
		}
		if id := variantOf(item); id != "" {
			for _, name := range host.Names(item) {
				addUnder(index.variants, item, qualified(namespace, strings.TrimSuffix(name, "-"+id)))
			}
		}
	}
	return index
}

func addUnder(index map[string][]*yaml.RNode, item *yaml.RNode, keys ...string) {
	for _, key := range keys {
		if items := index[key]; len(items) == 0 || items[len(items)-1] != item {
			index[key] = append(items, item)
		}
	}
}

// candidates returns the DaemonSets that a key may mean, the better matches first.
func (d daemonSets) candidates(key string) [][]*yaml.RNode {
	tiers := [][]*yaml.RNode{d.current[key], d.previous[key]}
	namespace, name := key[:strings.Index(key, "/")+1], key[strings.Index(key, "/")+1:]
	if _, daemonSet, found := strings.Cut(name, "_"); found {
		long, short := namespace+strings.ReplaceAll(name, "_", "-"), namespace+strings.ReplaceAll(daemonSet, "_", "-")
		for _, index := range []map[string][]*yaml.RNode{d.current, d.previous} {
			tiers = append(tiers, distinct(slices.Concat(index[long], index[long+"-default"], index[short])))
		}
	}
	return tiers
}

// distinct returns the first of each of values, in order.
func distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	return slices.DeleteFunc(values, func(value T) bool {
		again := seen[value]
		seen[value] = true
		return again
	})
}

// daemonSetFor returns the one DaemonSet that a key of the config names.
func (r *run) daemonSetFor(key string) (*yaml.RNode, error) {
	refuse := func(format string, args ...any) error {
		return r.Source.At(r.Overrides[key].Line).Messagef(filters.ID{}, string(pathOf(key)), format, args...)
	}
	tiers := r.daemonSets.candidates(key)
	best := slices.IndexFunc(tiers, func(items []*yaml.RNode) bool { return slices.ContainsFunc(items, r.inScope) })
	if best < 0 {
		if outside := slices.Concat(tiers...); len(outside) > 0 {
			return nil, refuse("%s is outside this config's directory, %s; move one of them, or set globalScope: true", r.describe(outside[0]), r.Scope.Dir())
		}
		return nil, refuse("no DaemonSet is named %q; %s", key, strict.Suggest(key, r.namesLike(key)))
	}
	matches := r.preferInScope(tiers[best])
	if len(matches) > 1 {
		names := make([]string, len(matches))
		for i, match := range matches {
			names[i] = r.describe(match)
		}
		return nil, refuse("the key matches several DaemonSets: %s; name one, as name or namespace/name", listOf(names))
	}
	base := matches[0]
	if other, given := r.daemonSets.keyOf[base]; given {
		return nil, refuse("the key %q names %s too; put its overrides under one key", other, r.describe(base))
	}
	r.daemonSets.keyOf[base] = key
	// A second set of overrides would reach only the nodes that the first left to the default.
	if variantOf(base) != "" {
		return nil, refuse("%s is a variant already; put all the overrides of a DaemonSet in one config", r.describe(base))
	}
	for _, name := range host.Names(base) {
		variants := r.daemonSets.variants[qualified(manifest.Namespace(base), name)]
		if at := slices.IndexFunc(variants, r.inScope); at >= 0 {
			return nil, refuse("%s has the variant %s already; put all the overrides of a DaemonSet in one config", r.describe(base), manifest.Name(variants[at]))
		}
	}
	return base, nil
}

// namesLike returns the names of the DaemonSets, with their namespaces if key has one.
func (r *run) namesLike(key string) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(r.daemonSets.current)), func(name string) bool {
		return strings.Contains(name, "/") != strings.Contains(key, "/")
	})
}
