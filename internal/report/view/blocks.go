package view

import (
	"slices"
	"strings"
)

// Block is a section of a page as plain text, for a report that lays its headings out by itself.
type Block struct{ Heading, Text string }

// Blocks returns the sections of the page.
func (p *Page) Blocks() []Block {
	blocks := make([]Block, len(p.sections))
	for i, s := range p.sections {
		lines := slices.Clone(s.lines)
		for n := range lines {
			lines[n].depth = max(lines[n].depth-1, 0)
		}
		body := Page{sections: []section{{lines: lines}}}
		heading := s.heading(func(name string) string { return name })
		blocks[i] = Block{heading, strings.TrimSuffix(body.Text(false), "\n")}
	}
	return blocks
}
