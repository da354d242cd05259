package fn

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// prepare finds the bundles among the items, tells their files from their resources, and loads the configs.
func (j *job) prepare(items []*yaml.RNode) ([]*yaml.RNode, error) {
	input := selection.Input{Policy: j.Record.Policy}
	for _, name := range j.Overlays {
		input.Overlays = append(input.Overlays, overlay.Name{Name: name, Source: filters.Source{Stream: "--overlay"}})
	}
	reach := j.addConfigs(&input, items)
	files := map[string]overlay.File{}
	for _, item := range items {
		origin := j.Record.Origin(item)
		switch {
		case !reach.Contains(origin.Path):
		case host.IsCarrier(item):
			input.Carriers = append(input.Carriers, selection.Carrier{Item: item, Origin: origin})
			j.bundleFiles[item] = true
		case selection.MayBeBundleFile(origin.Path) && !host.IsKptFile(item):
			files[origin.Path] = overlay.File{
				Documents: append(files[origin.Path].Documents, item), Source: origin.Source.Whole(),
			}
		}
	}
	input.Files = slices.Sorted(maps.Keys(files))
	input.Bundles = findBundles(reach, input, files)
	selector, err := selection.New(input)

	j.bundles = input.Bundles
	for name, file := range files {
		slices.SortStableFunc(file.Documents, func(a, b *yaml.RNode) int { return host.Index(a) - host.Index(b) })
		owner := selector.OverlayOwner(name)
		if owner != nil {
			if j.overlayFiles[owner] == nil {
				j.overlayFiles[owner] = map[string]overlay.File{}
			}
			j.overlayFiles[owner][owner.Inside(name)] = file
		}
		for _, item := range file.Documents {
			j.bundleFiles[item] = owner != nil || fleetapi.IsConfigFile(path.Base(name))
		}
	}
	maps.Copy(j.inputs, j.bundleFiles)
	faults := j.load(j.findConfigs(items))
	for _, c := range j.configs {
		j.selecting[cmp.Or(c.given, c.item)] = c
	}
	return items, cmp.Or(faults, err)
}

// addConfigs gives input the configs that may select overlays. It returns the part of the items that the
// run is for: all, unless the host runs a Strata that lies in a directory. Loading a config reports its faults.
func (j *job) addConfigs(input *selection.Input, items []*yaml.RNode) (reach scope.Scope) {
	for _, item := range j.Configs {
		spec := tree.Get(item.YNode(), "spec")
		if host.IsConfigMap(item) {
			arguments, _ := parseArguments(item)
			spec = structs.Encode(arguments)
		}
		if !host.IsManagedResource(item) {
			c, _ := selection.ReadConfig(item, spec, j.Record.Origin(item))
			input.Given = append(input.Given, c)
		}
	}
	if j.onlyGivenStrata {
		return input.Given[0].Scope()
	}
	for _, item := range items {
		if host.IsStrata(item) {
			c, _ := selection.ReadConfig(item, tree.Get(item.YNode(), "spec"), j.Record.Origin(item))
			input.Configs = append(input.Configs, c)
		}
	}
	return reach
}

// findBundles returns the top of reach, and each directory with a fleet.yaml that is no overlay's file.
func findBundles(reach scope.Scope, input selection.Input, files map[string]overlay.File) []*selection.Bundle {
	configs := slices.Concat(input.Configs, input.Given)
	top := &selection.Bundle{Dir: reach.Dir()}
	tops := map[string]bool{top.Dir: true}
	for _, c := range configs {
		tops[scope.Of(c.Origin.Path).Dir()] = true
		if c.Scope().Dir() == top.Dir {
			top.Source = cmp.Or(top.Source, c.Origin.Source)
		}
	}
	fleetFiles := slices.DeleteFunc(slices.Clone(input.Files), func(name string) bool {
		return !fleetapi.IsConfigFile(path.Base(name))
	})
	for _, name := range fleetFiles {
		tops[path.Dir(name)] = true
	}
	bundles := []*selection.Bundle{top}
	for _, name := range fleetFiles {
		file, dir := files[name], path.Dir(name)
		switch {
		case selection.IsInOverlays(name, tops):
		case path.Ext(name) == ".yml" && files[path.Join(dir, "fleet.yaml")].Documents != nil:
		case dir == top.Dir:
			top.FleetFile = &file
		default:
			bundles = append(bundles, &selection.Bundle{Dir: dir, FleetFile: &file})
		}
	}
	return bundles
}
