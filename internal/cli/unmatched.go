package cli

import (
	"path/filepath"
	"slices"

	kustomizer "github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/project"
	"github.com/strata-krm/strata/internal/source/kustomize"
)

// unmatched finds the kustomizations that the change adds where the project file does not look. It finds none
// unless that file's globs stand for the whole repository: a deployer's own objects say what is deployed.
func (both *sides) unmatched() (gaps []finding.Finding) {
	current, flag := both.current, kustomize.Kind().Flag
	if current.project.File == nil || both.old.dir == "" {
		return nil
	}
	var globs []string
	for _, e := range current.repo.estates {
		if f := e.flags; f.sourceFlag() != flag || f.isPart || f.cluster+f.pickedEstate != "" || len(f.bundles) > 0 {
			return nil
		}
		globs = append(globs, e.flags.givenRoots()[flag]...)
	}
	root, err := openDir(current.dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	isAdded := func(dir string) bool {
		wasThere := func(name string) bool { return exists(filepath.Join(both.old.dir, dir, name)) }
		return !slices.ContainsFunc(kustomizer.FileNames(), wasThere)
	}
	scan := scanOf(root, current.dir, current.repo.estates[0].options.Skip...)
	for _, dir := range kustomize.Unmatched(scan, globs, isAdded) {
		gap := scan.Folder.Messagef(dir, "is a new kustomization that no glob in %s matches; add one, or %q if it is "+
			"not deployed", project.FileName, "!"+dir).WithCode(finding.NotCompared)
		gap.Bundle, gap.Severity = dir, finding.Warning
		gaps = append(gaps, gap)
	}
	return gaps
}
