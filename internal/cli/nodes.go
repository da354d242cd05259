package cli

import (
	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// readNodes reads the file of --nodes. It has a budget of its own, since a Node's status is long.
func readNodes(name string) (*nodes.Set, error) {
	limit, err := maxInput()
	if err != nil {
		return nil, err
	}
	documents, err := readDocuments(name, &yamlio.Budget{MaxBytes: limit})
	if err != nil {
		return nil, err
	}
	set, err := nodes.Read(documents)
	return set, filters.Source{File: name}.Locate(filters.ID{}, err)
}
