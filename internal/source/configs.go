package source

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// ReadConfig reads what a Strata document says about selection. The rest is read once, when the config runs.
func ReadConfig(item *yaml.RNode, origin filters.Origin) (*selection.Config, error) {
	origin.Source = origin.Source.At(item.YNode().Line)
	c, err := selection.ReadConfig(item, tree.Get(item.YNode(), "spec"), origin)
	if err != nil {
		err = FaultsOf(c)
	}
	return c, err
}

// FaultsOf returns all the faults of a config that is not going to run, and so would not report them itself.
func FaultsOf(c *selection.Config) error {
	var record filters.Record
	item := yaml.NewRNode(tree.Clone(c.Item.YNode()))
	record.SetOrigin(item, c.Origin)
	_, err := fn.ParseConfig(item, &record)
	return err
}
