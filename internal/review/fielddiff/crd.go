package fielddiff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// DescribeCRD is Describe for the change between two versions of a CRD, in brief: of each schema, it has the
// fields that are added, removed and tightened, and no description. Of a new CRD, for which old is nil,
// it has the names of the versions.
func (d Describer) DescribeCRD(old, current *yaml.Node) []Field {
	old, oldSchemas := withoutSchemas(old)
	current, schemas := withoutSchemas(current)
	if old == nil {
		names := strings.Join(slices.Sorted(maps.Keys(schemas)), ", ")
		return d.Describe([]filters.Field{{Path: "spec.versions", New: tree.String(names)}})
	}
	described := d.Describe(history.FieldsBetween(old, current))
	var versions []string
	changes := map[string][]Setting{}
	for _, version := range slices.Sorted(maps.Keys(schemas)) {
		if before := oldSchemas[version]; before != nil && !tree.Equal(before, schemas[version]) {
			versions = append(versions, version)
			changes[version] = joinAlike(schemaChanges(nil, "", before, schemas[version]))
		}
	}
	for len(versions) > 0 {
		settings := changes[versions[0]]
		var alike []string
		versions = slices.DeleteFunc(versions, func(version string) bool {
			same := slices.EqualFunc(settings, changes[version], Setting.equal)
			if same {
				alike = append(alike, version)
			}
			return same
		})
		field := Field{Path: "the schema of " + strings.Join(alike, " and "), Action: filters.Changed}
		if field.Settings = settings; settings == nil {
			field.Lines = []Line{{" ", "only its descriptions or its order"}}
		}
		described = append(described, d.hideSecrets(field))
	}
	return described
}

// joinAlike says once a change of a keyword that many fields get, as those of one Go type do.
func joinAlike(settings []Setting) (joined []Setting) {
	const maxNamed = 3
	paths := map[string][]string{}
	for _, s := range settings {
		if s.Action == filters.Changed {
			paths[*s.New] = append(paths[*s.New], s.Path)
		}
	}
	for _, s := range settings {
		switch {
		case s.Action != filters.Changed || len(paths[*s.New]) <= maxNamed:
			joined = append(joined, s)
		case paths[*s.New][0] == s.Path:
			s.Path = view.Some(paths[*s.New], maxNamed)
			joined = append(joined, s)
		}
	}
	return joined
}

func (s Setting) equal(other Setting) bool {
	text := func(value *string) string { return *cmp.Or(value, new("")) }
	return s.Path == other.Path && s.Action == other.Action && text(s.Old) == text(other.Old) &&
		text(s.New) == text(other.New)
}

// withoutSchemas returns a CRD with its versions sorted and less their schemas, and those by the version's name.
func withoutSchemas(crd *yaml.Node) (*yaml.Node, map[string]*yaml.Node) {
	if crd == nil {
		return nil, nil
	}
	crd, schemas := tree.Clone(crd), map[string]*yaml.Node{}
	versions := tree.Items(crd, "spec", "versions")
	slices.SortStableFunc(versions, func(a, b *yaml.Node) int {
		return cmp.Compare(tree.Text(a, "name"), tree.Text(b, "name"))
	})
	for _, version := range versions {
		if tree.IsMap(version) {
			schemas[tree.Text(version, "name")] = cmp.Or(tree.Get(version, "schema", "openAPIV3Schema"), tree.Map())
			tree.Delete(version, "schema")
			for _, column := range tree.Items(version, "additionalPrinterColumns") {
				tree.Delete(column, "description")
			}
		}
	}
	return crd, schemas
}

// schemaChanges adds the changes at and below the field at path, which is spelt as in a resource.
func schemaChanges(found []Setting, path tree.Path, old, current *yaml.Node) []Setting {
	name := cmp.Or(string(path), "(top)")
	switch {
	case old == nil && current == nil, old != nil && current != nil && tree.Equal(old, current):
		return found
	case old == nil:
		return append(found, Setting{Path: name, Action: filters.Added, New: new(typeOf(current))})
	case current == nil:
		return append(found, Setting{Path: name, Action: filters.Removed, Old: new(typeOf(old))})
	}
	before, after := tree.Fields(old), tree.Fields(current)
	for _, keyword := range keysOf(before, after) {
		was, is := before[keyword], after[keyword]
		switch {
		case keyword == "properties":
			was, is := tree.Fields(was), tree.Fields(is)
			for _, key := range keysOf(was, is) {
				found = schemaChanges(found, path.Key(key), was[key], is[key])
			}
		case keyword == "items":
			found = schemaChanges(found, path+"[]", was, is)
		case keyword == "additionalProperties" && tree.IsMap(was) && tree.IsMap(is):
			found = schemaChanges(found, path+".*", was, is)
		case !isProse(keyword):
			for _, text := range keywordChanges(keyword, withoutProse(was), withoutProse(is)) {
				found = append(found, Setting{Path: name, Action: filters.Changed, New: &text})
			}
		}
	}
	return found
}

func keysOf(a, b map[string]*yaml.Node) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

func typeOf(schema *yaml.Node) string { return cmp.Or(tree.Text(schema, "type"), "any") }

func isProse(keyword string) bool {
	return slices.Contains([]string{"description", "title", "example", "externalDocs"}, keyword)
}

// withoutProse is for a keyword's value, such as the schemas of a oneOf.
func withoutProse(n *yaml.Node) *yaml.Node {
	if n == nil {
		return nil
	}
	n = tree.Clone(n)
	tree.Walk(n, func(inner *yaml.Node) {
		if tree.Text(inner, "type") != "" && tree.IsString(tree.Get(inner, "description")) {
			tree.Delete(inner, "description")
		}
	})
	return n
}

const tightened, loosened = "tightened: ", "loosened: "

// keywordChanges says in words how a keyword of a schema changes. Either value may be nil.
func keywordChanges(keyword string, old, current *yaml.Node) []string {
	switch {
	case keyword == "required":
		return listChanges(old, current, tightened+"requires ", loosened+"no longer requires ")
	case keyword == "x-kubernetes-validations":
		return listChanges(old, current, tightened+"has the rule ", loosened+"no longer has the rule ")
	case keyword == "enum" && old != nil && current != nil:
		return listChanges(old, current, loosened+"allows ", tightened+"no longer allows ")
	case old != nil && current != nil && tree.Equal(old, current):
		return nil
	}
	spell := func(n *yaml.Node) string {
		if n == nil {
			return "none"
		}
		return tree.JSON(n)
	}
	return []string{directionOf(keyword, old, current) + keyword + " " + spell(old) + " -> " + spell(current)}
}

// listChanges names the entries that come and go. A validation goes by its rule, since its message refuses nothing.
func listChanges(old, current *yaml.Node, gained, lost string) (texts []string) {
	entriesOf := func(list *yaml.Node) (entries []string) {
		for _, entry := range tree.Items(list) {
			entries = append(entries, cmp.Or(tree.Text(entry), tree.Text(entry, "rule"), tree.JSON(entry)))
		}
		return entries
	}
	say := func(lead string, entries, others []string) {
		own := slices.DeleteFunc(entries, func(entry string) bool { return slices.Contains(others, entry) })
		if len(own) > 0 {
			texts = append(texts, lead+strings.Join(own, ", "))
		}
	}
	say(gained, entriesOf(current), entriesOf(old))
	say(lost, entriesOf(old), entriesOf(current))
	return texts
}

// directionOf says whether a changed keyword refuses more or less, if that is plain.
func directionOf(keyword string, old, current *yaml.Node) string {
	isLower, isUpper := strings.HasPrefix(keyword, "min"), strings.HasPrefix(keyword, "max")
	was, _ := strconv.ParseFloat(tree.Text(old), 64)
	is, _ := strconv.ParseFloat(tree.Text(current), 64)
	var refusesMore bool
	switch {
	case keyword == "nullable" || keyword == "x-kubernetes-preserve-unknown-fields":
		refusesMore = tree.Text(current) != "true"
	case (isLower || isUpper) && old != nil && current != nil:
		refusesMore = isLower == (is > was)
	case (old == nil || current == nil) && (isLower || isUpper ||
		slices.Contains([]string{"enum", "pattern", "format", "multipleOf", "oneOf", "allOf", "not"}, keyword)):
		refusesMore = old == nil
	default:
		return ""
	}
	if refusesMore {
		return tightened
	}
	return loosened
}
