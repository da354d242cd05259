package fleet

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// findBundles finds the bundles, and lists their files.
func (r *repository) findBundles() error {
	err := r.findSets()
	slices.SortStableFunc(r.bundles, func(a, b *bundle) int {
		return cmp.Or(source.ComparePaths(a.dir, b.dir), cmp.Compare(a.id(), b.id()))
	})
	r.bundles = slices.CompactFunc(r.bundles, func(a, b *bundle) bool { return a.id() == b.id() })
	for _, b := range r.bundles {
		b.list()
		b.refuseEmptySubmodules()
	}
	r.index()
	for _, b := range r.bundles {
		b.warnOfPlace()
	}
	return err
}

func (r *repository) add(set *bundleSet, b *bundle) {
	b.repo, b.set, b.dir = r, set, b.root.Path
	r.bundles, set.dirs[b.dir] = append(r.bundles, b), true
}

// index notes the first bundle of each directory.
func (r *repository) index() {
	r.byDir = map[string]*bundle{}
	for _, b := range slices.Backward(r.bundles) {
		r.byDir[b.dir] = b
	}
}

// ownerOf returns the innermost bundle that holds the file at name, or nil.
func (r *repository) ownerOf(name string) *bundle { return r.byDir[folder.Innermost(r.byDir, name)] }

// search makes a bundle of root, and of each directory below it that holds a fleet.yaml.
func (r *repository) search(set *bundleSet, root *folder.Entry) error {
	add := func(dir *folder.Entry) { r.add(set, &bundle{root: dir, top: root, fleetFile: r.fleetFileIn(dir)}) }
	add(root)
	return r.walk(root, add)
}

// walk calls found for each directory below dir that holds a fleet.yaml.
func (r *repository) walk(dir *folder.Entry, found func(*folder.Entry)) error {
	children, err := r.Folder.Children(dir)
	if err != nil {
		return err
	}
	var faults []error
	for _, child := range children {
		if !child.IsDir || child.IsLink && child.IsHidden() || r.Folder.IsOutput(child) {
			continue
		}
		switch file := r.fleetFileIn(child); {
		case file == nil:
		case child.IsHidden():
			r.warnings = append(r.warnings, r.Folder.Messagef(file.Path,
				"this bundle is left out, as in Fleet, because its directory is hidden").WithCode(finding.BundlePlace))
		default:
			found(child)
		}
		if err := r.walk(child, found); !child.IsHidden() {
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}

func (r *repository) fleetFileIn(dir *folder.Entry) *folder.Entry {
	return r.Folder.FirstFile(dir, "fleet.yaml", "fleet.yml")
}

// refuseEmptySubmodules fails a bundle that lacks what a submodule would deploy, since Fleet clones those.
func (b *bundle) refuseEmptySubmodules() {
	for _, dir := range slices.Sorted(maps.Keys(b.dirs)) {
		if b.owns(path.Join(dir, "-")) {
			b.listErr = errors.Join(b.listErr, b.repo.RefuseEmptySubmodule(b.repo.Folder.Find(dir)))
		}
	}
}

// warnOfPlace speaks up where a bundle's place does not have the effect that one would expect.
func (b *bundle) warnOfPlace() {
	at := cmp.Or(b.fleetFile, b.root).Path
	parent := b.repo.byDir[folder.Innermost(b.set.dirs, b.dir)]
	warn := func(text string) {
		b.warnings = append(b.warnings, b.repo.Folder.Messagef(at, "%s", text).WithCode(finding.BundlePlace))
	}
	inTop, _ := folder.Inside(b.top.Path, b.dir)
	switch {
	case b.root.Real != path.Join(b.top.Real, inTop), b.root != b.top && b.top.IsLink:
		warn("this bundle is reached through a symbolic link; Fleet would deploy nothing from it")
	case b.root == b.top && b.root.IsLink:
		b.warnings = append(b.warnings, b.repo.Folder.Messagef(at, "a GitRepo's path names a symbolic link to this "+
			"bundle; Fleet 0.11 deploys that, and later releases load nothing from it").WithCode(finding.LinkedPath))
	case b.root.IsHidden():
		warn("this bundle's directory is hidden; Fleet would deploy nothing from it")
	case parent == nil:
	case !parent.dirs[b.dir]:
		warn("this bundle is deployed, as in Fleet, although it lies in a hidden or ignored directory; " +
			"use doNotDeploy to leave it out")
	case parent.fleetFile != nil && folder.IsBelow(path.Join(parent.dir, overlaysDir), b.dir):
		warn("this file makes an overlay a bundle of its own, " +
			"which is deployed whether or not the overlay is selected, as in Fleet")
	}
	if b.fleetFile != nil && b.fleetFile.Name() == "fleet.yaml" && b.repo.Folder.Child(b.root, "fleet.yml") != nil {
		warn("the fleet.yml beside this file is not read, as in Fleet")
	}
}

func isYAML(f *file) bool { return isManifest(f.name) && path.Ext(f.name) != ".json" }

// mayGiveResources reports whether a file makes a directory with no fleet.yaml worth building.
func (r *repository) mayGiveResources(f *file) bool {
	if f.isBase() {
		r.parse(f)
	}
	return f.holdsResources || f.err != nil && isYAML(f) ||
		f.name == chartFile || slices.Contains(kustomize.FileNames(), f.name) ||
		isManifest(f.name) && (folder.IsBelow(templatesDir, f.name) || folder.IsBelow(overlaysDir, f.name))
}

// dropEmptyBundles forgets the paths that have neither a fleet.yaml nor resources of their own.
func (r *repository) dropEmptyBundles() error {
	forFleet := slices.ContainsFunc(r.bundles, (*bundle).isForFleet)
	var unusable []error
	r.bundles = slices.DeleteFunc(r.bundles, func(b *bundle) bool {
		warn := func(code, text string) {
			b.warnings = append(b.warnings, r.Folder.Messagef(b.dir, "%s", text).WithCode(code))
		}
		switch {
		case b.selected.FleetFile != nil || len(b.inline) > 0 || b.listErr != nil:
		case b.hasFile(r.mayGiveResources):
			if forFleet && !b.hasFile(isYAML) {
				warn(finding.FleetFiles, "the JSON files here are rendered; "+
					"Fleet would pass over them, since there is no fleet.yaml or other YAML file")
			}
		case len(r.byDir) == 1 && b.hasFile(func(f *file) bool { return isManifest(f.name) }):
			warn(finding.NothingDeployed, "no file here holds a resource; "+
				"a chart or a kustomization in a subdirectory needs a fleet.yaml, or --kustomize")
		default:
			unusable = append(unusable, b.unusable())
			return true
		}
		return false
	})
	r.index()
	if len(r.bundles) > 0 {
		for _, link := range finding.Split(errors.Join(unusable...)) {
			r.warnings = append(r.warnings, link.WithCode(finding.BrokenLink))
		}
		return nil
	}
	for _, warning := range r.warnings {
		unusable = append(unusable, warning)
	}
	return finding.Join(append(unusable, r.Folder.Messagef(".",
		"there is nothing to render: no fleet.yaml, and no .yaml, .yml or .json file"))...)
}
