package appset

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

type gitGenerator struct {
	RepoURL         string     `json:"repoURL"`
	Revision        string     `json:"revision"`
	Directories     []pattern  `json:"directories"`
	Files           []pattern  `json:"files"`
	PathParamPrefix string     `json:"pathParamPrefix"`
	Values          *yaml.Node `json:"values"`

	Template            *yaml.Node `json:"template"`
	RequeueAfterSeconds *yaml.Node `json:"requeueAfterSeconds"`
}

type pattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

func (e *expansion) gitRows(g generator) ([]row, error) {
	var git gitGenerator
	if err := e.decode(g.body, g.path, &git); err != nil {
		return nil, err
	}
	if len(git.Directories)+len(git.Files) == 0 {
		return nil, tree.Errorf(g.body, g.path, "needs directories or files")
	}
	files, err := e.world.Repository(git.RepoURL, git.Revision)
	if err != nil {
		return nil, err
	}
	if !g.isFilledIn && g.depth <= 1 { // a path that a row fills in often names an optional file
		e.noteUnmatched(g, files)
	}
	var rows []row
	if len(git.Directories) > 0 {
		for _, dir := range selected(files, git.Directories, directoriesMatching) {
			rows = append(rows, e.withPath(row{}, git.PathParamPrefix, dir.Path, ""))
		}
	} else if rows, err = e.fileRows(files, git); err != nil {
		return nil, err
	}
	for _, r := range rows {
		if err := e.addValues(r, git.Values, g.path); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (e *expansion) noteUnmatched(g generator, files *folder.Folder) {
	for _, key := range []string{"directories", "files"} {
		for i, entry := range tree.Items(g.body, key) {
			name, at := tree.Text(entry, "path"), g.path.Key(key).Index(i).Key("path")
			isNoted := func(other finding.Finding) bool { return other.Field == string(at) }
			if strings.ContainsAny(name, "*?[{") || tree.IsTrue(entry, "exclude") || files.Find(folder.FromRoot(name)) != nil ||
				slices.ContainsFunc(e.result.Unmatched, isNoted) {
				continue
			}
			e.result.Unmatched = append(e.result.Unmatched,
				tree.Errorf(tree.Get(entry, "path"), at, "there is no %q, so it generates no Application", name))
		}
	}
}

func (e *expansion) fileRows(files *folder.Folder, git gitGenerator) ([]row, error) {
	var all []row
	found := selected(files, git.Files, filesMatching)
	slices.SortFunc(found, func(a, b *folder.Entry) int { return strings.Compare(a.Path, b.Path) })
	for _, file := range found {
		text, err := files.Read(file)
		if err != nil {
			return nil, err
		}
		rows, err := rowsIn(text, true)
		if err != nil {
			return nil, files.Source(file.Path).Locate(finding.ID{}, err)
		}
		for _, r := range rows {
			if !e.GoTemplate {
				r = flatRow(r)
			}
			all = append(all, e.withPath(r, git.PathParamPrefix, path.Dir(file.Path), file.Name()))
		}
	}
	return all, nil
}

func flatRow(r row) row {
	flat := row{}
	for key, text := range flatten(r) {
		flat[key] = text
	}
	return flat
}

// withPath adds the parameters of a directory, and of a file in it if that has a name.
func (e *expansion) withPath(r row, prefix, dir, filename string) row {
	names := row{"basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir))}
	if filename != "" {
		names["filename"], names["filenameNormalized"] = filename, normalize(filename)
	}
	segments := strings.Split(dir, "/")
	if e.GoTemplate {
		names["path"], names["segments"] = dir, segments
		if prefix == "" {
			r["path"] = names
		} else {
			r[prefix] = row{"path": names}
		}
		return r
	}
	key := strings.TrimPrefix(prefix+".path", ".")
	r[key] = dir
	for name, value := range names {
		r[key+"."+name] = value
	}
	for i, segment := range segments {
		r[key+"["+strconv.Itoa(i)+"]"] = segment
	}
	return r
}

// selected returns what some pattern includes and none excludes, in the order of a walk.
func selected(
	files *folder.Folder, patterns []pattern, matching func(*folder.Folder, string) []*folder.Entry,
) []*folder.Entry {
	var found []*folder.Entry
	excluded := map[*folder.Entry]bool{}
	for _, p := range patterns {
		for _, entry := range matching(files, p.Path) {
			found, excluded[entry] = append(found, entry), excluded[entry] || p.Exclude
		}
	}
	slices.SortFunc(found, func(a, b *folder.Entry) int {
		return slices.Compare(strings.Split(a.Path, "/"), strings.Split(b.Path, "/"))
	})
	return slices.DeleteFunc(slices.Compact(found), func(entry *folder.Entry) bool { return excluded[entry] })
}

// directoriesMatching passes over hidden directories and links, as Argo CD does, and empty ones, which git lacks.
func directoriesMatching(files *folder.Folder, pattern string) []*folder.Entry {
	level := []*folder.Entry{files.Root()}
	for segment := range strings.SplitSeq(pattern, "/") {
		var next []*folder.Entry
		for _, dir := range level {
			children, _ := files.Children(dir)
			for _, child := range children {
				matches, _ := path.Match(segment, child.Name())
				if matches && child.IsDir && !child.IsLink && child.Name()[0] != '.' && holdsFile(files, child) {
					next = append(next, child)
				}
			}
		}
		level = next
	}
	return level
}

func holdsFile(files *folder.Folder, entry *folder.Entry) bool {
	if !entry.IsDir || entry.IsLink {
		return true
	}
	children, _ := files.Children(entry)
	return slices.ContainsFunc(children, func(child *folder.Entry) bool { return holdsFile(files, child) })
}

// filesMatching reads the pattern as `git ls-files` does: * crosses /, and a directory stands for all below it.
func filesMatching(files *folder.Folder, pattern string) (found []*folder.Entry) {
	pattern = path.Clean(pattern)
	start, isGlob := pattern, false
	if at := strings.IndexAny(pattern, `*?[\`); at >= 0 {
		start, isGlob = path.Dir(pattern[:at]+"x"), true
	}
	// path.Match lets * cross any byte but /, and spells a negated class with ^.
	withoutSlashes := strings.NewReplacer("/", "\x00")
	pattern = strings.ReplaceAll(withoutSlashes.Replace(pattern), "[!", "[^")
	var visit func(*folder.Entry)
	visit = func(entry *folder.Entry) {
		if entry.IsDir && !entry.IsLink {
			children, _ := files.Children(entry)
			for _, child := range children {
				visit(child)
			}
		} else if matches, _ := path.Match(pattern, withoutSlashes.Replace(entry.Path)); matches || !isGlob {
			found = append(found, entry)
		}
	}
	if entry := files.Find(start); entry != nil {
		visit(entry)
	}
	return found
}
