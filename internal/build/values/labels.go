package values

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const labelPrefix = "global.fleet.clusterLabels."

// labelUse is a value that stands for a label of the cluster.
type labelUse struct {
	key, field string
	source     filters.Source
}

func (t *Template) findLabelUses() {
	t.winners(labelPrefix, func(scalar *yaml.Node, steps []tree.Step, source filters.Source) {
		switch key, found := strings.CutPrefix(scalar.Value, labelPrefix); {
		case !found:
		case steps[len(steps)-1].InList:
			t.warnings = append(t.warnings, source.Messagef(filters.ID{}, FieldOf(steps),
				"stays as it is written, as in Fleet, since it is an element of a list; "+
					"write ${ index .ClusterLabels %q }", key,
			).WithCode(finding.ClusterLabel))
		default:
			t.labelUses = append(t.labelUses, labelUse{key, FieldOf(steps), source})
		}
	})
}

// missingLabels warns of each value whose label the cluster lacks. Fill has another warning for one with no labels.
func (t *Template) missingLabels(labels Map) []filters.Message {
	var warnings []filters.Message
	for _, use := range t.labelUses {
		if _, present := labels[use.key]; !present && len(labels) > 0 {
			warnings = append(warnings, use.source.Messagef(filters.ID{}, use.field,
				"is empty, as in Fleet, since the cluster has no label %q; %s", use.key,
				structs.Suggest(use.key, slices.Collect(maps.Keys(labels))),
			).WithCode(finding.ClusterLabel))
		}
	}
	return warnings
}
