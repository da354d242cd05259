package folder

import (
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/sys/glob"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const ignoreFile = ".fleetignore"

// rule is a line of a .fleetignore. Fleet compares it with base names only, so
// that the rest of git's syntax matches nothing there. Here it means what it does in git.
type rule struct {
	dir    string
	text   string
	source filters.Source

	pattern  string
	negated  bool
	dirsOnly bool
}

func (f *Folder) rulesOf(dir *Entry) ([]rule, error) {
	file := f.Child(dir, ignoreFile)
	if file == nil {
		return nil, nil
	}
	data, err := f.Read(file)
	if err == nil {
		data, err = yamlio.Text(data)
	}
	if err != nil {
		return nil, f.Source(file.Path).Locate(filters.ID{}, err)
	}
	var rules []rule
	for i, line := range strings.Split(string(data), "\n") {
		text := strings.TrimRight(line, " \t")
		if strings.HasSuffix(text, `\`) && text != line {
			text = line[:len(text)+1]
		}
		if text == "" || text[0] == '#' {
			continue
		}
		source := f.Source(file.Path).At(i + 1)
		if _, err := path.Match(text, ""); err != nil {
			return nil, source.Messagef(filters.ID{}, "", "%q is not a valid pattern", text)
		}
		rules = append(rules, newRule(dir.Path, text, source))
	}
	return rules, nil
}

func newRule(dir, text string, source filters.Source) rule {
	r := rule{dir: dir, text: text, source: source}
	pattern, negated := strings.CutPrefix(text, "!")
	if name, found := strings.CutSuffix(pattern, "/*"); found && !strings.Contains(name, "/") && name != "" {
		pattern = name + "/" // Fleet's own way to name a directory at any depth
	}
	pattern, dirsOnly := strings.CutSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	r.pattern, r.negated, r.dirsOnly = strings.TrimPrefix(pattern, "/"), negated, dirsOnly
	return r
}

func (r rule) matches(entry *Entry) bool {
	name, inside := Inside(r.dir, entry.Path)
	return inside && (entry.IsDir || !r.dirsOnly) && glob.Match(r.pattern, name)
}

// matchesInFleet includes Fleet's leak: the rules of db/ reach every path that starts with "db".
func (r rule) matchesInFleet(entry *Entry) bool {
	if r.dir != "." && !strings.HasPrefix(entry.Path, r.dir) {
		return false
	}
	if strings.Contains(r.text, "/*") {
		return entry.IsDir && strings.TrimSuffix(r.text, "/*") == entry.Name()
	}
	return glob.MatchName(r.text, entry.Name())
}

// judge reports whether entry is ignored, with a warning if Fleet would decide otherwise.
func judge(rules []rule, entry *Entry) (ignored bool, warning *filters.Message) {
	var last rule
	for _, r := range rules {
		if r.matches(entry) {
			last, ignored = r, !r.negated
		}
	}
	inFleet := slices.IndexFunc(rules, func(r rule) bool { return r.matchesInFleet(entry) })
	var message filters.Message
	switch {
	case ignored == (inFleet >= 0):
		return ignored, nil
	case ignored:
		message = last.source.Messagef(filters.ID{}, "", "%q leaves out %s; Helm would load it, since it compares "+
			"patterns with base names only", last.text, entry.Path)
	case last.negated:
		message = last.source.Messagef(filters.ID{}, "",
			"%q keeps %s; Fleet would leave it out, since it does not know \"!\"", last.text, entry.Path)
	default:
		leaked := rules[inFleet]
		message = leaked.source.Messagef(filters.ID{}, "", "%q does not reach %s; Fleet would leave it out, since "+
			"its path starts with %q", leaked.text, entry.Path, leaked.dir)
	}
	return ignored, &message
}
