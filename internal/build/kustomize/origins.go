package kustomize

import (
	"path"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// restoreOrigins mends the annotations that buildMetadata asks for, where they name a path that exists only here.
func (d *disk) restoreOrigins(document *yaml.Node) {
	annotations := tree.Get(document, "metadata", "annotations")
	var origin resource.Origin
	n := tree.Get(annotations, "config.kubernetes.io/origin")
	if n != nil && yaml.Unmarshal([]byte(n.Value), &origin) == nil && d.restoreOrigin(&origin) {
		n.Value, _ = origin.String() // it holds only text
	}
	var transformations resource.Transformations
	n = tree.Get(annotations, "alpha.config.kubernetes.io/transformations")
	if n != nil && yaml.Unmarshal([]byte(n.Value), &transformations) == nil {
		for _, origin := range transformations {
			if origin != nil && d.restoreOrigin(origin) {
				n.Value, _ = transformations.String()
			}
		}
	}
}

// restoreOrigin reports whether it has changed the origin.
func (d *disk) restoreOrigin(origin *resource.Origin) (changed bool) {
	if chart, isChart := d.chartFiles[path.Base(origin.Path)]; isChart {
		origin.Path, origin.ConfiguredIn = "", path.Join(path.Dir(origin.Path), chart.configuredIn)
		origin.ConfiguredBy.APIVersion, origin.ConfiguredBy.Kind = konfig.BuiltinPluginApiVersion, helmGenerator
		origin.ConfiguredBy.Name, changed = chart.generator, true
	}
	for _, name := range []*string{&origin.Path, &origin.ConfiguredIn} {
		found, inside := d.files.find(path.Join(path.Dir(d.Kustomization), *name))
		if found == nil {
			continue
		}
		address := new(resource.Origin).Append(found.target)
		if _, dir := repositoryIn(found.target); found.file == "" {
			address.Path = path.Join(address.Path, wayUp(dir), inside)
		}
		origin.Repo, origin.Ref, *name, changed = address.Repo, address.Ref, address.Path, true
	}
	return changed
}
