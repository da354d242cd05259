package argocd

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/glob"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// valuesFile has a layer for each of its documents.
type valuesFile struct {
	Layers   []values.Layer
	Warnings []finding.Finding

	// InChart is set in place of Layers for a name or a glob inside a chart of a Helm repository. Source names it.
	InChart string
	MayLack bool
	Source  finding.Position
}

type parsedValues struct {
	valuesFile
	err error
}

func parseValues(text []byte, source finding.Position, kind values.Kind) (parsed parsedValues) {
	documents, repeated, err := new(yamlio.Budget).ParseLastWins(text)
	for _, key := range repeated {
		parsed.Warnings = append(parsed.Warnings, source.Place(key).WithCode(finding.RepeatedKey))
	}
	for _, document := range slices.DeleteFunc(documents, tree.IsNull) {
		if !tree.IsMap(document) {
			err = tree.Errorf(document, "", "values must be a map, not %s", tree.Shape(document))
		}
		parsed.Layers = append(parsed.Layers, values.Layer{Node: document, Source: source, Kind: kind})
	}
	parsed.err = source.Locate(finding.ID{}, err)
	return parsed
}

// locate returns the repository and the path of a file that the Helm options name. For a file inside a chart of a
// Helm repository, the repository is nil.
func (p *part) locate(written string, field tree.Path) (files *folder.Folder, name string, err error) {
	files, name = p.files.Folder, p.environment().expand(written)
	first, rest, _ := strings.Cut(written, "/")
	sources, fields := p.app.sources()
	at := slices.IndexFunc(sources, func(s appSource) bool { return s.Ref != "" && "$"+s.Ref == first })
	switch {
	case at >= 0 && len(sources) > 1 && sources[at].Chart != "":
		return nil, "", tree.Errorf(nil, field, "%s is a chart; Argo CD takes values only from a git repository", first)
	case at >= 0 && len(sources) > 1:
		other, err := p.checkout(sources[at].RepoURL, sources[at].TargetRevision, p.app.at(fields[at].Key("repoURL")))
		if err != nil {
			return nil, "", err
		}
		files, name = other.Folder, path.Clean(p.environment().expand(rest))
	case strings.HasPrefix(first, "$") && strings.HasPrefix(name, "/") && !p.Helm.IgnoreMissingValueFiles &&
		(files == nil || files.Find(folder.FromRoot(name)) == nil): // Argo CD has read it as an empty variable
		return nil, "", tree.Errorf(nil, field, "none of the Application's sources has ref: %s", first[1:])
	case strings.Contains(name, "://"):
		return nil, "", p.app.notFollowed("it takes values from a URL")
	case strings.HasPrefix(name, "/") || p.dir == nil:
		name = folder.FromRoot(name)
	default:
		name = path.Join(p.dir.Path, name)
	}
	if !fs.ValidPath(name) {
		return nil, "", tree.Errorf(nil, field, "%q is outside the repository", written)
	}
	return files, name, nil
}

// valueFiles reads each file once. One that is named outright keeps that place, though a glob matches it earlier.
func (p *part) valueFiles(o *helmOptions, field tree.Path) (read []valuesFile, err error) {
	type named struct {
		files *folder.Folder
		name  string
	}
	list, outright := make([]named, len(o.ValueFiles)), map[named]bool{}
	for i, written := range o.ValueFiles {
		if list[i].files, list[i].name, err = p.locate(written, field.Index(i)); err != nil {
			return nil, err
		}
		outright[list[i]] = true
	}
	seen := map[named]bool{}
	for i, entry := range list {
		if entry.files == nil {
			at := p.app.at(field.Index(i))
			read = append(read, valuesFile{InChart: entry.name, MayLack: o.IgnoreMissingValueFiles, Source: at})
			continue
		}
		found := filesAt(entry.files, entry.name)
		if len(found) == 0 && !o.IgnoreMissingValueFiles {
			err = errors.Join(err, missing(entry.files, field.Index(i), "file", entry.name))
		}
		for _, name := range found {
			if match := (named{entry.files, name}); !seen[match] && (match == entry || !outright[match]) {
				parsed := p.readValues(entry.files, entry.files.Find(name))
				seen[match], read, err = true, append(read, parsed.valuesFile), errors.Join(err, parsed.err)
			}
		}
	}
	return read, err
}

func (r *reader) readValues(files *folder.Folder, file *folder.Entry) parsedValues {
	if _, isRead := r.valuesFiles[file]; !isRead {
		text, err := files.Read(file)
		parsed := parseValues(text, files.Source(file.Path), valueFiles)
		parsed.err = errors.Join(err, parsed.err)
		r.valuesFiles[file] = parsed
	}
	return r.valuesFiles[file]
}

// filesAt returns the files that a name or a glob stands for.
func filesAt(files *folder.Folder, pattern string) []string {
	at := strings.IndexAny(pattern, "*?[")
	if at < 0 {
		return slices.DeleteFunc([]string{pattern}, func(name string) bool { return files.Find(name) == nil })
	}
	var names []string
	var visit func(*folder.Entry)
	visit = func(entry *folder.Entry) {
		children, _ := files.Children(entry)
		for _, child := range children {
			if visit(child); !child.IsDir {
				names = append(names, child.Path)
			}
		}
	}
	if top := files.Find(path.Dir(pattern[:at+1])); top != nil {
		visit(top)
	}
	return matching(names, pattern)
}

// matching returns the names that match, in Argo CD's order: a directory's files come before those below it.
func matching(names []string, pattern string) []string {
	names = slices.DeleteFunc(names, func(name string) bool { return name != pattern && !glob.Match(pattern, name) })
	dirs := func(name string) []string { return strings.Split(path.Dir("/"+name), "/") }
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(slices.Compare(dirs(a), dirs(b)), cmp.Compare(a, b)) })
	return names
}

// layersIn returns the file's layers, given the files of the chart.
func (f valuesFile) layersIn(chartFiles map[string][]byte) (layers []values.Layer, err error) {
	if f.InChart == "" {
		return f.Layers, nil
	}
	names := matching(slices.Collect(maps.Keys(chartFiles)), f.InChart)
	if len(names) == 0 && !f.MayLack {
		return nil, f.Source.Messagef(finding.ID{}, string(valueFiles), "the chart has no file %s; for a file of a "+
			"repository, add a source with a ref", f.InChart).WithCode(finding.MissingPath)
	}
	for _, name := range names {
		parsed := parseValues(chartFiles[name], finding.Position{File: f.Source.File, Stream: name}, valueFiles)
		layers, err = append(layers, parsed.Layers...), errors.Join(err, parsed.err)
	}
	return layers, err
}
