package fielddiff

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const (
	// maxInline is the longest value that shares a line with its path.
	maxInline = 50
	hidden    = "(hidden)"
)

// MarkOf returns the mark of an action.
func MarkOf(action filters.Action) view.Mark {
	switch action {
	case filters.Added:
		return view.Added
	case filters.Removed:
		return view.Removed
	default:
		return view.Changed
	}
}

// Print lays a field out. An embedded file is shown as its changed lines.
func (f Field) Print(page *view.Page, depth int) {
	mark := MarkOf(f.Action)
	f.Path = strings.ReplaceAll(f.Path, "DuringSchedulingIgnoredDuringExecution.", "...") // it would fill half the line
	head := func(text string) { page.Line(depth, mark, text, f.Source.String(), viaText(f.Via)) }
	before, after := f.Old.text(), f.New.text()
	switch {
	case f.Lines != nil:
		head(f.Path)
		for _, line := range f.Lines {
			page.Line(depth+1, view.Mark(line.Mark[0]), line.Text)
		}
	case f.Settings != nil:
		head(f.Path)
		for _, setting := range f.Settings {
			setting.print(page, depth+1)
		}
	case f.Hidden:
		head(f.Path + ": " + hidden)
	case len(before)+len(after) <= maxInline && !strings.Contains(before+after, "\n"):
		head(f.Path + ": " + arrow(f.Action, before, after))
	default:
		head(f.Path)
		if f.Old.node != nil {
			page.Lines(depth+1, view.Removed, before)
		}
		if f.New.node != nil {
			page.Lines(depth+1, view.Added, after)
		}
	}
}

func viaText(via string) string {
	switch via {
	case "":
		return ""
	case "table":
		return "a reference by the table"
	case "nameReference":
		return "a reference by spec.nameReference"
	default:
		return "a reference by its " + via
	}
}

// PrintSettings is Print, but shows an embedded file as its changed settings where it has any.
func (f Field) PrintSettings(page *view.Page, depth int) {
	if f.Settings != nil {
		f.Lines = nil
	}
	f.Print(page, depth)
}

func (s Setting) print(page *view.Page, depth int) {
	text := hidden
	switch before, after := s.sides(); {
	case s.isInWords():
		text = after
	case s.Old != nil || s.New != nil:
		text = arrow(s.Action, before, after)
	}
	page.Line(depth, MarkOf(s.Action), s.Path+": "+text)
}

// isInWords reports whether New describes the change, and is no value.
func (s Setting) isInWords() bool { return s.Action == filters.Changed && s.Old == nil && s.New != nil }

func (s Setting) sides() (before, after string) {
	if s.Old == nil && s.New == nil {
		return hidden, hidden
	}
	spell := func(value *string) string {
		if value == nil || *value == "" {
			return "(empty)"
		}
		return *value
	}
	return spell(s.Old), spell(s.New)
}

func arrow(action filters.Action, before, after string) string {
	switch action {
	case filters.Added:
		return after
	case filters.Removed:
		return before
	default:
		return before + " -> " + after
	}
}

// text spells a value as YAML, so that the string "1" differs from the number. A file is its own lines.
func (v Value) text() string {
	switch {
	case v.node == nil:
		return ""
	case tree.IsString(v.node) && hasLines(v.node.Value):
		return v.node.Value
	case tree.IsString(v.node) && strings.Contains(v.node.Value, "\n"):
		return tree.JSON(v.node)
	}
	text, err := yamlio.Encode(restyled(v.node))
	if err != nil {
		return tree.JSON(v.node)
	}
	// A map of one entry would read as part of the path.
	if len(v.node.Content) > 0 {
		return string(text)
	}
	return strings.TrimSuffix(string(text), "\n")
}

// restyled returns the data of n in block style, in its order and without comments.
func restyled(n *yaml.Node) *yaml.Node {
	if len(n.Content) == 0 {
		return tree.FromValue(tree.Value(n))
	}
	plain := &yaml.Node{Kind: n.Kind}
	for i, child := range n.Content {
		if tree.IsMap(n) && i%2 == 0 {
			child = tree.String(child.Value)
		}
		plain.Content = append(plain.Content, restyled(child))
	}
	return plain
}
