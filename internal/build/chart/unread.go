package chart

import (
	"maps"
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/santhosh-tekuri/jsonschema/v6"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Unread is a key of the user's values that nothing in a chart knows.
type Unread struct {
	Steps []tree.Step
	// Known has the keys that the chart knows in its place.
	Known finding.Names
}

// Unread finds the keys that are in no chart's defaults or schema, and that no branch of a template can read.
// Dependencies count even if they are switched off. With a template that cannot be parsed, it finds none.
func (c Chart) Unread(values map[string]any) []Unread {
	search := search{parts: c.parts, root: newGiven(values), defined: map[string][]*parse.Tree{}}
	for _, parsed := range c.parts.parseAll(allTemplates(c.Chart)) {
		if parsed.err != nil {
			return nil
		}
		for name, defined := range parsed.Trees {
			search.defined[name] = append(search.defined[name], defined)
		}
	}
	search.chart(c.Chart, flow{values: []*given{search.root}}, secret.Leaves(values))
	return search.root.unread(nil)
}

type search struct {
	parts   *parts
	root    *given
	defined map[string][]*parse.Tree
}

// chart marks what a chart and its dependencies know. Texts has the strings among the values that reach it.
// It returns the chart's context.
func (s search) chart(c *helmchart.Chart, values flow, texts []string) (context flow) {
	declareDefaults(values, c.Values)
	if c.Schema != nil {
		declareSchema(values, s.parts.schemaOf(c).root, map[*jsonschema.Schema]bool{})
	}
	for _, dependency := range c.Metadata.Dependencies {
		for condition := range strings.SplitSeq(dependency.Condition, ",") {
			values.at(strings.FieldsFunc(strings.TrimSpace(condition), func(r rune) bool { return r == '.' })...)
		}
		for _, tag := range dependency.Tags {
			flow{values: []*given{s.root}}.at("tags", tag)
		}
	}
	texts = append(slices.Clip(texts), secret.Leaves(c.Values)...)
	r := follower{values: values, defined: s.defined, followed: map[string]bool{}, calls: map[string]int{}}
	for _, sub := range subchartsOf(c) {
		own := values.at(sub.key)
		own.put("global", globalsOf(values))
		r.subcharts.put(sub.key, s.chart(sub.chart, own, texts))
	}
	for _, t := range ownTemplates(c) {
		r.call(t.name, flow{})
	}
	for _, text := range texts {
		r.text(text)
	}
	for _, file := range c.Files {
		if path.Ext(file.Name) != ".md" && !strings.HasPrefix(file.Name, "crds/") {
			r.text(string(file.Data))
		}
	}
	context.put("Values", values)
	return context
}

// globalsOf returns what Helm copies into a dependency. That alone does not read it.
func globalsOf(values flow) flow {
	globals := flow{values: slices.Clone(values.fields["global"].values)}
	for _, value := range values.values {
		if global := value.fields["global"]; global != nil {
			globals.values = append(globals.values, global)
		}
	}
	return globals
}

func declareDefaults(values flow, defaults any) {
	if values.isEmpty() {
		return
	}
	switch defaults := defaults.(type) {
	case map[string]any:
		for key, inner := range defaults {
			declareDefaults(values.at(key), inner)
		}
	case []any:
		for _, inner := range defaults {
			declareDefaults(values.elements(), inner)
		}
	}
}

// declareSchema marks the keys that a schema describes. Seen has the schemas that these same values have met.
func declareSchema(values flow, schema *jsonschema.Schema, seen map[*jsonschema.Schema]bool) {
	if schema == nil || seen[schema] || values.isEmpty() {
		return
	}
	seen[schema] = true
	for _, same := range slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf,
		[]*jsonschema.Schema{schema.Ref, schema.If, schema.Then, schema.Else}) {
		declareSchema(values, same, seen)
	}
	below := func(inner flow, schema *jsonschema.Schema) {
		declareSchema(inner, schema, map[*jsonschema.Schema]bool{})
	}
	for key, property := range schema.Properties {
		below(values.at(key), property)
	}
	for _, property := range schema.PatternProperties {
		below(values.each(), property)
	}
	if others, ok := schema.AdditionalProperties.(*jsonschema.Schema); ok {
		below(values.each(), others)
	}
	items, _ := schema.Items.(*jsonschema.Schema)
	below(values.elements(), items)
	below(values.elements(), schema.Items2020)
}

func (g *given) unread(steps []tree.Step) []Unread {
	if g.whole {
		return nil
	}
	var found []Unread
	for i, element := range g.elements {
		found = append(found, element.unread(append(slices.Clip(steps), tree.Step{InList: true, Index: i}))...)
	}
	known := finding.NamesOf(slices.Collect(maps.Keys(g.keys)))
	for _, key := range slices.Sorted(maps.Keys(g.fields)) {
		at := append(slices.Clip(steps), tree.Step{Key: key})
		switch {
		case g.fields[key].named:
			found = append(found, g.fields[key].unread(at)...)
		case len(g.keys) > 0 || len(steps) == 0: // a map of which the chart names no key is the user's to fill
			found = append(found, Unread{at, known})
		}
	}
	return found
}
