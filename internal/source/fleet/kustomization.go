package fleet

import (
	"io/fs"
	"path"
	"slices"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// setAsidePlugins keeps the configs that a kustomization lists as its plugins, and the directories that their
// spec.source names, for kustomize alone. It reports whether there are any.
func (r *repository) setAsidePlugins() (found bool) {
	var sources []string
	for _, b := range r.bundles {
		if !b.mayRunKustomize() {
			continue
		}
		for _, plugin := range b.plugins() {
			for _, config := range plugin.file.configs {
				found = true
				source := path.Join(b.dir, plugin.dir, kustomize.SourceOf(config))
				if !b.isForFleet() && folder.IsBelow(path.Join(b.dir, plugin.dir), source) && source != "." {
					sources = append(sources, source)
				}
			}
			plugin.file.isPlugin, plugin.file.configs = true, nil
		}
	}
	for _, source := range sources {
		r.bundles = slices.DeleteFunc(r.bundles, func(b *bundle) bool { return folder.IsBelow(source, b.dir+"/") })
		for _, b := range r.bundles {
			for _, f := range b.ordered {
				if folder.IsBelow(source, f.Path) {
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
		text, _ := b.repo.Folder.Read(f.Entry) // a build reports the fault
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

// bundleView shows kustomize what Fleet does: the files that a bundle loads, which are in its Inputs.
type bundleView struct {
	*bundle  `key:"-"`
	ForFleet bool
}

func (v bundleView) Open(*build.Files) kustomize.Files { return v }

func (v bundleView) IsDir(name string) bool  { return v.dirs[path.Join(v.dir, name)] }
func (v bundleView) IsFile(name string) bool { return v.files[name] != nil }

func (v bundleView) Resolve(dir string) string {
	if v.IsDir(dir) {
		return dir
	}
	return ""
}

func (v bundleView) Read(name string) ([]byte, error) {
	return v.repo.Folder.Read(v.files[name].Entry)
}

func (v bundleView) Source(name string) finding.Position {
	return v.repo.Folder.Source(path.Join(v.dir, name))
}

func (v bundleView) Lacks(name string) string {
	switch isNested := v.repo.Build.RenderSource == nil; {
	case fs.ValidPath(name):
		return "is not among the bundle's files, which leave out hidden ones and those in .fleetignore"
	case v.ForFleet || isNested:
		return "is outside the bundle, and kustomize sees only the bundle's files"
	default:
		return "is outside the bundle, and kustomize sees only the bundle's files; " +
			"give a directory that holds both, and name this one with --kustomize"
	}
}
