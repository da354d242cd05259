package fn

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/scope"
)

// inventoryReader returns what finds the file that an inventory of c names. A host may have sent it among items.
func (j *job) inventoryReader(c *config, items []*yaml.RNode) func(string) ([]byte, filters.Source, error) {
	return func(name string) ([]byte, filters.Source, error) {
		if _, isInline := c.spec.Files[path.Clean(name)]; c.given != nil && j.ReadFile != nil && !isInline {
			return j.ReadFile(name)
		}
		name = path.Join(scope.Of(j.Record.Origin(cmp.Or(c.given, c.item)).Path).Dir(), name)
		if !fs.ValidPath(name) {
			return nil, filters.Source{}, fmt.Errorf("%s lies outside the directory that is rendered", name)
		}
		sent := filters.Files{Dir: ".", Read: func(name string) ([]byte, filters.Source, error) {
			return selection.TextOf(slices.DeleteFunc(slices.Clone(items), func(item *yaml.RNode) bool {
				return j.Record.Origin(item).Path != name || host.IsResource(item)
			}), j.Record)
		}}
		for _, candidate := range append(replacementsOf(name, j.Record.Files), name) {
			for _, files := range append(slices.Clip(j.Record.Files), sent) {
				if inside, isInside := pathInside(files.Dir, candidate); isInside {
					if text, source, err := files.Read(inside); !errors.Is(err, fs.ErrNotExist) {
						return text, source, err
					}
				}
			}
		}
		return nil, filters.Source{}, fmt.Errorf("there is no file %s; kustomize and kpt send a function only "+
			"resources, so under them put the table into a ConfigMap, and name it as ConfigMap/NAME/KEY", name)
	}
}

// replacementsOf returns the paths at which the chosen overlays would have a file, the one that wins first.
// The overlays of a bundle come after those of its parts.
func replacementsOf(name string, all []filters.Files) []string {
	var paths []string
	outerFirst := func(a, b filters.Files) int {
		return cmp.Compare(len(strings.TrimPrefix(a.Dir, ".")), len(strings.TrimPrefix(b.Dir, ".")))
	}
	for _, files := range slices.SortedStableFunc(slices.Values(all), outerFirst) {
		if inside, isInside := pathInside(files.Dir, name); isInside {
			for _, overlay := range slices.Backward(files.Overlays) {
				paths = append(paths, path.Join(files.Dir, "overlays", overlay, inside))
			}
		}
	}
	return paths
}

func pathInside(dir, name string) (string, bool) {
	if dir == "." {
		return name, true
	}
	return strings.CutPrefix(name, dir+"/")
}
