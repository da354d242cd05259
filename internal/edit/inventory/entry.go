package inventory

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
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
		return tree.IsTrue(skip), nil
	}
	filled, err := e.fill(skip, newFilled(row), 1)
	if err != nil || filled.Value == "" {
		return false, err
	}
	truth, isBool := tree.Truth(filled.Value)
	if !isBool {
		return false, tree.Errorf(skip, s.field,
			`must come to true or false; for other words, write eq .Host.NAME "WORD"`)
	}
	return truth, nil
}

// Filled is the entry of one row.
type Filled struct {
	// Entry has no skip. It shares with the template the nodes that hold no placeholder.
	Entry *yaml.Node
	row   Row
	from  map[*yaml.Node]origin
	// leftOut has, for a map or a list, the keys or indexes whose templates have printed nothing.
	leftOut map[*yaml.Node][]string
}

func newFilled(row Row) *Filled {
	return &Filled{row: row, from: map[*yaml.Node]origin{}, leftOut: map[*yaml.Node][]string{}}
}

func (f *Filled) made(n *yaml.Node, from origin) *yaml.Node {
	f.from[n] = from
	return n
}

// leaveOut notes the depth too, so that Values tells equal keys of a map and of one in it apart.
func (f *Filled) leaveOut(of *yaml.Node, depth int, key string) {
	f.leftOut[of] = append(f.leftOut[of], fmt.Sprintf("without %d %q", depth, key))
}

// origin is what is known of a node that a template has made.
type origin struct {
	untyped bool
	// typeOfNew, if it is set, is a value whose type an untyped text takes where it replaces nothing.
	typeOfNew *yaml.Node
	// spliced holds the values that were printed into a file's own text, and may mean something there.
	spliced []string
}

// Fill returns the entry of a row. Its faults are at the entry's nodes.
func (e *Entry) Fill(row Row) (*Filled, error) {
	f := newFilled(row)
	settings := tree.Map()
	for key, value := range tree.Pairs(e.root) {
		if key.Value != "skip" {
			settings.Content = append(settings.Content, key, value)
		}
	}
	var err error
	f.Entry, err = e.fill(settings, f, 0)
	return f, err
}

// fileDepth is how far below the entry the change of a file stands.
const fileDepth = 2

// fill returns nil for a setting whose template prints nothing, and for a map in a file that has only such settings.
func (e *Entry) fill(n *yaml.Node, f *Filled, depth int) (*yaml.Node, error) {
	if s, isTemplate := e.slots[n]; isTemplate {
		filled, err := s.fill(f)
		if err != nil {
			return nil, tree.Errorf(n, s.field, "%s", finding.Split(err)[0].Text)
		}
		if filled != nil {
			tree.Walk(filled, func(inner *yaml.Node) { inner.Line, inner.Column = n.Line, n.Column })
		}
		return filled, nil
	}
	if len(n.Content) == 0 {
		return n, nil
	}
	filled := *n
	filled.Content = make([]*yaml.Node, 0, len(n.Content))
	for i, child := range n.Content {
		switch child, err := e.fill(child, f, depth+1); {
		case err != nil:
			return nil, err
		case child != nil:
			filled.Content = append(filled.Content, child)
		case tree.IsMap(n):
			filled.Content = filled.Content[:len(filled.Content)-1]
			f.leaveOut(&filled, depth, n.Content[i-1].Value)
		default:
			f.leaveOut(&filled, depth, strconv.Itoa(i))
		}
	}
	switch {
	case tree.IsMap(n) && len(filled.Content) == 0 && depth > fileDepth:
		return nil, nil
	case tree.IsMap(n) && len(tree.Fields(&filled)) < len(filled.Content)/2:
		return nil, tree.Errorf(n, "", "two keys of one map come to the same text")
	default:
		return &filled, nil
	}
}

// IsUntyped reports whether n is the text of one placeholder, and is to take the type of what it replaces.
func (f *Filled) IsUntyped(n *yaml.Node) bool { return f != nil && f.from[n].untyped }

// TypeOfNew returns a value of the type that the template gives the untyped text n, or nil if it gives none.
func (f *Filled) TypeOfNew(n *yaml.Node) *yaml.Node { return f.from[n].typeOfNew }

// Values returns what the templates at and below n have come to, in an order that the config's keys do not change.
func (f *Filled) Values(n *yaml.Node) []string {
	if _, isFilled := f.from[n]; isFilled {
		return []string{tree.JSON(n)}
	}
	values := slices.Sorted(slices.Values(f.leftOut[n]))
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
