package bundle

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// runKustomize builds the kustomization over a chart's output, and returns the names of the files that it read.
func (b *builder) runKustomize(charted []*yaml.RNode) ([]*yaml.RNode, map[string]bool, error) {
	configs := slices.DeleteFunc(slices.Clone(charted), func(item *yaml.RNode) bool { return !host.IsConfig(item) })
	manifests, err := yamlio.Stream(slices.DeleteFunc(charted, host.IsConfig))
	if err != nil {
		return nil, nil, b.recipe.chart.source.Locate(filters.ID{}, err)
	}
	request := kustomize.Request{
		Files: bundleFiles{b.bundle}, Kustomization: b.recipe.kustomization, Manifests: manifests,
		Nested: b.repo.nested,
	}
	top := b.dir
	if b.kustomization != "" {
		request.Files, request.Kustomization, top = allFiles{b.bundle}, path.Join(b.root.Real, b.kustomization), "."
	}
	if !request.Nested {
		request.Function = func(call kustomize.Call) ([]*yaml.RNode, error) { return b.runFunction(call, top) }
	}
	output, err := kustomize.Build(request)
	items := b.record.Adopt(output.Record, output.Items)
	for _, item := range items { // for scope, all lie where the kustomization does
		origin := b.record.Origin(item)
		origin.Path = b.claim(path.Join(b.dir, b.recipe.kustomization))
		b.record.SetOrigin(item, origin)
	}
	for _, config := range output.Configs {
		b.warnOfFleet(b.record, config.Messagef(filters.ID{}, "",
			"this config is run; Fleet would fail, since it runs no functions; deploy what `strata render` prints",
		).WithCode(finding.FleetFunction))
	}
	return append(configs, items...), output.Used, err
}

// runFunction is Strata as a transformer or a generator. Top is the directory that kustomize's paths start at.
func (b *builder) runFunction(call kustomize.Call, top string) ([]*yaml.RNode, error) {
	outer := b.repo.options
	call.Record.Policy = outer.Policy
	call.Record.Accept(outer.Accept...)
	renderSource := func(source string, config fn.Config, record *filters.Record) ([]*yaml.RNode, error) {
		dir, err := call.Locate(source)
		if err != nil {
			return nil, call.Record.Messagef(call.Config, "spec.source", "%v", err)
		}
		return b.renderNested(path.Join(top, dir), config, record)
	}
	function := fn.Function{Check: outer.checker(), RenderSource: renderSource}
	items, err := function.Process(call.Items, call.Config, call.Record)
	if errors.Is(err, filters.ErrWarnings) && outer.Policy == filters.Strict { // the run fails on them in the end
		err = nil
	}
	return items, err
}

// renderNested serves the spec.source of a function that kustomize runs. That knows none of the flags which select.
func (b *builder) renderNested(dir string, config fn.Config, record *filters.Record) ([]*yaml.RNode, error) {
	outer := b.repo.options
	b.reached.Store(dir, true)
	fsys, err := fs.Sub(b.repo.fsys, dir)
	if err != nil {
		return nil, err
	}
	options := Options{
		Name: path.Base(path.Join(outer.Name, dir)), Label: path.Join(outer.Label, dir), Policy: outer.Policy,
		KubeVersion: outer.KubeVersion, APIVersions: outer.APIVersions, Charts: outer.Charts,
		Budget: outer.Budget.Fresh(),
	}
	return (&Repository{fsys: fsys, options: options, nested: true}).renderSource(config, record)
}

// setAsidePlugins keeps the configs that a kustomization lists as its plugins, and the directories that their
// spec.source names, for kustomize alone. It reports whether there are any.
func (r *Repository) setAsidePlugins() (found bool) {
	var sources []string
	for _, b := range r.bundles {
		if !b.mayRunKustomize() {
			continue
		}
		for _, plugin := range b.plugins() {
			for _, config := range plugin.file.configs {
				found = true
				source := path.Join(b.dir, plugin.dir, kustomize.SourceOf(config))
				if !b.isForFleet() && isBelow(path.Join(b.dir, plugin.dir), source) && source != "." {
					sources = append(sources, source)
				}
			}
			plugin.file.isPlugin, plugin.file.configs = true, nil
		}
	}
	for _, source := range sources {
		r.bundles = slices.DeleteFunc(r.bundles, func(b *bundle) bool { return isBelow(source, b.dir+"/") })
		for _, b := range r.bundles {
			for _, f := range b.ordered {
				if isBelow(source, f.Path) {
					f.isPlugin, f.configs = true, nil
				}
			}
		}
	}
	r.index()
	return found
}

// mayRunKustomize reports whether the bundle is made by kustomize on any cluster.
func (b *bundle) mayRunKustomize() bool {
	return b.selected.Settings.NamesKustomization() ||
		slices.ContainsFunc(kustomize.FileNames(), func(name string) bool { return b.files[name] != nil })
}

// plugin is a file that the kustomization in dir lists as a generator, a transformer or a validator.
type plugin struct {
	file *file
	dir  string
}

func (b *bundle) plugins() (plugins []plugin) {
	for _, f := range b.ordered {
		if !f.own || !slices.Contains(kustomize.FileNames(), f.Name()) {
			continue
		}
		text, _ := b.repo.folder.Read(f.Entry) // a build reports the fault
		dir := path.Dir(f.name)
		for _, listed := range kustomize.PluginsOf(text) {
			listed = path.Join(dir, listed)
			for _, name := range append([]string{listed}, b.namesBelow(listed+"/")...) {
				if b.files[name] != nil {
					plugins = append(plugins, plugin{b.files[name], dir})
				}
			}
		}
	}
	return plugins
}

// bundleFiles shows kustomize what Fleet does: the files that a bundle loads.
type bundleFiles struct{ *bundle }

func (v bundleFiles) IsDir(name string) bool  { return v.dirs[path.Join(v.dir, name)] }
func (v bundleFiles) IsFile(name string) bool { return v.files[name] != nil }

func (v bundleFiles) Resolve(dir string) string {
	if v.IsDir(dir) {
		return dir
	}
	return ""
}

func (v bundleFiles) Read(name string) ([]byte, error) {
	return v.repo.folder.Read(v.files[name].Entry)
}

func (v bundleFiles) Source(name string) filters.Source {
	return v.repo.folder.Source(path.Join(v.dir, name))
}

func (v bundleFiles) Lacks(name string) string {
	switch {
	case fs.ValidPath(name):
		return "is not among the bundle's files, which leave out hidden ones and those in .fleetignore"
	case v.isForFleet() || v.repo.nested:
		return "is outside the bundle, and kustomize sees only the bundle's files"
	default:
		return "is outside the bundle, and kustomize sees only the bundle's files; " +
			"give a directory that holds both, and name this one with --kustomize"
	}
}

// allFiles shows kustomize the whole directory, as `kustomize build` would see it.
type allFiles struct{ *bundle }

func (v allFiles) IsDir(name string) bool { return v.Resolve(name) != "" }

func (v allFiles) IsFile(name string) bool {
	entry := v.find(name)
	return entry != nil && !entry.IsDir && entry.Err == nil
}

func (v allFiles) Resolve(dir string) string {
	if entry := v.find(dir); entry != nil && entry.IsDir {
		return entry.Real
	}
	return ""
}

func (v allFiles) Read(name string) ([]byte, error)  { return v.repo.folder.Read(v.find(name)) }
func (v allFiles) Source(name string) filters.Source { return v.repo.folder.Source(name) }

func (v allFiles) Lacks(name string) string {
	if !fs.ValidPath(name) {
		return "is outside " + v.Source(".").File + ", where nothing is read; give a directory that holds it"
	}
	if entry := v.find(name); entry != nil && entry.Err != nil {
		return "is behind a symbolic link that leads nowhere in " + v.Source(".").File
	}
	return "does not exist"
}
