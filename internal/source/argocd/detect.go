package argocd

import (
	"path"
	"slices"
	"sync"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/glob"
)

// detect finds the holders that no other one deploys. Those that define one name are for different installations.
// One that fails is kept apart too, since it would fail all roots beside it.
func detect(scan *source.Scan) (guesses []source.Guess) {
	holders, labelled := holdersIn(scan), scan.Mentioning(secretTypeLabel)
	secretFiles := looseClusterSecrets(scan, labelled, holders)
	roots := rootsAmong(holders)
	seen, clash := map[finding.ID]bool{}, false
	for _, root := range roots {
		for _, id := range root.ids {
			clash, seen[id] = clash || seen[id], true
		}
	}
	failing := slices.DeleteFunc(slices.Clone(roots), func(h holder) bool { return !h.fails() })
	lackSecrets := map[int][]holder{} // the roots of each guess that have none beside them
	for i, root := range append(slices.DeleteFunc(roots, holder.fails), failing...) {
		if i == 0 || clash || root.fails() {
			const note = "Argo CD starts from the Applications and ApplicationSets that no Application deploys"
			guesses = append(guesses, source.Guess{Notes: []string{note}})
		}
		guess := &guesses[len(guesses)-1]
		// Whoever applies a file by hand applies the cluster Secrets beside it too.
		secrets := slices.DeleteFunc(slices.Clone(secretFiles), func(name string) bool {
			return root.IsDir || !folder.IsBelow(path.Dir(root.Path), name)
		})
		if guess.Globs = append(append(guess.Globs, root.Path), secrets...); clash || root.fails() {
			guess.Name = root.Name()
		}
		for _, url := range root.urls {
			if !scan.IsThis(url) && len(guess.URLs) == 0 {
				guess.URLs = []string{secret.WithoutLogins(url)}
				guess.Notes = append(guess.Notes,
					"repo-url is the address of this repository, since the paths that Applications name there exist here")
			}
		}
		if len(secrets) == 0 {
			lackSecrets[len(guesses)-1] = append(lackSecrets[len(guesses)-1], root)
		}
	}
	misses := missesOverlays(scan, holders)
	mayHaveSecrets := sync.OnceValue(func() bool { return mayHaveClusterSecrets(scan, labelled) })
	for i := range guesses {
		addClusters(&guesses[i], reachedFrom(lackSecrets[i], holders), mayHaveSecrets)
		guesses[i].Globs, guesses[i].MissesOverlays = byDirectory(scan.Folder, guesses[i].Globs), misses
	}
	return guesses
}

// looseClusterSecrets returns the files with cluster Secrets that no kustomization and no Application has.
func looseClusterSecrets(scan *source.Scan, labelled []source.Found, holders []holder) (names []string) {
	for _, found := range labelled {
		_, isCluster := registrationOf(source.Object{Item: found.Item, ID: found.ID})
		isDeployed := func(h holder) bool { return h.deploysDir(path.Dir(found.Path)) }
		if isCluster && !scan.IsIncluded(found.Path) && !slices.ContainsFunc(holders, isDeployed) {
			names = append(names, found.Path)
		}
	}
	return names
}

func (h holder) deploysDir(dir string) bool {
	return slices.ContainsFunc(h.deploys, func(pattern string) bool { return glob.Match(pattern, dir) })
}

// byDirectory names a directory in place of its files where all are roots, so that a new one there counts too.
func byDirectory(files *folder.Folder, roots []string) (paths []string) {
	isOther := func(entry *folder.Entry) bool {
		return entry.IsDir || fleetapi.MayHoldManifests(entry.Path) && !slices.Contains(roots, entry.Path)
	}
	for _, root := range roots {
		dir := path.Dir(root)
		if siblings, _ := files.Children(files.Find(dir)); dir != "." && !slices.ContainsFunc(siblings, isOther) {
			root = dir
		}
		if !slices.Contains(paths, root) {
			paths = append(paths, root)
		}
	}
	return paths
}

func (h holder) deploysHolder(child holder) bool {
	dir := child.Path
	if !child.IsDir {
		dir = path.Dir(dir)
	}
	return h.Entry != child.Entry && h.deploysDir(dir)
}

// reachedFrom returns roots, and the holders that they deploy at any depth.
func reachedFrom(roots, holders []holder) []holder {
	reached, isReached := slices.Clone(roots), map[*folder.Entry]bool{}
	for _, root := range roots {
		isReached[root.Entry] = true
	}
	for i := 0; i < len(reached); i++ {
		for _, child := range holders {
			if !isReached[child.Entry] && reached[i].deploysHolder(child) {
				reached, isReached[child.Entry] = append(reached, child), true
			}
		}
	}
	return reached
}

// rootsAmong returns the holders that no other deploys, and the first of any that only deploy each other.
func rootsAmong(holders []holder) (roots []holder) {
	isReached := map[*folder.Entry]bool{}
	for _, inCycle := range []bool{false, true} {
		for _, h := range holders {
			isParent := func(other holder) bool { return other.deploysHolder(h) }
			if !isReached[h.Entry] && (inCycle || !slices.ContainsFunc(holders, isParent)) {
				roots = append(roots, h)
				for _, below := range reachedFrom([]holder{h}, holders) {
					isReached[below.Entry] = true
				}
			}
		}
	}
	// What lies inside a root's directory, and is not part of it, has been taken out of use.
	return slices.DeleteFunc(slices.Clone(roots), func(h holder) bool {
		holds := func(other holder) bool { return other.Entry != h.Entry && folder.IsBelow(other.Path, h.Path) }
		return slices.ContainsFunc(roots, holds)
	})
}
