package flux

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"
	"github.com/gobwas/glob"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// mount puts a part of a repository at a path of a source's archive.
type mount struct {
	// Remote is zero for the repository at hand. At is the place that names it.
	Remote remotecache.Source
	At     finding.Position
	// Ignore is the source's spec.ignore.
	Ignore   string
	From, To string

	// The rest is for the copies of an ArtifactGenerator. Copy has the place and the field of one.
	Copy finding.Finding
	// Only, if it is set, is the glob that a path must start with. Exclude are those that it must not match.
	Only    string
	Exclude []string
	// Named is set if To is the name of a file, or else the directory that gets a directory.
	Named bool
}

// pathInSource returns what a path in one of Flux's objects means. The controllers let no .. lead above a source's top.
func pathInSource(written string) string { return folder.FromRoot(path.Clean("/" + written)) }

// archive is what Flux's controllers see of a source: no symbolic link, and no file that is ignored.
// Of two mounts that have a path, the later counts.
type archive []openMount

type openMount struct {
	mount
	files *build.Files
	// rules has those of each directory's .sourceignore, after those above it.
	rules map[string][]gitignore.Pattern
	// ignored has the verdict on each file, about which a build asks many times.
	ignored map[string]bool
}

func openArchive(job *build.Job, mounts []mount) (a archive, err error) {
	for _, m := range mounts {
		files := job.Files
		if m.Remote != (remotecache.Source{}) {
			if files, err = job.Fetched(m.Remote, m.At); err != nil {
				return nil, err
			}
		}
		switch top := files.Find(m.From); {
		case top == nil && m.Copy.IsPlaced():
			m.Copy.Text = "the source has no " + m.From
			return nil, m.Copy.WithCode(finding.MissingPath)
		case top != nil && top.IsDir && m.Named:
			m.To = path.Join(m.To, path.Base(m.From))
		}
		a = append(a, openMount{m, files, map[string][]gitignore.Pattern{}, map[string]bool{}})
	}
	return a, nil
}

// Open makes the archive a build.View, inside the step that has its mounts.
func (a archive) Open(*build.Files) kustomize.Files { return a }

// find returns the entry at a path of the archive, and the mount that has it. The entry is nil if there is none.
func (a archive) find(name string) (*folder.Entry, openMount) {
	for _, m := range slices.Backward(a) {
		if entry := m.entryAt(name); entry != nil && m.leavesOut(entry) == "" {
			return entry, m
		}
	}
	return nil, openMount{}
}

func (m openMount) entryAt(name string) *folder.Entry {
	if inside, holds := folder.Inside(m.To, name); holds {
		return m.files.Find(path.Join(m.From, inside))
	}
	return nil
}

// leavesOut says why the archive lacks an entry of the repository, or returns "".
func (m openMount) leavesOut(entry *folder.Entry) string {
	switch {
	case entry.Err != nil || entry.Real != entry.Path:
		return "is behind a symbolic link, which Flux leaves out of a source"
	case entry.IsDir:
		return ""
	case m.isIgnored(entry.Path):
		return "is left out of the source by its ignore rules"
	case !m.isCopied(entry.Path):
		return "is not copied into the artifact"
	default:
		return ""
	}
}

// isIgnored follows source-controller: one rule of the user's turns off all its defaults but those for git's files.
func (m openMount) isIgnored(name string) bool {
	if ignored, known := m.ignored[name]; known {
		return ignored
	}
	rules := slices.Concat(m.rulesIn(path.Dir(name)), sourceignore.ReadPatterns(strings.NewReader(m.Ignore), nil))
	if len(rules) == 0 && m.Remote.OCI == "" {
		rules = sourceignore.DefaultPatterns(nil)
	}
	matcher := gitignore.NewMatcher(append(sourceignore.VCSPatterns(nil), rules...))
	m.ignored[name] = matcher.Match(strings.Split(name, "/"), false)
	return m.ignored[name]
}

func (m openMount) rulesIn(dir string) []gitignore.Pattern {
	rules, known := m.rules[dir]
	if known {
		return rules
	}
	var domain []string
	if dir != "." {
		rules, domain = m.rulesIn(path.Dir(dir)), strings.Split(dir, "/")
	}
	if file := m.files.Find(path.Join(dir, sourceignore.IgnoreFile)); file != nil {
		data, _ := m.files.Read(file) // Flux too passes over one that it cannot open
		text, _ := yamlio.Text(data)
		rules = slices.Concat(rules, sourceignore.ReadPatterns(bytes.NewReader(text), domain))
	}
	m.rules[dir] = rules
	return rules
}

func (m openMount) isCopied(name string) bool {
	isWanted := m.Only == ""
	for above := name; above != "."; above = path.Dir(above) {
		matched, _ := path.Match(m.Only, above)
		isWanted = isWanted || matched
		inside, _ := folder.Inside(m.From, above)
		for _, exclude := range m.Exclude {
			pattern, err := glob.Compile(strings.ReplaceAll(exclude, "**/", "{,**/}"), '/')
			if err == nil && slices.ContainsFunc([]string{above, inside, path.Base(above)}, pattern.Match) {
				return false
			}
		}
	}
	return isWanted
}

// children returns the sorted names in a directory.
func (a archive) children(dir string) (names []string, err error) {
	for _, m := range a {
		if below, isAbove := folder.Inside(dir, m.To); isAbove && below != "." {
			first, _, _ := strings.Cut(below, "/")
			names = append(names, first)
		} else if entry := m.entryAt(dir); entry != nil && entry.IsDir && m.leavesOut(entry) == "" {
			entries, err := m.files.Children(entry)
			if err != nil {
				return nil, err
			}
			for _, child := range entries {
				names = append(names, child.Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// hasFileIn reports whether the archive has a directory: it holds only files, and so none that is empty.
func (a archive) hasFileIn(dir string) bool {
	names, _ := a.children(dir) // a build reports the fault
	return slices.ContainsFunc(names, func(name string) bool { return a.IsFile(path.Join(dir, name)) }) ||
		slices.ContainsFunc(names, func(name string) bool { return a.hasFileIn(path.Join(dir, name)) })
}

func (a archive) IsFile(name string) bool {
	entry, _ := a.find(name)
	return entry != nil && !entry.IsDir
}

func (a archive) IsDir(name string) bool {
	if entry, _ := a.find(name); entry != nil {
		return entry.IsDir
	}
	return fs.ValidPath(name) && slices.ContainsFunc(a, func(m openMount) bool { return folder.IsBelow(name, m.To) })
}

func (a archive) Resolve(dir string) string {
	if a.IsDir(dir) {
		return dir
	}
	return ""
}

func (a archive) Read(name string) ([]byte, error) {
	entry, m := a.find(name)
	if entry == nil {
		return nil, fs.ErrNotExist
	}
	return m.files.Read(entry)
}

func (a archive) Source(name string) finding.Position {
	if entry, m := a.find(name); entry != nil {
		return m.files.Source(entry.Path)
	}
	for _, m := range slices.Backward(a) {
		if inside, holds := folder.Inside(m.To, name); holds {
			return m.files.Source(path.Join(m.From, inside))
		}
	}
	return a[0].files.Source(name)
}

func (a archive) Lacks(name string) string {
	if !fs.ValidPath(name) {
		return "is outside the source"
	}
	for _, m := range slices.Backward(a) {
		if entry := m.entryAt(name); entry != nil {
			return cmp.Or(m.leavesOut(entry), "holds no file that is part of the source")
		}
	}
	return "does not exist in the source"
}
