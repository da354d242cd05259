package chart

import (
	"bytes"
	"io/fs"
	"path"

	"helm.sh/helm/v4/pkg/ignore"
)

// HelmIgnored returns the chart's files that a .helmignore lists, by themselves or by a directory above them.
func (c Chart) HelmIgnored(helmignore []byte) (names []string) {
	rules, err := ignore.Parse(bytes.NewReader(helmignore))
	if err != nil { // helm refuses such a chart, and so ignores nothing
		return nil
	}
	for _, file := range c.Raw {
		for entry := file.Name; entry != "."; entry = path.Dir(entry) {
			if rules.Ignore(entry, entryKind{isDir: entry != file.Name}) {
				names = append(names, file.Name)
				break
			}
		}
	}
	return names
}

// entryKind answers the one question that Helm's rules put to a file.
type entryKind struct {
	fs.FileInfo
	isDir bool
}

func (k entryKind) IsDir() bool { return k.isDir }
