package nodeoverride

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/scope"
)

// config is where a filter's settings stand, and what they reach.
type config struct {
	scope  scope.Scope
	source filters.Source
	record *filters.Record
}

func (c config) inScope(item *yaml.RNode) bool { return c.scope.Contains(c.record.Origin(item).Path) }

// preferInScope returns those of items that are in scope, or all if none is.
func (c config) preferInScope(items []*yaml.RNode) []*yaml.RNode {
	if !slices.ContainsFunc(items, c.inScope) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item *yaml.RNode) bool { return !c.inScope(item) })
}

// describe names items and, where they are known, their files.
func (c config) describe(items ...*yaml.RNode) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = manifest.IDOf(item).String()
		if path := c.record.Origin(item).Path; path != "" {
			names[i] += " in " + path
		}
	}
	return listOf(names)
}

// outOfScope ends a sentence about an item that the config does not reach.
func (c config) outOfScope() string {
	return fmt.Sprintf("outside this config's directory, %s; move one of them, or set globalScope: true", c.scope.Dir())
}

// warn records a warning about a resource, at its place in the config.
func (c config) warn(code string, about *yaml.RNode, warning error) {
	for _, message := range finding.Split(c.record.LocateIn(c.source, manifest.IDOf(about), warning)) {
		c.record.Warn(message.WithCode(code))
	}
}

func listOf(names []string) string {
	const most = 40
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// nameIndex finds the items of a name that lie in or below a directory, so that
// a config's work does not grow with the like-named items of other directories.
type nameIndex map[nameInDir][]*yaml.RNode

type nameInDir struct{ dir, name string }

// everywhere is the directory of a scope that reaches all items.
const everywhere = "."

func (x nameIndex) add(item *yaml.RNode, file string, names ...string) {
	dirs := []string{everywhere}
	for dir := path.Dir(strings.ReplaceAll(file, `\`, "/")); dir != path.Dir(dir); dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	for _, dir := range dirs {
		for _, name := range names {
			if items := x[nameInDir{dir, name}]; len(items) == 0 || items[len(items)-1] != item {
				x[nameInDir{dir, name}] = append(items, item)
			}
		}
	}
}

func (x nameIndex) find(dir, name string) []*yaml.RNode { return x[nameInDir{dir, name}] }

// names returns all the names, in no order.
func (x nameIndex) names() []string {
	var names []string
	for at := range x {
		if at.dir == everywhere {
			names = append(names, at.name)
		}
	}
	return names
}
