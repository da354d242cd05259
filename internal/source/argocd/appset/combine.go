package appset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dario.cat/mergo"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// childrenOf returns the generators inside a matrix or a merge.
func (e *expansion) childrenOf(g generator, entries []*yaml.Node) ([]generator, error) {
	children := make([]generator, len(entries))
	for i, entry := range entries {
		path := g.path.Key("generators").Index(i)
		generators, err := e.generatorsOf(entry, path, g.depth+1)
		if err != nil {
			return nil, err
		} else if len(generators) > 1 {
			return nil, tree.Errorf(entry, path, "has %d generators; give each an entry of its own", len(generators))
		}
		children[i] = generators[0]
	}
	return children, nil
}

func (e *expansion) matrixRows(g generator) ([]row, error) {
	var matrix struct {
		Generators []*yaml.Node `json:"generators"`
		Template   *yaml.Node   `json:"template"`
	}
	if err := e.decode(g.body, g.path, &matrix); err != nil {
		return nil, err
	} else if len(matrix.Generators) != 2 {
		return nil, tree.Errorf(g.body, g.path, "a matrix takes 2 generators, not %d", len(matrix.Generators))
	}
	children, err := e.childrenOf(g, matrix.Generators)
	if err != nil {
		return nil, err
	}
	outer, err := e.selectedRows(children[0])
	if err != nil {
		return nil, err
	}
	inner, varies, count := make([][]row, len(outer)), placeholdersIn(children[1].body) != "", 0
	for i, first := range outer {
		if inner[i], err = e.rowsFor(children[1], first); err != nil {
			return nil, err
		}
		if count += len(inner[i]); count > maxRows || !varies && len(outer)*len(inner[i]) > maxRows {
			return nil, tree.Errorf(g.body, g.path, "the matrix is past the limit of %d rows", maxRows)
		}
	}
	rows := make([]row, 0, count)
	for i, first := range outer {
		for _, second := range inner[i] {
			combined, err := e.combined(first, second)
			if err != nil {
				return nil, tree.Errorf(g.body, g.path, "%v", err)
			}
			rows = append(rows, combined)
		}
	}
	return rows, nil
}

// rowsFor runs the second generator of a matrix, filled in with a row of the first.
func (e *expansion) rowsFor(g generator, first row) (rows []row, err error) {
	if len(first) > 0 {
		placeholders := placeholdersIn(g.body)
		g.isFilledIn = placeholders != ""
		if g.body, err = e.fillGenerator(g.kind, g.body, g.path, first); err != nil {
			return nil, WithParameters(err, describe(first, placeholders))
		}
	}
	return e.selectedRows(g)
}

// fillGenerator leaves alone what is meant for the generator's own rows: its template, and those of its
// values that ask for more than the row has.
func (e *expansion) fillGenerator(kind string, body *yaml.Node, path tree.Path, r row) (*yaml.Node, error) {
	if !tree.IsMap(body) {
		return body, nil
	}
	filled := *body
	filled.Content = nil
	for key, value := range tree.Pairs(body) {
		var err error
		switch at := path.Key(key.Value); {
		case key.Value == "template":
		case key.Value == "values" && slices.Contains(kinds(), kind):
			value = tree.Clone(value)
			for _, text := range tree.Pairs(value) {
				text.Value = e.filler.textIfKnown(text.Value, r)
			}
		case key.Value == "generators":
			value = tree.Clone(value)
			for i, entry := range tree.Items(value) {
				if value.Content[i], err = e.fillGenerator("", entry, at.Index(i), r); err != nil {
					break
				}
			}
		case kind == "" && key.Value != "selector": // the body is an entry, whose keys are generators
			value, err = e.fillGenerator(key.Value, value, at, r)
		default:
			value, err = e.filler.node(value, at, r)
		}
		if err != nil {
			return nil, err
		}
		filled.Content = append(filled.Content, key, value)
	}
	return &filled, nil
}

func (e *expansion) combined(first, second row) (row, error) {
	if e.GoTemplate {
		return overridden(second, first)
	}
	combined := row{}
	for _, r := range []row{first, second} {
		for _, key := range slices.Sorted(maps.Keys(r)) {
			text := fmt.Sprint(r[key])
			if earlier, clashes := combined[key]; clashes && earlier != text {
				return nil, fmt.Errorf("both generators give %s, with different values; "+
					"rename one, or set pathParamPrefix on a git generator", key)
			}
			combined[key] = text
		}
	}
	return combined, nil
}

// overridden merges deeply, by the library that Argo CD uses. That panics on some maps of differing Go types,
// and the controller then stops at the set.
func overridden(base, over row) (merged row, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("these rows crash Argo CD's merge: one has values or labels from a generator, " +
				"where the other has a map from a file or a list; rename that map")
		}
	}()
	merged = clone(base)
	err = mergo.Merge(&merged, clone(over), mergo.WithOverride)
	return merged, err
}

func (e *expansion) mergeRows(g generator) ([]row, error) {
	var merge struct {
		Generators []*yaml.Node `json:"generators"`
		MergeKeys  []string     `json:"mergeKeys"`
		Template   *yaml.Node   `json:"template"`
	}
	if err := e.decode(g.body, g.path, &merge); err != nil {
		return nil, err
	} else if len(merge.Generators) < 2 || len(merge.MergeKeys) == 0 {
		return nil, tree.Errorf(g.body, g.path, "a merge takes at least 2 generators, and mergeKeys")
	}
	children, err := e.childrenOf(g, merge.Generators)
	if err != nil {
		return nil, err
	}
	var base []row
	var baseIndex map[string]int
	for i, child := range children {
		rows, err := e.selectedRows(child)
		if err != nil {
			return nil, err
		}
		keys, index, err := indexRows(rows, merge.MergeKeys)
		if err != nil {
			return nil, tree.Errorf(child.body, child.path, "%v", err)
		}
		if i == 0 {
			base, baseIndex = rows, index
			continue
		}
		for j, over := range rows {
			if at, found := baseIndex[keys[j]]; found && !e.GoTemplate {
				maps.Copy(base[at], over)
			} else if found {
				if base[at], err = overridden(base[at], over); err != nil {
					return nil, tree.Errorf(child.body, child.path, "%v", err)
				}
			}
		}
	}
	return base, nil
}

// indexRows returns the key of each row, and the row of each key. A merge key is not a path: it has no levels.
func indexRows(rows []row, mergeKeys []string) (keys []string, index map[string]int, err error) {
	index = map[string]int{}
	for i, r := range rows {
		identity := row{}
		for _, name := range mergeKeys {
			identity[name] = r[name]
		}
		key, _ := json.Marshal(identity) // a row holds only what JSON can
		if _, taken := index[string(key)]; taken {
			return nil, nil, fmt.Errorf("two rows have the same mergeKeys: %s",
				describe(identity, strings.Join(mergeKeys, " ")))
		}
		keys, index[string(key)] = append(keys, string(key)), i
	}
	return keys, index, nil
}
