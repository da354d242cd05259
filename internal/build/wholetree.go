package build

import (
	"io/fs"

	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
)

// WholeTree shows kustomize the whole repository, as `kustomize build` would see it.
type WholeTree struct{}

// Open implements View.
func (WholeTree) Open(files *Files) kustomize.Files { return allFiles{files} }

type allFiles struct{ files *Files }

func (v allFiles) IsDir(name string) bool { return v.Resolve(name) != "" }

func (v allFiles) IsFile(name string) bool {
	entry := v.files.Find(name)
	return entry != nil && !entry.IsDir && entry.Err == nil
}

func (v allFiles) Resolve(dir string) string {
	if entry := v.files.Find(dir); entry != nil && entry.IsDir {
		return entry.Real
	}
	return ""
}

func (v allFiles) Read(name string) ([]byte, error)    { return v.files.Read(v.files.Find(name)) }
func (v allFiles) Source(name string) finding.Position { return v.files.Source(name) }

func (v allFiles) Lacks(name string) string {
	if !fs.ValidPath(name) {
		return "is outside " + v.Source(".").File + ", where nothing is read; give a directory that holds it"
	}
	if entry := v.files.Find(name); entry != nil && entry.Err != nil {
		return "is behind a symbolic link that leads nowhere in " + v.Source(".").File
	}
	return "does not exist"
}
