package chart

import (
	"bytes"
	"io/fs"
	"path"

	"helm.sh/helm/v4/pkg/ignore"
)

// Ignorer returns a test for the paths in a chart that helm leaves out under a .helmignore, by themselves or by a
// directory above them.
func Ignorer(helmignore []byte) (func(name string, isDir bool) bool, error) {
	rules, err := ignore.Parse(bytes.NewReader(helmignore))
	if err != nil {
		return nil, err
	}
	rules.AddDefaults()
	return func(name string, isDir bool) bool {
		for entry := name; entry != "."; entry = path.Dir(entry) {
			if rules.Ignore(entry, entryKind{isDir: isDir || entry != name}) {
				return true
			}
		}
		return false
	}, nil
}

// entryKind answers the one question that Helm's rules put to a file.
type entryKind struct {
	fs.FileInfo
	isDir bool
}

func (k entryKind) IsDir() bool { return k.isDir }
