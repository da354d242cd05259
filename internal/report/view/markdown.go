package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// maxMarkdown leaves room below the 65,536 characters that GitHub takes in a comment.
const maxMarkdown = 60_000

// Markdown returns the page for a pull-request comment. Users' text is always
// inside a code span or a fence, where neither mentions nor HTML count.
//
// A page that is too long first loses the ends of its long lines, and then more and more of the
// details below each line, so that one large change does not push out the others.
func (p *Page) Markdown() string {
	sections := joined(p.sections)
	text, omitted := markdownOf(sections)
	for _, details := range []int{math.MaxInt, 200, 50, 10, 3} {
		if omitted > 0 {
			text, omitted = markdownOf(shortened(sections, details))
		}
	}
	if omitted > 0 {
		text += fmt.Sprintf("**This is cut short to fit a comment: %s more.** "+
			"`-o text` and `-o json` have the rest.\n\n", Count(omitted, "line"))
	}
	return strings.TrimSuffix(text, "\n")
}

// markdownOf returns as much as fits a comment, and the number of lines that do not.
func markdownOf(sections []section) (text string, omitted int) {
	var out strings.Builder
	for _, s := range sections {
		heading := ""
		if s.format != "" {
			heading = "**" + s.heading(codeSpan) + "**\n\n"
		}
		if omitted > 0 || out.Len()+len(heading) > maxMarkdown {
			omitted += 1 + len(s.lines)
			continue
		}
		out.WriteString(heading)
		var body strings.Builder
		fence := "```"
		for n, row := range s.rows() {
			l := s.lines[n]
			// The mark goes first, where the highlighter looks for it.
			row = string(max(l.mark, Context)) + " " + strings.Repeat("  ", max(l.depth-1, 0)) + row + "\n"
			if l.cells == nil {
				row = "\n"
			}
			wider := strings.Repeat("`", max(len(fence), longestRun(row)+1))
			if out.Len()+body.Len()+len(row)+2*len(wider) > maxMarkdown {
				omitted = len(s.lines) - n
				break
			}
			fence = wider
			body.WriteString(row)
		}
		if body.Len() > 0 {
			out.WriteString(fence + "diff\n" + body.String() + fence + "\n\n")
		}
	}
	return out.String(), omitted
}

// joined adds each section that has no heading to the one before, after an empty line, so that they share a fence.
func joined(sections []section) []section {
	var result []section
	for _, s := range sections {
		if s.format != "" || len(result) == 0 {
			result = append(result, s)
			continue
		}
		last := &result[len(result)-1]
		if len(last.lines) > 0 {
			last.lines = append(slices.Clip(last.lines), line{})
		}
		last.lines = slices.Concat(last.lines, s.lines)
	}
	return result
}

func codeSpan(text string) string {
	ticks := strings.Repeat("`", longestRun(text)+1)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// longestRun returns the length of the longest run of backticks.
func longestRun(text string) int {
	longest, run := 0, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
