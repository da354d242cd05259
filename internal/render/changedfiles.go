package render

import (
	"path"
	"slices"

	"github.com/strata-krm/strata/internal/sys/folder"
)

// ChangesFilesOf reports whether the sides differ in a bundle's directory, outside the bundles within it.
// That includes the files which its build does not read, or has not come to before a fault.
func (p *Pair) ChangesFilesOf(b Bundle) bool {
	return b.planned.Dir != "" && p.differsBelow(b.planned.Dir, func(string) bool { return true })
}

// ChangesLooseYAML reports whether a YAML file differs that lies in no bundle, but that one may name.
func (p *Pair) ChangesLooseYAML() bool {
	return !p.isBundleDir(".") && p.differsBelow(".", func(name string) bool {
		return slices.Contains([]string{".yaml", ".yml"}, path.Ext(name))
	})
}

func (p *Pair) isBundleDir(dir string) bool {
	holds := func(result *Result) bool {
		return result != nil && slices.ContainsFunc(result.Bundles, func(b Bundle) bool { return b.planned.Dir == dir })
	}
	return holds(p.Old) || holds(p.New)
}

func (p *Pair) differsBelow(dir string, counts func(file string) bool) bool {
	if p.old == nil || p.current == nil {
		return true
	}
	changed := p.old.repo.folder.ChangedBelow(p.current.repo.folder, dir, func(entry *folder.Entry) bool {
		if entry.IsDir {
			return !entry.IsHidden() && !p.isBundleDir(entry.Path)
		}
		return !entry.IsHidden() && counts(entry.Path)
	})
	return len(changed) > 0
}
