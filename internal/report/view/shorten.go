package view

import (
	"fmt"
	"slices"
)

const (
	// maxWidth is how many characters of a long line are kept.
	maxWidth = 500
	// lead is how many of them stand before the first place at which a removed and an added line differ.
	lead = 60
)

// shortened returns sections with their long lines cut, and at most some lines of details below each outer line.
func shortened(sections []section, details int) []section {
	sections = slices.Clone(sections)
	for i, s := range sections {
		var lines []line
		for rest := narrowed(s.lines); len(rest) > 0; {
			end := 1
			for end < len(rest) && rest[end].depth > 1 {
				end++
			}
			if more := end - 1 - details; more > 1 {
				lines = append(append(lines, rest[:end-more]...),
					line{2, Faint, []string{fmt.Sprintf("... and %d more lines, which -o text has", more)}})
			} else {
				lines = append(lines, rest[:end]...)
			}
			rest = rest[end:]
		}
		sections[i].lines = lines
	}
	return sections
}

func narrowed(lines []line) []line {
	result := slices.Clone(lines)
	for i, l := range lines {
		var other []string
		if l.mark == Removed && i+1 < len(lines) && lines[i+1].mark == Added {
			other = lines[i+1].cells
		} else if l.mark == Added && i > 0 && lines[i-1].mark == Removed {
			other = lines[i-1].cells
		}
		result[i].cells = slices.Clone(l.cells)
		for n, cell := range l.cells {
			if len(cell) > maxWidth && n < len(other) {
				result[i].cells[n] = excerpt([]rune(cell), []rune(other[n]))
			} else if len(cell) > maxWidth {
				result[i].cells[n] = excerpt([]rune(cell), nil)
			}
		}
	}
	return result
}

// excerpt returns the part of text at which it starts to differ from other.
func excerpt(text, other []rune) string {
	same := 0
	for same < min(len(text), len(other)) && text[same] == other[same] {
		same++
	}
	start := max(same-lead, 0)
	end := min(start+maxWidth, len(text))
	part := string(text[start:end])
	if start > 0 {
		part = "... " + part
	}
	if end < len(text) {
		part += " ... and " + Count(len(text)-end, "more character")
	}
	return part
}
