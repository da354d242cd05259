package rules

import (
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/patch"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func shadowedPatch() Rule {
	run := eachPatch(func(p appliedPatch) []misfire { return append(p.twins(), p.shadowedData()...) })
	return Rule{
		Code: "shadowed-patch", Severity: finding.Error, Varies: "refusal", Refuses: true,
		Doc: "A resource sets something twice, and a patch changes only one place: a repeated variable or " +
			"merge key, or a Secret's key in both `data` and `stringData`",
		Remedy: "Remove the repeat, patch `stringData`, or pick the element with a JSON patch",
		Run:    run, RunOwn: run,
	}
}

const listedTwice = "%s is listed more than once, and the last counts, which the patch does not change; " +
	"remove the repeat, or set the last with a JSON patch"

// twins finds the elements that the patch changes, while another with the same key stays as it was.
func (p appliedPatch) twins() []misfire {
	if tree.IsList(p.written) {
		return p.earlierVariables()
	}
	var found []misfire
	for _, twins := range patch.TwinsNamedBy(p.written, p.resource) {
		first, last := twins.Elements[0], twins.Elements[len(twins.Elements)-1]
		key := tree.Text(first, twins.MergeKey)
		text := fmt.Sprintf("%d elements have the %s %s, and the patch changes only the first; "+
			"use a JSON patch, which picks by position", len(twins.Elements), twins.MergeKey, key)
		if twins.Steps[len(twins.Steps)-1].Key == "env" {
			text = fmt.Sprintf(listedTwice, key)
		}
		if !tree.Equal(first, last) {
			found = append(found, misfire{p.place(twins.Named), twins.Steps, text})
		}
	}
	return found
}

// earlierVariables finds the variables that a JSON patch sets before a later one of the same name.
func (p appliedPatch) earlierVariables() []misfire {
	var found []misfire
	for _, field := range p.change.Fields {
		steps := history.StepsOf(field.Path)
		at := slices.Index(steps, tree.Step{Key: "env"}) + 1
		if at == 0 || at == len(steps) || field.Line == 0 || field.New == nil {
			continue
		}
		env, set := tree.Follow(p.resource, steps[:at+1])
		name, last := tree.Text(set, "name"), set
		for _, variable := range tree.Items(env) {
			if name != "" && tree.Text(variable, "name") == name {
				last = variable
			}
		}
		// A patch that sets both has meant it.
		toLast := tree.Step{InList: true, Index: slices.Index(tree.Items(env), last)}
		lastSteps := append(slices.Clone(steps[:at]), toLast)
		if !tree.Equal(set, last) && !history.Sets([]filters.Change{p.change}, lastSteps) {
			source := history.SourceOf(p.change, field)
			found = append(found, misfire{source, steps[:at], fmt.Sprintf(listedTwice, name)})
		}
	}
	return found
}

// shadowedData finds the keys of a Secret that the patch sets or removes in data, while stringData has them.
func (p appliedPatch) shadowedData() []misfire {
	if tree.Text(p.resource, "kind") != "Secret" {
		return nil
	}
	const text = "stringData has this key too, and the API server lets that win; patch stringData instead"
	data, plain := tree.Fields(tree.Get(p.resource, "data")), tree.Fields(tree.Get(p.resource, "stringData"))
	var found []misfire
	note := func(key string, source filters.Source) {
		if plain[key] != nil && tree.Text(data[key]) != base64.StdEncoding.EncodeToString([]byte(plain[key].Value)) {
			found = append(found, misfire{source, []tree.Step{{Key: "data"}, {Key: key}}, text})
		}
	}
	setPlain := tree.Fields(tree.Get(p.written, "stringData"))
	for key := range tree.Pairs(tree.Get(p.written, "data")) {
		if setPlain[key.Value] == nil {
			note(key.Value, p.place(key))
		}
	}
	for _, field := range p.change.Fields {
		steps, source := history.StepsOf(field.Path), history.SourceOf(p.change, field)
		switch {
		case !tree.IsList(p.written) || field.New == nil || len(steps) == 0 || steps[0].Key != "data":
		case len(steps) > 1:
			note(steps[1].Key, source)
		default:
			for key := range tree.Pairs(field.New) {
				note(key.Value, source)
			}
		}
	}
	return found
}
