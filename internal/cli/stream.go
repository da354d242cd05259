package cli

import (
	"io"

	"github.com/strata-krm/strata/internal/bundle"
	"github.com/strata-krm/strata/internal/model"
)

// renderStream renders a stream of manifests for the cluster that the flags
// choose, which without --clusters has no name.
func (f *repoFlags) renderStream(stdin io.Reader) (*bundle.Result, model.Cluster, error) {
	options, err := f.options("-")
	if err != nil {
		return nil, model.Cluster{}, err
	}
	if len(options.Inventory.Clusters) == 0 {
		return bundle.RenderStream(stdin, nil, options), model.Cluster{}, nil
	}
	chosen, err := f.choose(options.Inventory.Clusters)
	if err != nil {
		return nil, model.Cluster{}, err
	}
	cluster, err := f.only(chosen, "")
	if err != nil {
		return nil, model.Cluster{}, err
	}
	return bundle.RenderStream(stdin, &cluster, options), cluster, nil
}
