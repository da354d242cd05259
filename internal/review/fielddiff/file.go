package fielddiff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/conffile"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Setting is one changed setting of an INI, YAML or JSON file. Its values are as the file spells them.
type Setting struct {
	Path   string         `json:"path"`
	Action filters.Action `json:"action"`
	Old    *string        `json:"old,omitempty"`
	New    *string        `json:"new,omitempty"`
}

// Line is a line of a text. It has no number, so that files which differ elsewhere have the same change.
type Line struct {
	// Mark is "+", "-", or " " for the section or the keys that the next changed line stands under.
	Mark string `json:"mark"`
	Text string `json:"text"`
}

// settingsOf returns the settings of a file. A YAML list or stream has some too, although conf cannot edit it.
func settingsOf(name, text string) ([]conffile.Setting, bool) {
	if settings, parsed := conffile.Settings(name, text); parsed {
		return settings, true
	}
	documents, err := yamlio.Parse([]byte(text))
	if err != nil || len(documents) == 0 || slices.ContainsFunc(documents, tree.IsScalar) {
		return nil, false
	}
	root := documents[0]
	if len(documents) > 1 {
		root = tree.List(documents...)
	}
	settings, parsed := conffile.Settings("wrapped.json", `{"top":`+tree.JSON(root)+"}")
	for i := range settings {
		settings[i].Path = settings[i].Path[len("top"):]
	}
	return settings, parsed
}

func changedSettings(name, before, after string) []Setting {
	old, oldParsed := settingsOf(name, before)
	current, currentParsed := settingsOf(name, after)
	if !oldParsed || !currentParsed {
		return nil
	}
	oldValues, currentValues := byPath(old), byPath(current)
	var changed []Setting
	for i, setting := range slices.Concat(old, current) {
		was, is := oldValues[setting.Path], currentValues[setting.Path]
		if was == nil || i < len(old) && (is == nil || *was != *is) {
			changed = append(changed,
				Setting{Path: string(setting.Path), Action: actionOf(was != nil, is != nil), Old: was, New: is})
		}
	}
	return changed
}

func byPath(settings []conffile.Setting) map[tree.Path]*string {
	values := make(map[tree.Path]*string, len(settings))
	for i, setting := range settings {
		values[setting.Path] = &settings[i].Value
	}
	return values
}

func changedLines(before, after string) []Line {
	if strings.HasSuffix(before, "\n") && strings.HasSuffix(after, "\n") {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	old, current := strings.Split(before, "\n"), strings.Split(after, "\n")
	var lines []Line
	var above outline
	shown := 0 // lines of current before this one have been shown, if they were wanted
	for _, hunk := range lcs.DiffLines(old, current) {
		for ; above.next < hunk.ReplStart; above.next++ {
			above.enter(current[above.next])
			above.headings = append(above.headings, heading{above.next, depthOf(current[above.next])})
		}
		removed, added := old[hunk.Start:hunk.End], current[hunk.ReplStart:hunk.ReplEnd]
		changed := slices.Concat(removed, added)
		first := max(slices.IndexFunc(changed, func(line string) bool { return depthOf(line) != noDepth }), 0)
		for _, h := range above.headings {
			if h.line >= shown && h.depth < depthOf(changed[first]) && h.depth != noDepth {
				lines = append(lines, Line{" ", current[h.line]})
			}
		}
		for _, text := range removed {
			lines = append(lines, Line{"-", text})
		}
		for _, text := range added {
			lines = append(lines, Line{"+", text})
		}
		shown = hunk.ReplEnd
	}
	return lines
}

// outline holds the lines that a place in a text stands under, outermost first.
type outline struct {
	headings []heading
	next     int
}

type heading struct{ line, depth int }

// enter drops the headings that end at line.
func (o *outline) enter(line string) {
	for depth := depthOf(line); len(o.headings) > 0 && o.headings[len(o.headings)-1].depth >= depth; {
		o.headings = o.headings[:len(o.headings)-1]
	}
}

// noDepth is that of a blank line or a comment, under which nothing stands.
const noDepth = 1 << 30

// depthOf returns a line's indentation. An INI section is above it, and an element of a list below its key.
func depthOf(line string) int {
	text := strings.TrimLeft(line, " \t")
	switch indent := 2 * (len(line) - len(text)); {
	case strings.TrimSpace(text) == "" || text[0] == '#' || text[0] == ';':
		return noDepth
	case indent == 0 && text[0] == '[':
		return -1
	case strings.HasPrefix(text, "- "):
		return indent + 1
	default:
		return indent
	}
}
