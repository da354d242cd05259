package nodeoverride

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/conffile"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// request is one key of a conf, and its change.
type request struct {
	name, change *yaml.Node
	path         tree.Path
	by           *rule // nil in spec.conf
}

func requestsOf(conf *yaml.Node, path tree.Path) []request {
	var requests []request
	for name, change := range tree.Pairs(conf) {
		requests = append(requests, request{name: name, change: change, path: path.Key(name.Value)})
	}
	return requests
}

func (r request) errorf(format string, args ...any) error {
	return tree.Errorf(r.name, r.path, format, args...)
}

// split parts a name of the form Kind/name/key or Kind/namespace/name/key before its key.
func (r request) split() (store, key string, ok bool) {
	parts := strings.Split(r.name.Value, "/")
	store, key = strings.Join(parts[:len(parts)-1], "/"), parts[len(parts)-1]
	return store, key, (len(parts) == 3 || len(parts) == 4) && manifest.IsStoreKind(parts[0])
}

// edit is what a request makes of a file.
type edit struct {
	file    *file
	request request
	earlier []request // of other entries, for the same file
	content *content  // nil if the file is removed
}

// edit applies a request to the file, which has the content now, and which its reader knows by names.
func (f *file) edit(r request, now *content, names []string) (edit, []finding.Finding, error) {
	e, creates := edit{file: f, request: r}, conffile.Creates(r.change)
	switch {
	case tree.IsNull(r.change):
		return e, nil, nil
	case creates && f.original != nil && now != nil:
		return e, nil, r.errorf("%s is there already; give its text without $create to replace it", f)
	case creates && len(validation.IsConfigMapKey(f.key)) > 0:
		return e, nil, r.errorf("%q cannot be a key; use letters, digits, '-', '_' and '.'", f.key)
	case creates || tree.IsScalar(r.change):
		now = &content{}
	case now == nil:
		return e, nil, r.errorf("an earlier entry removes %s, so there is nothing to change; give its whole text", f)
	case now.fault != nil:
		return e, nil, r.errorf("a map cannot be merged into %s: %v; give text, which replaces the file", f, now.fault)
	}
	read := now.readAs(f, names)
	read.IsUntyped, read.TypeOfNew = r.by.isUntyped, r.by.typeOfNew
	text, warnings, err := read.Apply(r.name, r.change, r.path)
	e.content = &content{text: text}
	return e, warnings, err
}

// report records a finding of an edit as a warning. It returns the refusal of a file that no longer parses.
func (c config) report(about *yaml.RNode, found finding.Finding) error {
	if found.Code != finding.ConfSyntax {
		c.warn(found.Code, about, found)
		return nil
	}
	source := c.record.Place(c.source, found.Node)
	return c.record.Refuse(source.Messagef(manifest.IDOf(about), found.Field, "%s", found.Text).WithCode(found.Code))
}

func (c *content) readAs(f *file, names []string) *conffile.File {
	key := strings.Join(names, "/")
	if c.parsed == nil {
		c.parsed = map[string]*conffile.File{}
	}
	if c.parsed[key] == nil {
		c.parsed[key] = &conffile.File{
			Text: c.text, Names: names, Label: f.String(), Secret: manifest.IsSecret(f.store.item),
			Respelled: f.store.respelled,
		}
	}
	return c.parsed[key]
}

// changesNothing reports whether the file ends as it was in the input.
func (e edit) changesNothing() bool {
	old := e.file.original
	if old == nil || e.content == nil {
		return old == e.content
	}
	return old.fault == nil && old.text == e.content.text
}

// write makes edits of one store in item, which is that store or a copy of it, and
// returns the place of each changed field.
func (c config) write(item *yaml.RNode, edits []edit) (sources, error) {
	s, places := edits[0].file.store, sources{}
	for _, e := range edits {
		if err := e.writeTo(item.YNode()); err != nil {
			return nil, c.record.Locate(s.item, err)
		}
		source := c.record.Place(c.source, e.request.name)
		// An overlay may have patched one setting into a file's change.
		tree.Walk(e.request.change, func(n *yaml.Node) {
			if place := c.record.Place(c.source, n); place.File != c.source.File && source.File == c.source.File {
				source = place
			}
		})
		for _, field := range []string{s.plain, s.encoded} { // an edit may add or empty the whole map
			places[tree.Keys(field)], places[tree.Keys(field, e.file.key)] = source, source
		}
	}
	return places, nil
}

// checkSize blames the last of some edits if they have made a store larger than the API server takes.
func checkSize(item *yaml.RNode, edits []edit) error {
	if faults := finding.Split(manifest.CheckDataSize(item)); len(faults) > 0 {
		return edits[len(edits)-1].request.errorf("%s", faults[0].Text)
	}
	return nil
}

func (e edit) writeTo(item *yaml.Node) error {
	s, key := e.file.store, e.file.key
	if e.content == nil {
		tree.Delete(tree.Get(item, s.plain), key)
		tree.Delete(tree.Get(item, s.encoded), key)
		return nil
	}
	field, text := s.plain, e.content.text
	if e.file.encoded || !utf8.ValidString(text) {
		tree.Delete(tree.Get(item, s.plain), key)
		field, text = s.encoded, base64.StdEncoding.EncodeToString([]byte(text))
	}
	m, err := tree.Ensure(item, field)
	if err == nil {
		setText(m, key, text)
	}
	return err
}

// sources holds the place in the config that set each of some fields.
type sources map[tree.Path]filters.Source

// fieldsBetween compares two versions of a resource, and gives each field the
// place that set it or the nearest one around it. The others have no line.
func (s sources) fieldsBetween(before, after *yaml.Node) []filters.Field {
	fields := history.FieldsBetween(before, after)
	for i, field := range fields {
		for path := field.Path; path != ""; path = path[:max(strings.LastIndexAny(path, ".["), 0)] {
			if source, found := s[tree.Path(path)]; found {
				fields[i].Source, fields[i].Line = source, source.Line
				break
			}
		}
	}
	return fields
}
