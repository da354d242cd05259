package webpage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/report/view"
)

// field is a Field as rows of two sides.
type field struct {
	Path string
	Rows []row
	// Wide is set if lines are only added or only removed, and so can have the whole width.
	Wide bool

	lines int
}

// row is Context alone, or else one or both sides. Their text is escaped already, since it may have several lines.
type row struct {
	Context  string
	Old, New []span
}

// span is a piece of text that may stand out.
type span struct {
	Text   string
	Marked bool
}

// fieldOf pairs the old and the new lines of each hunk. Those with no partner share a row, which keeps
// the page small when whole resources are added.
func fieldOf(from Field) field {
	f := field{Path: from.Path, lines: 1}
	for _, hunk := range from.Hunks {
		if len(hunk.Context) > 0 {
			f.Rows = append(f.Rows, row{Context: block(hunk.Context)})
		}
		paired := min(len(hunk.Old), len(hunk.New))
		for i := range paired {
			old, current := marked(view.Escape(hunk.Old[i]), view.Escape(hunk.New[i]))
			f.Rows = append(f.Rows, row{Old: old, New: current})
		}
		if rest := hunk.Old[paired:]; len(rest) > 0 {
			f.Rows = append(f.Rows, row{Old: []span{{Text: block(rest)}}})
		}
		if rest := hunk.New[paired:]; len(rest) > 0 {
			f.Rows = append(f.Rows, row{New: []span{{Text: block(rest)}}})
		}
		f.lines += len(hunk.Context) + max(len(hunk.Old), len(hunk.New))
	}
	hasOld := slices.ContainsFunc(f.Rows, func(r row) bool { return r.Old != nil })
	f.Wide = !hasOld || !slices.ContainsFunc(f.Rows, func(r row) bool { return r.New != nil })
	return f
}

func block(lines []string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = view.Escape(line)
	}
	return strings.Join(escaped, "\n")
}

var word = regexp.MustCompile(`[\pL\pN]+|.`)

// marked marks in two lines the words between their common start and their common end, unless that is all of them.
func marked(old, current string) (before, after []span) {
	a, b := word.FindAllString(old, -1), word.FindAllString(current, -1)
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	spans := func(words []string) []span {
		middle := strings.Join(words[start:len(words)-end], "")
		return []span{
			{Text: strings.Join(words[:start], "")},
			{middle, start+end > 0 && middle != ""},
			{Text: strings.Join(words[len(words)-end:], "")},
		}
	}
	return spans(a), spans(b)
}
