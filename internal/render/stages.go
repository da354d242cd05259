package render

import (
	"errors"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// pipeline returns Strata's stages, with the given configs.
func (o Options) pipeline(record *filters.Record) fn.Pipeline {
	pipeline := fn.Pipeline{
		Overlays: o.Overlays, Namespace: o.Namespace, Definitions: o.Definitions,
		Lookup: o.Lookup, Check: o.checker(), Record: record, ReadFile: o.ReadBesideConfig,
	}
	for _, item := range o.Configs {
		config := yaml.NewRNode(tree.Clone(item.YNode()))
		record.SetOrigin(config, filters.Origin{Source: filters.Source{File: o.ConfigFile}})
		pipeline.Configs = append(pipeline.Configs, config)
	}
	return pipeline
}

func (o Options) checker() fn.Checker {
	if o.Check == nil { // the caller checks the result itself, so spec.check is no fault
		return func([]*yaml.RNode, *filters.Record, bool) error { return nil }
	}
	return o.Check
}

// runStages returns what is to be printed of items after stages.
// The verdict of strict mode belongs to no bundle, and is left to the caller.
func runStages(items []*yaml.RNode, record *filters.Record, stages kio.FilterFunc) ([]*yaml.RNode, error) {
	items, err := dropDuplicates(items, record)
	if err == nil {
		items, err = stages(items)
	}
	if err != nil && !errors.Is(err, filters.ErrWarnings) {
		return nil, err
	}
	return printable(items, record)
}
