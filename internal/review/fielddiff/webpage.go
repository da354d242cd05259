package fielddiff

import (
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/report/webpage"
)

// SideBySide returns what Print shows of a field, with the old and the new apart.
func (f Field) SideBySide() webpage.Field {
	sides := webpage.Field{Path: f.Path}
	switch {
	case f.Lines != nil:
		sides.Hunks = hunksOf(f.Lines)
	case f.Settings != nil:
		for _, setting := range f.Settings {
			sides.Hunks = append(sides.Hunks, setting.hunk())
		}
	case f.Hidden:
		sides.Hunks = []webpage.Hunk{hunkOf(f.Action, hidden, hidden)}
	default:
		sides.Hunks = []webpage.Hunk{hunkOf(f.Action, f.Old.text(), f.New.text())}
	}
	return sides
}

func (s Setting) hunk() webpage.Hunk {
	if s.isInWords() {
		return webpage.Hunk{Context: []string{s.Path + ": " + *s.New}}
	}
	before, after := s.sides()
	return hunkOf(s.Action, s.Path+": "+before, s.Path+": "+after)
}

func hunkOf(action filters.Action, before, after string) (hunk webpage.Hunk) {
	if action != filters.Added {
		hunk.Old = strings.Split(strings.TrimSuffix(before, "\n"), "\n")
	}
	if action != filters.Removed {
		hunk.New = strings.Split(strings.TrimSuffix(after, "\n"), "\n")
	}
	return hunk
}

func hunksOf(lines []Line) []webpage.Hunk {
	hunks := []webpage.Hunk{{}}
	for _, line := range lines {
		if last := hunks[len(hunks)-1]; line.Mark != "+" && last.New != nil || line.Mark == " " && last.Old != nil {
			hunks = append(hunks, webpage.Hunk{})
		}
		switch last := &hunks[len(hunks)-1]; line.Mark {
		case "-":
			last.Old = append(last.Old, line.Text)
		case "+":
			last.New = append(last.New, line.Text)
		default:
			last.Context = append(last.Context, line.Text)
		}
	}
	return hunks
}
