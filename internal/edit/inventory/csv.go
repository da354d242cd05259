package inventory

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// maxTitleLines is how many lines that are not blank may stand above the header.
const maxTitleLines = 100

// header is the line that names the columns.
type header struct {
	line, offset int
	separator    rune
	// found counts the needed columns that it has, and width all.
	found, width int
}

// findHeader returns, of the lines with a cell "name", the first that has the most of the needed columns.
// Its separator is the one that parts it into the most cells.
func findHeader(text string, needed []string) (best header) {
	h, titles := header{}, 0
	for line := range strings.Lines(text) {
		if h.line++; strings.Trim(line, ",; \t\n") != "" {
			titles++
		}
		for _, h.separator = range ",;\t" {
			reader := newReader(line, h.separator)
			reader.LazyQuotes = true // a title is no CSV
			cells, _ := reader.Read()
			columns := columnsOf(cells)
			h.width, h.found = len(columns), 0
			for _, column := range needed {
				if slices.Contains(columns, columnOf(column)) {
					h.found++
				}
			}
			isBetter := best.line == 0 || h.found > best.found || h.line == best.line && h.width > best.width
			if isBetter && slices.Contains(columns, nameColumn) {
				best = h
			}
		}
		if h.offset += len(line); titles > maxTitleLines || best.line > 0 && best.found == len(needed) {
			break
		}
	}
	return best
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t' // it would take a tab for a space, and lose an empty cell
	return reader
}

func columnsOf(cells []string) []string {
	columns := make([]string, len(cells))
	for i, cell := range cells {
		columns[i] = columnOf(cell)
	}
	return columns
}

func readCSV(text string, needed []string) (table, error) {
	h := findHeader(text, needed)
	if h.line == 0 {
		return table{}, faultAt(1, `there is no column "name"; give the column of the nodes' names that heading, `+
			"and part the columns with commas, semicolons or tabs")
	}
	t, reader := table{line: h.line}, newReader(text[h.offset:], h.separator)
	for {
		cells, err := reader.Read()
		var syntax *csv.ParseError
		switch {
		case errors.Is(err, io.EOF):
			return t, nil
		case errors.As(err, &syntax):
			return t, faultAt(h.line-1+syntax.StartLine,
				`%v; put such a cell in double quotes, and write each " in it twice`, syntax.Err)
		case err != nil:
			return t, err
		case t.columns == nil:
			t.columns = columnsOf(cells)
			err = t.checkColumns()
		default:
			line, _ := reader.FieldPos(0)
			err = t.addCells(cells, h.line-1+line)
		}
		if err != nil {
			return t, err
		}
	}
}

func (t *table) checkColumns() error {
	for len(t.columns) > 0 && t.columns[len(t.columns)-1] == "" { // a sheet may be wider than its table
		t.columns = t.columns[:len(t.columns)-1]
	}
	for i, column := range t.columns[:min(len(t.columns), maxColumns)] {
		if column != "" && slices.Contains(t.columns[:i], column) {
			return faultAt(t.line, "the column %q is given twice; letter case does not tell columns apart", column)
		}
	}
	return t.add(Row{Line: t.line})
}

func (t *table) addCells(cells []string, line int) error {
	row := Row{Line: line, cells: map[string]*yaml.Node{}}
	for i, cell := range cells {
		switch cell = trim(cell); {
		case cell == "":
		case i >= len(t.columns):
			return faultAt(line, "the row has more cells than the header has columns; "+
				"put a cell that holds the separator in double quotes")
		case t.columns[i] != "":
			row.cells[t.columns[i]] = tree.String(cell)
		}
	}
	// Joined files and printed pages repeat the header.
	if len(cells) >= len(t.columns) && slices.Equal(columnsOf(cells[:len(t.columns)]), t.columns) {
		return nil
	}
	return t.add(row)
}
