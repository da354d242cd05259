package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func missingSubPath() Rule {
	return Rule{
		Code: "missing-subpath", Severity: finding.Warning,
		Doc: "A mount's `subPath` is no file of its ConfigMap, Secret or projected volume. " +
			"The kubelet then mounts an empty directory in place of the file",
		Remedy: "Take the suggested name, or add the key",
		Run: func(p *Pass) {
			for _, r := range p.Resources {
				for _, container := range containersOf(r.Pod()) {
					for _, mount := range tree.Items(container, "volumeMounts") {
						reportSubPath(p, r, mount)
					}
				}
			}
		},
	}
}

func reportSubPath(p *Pass, r *Resource, mount *yaml.Node) {
	// Only the first segment is compared, since a key has no slash.
	name, _, _ := strings.Cut(path.Clean(tree.Text(mount, "subPath")), "/")
	if name == "." || name == "" || name == "..data" || isFilledIn(name) {
		return
	}
	volume := tree.Step{InList: true, Name: tree.Text(mount, "name")}
	found := p.locator(r).From(tree.Get(r.Pod(), "spec", "volumes"), volume)
	sources := append(slices.Clone(tree.Items(found, "projected", "sources")), found)
	var all []finding.Names
	for _, source := range sources {
		for key, value := range tree.Pairs(source) {
			if key.Value == "name" || key.Value == "projected" {
				continue
			}
			files, known := filesOf(p, r, key.Value, value)
			if !known || files.Has(name) {
				return
			}
			all = append(all, files)
		}
	}
	if len(all) > 0 {
		at := max(slices.IndexFunc(all, func(files finding.Names) bool { return files.Nearest(name) != "" }), 0)
		p.Report(p.At(r, tree.Get(mount, "subPath"), "the volume %q has no file %q, so an empty directory is mounted",
			volume.Name, name).Hinting(name, all[at]))
	}
}

// filesOf returns the names at the top of a volume, or of one source of a projected volume, if they are known.
func filesOf(p *Pass, r *Resource, kind string, source *yaml.Node) (_ finding.Names, known bool) {
	store := finding.ID{Namespace: r.Namespace, Name: cmp.Or(tree.Text(source, "name"), tree.Text(source, "secretName"))}
	items := tree.Items(source, "items")
	switch kind {
	case "configMap":
		store.Kind = "ConfigMap"
	case "secret":
		store.Kind = "Secret"
	case "serviceAccountToken", "clusterTrustBundle":
		items = []*yaml.Node{source}
	case "downwardAPI":
	default:
		return finding.Names{}, false
	}
	if len(items) == 0 {
		return p.targets().keysOf(p.targets().find(store))
	}
	var files []string
	for _, item := range items {
		first, _, _ := strings.Cut(path.Clean(tree.Text(item, "path")), "/")
		files = append(files, first)
	}
	return finding.NamesOf(files), true
}
