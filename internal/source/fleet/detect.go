package fleet

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// detect finds the Clusters and GitRepos of each Rancher server, and guesses the Clusters where there are none.
func detect(scan *source.Scan) (guesses []source.Guess) {
	configs := slices.DeleteFunc(scan.Holding("fleet.yaml", "fleet.yml"), func(file *folder.Entry) bool {
		return scan.IsIncluded(file.Path) // a manifest with that name, such as a Fleet of Agones
	})
	objects := slices.DeleteFunc(scan.Find("fleet.cattle.io"), func(o source.Found) bool {
		return !slices.Contains([]string{"Cluster", "ClusterGroup", "GitRepo"}, o.ID.Kind) || isForElsewhere(scan, o)
	})
	if len(configs)+len(objects) == 0 {
		return nil
	}
	hints := hintsIn(scan, configs)
	servers := serversOf(objects)
	var gitRepos []*fleetapi.GitRepo
	for _, named := range source.EachACluster(slices.Sorted(maps.Keys(servers))) {
		own := servers[named.Dir]
		guess := source.Guess{Name: strings.Join(strings.Split(named.Dir, "/")[named.Captures[0]:], "-")}
		var reader fleetapi.InventoryReader
		for _, o := range own {
			_ = reader.Add(o.Path, []*yaml.Node{o.Item.YNode()}) // a run reports the faults
		}
		inventory := reader.Inventory()
		gitRepos = append(gitRepos, inventory.GitRepos...)
		if len(inventory.Clusters) == 0 {
			guess.Starter = hints.Starter(inventory)
		}
		if guess.Starter != "" {
			guess.Notes = []string{starterNote}
		}
		if guess.Starter != "" || len(inventory.Clusters) > 0 {
			guess.Clusters = pathsOf(scan, own)
		}
		guesses = append(guesses, guess)
	}
	return withUnnamed(guesses, scan, configs, gitRepos)
}

const starterNote = "the repository has no Clusters, so those in .strata-clusters/ are guessed from the names " +
	"and labels that its targets use; `kubectl get clusters.fleet.cattle.io -A -o yaml` prints the real ones"

// withUnnamed accounts for the bundles that no GitRepo names. A few are taken to be retired. If they are the most,
// then their GitRepos are kept elsewhere, and one is made up.
func withUnnamed(
	guesses []source.Guess, scan *source.Scan, configs []*folder.Entry, gitRepos []*fleetapi.GitRepo,
) []source.Guess {
	named := namedBundles(scan, gitRepos)
	var unnamed []string
	for _, config := range configs {
		if dir := path.Dir(config.Path); !named[dir] {
			unnamed = append(unnamed, dir)
		}
	}
	isUsed := func(guess source.Guess) bool { return len(guess.Clusters) > 0 }
	if len(gitRepos) == 0 || len(unnamed) == 0 || !slices.ContainsFunc(guesses, isUsed) {
		return guesses
	}
	const maxNamed = 3
	note := "no GitRepo here names " + view.Count(len(unnamed), "bundle") + " (" + view.Some(unnamed, maxNamed) + ")"
	if 2*len(unnamed) <= len(configs) {
		guesses[0].Notes = append(guesses[0].Notes, note+"; what is not deployed is not checked")
		return guesses
	}
	tops := slices.DeleteFunc(slices.Clone(unnamed), func(dir string) bool { // a path takes in the bundles below it
		return slices.ContainsFunc(unnamed, func(above string) bool {
			_, isInside := folder.Inside(above, dir)
			return isInside && above != dir
		})
	})
	return append(guesses, source.Guess{
		Name: "guessed", Starter: hintsIn(scan, configs).StarterFor(tops),
		Notes: []string{note + `, so the estate "guessed" has a GitRepo for them; replace it with the real ones`},
	})
}

// namedBundles returns the real path of each directory whose fleet.yaml some GitRepos come to.
func namedBundles(scan *source.Scan, gitRepos []*fleetapi.GitRepo) map[string]bool {
	var queue []*folder.Entry
	for _, gitRepo := range gitRepos {
		var globs []string
		for _, listed := range gitRepo.Bundles {
			globs = append(globs, listed.Base)
		}
		if len(globs) == 0 {
			globs = gitRepo.Paths
		}
		if len(globs) == 0 {
			queue = append(queue, scan.Folder.Root())
		}
		for _, glob := range globs {
			dirs, _, _ := scan.Folder.Glob(glob)
			queue = append(queue, dirs...)
		}
	}
	found, seen := map[string]bool{}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		switch entry := queue[0]; {
		case entry.Err != nil:
		case fleetapi.IsConfigFile(entry.Name()): // it may be a link to the one of a library
			found[path.Dir(entry.Real)] = true
		case entry.IsDir && (entry.Path == "." || !entry.IsHidden()) && !seen[entry.Real]:
			children, _ := scan.Folder.Children(entry)
			seen[entry.Real], queue = true, append(queue, children...)
		}
	}
	return found
}

// isForElsewhere reports whether an object is a GitRepo of another repository, none of whose paths is here.
func isForElsewhere(scan *source.Scan, o source.Found) bool {
	spec := tree.Get(o.Item.YNode(), "spec")
	if o.ID.Kind != "GitRepo" || scan.IsThis(tree.Text(spec, "repo")) {
		return false
	}
	paths := slices.Clone(tree.Items(spec, "paths"))
	for _, bundle := range tree.Items(spec, "bundles") {
		paths = append(paths, tree.Get(bundle, "base"))
	}
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(glob *yaml.Node) bool {
		dirs, _, _ := scan.Folder.Glob(tree.Text(glob))
		return len(dirs) > 0
	})
}

// serversOf takes each directory for a Rancher server if two objects of one name differ, and else all for one.
// It leaves out a directory whose objects a larger one has too.
func serversOf(objects []source.Found) map[string][]source.Found {
	isSame := func(a, b source.Found) bool { return a.ID == b.ID && tree.Equal(a.Item.YNode(), b.Item.YNode()) }
	// The GitRepo that a server is first given is often not quite the one by which it then deploys itself.
	isAlike := func(a, b source.Found) bool {
		paths := tree.Get(a.Item.YNode(), "spec", "paths")
		return isSame(a, b) || a.ID == b.ID && len(tree.Items(paths)) > 0 &&
			tree.JSON(paths) == tree.JSON(cmp.Or(tree.Get(b.Item.YNode(), "spec", "paths"), tree.Map()))
	}
	first, byDir, differs := map[finding.ID]source.Found{}, map[string][]source.Found{}, false
	for _, o := range objects {
		earlier, isRepeated := first[o.ID]
		first[o.ID], differs = o, differs || isRepeated && !isSame(earlier, o)
		byDir[path.Dir(o.Path)] = append(byDir[path.Dir(o.Path)], o)
	}
	if !differs {
		return map[string][]source.Found{"fleet": objects}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(byDir))) {
		for other, theirs := range byDir {
			isLacking := func(o source.Found) bool {
				return !slices.ContainsFunc(theirs, func(same source.Found) bool {
					return isSame(o, same) || len(theirs) > len(byDir[dir]) && isAlike(o, same)
				})
			}
			if other != dir && !slices.ContainsFunc(byDir[dir], isLacking) {
				delete(byDir, dir)
			}
		}
	}
	return byDir
}

// pathsOf returns the files of objects, or their directory where that holds nothing else, so that new ones count.
func pathsOf(scan *source.Scan, objects []source.Found) (paths []string) {
	files := map[string]bool{}
	for _, o := range objects {
		files[o.Path] = true
	}
	isOther := func(entry *folder.Entry) bool {
		name := entry.Name()
		return !files[entry.Path] && (entry.IsDir || fleetapi.MayHoldManifests(name)) &&
			!fleetapi.IsConfigFile(name) && !slices.Contains(kustomize.FileNames(), name)
	}
	for file := range files {
		if siblings, _ := scan.Folder.Children(scan.Folder.Find(path.Dir(file))); !slices.ContainsFunc(siblings, isOther) {
			file = path.Dir(file)
		}
		paths = append(paths, file)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// hintsIn reads each fleet.yaml, and the files beside it that may hold its values.
func hintsIn(scan *source.Scan, configs []*folder.Entry) (hints fleetapi.Hints) {
	for _, config := range configs {
		text, _ := scan.Folder.Read(config)
		document, _ := fleetapi.Document(new(yamlio.Budget), text)
		hints.AddConfig(document)
		tree.Walk(cmp.Or(document, tree.Map()), func(n *yaml.Node) {
			if file := scan.Folder.Find(path.Join(path.Dir(config.Path), n.Value)); file != nil && !file.IsDir {
				values, _ := scan.Folder.Read(file)
				hints.AddTemplate(values)
			}
		})
		hints.AddTemplate(text)
	}
	return hints
}
