package nodeoverride

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/variant"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// resources indexes items by name and by namespace/name, and by those that they had earlier in a kustomize build.
type resources struct {
	current, previous nameIndex
	namespace         string // of the items that state none
}

func newResources(installation backref.Installation) resources {
	return resources{nameIndex{}, nameIndex{}, installation.Namespace}
}

func qualified(namespace, name string) string { return cmp.Or(namespace, "default") + "/" + name }

// add indexes an item that lies in file, with prefix before each of its names.
func (x resources) add(item *yaml.RNode, file, prefix string) {
	name, namespace := manifest.Name(item), manifest.Namespace(item)
	x.current.add(item, file, prefix+name, prefix+qualified(namespace, name),
		prefix+qualified(cmp.Or(namespace, x.namespace), name))
	for _, old := range host.History(item) {
		x.previous.add(item, file, prefix+old.Name, prefix+qualified(old.Namespace, old.Name),
			prefix+qualified(namespace, old.Name))
	}
}

// named returns the items below dir that have a name, or else those that had it.
func (x resources) named(dir, name string) []*yaml.RNode {
	if items := x.current.find(dir, name); len(items) > 0 {
		return items
	}
	return x.previous.find(dir, name)
}

// suggest offers a name with as many parts as the unknown one.
func (x resources) suggest(name string) string {
	return structs.Suggest(name, slices.DeleteFunc(x.current.names(), func(known string) bool {
		return strings.Count(known, "/") != strings.Count(name, "/")
	}))
}

// candidates returns the DaemonSets below dir that match a key best.
func (r *run) candidates(dir, key string) []*yaml.RNode {
	found := r.daemonSets.named(dir, key)
	namespace, name := key[:strings.Index(key, "/")+1], key[strings.Index(key, "/")+1:]
	_, daemonSet, hasChart := strings.Cut(name, "_")
	long, short := namespace+strings.ReplaceAll(name, "_", "-"), namespace+strings.ReplaceAll(daemonSet, "_", "-")
	for _, index := range []nameIndex{r.daemonSets.current, r.daemonSets.previous} {
		if hasChart && len(found) == 0 {
			found = distinct(
				slices.Concat(index.find(dir, long), index.find(dir, long+"-default"), index.find(dir, short)))
		}
	}
	return found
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
		whole := r.Overrides[key].whole(key)
		return r.record.LocateIn(r.source, filters.ID{}, whole.errorf(whole.path, format, args...))
	}
	matches := r.candidates(r.scope.Dir(), key)
	if len(matches) == 0 {
		if outside := r.candidates(everywhere, key); len(outside) > 0 {
			return nil, refuse("%s is %s", r.describe(outside[0]), r.outOfScope())
		}
		return nil, refuse("no DaemonSet is named %q; %s", key, r.daemonSets.suggest(key))
	}
	if len(matches) > 1 {
		return nil, refuse(
			"the key matches several DaemonSets: %s; name one, as name or namespace/name", r.describe(matches...))
	}
	base := matches[0]
	if other, given := r.keyOf[base]; given {
		return nil, refuse("the key %q names %s too; put its overrides under one key", other, r.describe(base))
	}
	r.keyOf[base] = key
	// A second set of overrides would reach only the nodes that the first left to the default.
	const remedy = "put all the overrides of a DaemonSet in one config"
	if variant.IDOf(base) != "" {
		return nil, refuse("%s is a variant already; %s", r.describe(base), remedy)
	}
	for _, name := range host.Names(base) {
		if variants := r.variants.find(r.scope.Dir(), qualified(manifest.Namespace(base), name)); len(variants) > 0 {
			return nil, refuse(
				"%s has the variant %s already; %s", r.describe(base), manifest.Name(variants[0]), remedy)
		}
	}
	return base, nil
}
