// Package inventory reads a table of nodes, as a spreadsheet saves it or as a YAML list, and fills a host
// entry's templates with each row.
//
// Its errors are of type finding.Finding. Those about a table count lines in the table.
package inventory

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const (
	// MaxRows is twice the nodes that Kubernetes supports.
	MaxRows = 10_000
	// MaxFaults is how many faults of rows are told. One slip in a column or a template can be in every row.
	MaxFaults = 20

	maxBytes   = 16 << 20
	maxColumns = 256

	nameColumn    = "name"
	extendsColumn = "extends"
)

// Row is one node.
type Row struct {
	Name string
	Line int
	// cells holds those that are not empty, by their columns in lower case.
	cells map[string]*yaml.Node
	// typed is false for CSV, whose cells are all text.
	typed bool
}

// Extends returns the names of the label entries in the row's column of that name.
func (r Row) Extends() []string { return Names(r.cells[extendsColumn]) }

// Names returns the words of a text, or of the texts in a list.
func Names(n *yaml.Node) []string {
	names := strings.FieldsFunc(tree.Text(n), func(r rune) bool { return strings.ContainsRune(",; \t\n", r) })
	for _, item := range tree.Items(n) {
		names = append(names, Names(item)...)
	}
	return names
}

// table is a file's rows, before they are checked.
type table struct {
	columns []string // in lower case
	line    int      // of the header
	rows    []Row
}

// Read returns the rows of a file, sorted by name. It must have the needed columns, in any letter case.
func Read(fileName string, data []byte, needed []string) ([]Row, error) {
	if len(data) > maxBytes {
		return nil, faultAt(0, "the inventory is past the limit of %s", yamlio.SpellSize(maxBytes))
	}
	if slices.Contains([]string{".xlsx", ".xls", ".ods", ".numbers"}, strings.ToLower(path.Ext(fileName))) {
		return nil, faultAt(0, "a workbook cannot be read; save its sheet as CSV")
	}
	text, err := yamlio.Text(data)
	if err != nil {
		return nil, err
	}
	var t table
	if isList(fileName, text) {
		t, err = readList(text)
	} else {
		t, err = readCSV(string(text), needed)
	}
	if err != nil {
		return nil, err
	}
	faults := slices.Concat(t.missing(needed), t.nameRows())
	slices.SortFunc(t.rows, func(a, b Row) int { return strings.Compare(a.Name, b.Name) })
	return t.rows, errors.Join(faults[:min(len(faults), MaxFaults)]...)
}

// isList goes by the first character where a name, such as a ConfigMap's key, does not tell the format.
func isList(fileName string, text []byte) bool {
	switch strings.ToLower(path.Ext(fileName)) {
	case ".yaml", ".yml", ".json":
		return true
	case ".csv", ".tsv":
		return false
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return line[0] == '-' || line[0] == '['
		}
	}
	return false
}

func (t *table) add(row Row) error {
	if len(row.cells) > 0 {
		t.rows = append(t.rows, row)
	}
	if len(t.rows) > MaxRows {
		return faultAt(row.Line, "the inventory is past the limit of %d rows", MaxRows)
	}
	if len(t.columns) > maxColumns {
		return faultAt(row.Line, "the inventory is past the limit of %d columns", maxColumns)
	}
	return nil
}

func (t *table) missing(needed []string) []error {
	var faults []error
	for _, column := range needed {
		if len(t.columns) > 0 && !slices.Contains(t.columns, columnOf(column)) {
			faults = append(faults, faultAt(t.line, "there is no column %q, which a template needs", column).
				Hinting(columnOf(column), finding.NamesOf(t.columns)))
		}
	}
	return faults
}

func (t *table) nameRows() []error {
	var faults []error
	lines := make(map[string]int, len(t.rows))
	for i := range t.rows {
		row := &t.rows[i]
		row.Name = tree.Text(row.cells[nameColumn])
		switch first, repeated := lines[row.Name]; {
		case row.Name == "":
			faults = append(faults, faultAt(row.Line, "the row has no name; give it that of its node"))
		case len(validation.IsDNS1123Subdomain(row.Name)) > 0:
			faults = append(faults, faultAt(row.Line, "%.260q cannot be a node's name, which has at most 253 "+
				"lower-case letters, digits, '-' and '.'; write it as `kubectl get nodes` does", row.Name))
		case repeated:
			faults = append(faults, faultAt(row.Line, "the node %s is given twice, first on line %d", row.Name, first))
		default:
			lines[row.Name] = row.Line
		}
	}
	return faults
}

func columnOf(heading string) string { return strings.ToLower(trim(heading)) }

// trim also takes off the invisible characters that come with text from a web page, such as a zero-width space.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

func faultAt(line int, format string, args ...any) finding.Finding {
	return tree.ErrorAt(line, "", fmt.Sprintf(format, args...))
}
