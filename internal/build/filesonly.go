package build

import (
	"fmt"
	"slices"

	"github.com/strata-krm/strata/internal/build/chartcache"
)

// filesOnly is what Fleet's kustomize can take from elsewhere.
// It sees only files in memory, and so not what git clones.
type filesOnly struct{ sources chartcache.Sources }

func (f filesOnly) Files(source chartcache.Source, orElse ...chartcache.Source) (chartcache.Tree, error) {
	meanings := append([]chartcache.Source{source}, orElse...)
	at := slices.IndexFunc(meanings, func(s chartcache.Source) bool { return s.File != "" })
	if at < 0 {
		return chartcache.Tree{}, fmt.Errorf("%s is a repository, and Fleet cannot build a remote base; "+
			"copy it into the bundle, as `kustomize localize` does", source)
	}
	return f.sources.Files(meanings[at])
}
