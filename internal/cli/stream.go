package cli

import (
	"io"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
)

// renderStream renders a stream of manifests for the cluster that the flags
// choose, which without --clusters has no name.
func (f *repoFlags) renderStream(stdin io.Reader) (*render.Result, model.Cluster, error) {
	options, err := f.options("-")
	if err != nil {
		return nil, model.Cluster{}, err
	}
	if len(options.Inventory.Clusters) == 0 {
		return render.Stream(stdin, nil, options), model.Cluster{}, nil
	}
	chosen, err := f.choose(options.Inventory.Clusters)
	if err != nil {
		return nil, model.Cluster{}, err
	}
	cluster, err := f.only(chosen, "")
	if err != nil {
		return nil, model.Cluster{}, err
	}
	return render.Stream(stdin, &cluster, options), cluster, nil
}
