package template

import (
	"errors"
	"slices"
	"sort"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const notWhole = "prints a value that YAML would not read back whole; pipe it to quote, " +
	"with no quotes around the action. To use it as structure, pipe it to fromYAML and toJSON"

// documents parses the output with a token in place of each value, and then
// puts the values into the nodes, where they cannot change the structure.
//
// A value that YAML would have read otherwise is refused and not just delivered,
// because its author may have meant that other reading: [{{ join ", " .x }}].
func (r *Renderer) documents() ([]*yaml.Node, error) {
	d, err := newDraft(r.output)
	if err != nil {
		return nil, err
	}
	documents, holders, err := d.skeleton()
	if err != nil {
		return nil, err
	}
	demoted, err := d.demote(func(i int) bool { return holders[i] != nil && holders[i].Value == d.token(i) })
	if err == nil && demoted {
		documents, holders, err = d.skeleton()
	}
	if err != nil {
		return nil, err
	}
	doubtful, err := d.doubtful(holders)
	if err != nil {
		return nil, err
	}
	filled := filler{draft: d, untyped: map[*yaml.Node]bool{}}
	if err := filled.fill(documents); err != nil {
		return nil, err
	}
	misread := func(count int) bool { return !d.readsAs(documents, doubtful[:count]) }
	if len(doubtful) > 0 && misread(len(doubtful)) {
		first := sort.Search(len(doubtful)-1, func(i int) bool { return misread(i + 1) })
		return nil, refuseAt(d.spans[doubtful[first]].line, notWhole)
	}
	var budget yamlio.Budget
	for _, document := range documents {
		if err := budget.Normalize(document); err != nil { // two keys may have become one
			return nil, yamlError(err, func(line int) int { return line })
		}
		restoreTypes(document, filled.untyped)
	}
	return documents, nil
}

// skeleton parses the draft with all its tokens. Holders has, for each span, the scalar that its token is in.
func (d *draft) skeleton() (documents, holders []*yaml.Node, err error) {
	text, lines := d.compose(func(int) bool { return false })
	templateLine := func(line int) int {
		if line < 1 {
			return 0
		}
		return lines[min(line, len(lines))-1]
	}
	if documents, err = yamlio.Parse(text); err != nil {
		err = yamlError(err, templateLine)
		if _, spelledOut := yamlio.Parse([]byte(d.text)); spelledOut == nil {
			fault := refusef("")
			errors.As(err, &fault)
			err = refuseAt(d.valueLineNear(fault.Source.Line), notWhole)
		}
		return nil, nil, err
	}
	holders = make([]*yaml.Node, len(d.spans))
	for _, document := range documents {
		tree.Walk(document, func(n *yaml.Node) {
			n.Line, n.Anchor, n.Alias = templateLine(n.Line), "", nil
			if strings.Contains(n.Tag, d.prefix) {
				err = refuseAt(n.Line, notWhole)
			}
			for _, i, rest, found := d.cutToken(n.Value); found; _, i, rest, found = d.cutToken(rest) {
				holders[i] = n
			}
		})
	}
	return documents, holders, err
}

// valueLineNear returns the nearest line that prints a value: the parser notices a fault a line early or late.
func (d *draft) valueLineNear(line int) int {
	nearest, distance := line, -1
	for _, s := range d.spans {
		if apart := max(s.line-line, line-s.line); s.isValue() && !isWord(d.textOf(s)) &&
			(distance < 0 || apart < distance) {
			nearest, distance = s.line, apart
		}
	}
	return nearest
}

// doubtful returns the spans whose text YAML might read as more than text.
func (d *draft) doubtful(holders []*yaml.Node) ([]int, error) {
	var doubtful []int
	blocks := map[*marking]*yaml.Node{}
	for i, s := range d.spans {
		var style yaml.Style
		if holders[i] != nil {
			style = holders[i].Style
		}
		if s.role == blockLine {
			if block := blocks[s.mark]; style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 ||
				block != nil && block != holders[i] {
				return nil, refuseAt(s.line,
					"prints indented lines that do not stay in one block scalar; "+
						"put them below a `|`, indented further than its key. "+
						"To use them as structure, pipe them to fromYAML and toYAML first")
			}
			blocks[s.mark] = holders[i]
		}
		verbatim := s.role != bareValue && style&yaml.LiteralStyle != 0
		if s.isValue() && !s.isEncoded() && !verbatim && !isWord(d.textOf(s)) {
			doubtful = append(doubtful, i)
		}
	}
	return doubtful, nil
}

// isWord reports whether text means nothing to YAML's syntax, wherever it stands. Names and base64 are words.
func isWord(text string) bool {
	return text != "" && text[0] != '-' && text[0] != '.' && !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') &&
			!strings.ContainsRune("_./+=-", r)
	})
}

// readsAs reports whether spelling out some spans gives the text and structure of want.
func (d *draft) readsAs(want []*yaml.Node, spelled []int) bool {
	text, _ := d.compose(func(i int) bool {
		_, found := slices.BinarySearch(spelled, i)
		return found
	})
	got, err := yamlio.Parse(text)
	filled := filler{draft: d, untyped: map[*yaml.Node]bool{}}
	return err == nil && filled.fill(got) == nil && slices.EqualFunc(got, want, sameText)
}

func sameText(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameText)
}

// filler replaces tokens by their values.
type filler struct {
	*draft
	bytes int // aliases can repeat a token
	// untyped holds the unquoted scalars that were kept as strings, though YAML
	// reads them as something else. It is true for a value that was a number.
	untyped map[*yaml.Node]bool
}

func (f *filler) fill(nodes []*yaml.Node) error {
	for _, n := range nodes {
		n.HeadComment = f.expand(n.HeadComment)
		n.LineComment = f.expand(n.LineComment)
		n.FootComment = f.expand(n.FootComment)
		if err := f.fill(n.Content); err != nil {
			return err
		}
		if err := f.fillScalar(n); err != nil {
			return err
		}
		if f.bytes > sandbox.MaxBytes {
			return outputTooLarge(n.Line)
		}
	}
	return nil
}

func (f *filler) fillScalar(n *yaml.Node) error {
	before, i, after, found := f.cutToken(n.Value)
	if !found {
		return nil
	}
	s, alone := f.spans[i], before == "" && after == ""
	switch {
	case alone && s.role == quotedString:
		f.bytes += len(s.mark.value)
		tree.SetText(n, s.mark.value)
	case alone && s.role == jsonValue:
		f.bytes += len(s.mark.value)
		parsed, err := yamlio.Parse([]byte("[" + s.mark.value + "]"))
		if err != nil {
			return yamlError(err, func(int) int { return s.line })
		}
		value := parsed[0].Content[0]
		tree.Walk(value, func(inner *yaml.Node) { inner.Line = n.Line })
		*n = *value
	case n.Style&yaml.TaggedStyle != 0:
		n.Value = f.expand(n.Value)
	default:
		text := f.expand(n.Value)
		unquoted := n.Style == 0 && n.Column > 0 // a string read from JSON has neither style nor column
		if unquoted && !tree.IsString(plain(text)) {
			f.untyped[n] = alone && s.number
		}
		tree.SetText(n, text)
	}
	return nil
}

func (f *filler) expand(text string) string {
	var expanded strings.Builder
	for f.bytes <= sandbox.MaxBytes {
		before, i, after, found := f.cutToken(text)
		if !found {
			break
		}
		value := f.textOf(f.spans[i])
		f.bytes += len(value)
		expanded.WriteString(before)
		expanded.WriteString(value)
		text = after
	}
	return expanded.String() + text
}
