package fn

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/scope"
)

// isUnderKustomize reports whether `kustomize build` runs the function. A
// generator gets no marked item: only its own config, with no path.
func isUnderKustomize(items []*yaml.RNode, config *yaml.RNode) bool {
	if slices.ContainsFunc(items, host.FromKustomizeBuild) {
		return true
	}
	return config != nil && host.Path(config) == "" && host.Annotation(config, host.Function) != "" &&
		len(items) == 1 && host.Path(items[0]) == "" && host.IsConfig(items[0])
}

// setOrigins records the file of each item, relative to the root of what the host is running on.
func setOrigins(record *filters.Record, items []*yaml.RNode, underKustomize bool) {
	packageDirs, bundleDir := host.PackageDirs(items), "."
	if at := slices.IndexFunc(items, host.IsCarrier); at >= 0 {
		_, kustomization := host.KustomizeOrigin(items[at])
		bundleDir = path.Dir(kustomization)
	}
	for _, item := range items {
		if record.HasOrigin(item) {
			continue
		}
		origin := filters.Origin{Source: stream}
		if underKustomize {
			if file, _ := host.KustomizeOrigin(item); file != "" {
				origin.Source.File = host.Relative(bundleDir, file)
			}
		} else if file := host.Path(item); file != "" {
			origin.Path = path.Join(packageDirs[host.Annotation(item, host.PackagePath)],
				strings.ReplaceAll(file, `\`, "/"))
			origin.Source.File = origin.Path
		}
		record.SetOrigin(item, origin)
	}
}

// returnInputs keeps the consumed items that have a file, which a host that writes in place would else delete.
func (j *job) returnInputs(items []*yaml.RNode) ([]*yaml.RNode, error) {
	dropping := slices.DeleteFunc(slices.Clone(j.configs), func(c *config) bool { return !c.spec.DropInputs })
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		if !j.inputs[item] {
			return false
		}
		file := j.Record.Origin(item).Path
		dropped := slices.ContainsFunc(dropping, func(c *config) bool { return c.scope.Contains(file) })
		if dropped || file == "" || j.sourced[item] {
			return true
		}
		if !host.IsLocalConfig(item) {
			host.SetAnnotation(item, host.LocalConfig, "true")
		}
		return false
	}), nil
}

// placeItems gives a file and an index to each item in scope that has none.
func (j *job) placeItems(items []*yaml.RNode) ([]*yaml.RNode, error) {
	nextIndex := make(map[string]int, len(items))
	var withoutPath []*yaml.RNode
	for _, item := range items {
		if file := j.Record.Origin(item).Path; host.Path(item) != "" {
			nextIndex[file] = max(nextIndex[file], host.Index(item)+1)
		} else if host.IsResource(item) || j.inputs[item] {
			withoutPath = append(withoutPath, item)
		}
	}
	type place struct {
		item  *yaml.RNode
		path  string
		index int
	}
	places := make([]place, 0, len(withoutPath))
	for _, item := range withoutPath {
		origin := j.Record.Origin(item)
		// else an overlay added it, to a file of its own
		if maker := j.makers[item]; maker != nil || origin.Path == "" {
			within, reached := j.scopeOf(maker)
			if !reached {
				continue
			}
			id := manifest.IDOf(item)
			origin.Path = within.DefaultPath(id.Namespace, id.Kind, id.Name)
			j.Record.SetOrigin(item, origin)
		}
		places = append(places, place{item, origin.Path, nextIndex[origin.Path]})
		nextIndex[origin.Path]++
	}
	parallel.Each(len(places), func(i int) { host.SetPath(places[i].item, places[i].path, places[i].index) })
	return items, nil
}

// scopeOf returns the scope that places an item with no path: its maker's, or else the first that reaches it.
func (j *job) scopeOf(maker *config) (within scope.Scope, reached bool) {
	if maker != nil {
		return maker.scope, true
	}
	for _, c := range j.configs {
		if c.scope.Contains("") {
			return c.scope, true
		}
	}
	return scope.Scope{}, len(j.configs) == 0
}
