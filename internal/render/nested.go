package render

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// ForFunction serves spec.source: it builds the bundles in fsys through the
// overlay stage, with the selection of the function's config, and leaves the later stages to the function.
func ForFunction(fsys fs.FS, options Options, config fn.Config, record *filters.Record) ([]*yaml.RNode, error) {
	items, _, err := forFunction(fsys, options.withNestedRenders(fsys), config, record)
	return items, err
}

func forFunction(
	fsys fs.FS, options Options, config fn.Config, record *filters.Record,
) (_ []*yaml.RNode, random bool, _ error) {
	config.Spec.Source, config.Spec.Accept = "", nil
	origin := filters.Origin{Source: finding.Position{Stream: "functionConfig"}}
	given, err := selection.ReadConfig(nil, structs.Encode(config.Spec), origin)
	if err != nil {
		return nil, false, err
	}
	options.ForApplying = true
	r, err := open(fsys, options, []*selection.Config{given})
	if err != nil {
		return nil, false, err
	}
	c := r.group(r.Clusters())[0].newRun()
	c.buildBundles()
	items, err := dropDuplicates(c.withoutRemovalHooks(c.gather(record, (*filters.Record).Adopt)), record)
	if err = finding.Join(append(c.faults, err)...); err != nil {
		return nil, false, err
	}
	return items, slices.ContainsFunc(c.result.Bundles, Bundle.isRandom), nil
}

// withNestedRenders lets a function that kustomize runs have a spec.source. It knows none of the flags which select.
func (o Options) withNestedRenders(fsys fs.FS) Options {
	o.RenderSource = func(dir string, config fn.Config, record *filters.Record) ([]*yaml.RNode, bool, error) {
		below, err := fs.Sub(fsys, dir)
		if err != nil {
			return nil, false, err
		}
		return forFunction(below, Options{
			Label: path.Join(o.Label, dir), SourceOptions: SourceOptions{Name: path.Base(path.Join(o.Name, dir))},
			BuildOptions: BuildOptions{
				Policy: o.Policy, KubeVersion: o.KubeVersion, APIVersions: o.APIVersions, Charts: o.Charts,
				Unrestricted: o.Unrestricted, Budget: cmp.Or(o.Budget, &yamlio.Budget{}).Fresh(),
			},
		}, config, record)
	}
	return o
}
