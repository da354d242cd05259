package inventory

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// readList reads a YAML or JSON list of maps. A key that any of them has is a column.
func readList(text []byte) (table, error) {
	documents, err := yamlio.Parse(text)
	if err != nil {
		return table{}, err
	}
	if len(documents) == 0 {
		return table{}, faultAt(1, "the inventory is empty; for one with no nodes, write []")
	}
	var t table
	for _, document := range documents {
		if !tree.IsList(document) {
			return t, faultAt(document.Line,
				"an inventory is a list with a map for each node, not %s", tree.Shape(document))
		}
		for _, item := range document.Content {
			if err := t.addMap(item); err != nil {
				return t, err
			}
		}
	}
	return t, nil
}

func (t *table) addMap(item *yaml.Node) error {
	if !tree.IsNull(item) && !tree.IsMap(item) {
		return faultAt(item.Line, "a row is a map, such as {name: node-1}, not %s", tree.Shape(item))
	}
	t.line = cmp.Or(t.line, item.Line)
	row := Row{Line: item.Line, cells: map[string]*yaml.Node{}, typed: true}
	for key, cell := range tree.Pairs(item) {
		column := columnOf(key.Value)
		if row.cells[column] != nil {
			return faultAt(key.Line, "the column %q is given twice; letter case does not tell columns apart", column)
		}
		if len(t.columns) <= maxColumns && !slices.Contains(t.columns, column) {
			t.columns = append(t.columns, column)
		}
		if !tree.IsNull(cell) && (!tree.IsScalar(cell) || strings.TrimSpace(cell.Value) != "") {
			row.cells[column] = cell
		}
	}
	return t.add(row)
}
