package bundle

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/outdir"
)

// discover finds the bundles, and lists their files.
func (r *Repository) discover() error {
	err := r.findSets()
	// The root comes before names such as "-a".
	order := func(b *bundle) string { return strings.TrimPrefix(b.dir+"\x00", ".\x00") }
	slices.SortStableFunc(r.bundles, func(a, b *bundle) int {
		return cmp.Or(cmp.Compare(order(a), order(b)), cmp.Compare(a.id(), b.id()))
	})
	r.bundles = slices.CompactFunc(r.bundles, func(a, b *bundle) bool { return a.id() == b.id() })
	for _, b := range r.bundles {
		if b.kustomization == "" {
			b.list()
			b.warnOfSubmodules()
		}
	}
	r.index()
	for _, b := range r.bundles {
		b.warnOfPlace()
	}
	return err
}

func (r *Repository) add(set *bundleSet, b *bundle) {
	b.repo, b.set, b.dir = r, set, b.root.Path
	r.bundles, set.dirs[b.dir] = append(r.bundles, b), true
}

// index notes the first bundle of each directory.
func (r *Repository) index() {
	r.byDir = map[string]*bundle{}
	for _, b := range slices.Backward(r.bundles) {
		r.byDir[b.dir] = b
	}
}

// ownerOf returns the innermost bundle that holds the file at name, or nil.
func (r *Repository) ownerOf(name string) *bundle { return r.byDir[innermost(r.byDir, name)] }

// search makes a bundle of root, and of each directory below it that holds a fleet.yaml.
func (r *Repository) search(set *bundleSet, root *folder.Entry) error {
	add := func(dir *folder.Entry) { r.add(set, &bundle{root: dir, fleetFile: r.fleetFileIn(dir)}) }
	add(root)
	return r.walk(root, add)
}

// walk calls found for each directory below dir that holds a fleet.yaml.
func (r *Repository) walk(dir *folder.Entry, found func(*folder.Entry)) error {
	children, err := r.folder.Children(dir)
	if err != nil {
		return err
	}
	var faults []error
	for _, child := range children {
		if !child.IsDir || child.IsLink && isHidden(child) || r.isOutput(child) {
			continue
		}
		switch file := r.fleetFileIn(child); {
		case file == nil:
		case isHidden(child):
			r.warnings = append(r.warnings, r.folder.Messagef(file.Path,
				"this bundle is left out, as in Fleet, because its directory is hidden").WithCode(finding.BundlePlace))
		default:
			found(child)
		}
		if err := r.walk(child, found); !isHidden(child) {
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}

// fromRoot cleans a path that starts at the repository's root, with or without a slash.
func fromRoot(name string) string { return path.Clean(strings.TrimLeft(name, "/")) }

// glob returns the directories that match a pattern.
func (r *Repository) glob(pattern string) ([]*folder.Entry, error) {
	found := []*folder.Entry{r.folder.Root()}
	if pattern = fromRoot(pattern); pattern == "." {
		return found, nil
	}
	for segment := range strings.SplitSeq(pattern, "/") {
		if _, err := path.Match(segment, ""); err != nil {
			return nil, err
		}
		if segment == ".." {
			return nil, errors.New("is outside the directory")
		}
		var below []*folder.Entry
		for _, dir := range found {
			children, err := r.folder.Children(dir)
			if err != nil {
				return nil, err
			}
			for _, child := range children {
				// As in a shell, only a pattern that starts with a dot matches a hidden directory.
				switch matched, _ := path.Match(segment, child.Name()); {
				case !matched || isHidden(child) != (segment[0] == '.'):
				case child.Err != nil:
					return nil, child.Err
				case child.IsDir && !r.isOutput(child):
					below = append(below, child)
				}
			}
		}
		found = below
	}
	return found, nil
}

func isHidden(entry *folder.Entry) bool {
	return entry.Path != "." && strings.HasPrefix(entry.Name(), ".")
}

func (r *Repository) isOutput(dir *folder.Entry) bool {
	return r.folder.Child(dir, outdir.IndexFile) != nil
}

func (r *Repository) fleetFileIn(dir *folder.Entry) *folder.Entry {
	return r.firstFileIn(dir, "fleet.yaml", "fleet.yml")
}

func (r *Repository) firstFileIn(dir *folder.Entry, names ...string) *folder.Entry {
	for _, name := range names {
		if file := r.folder.Child(dir, name); file != nil && !file.IsDir {
			return file
		}
	}
	return nil
}

// warnOfSubmodules speaks up for the whole run, since a directory with no files is soon no bundle.
func (b *bundle) warnOfSubmodules() {
	r := b.repo
	if r.options.IsSubmodule == nil {
		return
	}
	for _, dir := range slices.Sorted(maps.Keys(b.dirs)) {
		if children, _ := r.folder.Children(r.folder.Find(dir)); len(children) == 0 && r.options.IsSubmodule(dir) {
			r.warnings = append(r.warnings, r.folder.Messagef(dir, "this git submodule is empty, so whatever it "+
				"would deploy is missing; run `git submodule update --init --recursive`").WithCode(
				finding.EmptySubmodule))
		}
	}
}

// warnOfPlace speaks up where a bundle's place does not have the effect that one would expect.
func (b *bundle) warnOfPlace() {
	at := cmp.Or(b.fleetFile, b.root).Path
	parent := b.repo.byDir[innermost(b.set.dirs, b.dir)]
	warn := func(text string) {
		b.warnings = append(b.warnings, b.repo.folder.Messagef(at, "%s", text).WithCode(finding.BundlePlace))
	}
	switch {
	case b.kustomization != "":
	case b.root.Real != b.dir:
		warn("this bundle is reached through a symbolic link; Fleet would deploy nothing from it")
	case isHidden(b.root):
		warn("this bundle's directory is hidden; Fleet would deploy nothing from it")
	case parent == nil:
	case !parent.dirs[b.dir]:
		warn("this bundle is deployed, as in Fleet, although it lies in a hidden or ignored directory; " +
			"use doNotDeploy to leave it out")
	case parent.fleetFile != nil && isBelow(path.Join(parent.dir, overlaysDir), b.dir):
		warn("this file makes an overlay a bundle of its own, " +
			"which is deployed whether or not the overlay is selected, as in Fleet")
	}
	if b.fleetFile != nil && b.fleetFile.Name() == "fleet.yaml" && b.repo.folder.Child(b.root, "fleet.yml") != nil {
		warn("the fleet.yml beside this file is not read, as in Fleet")
	}
}

func isYAML(f *file) bool { return isManifest(f.name) && path.Ext(f.name) != ".json" }

// mayGiveResources reports whether a file makes a directory with no fleet.yaml worth building.
func mayGiveResources(f *file) bool {
	return f.holdsResources || f.err != nil && isYAML(f) ||
		f.name == chartFile || slices.Contains(kustomize.FileNames(), f.name) ||
		isManifest(f.name) && (isBelow(templatesDir, f.name) || isBelow(overlaysDir, f.name))
}

// dropEmptyBundles forgets the paths that have neither a fleet.yaml nor resources of their own.
func (r *Repository) dropEmptyBundles() error {
	forFleet := slices.ContainsFunc(r.bundles, (*bundle).isForFleet)
	var unusable []error
	r.bundles = slices.DeleteFunc(r.bundles, func(b *bundle) bool {
		warn := func(code, text string) {
			b.warnings = append(b.warnings, r.folder.Messagef(b.dir, "%s", text).WithCode(code))
		}
		switch {
		case b.selected.FleetFile != nil || b.kustomization != "" || len(b.inline) > 0 || b.listErr != nil:
		case b.hasFile(mayGiveResources):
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
		for _, link := range filters.Messages(errors.Join(unusable...)) {
			r.warnings = append(r.warnings, link.WithCode(finding.BrokenLink))
		}
		return nil
	}
	for _, warning := range r.warnings {
		unusable = append(unusable, warning)
	}
	lacking := "no fleet.yaml, and no .yaml, .yml or .json file"
	if len(r.options.Kustomize) > 0 {
		lacking = "--kustomize matches no kustomization"
	}
	return finding.Join(append(unusable, r.folder.Messagef(".", "there is nothing to render: %s", lacking))...)
}
