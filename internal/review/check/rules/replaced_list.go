package rules

import (
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/patch"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func replacedList() Rule {
	run := eachPatch(appliedPatch.fragments)
	return Rule{
		Code: "replaced-list", Severity: finding.Warning,
		Doc: "A patch gives fragments of a custom resource's list, such as `containers: [{name: web, image: " +
			"web:2}]`. The list is replaced whole, so the container's `env` and the other containers are lost",
		Remedy: "Give the whole list, or use a JSON patch",
		Run:    run, RunOwn: run,
	}
}

// maxNamed is the number of names that a message lists before it counts the rest.
const maxNamed = 3

// fragments finds the lists of a custom resource that the patch is written to merge by name, and replaces.
func (p appliedPatch) fragments() []misfire {
	if patch.IsStrategic(p.resource) {
		return nil
	}
	var found []misfire
	var visit func(written *yaml.Node, steps []tree.Step)
	visit = func(written *yaml.Node, steps []tree.Step) {
		for key, value := range tree.Pairs(written) {
			at := append(slices.Clip(steps), tree.Step{Key: key.Value})
			if !isNamedList(value) {
				visit(value, at)
				continue
			}
			_, old := tree.Follow(p.before(), at)
			if lost := lostToFragments(old, value); len(lost) > 0 {
				text := fmt.Sprintf("a patch replaces a custom resource's list whole, so this loses %s; "+
					"give the whole list, or use a JSON patch", view.Some(lost, maxNamed))
				found = append(found, misfire{p.place(key), at, text})
			}
		}
	}
	visit(p.written, nil)
	return found
}

func isNamedList(n *yaml.Node) bool {
	isUnnamed := func(element *yaml.Node) bool { return tree.Text(element, "name") == "" }
	return len(tree.Items(n)) > 0 && !slices.ContainsFunc(n.Content, isUnnamed)
}

// lostToFragments names what is lost when the list old is replaced by written, if that was meant to be merged.
// Someone who replaces a list repeats what is to stay. Someone who expects a merge writes only what changes.
// So it takes an element that loses fields, and fewer values repeated than lost.
func lostToFragments(old, written *yaml.Node) []string {
	if !isNamedList(old) {
		return nil
	}
	byName := map[string]*yaml.Node{}
	for _, element := range written.Content {
		byName[tree.Text(element, "name")] = element
	}
	var fields, elements []string
	lost, repeated := 0, 0
	for _, was := range old.Content {
		name := tree.Text(was, "name")
		now := byName[name]
		if now == nil {
			elements, lost = append(elements, "all of "+name), lost+countValues(was)
			continue
		}
		repeated += countValues(was) - 1
		for _, difference := range tree.Diff(was, now) {
			repeated -= countValues(difference.Old)
			if steps := history.StepsOf(string(difference.Path)); difference.New == nil && isLoss(steps) && !swapsSource(was, now) {
				fields = append(fields, fmt.Sprintf("%s of %s", difference.Path, name))
				lost += countValues(difference.Old)
			}
		}
	}
	if len(fields) == 0 || repeated >= lost {
		return nil
	}
	return append(fields, elements...)
}

// isLoss reports whether a merge would have kept what steps lead to. A list with no names, such as args, is not merged.
func isLoss(steps []tree.Step) bool {
	return !slices.ContainsFunc(steps, func(step tree.Step) bool { return step.InList && step.Name == "" })
}

// swapsSource reports whether an element trades its one field for another, as a variable does value for valueFrom,
// and a volume emptyDir for a claim. A container needs its image.
func swapsSource(was, now *yaml.Node) bool {
	wasFields, nowFields := tree.Fields(was), tree.Fields(now)
	return len(wasFields) == 2 && len(nowFields) == 2 && wasFields["image"] == nil &&
		!maps.EqualFunc(wasFields, nowFields, func(_, _ *yaml.Node) bool { return true })
}

// countValues counts the scalars and the empty maps and lists in n, which may be nil.
func countValues(n *yaml.Node) int {
	if n == nil {
		return 0
	}
	count := 0
	for _, value := range tree.Pairs(n) {
		count += countValues(value)
	}
	for _, element := range tree.Items(n) {
		count += countValues(element)
	}
	return max(count, 1)
}
