package check

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// refusal is a problem that the server finds, at the line that caused it.
type refusal struct {
	filters.Message
	// brought is set if the resource did not have it before Strata's own changes.
	brought bool
}

// refusals places the problems of item.
func (in *inspection) refusals(item *yaml.RNode, problems []validate.Problem) []refusal {
	if len(problems) == 0 {
		return nil
	}
	recent := in.history.recent(item)
	own := slices.DeleteFunc(slices.Clone(recent), func(change filters.Change) bool { return !isOwn(change) })
	brought := make([]bool, len(problems))
	var before *yaml.RNode
	if len(own) > 0 {
		before = untouched(item, recent)
		edited := func(path tree.Path) bool { return sets(own, stepsOf(path)) }
		brought = newProblems(item, problems, before, in.problemsOf(before), edited)
	}
	locator := in.history.locatorOf(item)
	refusals := make([]refusal, len(problems))
	for i, problem := range problems {
		steps := stepsOf(problem.Field)
		source, changed := locator.find(steps)
		if brought[i] && !changed && (own[0].Stage != filters.Template || setsNear(own, steps)) {
			source = nearestCause(own, steps)
		}
		message := filters.Message{
			Source: source, Resource: filters.IDOf(item), Field: string(problem.Field),
			Text: problem.Text, Code: problem.Code,
		}
		if brought[i] && before != nil {
			message.Text += hintAtMisspeltElement(before.YNode(), item.YNode(), steps)
		}
		refusals[i] = refusal{withAdvice(message, item, steps), brought[i]}
	}
	return refusals
}

// problemsOf judges a resource that may be nil.
func (in *inspection) problemsOf(item *yaml.RNode) []validate.Problem {
	if item == nil {
		return nil
	}
	return in.judge(item).Problems
}

// sets reports whether a line of the user's, in one of changes, set a field or something around or in it.
func sets(changes []filters.Change, steps []tree.Step) bool {
	return hasField(changes, func(set []tree.Step) bool { return sharedSteps(set, steps) == min(len(set), len(steps)) })
}

// setsNear reports whether such a line set a field of the same map.
func setsNear(changes []filters.Change, steps []tree.Step) bool {
	return hasField(changes, func(set []tree.Step) bool { return sharedSteps(set, steps) >= len(steps)-1 })
}

func hasField(changes []filters.Change, test func([]tree.Step) bool) bool {
	return slices.ContainsFunc(changes, func(change filters.Change) bool {
		return slices.ContainsFunc(change.Fields, func(field filters.Field) bool {
			return field.Line > 0 && test(stepsOf(tree.Path(field.Path)))
		})
	})
}

// newProblems says of each problem of item whether before, which may be nil, was free of it.
// A field that was not edited has the same problem under another text too, since
// a text may quote what Strata itself changes, such as a variant's name.
func newProblems(item *yaml.RNode, problems []validate.Problem, before *yaml.RNode, earlier []validate.Problem,
	edited func(tree.Path) bool,
) []bool {
	type key struct{ code, place string }
	left := map[key][]string{}
	for _, problem := range earlier {
		k := key{problem.Code, placeOf(before, problem.Field)}
		left[k] = append(left[k], problem.Text)
	}
	isNew := slices.Repeat([]bool{true}, len(problems))
	// An old problem explains one new one at most, and first those whose fields were left alone.
	for _, wasEdited := range []bool{false, true} {
		for i, problem := range problems {
			k := key{problem.Code, placeOf(item, problem.Field)}
			if len(left[k]) == 0 || edited(problem.Field) != wasEdited {
				continue
			}
			if at := slices.Index(left[k], problem.Text); at >= 0 || !wasEdited {
				isNew[i], left[k] = false, slices.Delete(left[k], max(at, 0), max(at, 0)+1)
			}
		}
	}
	return isNew
}

// placeOf spells a path with no index, which a change to a list would shift. An element goes by its name.
func placeOf(item *yaml.RNode, path tree.Path) string {
	var place strings.Builder
	n := item.YNode()
	for _, step := range stepsOf(path) {
		n = step.From(n)
		place.WriteString("/" + step.Key)
		if step.InList {
			place.WriteString(tree.Text(n, "name"))
		}
	}
	return place.String()
}

// hintAtMisspeltElement explains a field that is missing from an element which a patch has added, as one
// does that misspells a container's name. For any other field it returns "".
func hintAtMisspeltElement(before, after *yaml.Node, steps []tree.Step) string {
	if _, value := tree.Follow(after, steps); value != nil || len(steps) < 2 {
		return ""
	}
	name := steps[len(steps)-2].Name
	list, element := tree.Follow(before, steps[:len(steps)-1])
	if name == "" || element != nil || !isNamedList(list) {
		return ""
	}
	var names []string
	for _, other := range list.Content {
		names = append(names, tree.Text(other, "name"))
	}
	return fmt.Sprintf("; there was no %q to patch, so it is added; %s", name, structs.Suggest(name, names))
}

// withAdvice marks the refusals that have a usual cause.
func withAdvice(message filters.Message, item *yaml.RNode, steps []tree.Step) filters.Message {
	_, value := tree.Follow(item.YNode(), steps)
	id := message.Resource
	isStore := id.Group == "" && (id.Kind == "ConfigMap" || id.Kind == "Secret")
	switch {
	case message.Code == finding.UnknownField || message.Code == finding.UnservedAPI:
	case strings.Contains(tree.Text(value), "${") || strings.Contains(message.Text, "${"):
		message.Code = finding.Placeholder
		message.Text += "; it holds ${, so accept this if a later tool fills it in"
	case isStore && len(steps) == 2 && steps[0].Key != "metadata" && tree.IsMap(value):
		message.Text += "; a file is one text, so to change a setting in it, use spec.conf"
	}
	return message
}
