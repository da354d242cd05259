package inventory

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Entry is a host entry in which each string is a template. It is for one goroutine.
type Entry struct {
	root  *yaml.Node
	slots map[*yaml.Node]slot
}

// slot is a key or a value of the entry that holds placeholders.
type slot struct {
	*text
	place
	field tree.Path
}

// ParseEntry reads the entry n, which stands at path in a config.
func ParseEntry(n *yaml.Node, path tree.Path) (*Entry, error) {
	e := &Entry{root: n, slots: map[*yaml.Node]slot{}}
	return e, e.parse(n, path, place{})
}

func (e *Entry) parse(n *yaml.Node, path tree.Path, at place) error {
	if tree.IsString(n) && strings.Contains(n.Value, "{{") {
		parsed, err := parseText(n.Value)
		if err != nil {
			return tree.Errorf(n, path, "%s", finding.Split(err)[0].Text)
		}
		e.slots[n] = slot{parsed, at, path}
	}
	var faults []error
	for key, value := range tree.Pairs(n) {
		field := path.Key(key.Value)
		faults = append(faults, e.parse(key, field, place{isKey: true}), e.parse(value, field, at.below(n, key.Value)))
	}
	for i, item := range tree.Items(n) {
		faults = append(faults, e.parse(item, path.Index(i), at.inList()))
	}
	return errors.Join(faults...)
}

// Columns returns those that the templates name, sorted.
func (e *Entry) Columns() []string {
	columns := map[string]bool{}
	for _, s := range e.slots {
		for _, column := range s.columns {
			columns[column] = true
		}
	}
	return slices.Sorted(maps.Keys(columns))
}

// Skips reports whether the entry's skip holds for a row. An empty cell is false.
func (e *Entry) Skips(row Row) (bool, error) {
	skip := tree.Get(e.root, "skip")
	s, isTemplate := e.slots[skip]
	if !isTemplate || s.cell != "" && row.cells[columnOf(s.cell)] == nil {
		return tree.Value(skip) == true, nil
	}
	filled, err := e.fill(skip, &Filled{row: row, from: map[*yaml.Node]origin{}})
	if err != nil || filled.Value == "" {
		return false, err
	}
	truth, isBool := tree.Value(tree.Untyped(filled.Value)).(bool)
	if !isBool {
		return false, tree.Errorf(skip, s.field, "must come to true or false")
	}
	return truth, nil
}

// Filled is the entry of one row.
type Filled struct {
	// Entry has no skip. It shares with the template the nodes that hold no placeholder.
	Entry *yaml.Node
	row   Row
	from  map[*yaml.Node]origin
}

// origin is what is known of a node that a template has made.
type origin struct {
	untyped bool
	// spliced holds the values that were printed into a file's own text, and may mean something there.
	spliced []string
}

// Fill returns the entry of a row. Its faults are at the entry's nodes.
func (e *Entry) Fill(row Row) (*Filled, error) {
	f := &Filled{row: row, from: map[*yaml.Node]origin{}}
	settings := tree.Map()
	for key, value := range tree.Pairs(e.root) {
		if key.Value != "skip" {
			settings.Content = append(settings.Content, key, value)
		}
	}
	var err error
	f.Entry, err = e.fill(settings, f)
	return f, err
}

func (e *Entry) fill(n *yaml.Node, f *Filled) (*yaml.Node, error) {
	if s, isTemplate := e.slots[n]; isTemplate {
		filled, from, err := s.fill(f.row)
		if err != nil {
			return nil, tree.Errorf(n, s.field, "%s", finding.Split(err)[0].Text)
		}
		tree.Walk(filled, func(inner *yaml.Node) { inner.Line, inner.Column = n.Line, n.Column })
		f.from[filled] = from
		return filled, nil
	}
	if len(n.Content) == 0 {
		return n, nil
	}
	filled := *n
	filled.Content = make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		var err error
		if filled.Content[i], err = e.fill(child, f); err != nil {
			return nil, err
		}
	}
	if tree.IsMap(n) && len(tree.Fields(&filled)) < len(n.Content)/2 {
		return nil, tree.Errorf(n, "", "two keys of one map come to the same text")
	}
	return &filled, nil
}

// IsUntyped reports whether n is the text of one placeholder, and is to take the type of what it replaces.
func (f *Filled) IsUntyped(n *yaml.Node) bool { return f != nil && f.from[n].untyped }

// Values returns what the templates at and below n have come to, in an order that the config's keys do not change.
func (f *Filled) Values(n *yaml.Node) []string {
	if _, isFilled := f.from[n]; isFilled {
		return []string{tree.JSON(n)}
	}
	var values []string
	pairs := maps.Collect(tree.Pairs(n))
	byText := func(a, b *yaml.Node) int { return strings.Compare(a.Value, b.Value) }
	for _, key := range slices.SortedFunc(maps.Keys(pairs), byText) {
		values = slices.Concat(values, f.Values(key), f.Values(pairs[key]))
	}
	for _, item := range tree.Items(n) {
		values = append(values, f.Values(item)...)
	}
	return values
}
