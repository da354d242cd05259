package flux

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// bootstrapName is what Flux's installers call the objects that they make, and the directory that holds those.
const bootstrapName = "flux-system"

// detect finds the paths that clusters are bootstrapped with. Where no object says so, it takes the
// directories that hold objects of Flux, and that no Kustomization names.
func detect(scan *source.Scan) []source.Guess {
	objects := slices.Concat(scan.Find(kustomizeGroup), scan.Find(helmGroup), scan.Find(operatorGroup))
	stated, named := map[string]bool{}, map[string]bool{}
	for _, o := range objects {
		dir, isBootstrap := pathOf(o)
		dir = path.Join(artifactDirOf(scan.Folder, o.Item, path.Dir(o.Path)), dir)
		matches, _, _ := scan.Folder.Glob(anyVariable.ReplaceAllString(dir, "*"))
		for _, match := range matches {
			if isBootstrap && !scan.IsIncluded(match.Path) {
				stated[match.Path] = true
			}
			buildsItself := slices.Equal(scan.TopsOf(o.Path), []string{match.Path}) // as a bootstrap of any name does
			named[match.Path] = named[match.Path] || !isBootstrap && !buildsItself && match.Path != "."
		}
	}
	roots, guessed := maps.Clone(stated), 0
	holders := slices.DeleteFunc(holdersOf(scan, objects), func(dir string) bool { return isAtOrBelow(named, dir) })
	isAmongClusters := func(dir string) bool { return source.ClusterSegments(dir) != nil }
	onlyAmongClusters := slices.ContainsFunc(holders, isAmongClusters) // the others are apps that no cluster gets
	for _, dir := range holders {
		isSibling := func(root string) bool { return path.Dir(root) == path.Dir(dir) }
		isLikely := slices.ContainsFunc(slices.Collect(maps.Keys(stated)), isSibling) ||
			len(stated) == 0 && (!onlyAmongClusters || isAmongClusters(dir))
		if isLikely && !isAtOrBelow(roots, dir) {
			roots[dir] = true
			guessed++
		}
	}
	if len(roots) == 0 {
		return nil
	}
	guess := source.Guess{Globs: scan.GlobsFor(source.EachACluster(slices.Sorted(maps.Keys(roots))))}
	if guessed > 0 {
		guess.Notes = []string{"a directory of Flux's objects that no Kustomization names is where a cluster starts"}
	}
	return []source.Guess{guess}
}

var anyVariable = regexp.MustCompile(`\$\{[^{}]*\}`)

// pathOf returns the directory that an object has Flux build, and whether a cluster starts from there.
func pathOf(o source.Found) (dir string, isBootstrap bool) {
	spec := tree.Get(o.Item.YNode(), "spec")
	if sync := syncOf(o.Item); tree.Get(sync, "path") != nil {
		return pathInSource(tree.Text(sync, "path")), true
	}
	isBootstrap = o.ID.Name == bootstrapName && tree.Get(spec, "path") != nil
	return pathInSource(tree.Text(spec, "path")), o.ID.Group == kustomizeGroup && isBootstrap
}

// syncOf returns the bootstrap's settings in the Flux Operator's FluxInstance, or in a release of its chart, or nil.
func syncOf(item *yaml.RNode) *yaml.Node {
	spec := tree.Get(item.YNode(), "spec")
	return cmp.Or(tree.Get(spec, "sync"), tree.Get(spec, "values", "instance", "sync"))
}

// holdersOf returns the directories whose builds have Kustomizations, or else HelmReleases, in order of path.
func holdersOf(scan *source.Scan, objects []source.Found) (dirs []string) {
	for _, group := range []string{kustomizeGroup, helmGroup} {
		for _, o := range objects {
			tops := scan.TopsOf(o.Path)
			if _, isUnlisted := scan.Kustomizations[path.Dir(o.Path)]; len(tops) == 0 && !isUnlisted {
				tops = []string{path.Dir(o.Path)}
			}
			for _, dir := range tops {
				if path.Base(dir) == bootstrapName {
					dir = path.Dir(dir)
				}
				if o.ID.Group == group && tree.Text(scan.Kustomizations[dir], "kind") != "Component" {
					dirs = append(dirs, dir)
				}
			}
		}
		if len(dirs) > 0 {
			break
		}
	}
	slices.SortFunc(dirs, source.ComparePaths)
	return slices.Compact(dirs)
}

func isAtOrBelow(dirs map[string]bool, dir string) bool {
	for dir != "." && !dirs[dir] {
		dir = path.Dir(dir)
	}
	return dirs[dir]
}
