package flux

import (
	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// commonMetadata is the step that sets labels and annotations on each resource itself, and on no template in it.
type commonMetadata struct {
	At      finding.Position
	Entries []metadataEntry
}

type metadataEntry struct {
	Section, Key, Value string
	At                  finding.Position
}

func commonMetadataOf(o object) []build.Step {
	var step commonMetadata
	for _, section := range []string{"labels", "annotations"} {
		for key, value := range tree.Pairs(o.get("commonMetadata", section)) {
			step.Entries = append(step.Entries, metadataEntry{section, key.Value, value.Value, o.at(value)})
		}
	}
	if len(step.Entries) == 0 {
		return nil
	}
	step.At = o.at(o.get("commonMetadata"))
	return []build.Step{step}
}

func (s commonMetadata) Run(job *build.Job) error {
	for _, item := range job.Items {
		change := filters.Change{
			Stage: filters.Kustomize, Layer: "commonMetadata", Action: filters.Changed, Source: s.At, Item: item,
		}
		for _, entry := range s.Entries {
			section, err := tree.Ensure(item.YNode(), "metadata", entry.Section)
			if err != nil {
				return job.Record.Locate(item, err)
			}
			change.Fields = append(change.Fields, filters.Field{
				Path: string(tree.Keys("metadata", entry.Section, entry.Key)), Source: entry.At,
				Old: tree.Clone(tree.Get(section, entry.Key)), New: tree.String(entry.Value),
			})
			tree.Set(section, entry.Key, tree.String(entry.Value))
		}
		job.Record.Add(change)
	}
	return nil
}
