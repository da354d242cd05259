package bundle

import (
	"io/fs"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
)

// RenderSource serves spec.source: it builds the bundles in fsys through the
// overlay stage, with the selection of the function's config, and leaves the later stages to the function.
func RenderSource(fsys fs.FS, options Options, selection fn.Config, record *filters.Record) ([]*yaml.RNode, error) {
	options.Policy = record.Policy
	r, err := open(fsys, options, []config{{spec: selection.Spec, source: filters.Source{Stream: "functionConfig"}, given: true}})
	if err != nil {
		return nil, err
	}
	a := r.assemble(r.plan(r.cluster, &sync.Map{}))
	items, err := dropDuplicates(a.adopt(record), record)
	if a.faults.add(err); a.faults.err() != nil {
		return nil, a.faults.err()
	}
	return items, nil
}
