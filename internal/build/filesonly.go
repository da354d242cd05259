package build

import (
	"fmt"
	"slices"

	"github.com/strata-krm/strata/internal/build/remotecache"
)

// filesOnly is what Fleet's kustomize can take from elsewhere.
// It sees only files in memory, and so not what git clones.
type filesOnly struct{ sources remotecache.Sources }

func (f filesOnly) Files(source remotecache.Source, orElse ...remotecache.Source) (remotecache.Tree, error) {
	meanings := append([]remotecache.Source{source}, orElse...)
	at := slices.IndexFunc(meanings, func(s remotecache.Source) bool { return s.File != "" })
	if at < 0 {
		return remotecache.Tree{}, fmt.Errorf("%s is a repository, and Fleet cannot build a remote base; "+
			"copy it into the bundle, as `kustomize localize` does", source)
	}
	return f.sources.Files(meanings[at])
}
