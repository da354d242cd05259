package values

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// quotedValue is a template that the user put in quotes, and what it gives.
// Fleet drops the quotes before it runs the template, so that "3" becomes a number.
type quotedValue struct {
	steps  []tree.Step
	text   string
	source filters.Source
}

// walk visits the keys and values that hold a text. A key has the steps of its map.
func walk(n *yaml.Node, steps []tree.Step, text string, visit func(*yaml.Node, []tree.Step)) {
	if tree.IsScalar(n) && strings.Contains(n.Value, text) {
		visit(n, slices.Clone(steps))
	}
	for key, value := range tree.Pairs(n) {
		walk(key, steps, text, visit)
		walk(value, append(steps, tree.Step{Key: key.Value}), text, visit)
	}
	for i, element := range tree.Items(n) {
		walk(element, append(steps, tree.Step{InList: true, Index: i}), text, visit)
	}
}

// FieldOf names a value in a message.
func FieldOf(steps []tree.Step) string {
	path := tree.Path("values")
	for _, step := range steps {
		if step.InList {
			path = path.Index(step.Index)
		} else {
			path = path.Key(step.Key)
		}
	}
	return string(path)
}

// at returns the value that steps lead to and a way to replace it, which is nil if there is none.
func at(value any, steps []tree.Step) (any, func(any)) {
	var set func(any)
	for _, step := range steps {
		fields, _ := value.(Map)
		elements, _ := value.([]any)
		if field, present := fields[step.Key]; present && !step.InList {
			value, set = field, func(to any) { fields[step.Key] = to }
		} else if step.InList && step.Index < len(elements) {
			value, set = elements[step.Index], func(to any) { elements[step.Index] = to }
		} else {
			return nil, nil
		}
	}
	return value, set
}

// winners visits the values that hold a text, and that no later layer replaces.
func (t *Template) winners(text string, visit func(*yaml.Node, []tree.Step, filters.Source)) {
	seen := map[string]bool{}
	for _, layer := range slices.Backward(t.layers) {
		walk(layer.Node, nil, text, func(scalar *yaml.Node, steps []tree.Step) {
			field := FieldOf(steps)
			if current, _ := at(t.merged, steps); current == any(scalar.Value) && !seen[field] {
				seen[field] = true
				visit(scalar, steps, layer.Source.At(scalar.Line))
			}
		})
	}
}

func (r run) quotedValues(t *Template) []quotedValue {
	var found []quotedValue
	t.winners("${", func(scalar *yaml.Node, steps []tree.Step, source filters.Source) {
		if scalar.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 {
			return
		}
		if text, err := r.execute(scalar.Value); err == nil {
			found = append(found, quotedValue{steps, text, source})
		}
	})
	return found
}

// keepString puts the text back where Fleet's reading changed its type. A map or a list is taken as meant.
func (q quotedValue) keepString(values Map) []filters.Message {
	value, set := at(values, q.steps)
	var reading string
	switch value.(type) {
	case float64:
		reading = "a number"
	case bool:
		reading = "a boolean"
	case nil:
		reading = "null"
	}
	if reading == "" || set == nil {
		return nil
	}
	set(q.text)
	return []filters.Message{{Code: finding.FleetValues, Source: q.source, Field: FieldOf(q.steps), Text: fmt.Sprintf(
		"stays a string, since it is quoted; Fleet would make it %s. "+
			"Remove the quotes for that, or pass it through quote for a string in both", reading)}}
}
