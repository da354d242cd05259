package rules

import (
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
)

// Less returns the findings of current that old lacks. Two are the same if identity gives the same for them,
// whatever the indexes in their fields, which a change to a list shifts. An old one explains one new one at most.
func Less(current, old []finding.Finding, identity func(finding.Finding) finding.Finding) []finding.Finding {
	explained := map[int]bool{}
	current = slices.Clone(current)
	// Among several that are the same, those that also read the same are paired first.
	for _, byText := range []bool{true, false} {
		keyOf := func(f finding.Finding) finding.Finding {
			key := identity(f)
			if key.Field = withoutIndexes(key.Field); byText {
				key.Text = f.Text
			}
			return key
		}
		left := map[finding.Finding][]int{}
		for i, f := range old {
			if !explained[i] {
				left[keyOf(f)] = append(left[keyOf(f)], i)
			}
		}
		current = slices.DeleteFunc(current, func(f finding.Finding) bool {
			key := keyOf(f)
			same := left[key]
			if len(same) > 0 {
				explained[same[0]], left[key] = true, same[1:]
			}
			return len(same) > 0
		})
	}
	return current
}

func withoutIndexes(field string) string {
	steps := history.StepsOf(field)
	if steps == nil {
		return field
	}
	var place strings.Builder
	for _, step := range steps {
		place.WriteString("/" + step.Key + step.Name)
	}
	return place.String()
}
