package bundle

import (
	"io/fs"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// RenderSource serves spec.source: it builds the bundles in fsys through the
// overlay stage, with the selection of the function's config, and leaves the later stages to the function.
func RenderSource(fsys fs.FS, options Options, config fn.Config, record *filters.Record) ([]*yaml.RNode, error) {
	return (&Repository{fsys: fsys, options: options}).renderSource(config, record)
}

func (r *Repository) renderSource(config fn.Config, record *filters.Record) ([]*yaml.RNode, error) {
	config.Spec.Source, config.Spec.Accept = "", nil
	origin := filters.Origin{Source: filters.Source{Stream: "functionConfig"}}
	given, err := selection.ReadConfig(nil, structs.Encode(config.Spec), origin)
	if err != nil {
		return nil, err
	}
	if err := r.open([]*selection.Config{given}); err != nil {
		return nil, err
	}
	c := r.newClusterRun(r.group(r.Clusters())[0])
	c.buildBundles()
	items, err := dropDuplicates(c.gather(record), record)
	if err = finding.Join(append(c.faults, err)...); err != nil {
		return nil, err
	}
	return items, nil
}
