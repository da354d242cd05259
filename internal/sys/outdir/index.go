package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// IndexFile lists what runs have written, and so marks a directory as output.
	IndexFile = ".strata-out"
	// ManifestsFile is the name of every rendered file.
	ManifestsFile = "manifests.yaml"

	indexHeader = "# The files that strata wrote here, by cluster. It changes and removes no others.\n"
)

// index gives the owner of each path.
type index map[string]string

// readIndex returns nil if there is no index.
func readIndex(root *os.Root) (index, error) {
	text, err := root.ReadFile(IndexFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	listed := index{}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		var owner, name string
		_, err := fmt.Sscanf(line, "%q %q", &owner, &name)
		if err != nil || !fs.ValidPath(owner) || !fs.ValidPath(name) || path.Base(name) != ManifestsFile {
			return nil, fmt.Errorf("%s:%d: strata did not write this line; remove it",
				filepath.Join(root.Name(), IndexFile), i+1)
		}
		listed[path.Join(owner, name)] = owner
	}
	return listed, nil
}

func (listed index) text() []byte {
	text := []byte(indexHeader)
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		text = fmt.Appendf(text, "%q %q\n", listed[name], strings.TrimPrefix(name, listed[name]+"/"))
	}
	return text
}
