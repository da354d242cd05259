package project

import (
	"os"
	"path"
	"path/filepath"

	"github.com/strata-krm/strata/internal/finding"
)

// Nearest returns the first directory with a project file, from dir up to the top of its git work tree.
// It returns "" if there is none. Outside a work tree, no directory above dir counts.
func Nearest(dir string) string {
	if holds(dir, FileName) {
		return dir
	}
	absolute, _ := filepath.Abs(dir)
	at, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return ""
	}
	var nearest string
	for ; !holds(at, ".git"); at = filepath.Dir(at) {
		if at == filepath.Dir(at) {
			return ""
		}
		if dir = filepath.Join(dir, ".."); nearest == "" && holds(filepath.Dir(at), FileName) {
			nearest = dir
		}
	}
	return nearest
}

// RefuseMisnamed is for a directory with no project file. One under the other ending would go unread, gates and all.
func RefuseMisnamed(dir, label string) error {
	const misnamed = ".strata.yml"
	if !holds(dir, misnamed) {
		return nil
	}
	return finding.Position{File: path.Join(label, misnamed)}.Messagef(finding.ID{}, "",
		"is not read under this name; rename it to %s", FileName)
}

func holds(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
