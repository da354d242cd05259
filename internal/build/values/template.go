package values

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	jsonyaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Expression is an entry of helm.templateValues.
type Expression struct {
	Text   string
	Source filters.Source
}

// Template is the values of one set of options, before a cluster is filled in. It is safe for concurrent use.
type Template struct {
	merged      Map
	layers      []Layer
	expressions map[string]Expression
	source      filters.Source

	labelKeys  []string // of global.fleet.clusterLabels.KEY
	labelUses  []labelUse
	warnings   []filters.Message
	preprocess bool
	texts      sync.Map // merged as YAML, by the values of labelKeys
}

// NewTemplate merges groups of layers: first those of each group, then the customizations' groups,
// then those over the first.
func NewTemplate(
	groups [][]Layer, expressions map[string]Expression, preprocess bool, source filters.Source,
) *Template {
	t := &Template{source: source, preprocess: preprocess}
	var own, customized Map
	for i, group := range groups {
		var merged Map
		for _, layer := range group {
			layer, warnings := layer.Respelled()
			t.layers, t.warnings = append(t.layers, layer), append(t.warnings, warnings...)
			merged = Merge(merged, Decode(layer.Node))
		}
		if i == 0 {
			own = merged
		} else {
			customized = Merge(customized, merged)
		}
	}
	t.merged = Merge(own, customized)
	mapStrings(t.merged, func(text string) string {
		if key, found := strings.CutPrefix(text, labelPrefix); found {
			t.labelKeys = append(t.labelKeys, key)
		}
		return text
	})
	t.findLabelUses()
	if preprocess {
		t.expressions = expressions
	}
	return t
}

// Filled is a Template with a cluster filled in, still as text so that clusters are cheap to compare.
type Filled struct {
	// Key is the same for Filled that give the same values.
	Key string
	// Warnings say where Fleet would give other values.
	Warnings []filters.Message

	template    *Template
	text        string
	expressions map[string]string
	quoted      []quotedValue
}

// Fill runs the templates for a cluster.
func (t *Template) Fill(cluster model.Cluster) (Filled, error) {
	labels := visible(cluster.Labels, "fleet.cattle.io/", "management.cattle.io/")
	text, err := t.textFor(labels)
	if err != nil {
		return Filled{}, t.source.Locate(filters.ID{}, err)
	}
	filled := Filled{template: t, text: text, Key: text, Warnings: slices.Concat(t.warnings, t.missingLabels(labels))}
	templated := t.preprocess && strings.Contains(text, "${") || len(t.expressions) > 0
	if len(labels) == 0 && (templated || len(t.labelKeys) > 0) {
		filled.Warnings = append(filled.Warnings, t.source.Messagef(filters.ID{}, "helm",
			"the values are filled in for a cluster that has no labels; Fleet would leave them as they are written",
		).WithCode(finding.FleetValues))
	}
	if !templated {
		return filled, nil
	}
	context := Map{
		"ClusterName": cluster.Name, "ClusterNamespace": cluster.Namespace,
		"ClusterLabels": labels, "ClusterAnnotations": visible(cluster.Annotations),
		"ClusterValues": Decode(cluster.TemplateValues),
	}
	filled, err = run{fleetLanguage().NewRun(nil), context}.fill(filled)
	return filled, t.source.Locate(filters.ID{}, err)
}

// visible leaves out the keys that Fleet hides from templates, except those with a prefix in kept.
func visible(entries map[string]string, kept ...string) Map {
	shown := Map{}
	for key, value := range entries {
		hidden := strings.Contains(key, "cattle.io/") || strings.HasPrefix(key, "kubectl.kubernetes.io/")
		if !hidden || slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			shown[key] = value
		}
	}
	return shown
}

// textFor writes the values with Fleet's own YAML library, since its quoting decides what the template means.
func (t *Template) textFor(labels Map) (string, error) {
	var used []any
	for _, key := range t.labelKeys {
		used = append(used, labels[key])
	}
	key := fmt.Sprintf("%q", used)
	if text, known := t.texts.Load(key); known {
		return text.(string), nil
	}
	text, err := jsonyaml.Marshal(mapStrings(t.merged, func(text string) string {
		if key, found := strings.CutPrefix(text, labelPrefix); found {
			text, _ = labels[key].(string)
		}
		return text
	}))
	if err != nil {
		return "", errors.New("the values cannot be written as YAML")
	}
	t.texts.Store(key, string(text))
	return string(text), nil
}

// Values parses what the templates gave. The caller may change the result.
func (f Filled) Values() (Map, []filters.Message, error) {
	values := Map{}
	if jsonyaml.Unmarshal([]byte(f.text), &values) != nil {
		return nil, nil, f.template.source.Messagef(filters.ID{}, "helm.values",
			"are not valid YAML once ${ } is filled in; pass text through toJson or quote")
	}
	if values == nil {
		values = Map{}
	}
	var warnings []filters.Message
	for _, quoted := range f.quoted {
		if _, replaced := f.expressions[quoted.steps[0].Key]; !replaced {
			warnings = append(warnings, quoted.keepString(values)...)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(f.expressions)) {
		var value any
		if jsonyaml.Unmarshal([]byte(f.expressions[key]), &value) != nil {
			return nil, nil, f.template.expressions[key].Source.Messagef(filters.ID{},
				string(tree.Keys("helm", "templateValues", key)), "does not give valid YAML")
		}
		values[key] = value
	}
	return values, warnings, nil
}
