// Package view prints reports as text, markdown or JSON. Whatever a line holds
// stays text: it cannot drive a terminal, or be read as markdown.
package view

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Mark says what a line is. Those that are printable stand before it.
type Mark byte

// The marks.
const (
	Plain   Mark = 0
	Faint   Mark = 1
	Context Mark = ' ' // an unchanged line among changed ones
	Added   Mark = '+'
	Removed Mark = '-'
	Changed Mark = '~'
	Alert   Mark = '!'
)

// Page is a report, laid out. The zero value is an empty one.
type Page struct {
	// WithFaults keeps the lines of Fault, for a reader who does not see standard error.
	WithFaults bool

	sections []section
}

type section struct {
	format string
	names  []string
	lines  []line
}

type line struct {
	depth int
	mark  Mark
	cells []string
}

// Heading starts a section. The format is the program's own words, with a %s for each of names, which may be any text.
func (p *Page) Heading(format string, names ...string) {
	p.sections = append(p.sections, section{format: format, names: names})
}

// Line adds a line to the last section. The cells of neighbouring lines of one depth are aligned.
func (p *Page) Line(depth int, mark Mark, cells ...string) {
	if len(p.sections) == 0 {
		p.Heading("")
	}
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = Escape(cell)
	}
	last := &p.sections[len(p.sections)-1]
	last.lines = append(last.lines, line{depth, mark, escaped})
}

// Lines adds each line of text.
func (p *Page) Lines(depth int, mark Mark, text string) {
	for row := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		p.Line(depth, mark, row)
	}
}

// Fault adds a message that is printed on standard error too.
func (p *Page) Fault(depth int, text string) {
	if p.WithFaults {
		p.Line(depth, Plain, text)
	}
}

// AtMost keeps only the first lines of those that add adds, and counts the rest.
func (p *Page) AtMost(most, depth int, add func()) {
	last := len(p.sections) - 1
	start := len(p.sections[last].lines)
	add()
	if lines := p.sections[last].lines; len(lines)-start > most+1 {
		p.sections[last].lines = lines[:start+most]
		p.Line(depth, Faint, fmt.Sprintf("... and %d more lines, which -o json has", len(lines)-start-most))
	}
}

func (s section) heading(quote func(string) string) string {
	names := make([]any, len(s.names))
	for i, name := range s.names {
		names[i] = quote(Escape(name))
	}
	return fmt.Sprintf(s.format, names...)
}

// rows returns the text of each line, with its cells padded.
func (s section) rows() []string {
	rows := make([]string, 0, len(s.lines))
	for rest := s.lines; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].depth == rest[0].depth {
			end++
		}
		rows, rest = append(rows, align(rest[:end])...), rest[end:]
	}
	return rows
}

func align(lines []line) []string {
	widths := map[int]int{}
	for _, l := range lines {
		for i := range len(l.cells) - 1 {
			widths[i] = max(widths[i], utf8.RuneCountInString(l.cells[i]))
		}
	}
	rows := make([]string, len(lines))
	for n, l := range lines {
		var row strings.Builder
		for i, cell := range l.cells {
			if row.WriteString(cell); i < len(l.cells)-1 && widths[i] > 0 {
				row.WriteString(strings.Repeat(" ", widths[i]+2-utf8.RuneCountInString(cell)))
			}
		}
		if rows[n] = row.String(); len(l.cells) > 1 {
			rows[n] = strings.TrimRight(rows[n], " ")
		}
	}
	return rows
}

// Text returns the page for a terminal or a log.
func (p *Page) Text(colour bool) string {
	codes := map[Mark]string{Faint: "2", Context: "2", Added: "32", Removed: "31", Changed: "33", Alert: "1;35"}
	paint := func(code, text string) string {
		if !colour || code == "" {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	var out strings.Builder
	for i, s := range p.sections {
		if i > 0 {
			out.WriteString("\n")
		}
		if s.format != "" {
			out.WriteString(paint("1", s.heading(func(name string) string { return name })) + "\n")
		}
		for n, row := range s.rows() {
			l := s.lines[n]
			if l.mark >= Context {
				row = string(l.mark) + " " + row
			}
			out.WriteString(strings.Repeat("  ", l.depth) + paint(codes[l.mark], row) + "\n")
		}
	}
	return out.String()
}
