package patch

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// linesOf returns a function that finds the line of patch that made a difference.
func linesOf(patch *yaml.Node) func(tree.Difference) int {
	operations := map[tree.Path][]*yaml.Node{}
	for _, operation := range tree.Items(patch) {
		keys := pointerKeys(operation)
		operations[keys] = append(operations[keys], operation)
	}
	pairs := pairIndex{}
	return func(difference tree.Difference) int {
		steps, _ := difference.Path.Steps() // Diff wrote the path
		if tree.IsList(patch) {
			return lineOfOperation(operations, steps, difference.New, patch.Line)
		}
		return pairs.lineOfField(patch, steps, difference.New)
	}
}

// pairIndex holds the position of each key of the maps asked so far, since a patch may set thousands.
type pairIndex map[*yaml.Node]map[string]int

// lineOfField follows steps into a map patch as far as they go.
func (index pairIndex) lineOfField(n *yaml.Node, steps []tree.Step, value *yaml.Node) int {
	line := n.Line
	for i, step := range steps {
		if step.InList {
			if n = elementFor(n, step, steps[i+1:], value); n == nil {
				break
			}
			line = n.Line
			continue
		}
		if index[n] == nil {
			index[n] = map[string]int{}
			for at := 0; tree.IsMap(n) && at < len(n.Content); at += 2 {
				index[n][n.Content[at].Value] = at
			}
		}
		at, found := index[n][step.Key]
		if !found {
			break
		}
		line, n = n.Content[at].Line, n.Content[at+1]
	}
	return line
}

// elementFor finds an element of a patch's list by its name, or else by the value that it sets.
func elementFor(list *yaml.Node, step tree.Step, rest []tree.Step, value *yaml.Node) *yaml.Node {
	if named := step.From(list); named != nil && step.Name != "" {
		return named
	}
	for _, element := range tree.Items(list) {
		if _, n := tree.Follow(element, rest); n != nil && tree.Equal(n, value) {
			return element
		}
	}
	return nil
}

// lineOfOperation picks, of the operations nearest to the field, the last that sets value, else the last.
func lineOfOperation(operations map[tree.Path][]*yaml.Node, steps []tree.Step, value *yaml.Node, fallback int) int {
	var keys tree.Path
	nearest := operations[keys]
	for _, step := range steps {
		if !step.InList {
			if keys = keys.Key(step.Key); operations[keys] != nil {
				nearest = operations[keys]
			}
		}
	}
	for _, operation := range slices.Backward(nearest) {
		if tree.Equal(tree.Get(operation, "value"), value) {
			return operation.Line
		}
	}
	if len(nearest) > 0 {
		return nearest[len(nearest)-1].Line
	}
	return fallback
}
