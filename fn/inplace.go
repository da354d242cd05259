package fn

import (
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/undo"
)

// undo takes back what an earlier run of the same configs did, for a host that may send the output back.
func (j *job) undo(items []*yaml.RNode) (_ []*yaml.RNode, err error) {
	var run undo.Run
	for _, c := range j.configs {
		run.Configs = append(run.Configs, c.id)
		if c.given != nil && host.IsConfig(c.item) {
			run.Via, run.ViaHasPath = c.id, j.Record.Origin(c.given).Path != ""
		}
	}
	j.history, items, err = undo.Start(run, items, j.Record)
	j.forgetAddedConfigs()
	return items, err
}

// readHistory returns the same step for a run that writes nothing back.
func (j *job) readHistory(view undo.View) kio.FilterFunc {
	return func(items []*yaml.RNode) (_ []*yaml.RNode, err error) {
		for _, c := range j.configs {
			view.Configs = append(view.Configs, c.item)
		}
		for _, item := range items {
			if file := j.Record.Origin(item).Path; path.Base(file) == host.Kptfile {
				view.Packages = append(view.Packages, path.Dir(file))
			}
		}
		j.history, items, err = undo.Read(view, items, j.Record)
		j.forgetAddedConfigs()
		return items, err
	}
}

// forgetAddedConfigs drops the configs that an overlay added in an earlier run, and will add again.
func (j *job) forgetAddedConfigs() {
	j.configs = slices.DeleteFunc(j.configs, func(c *config) bool { return c.given == nil && !j.history.Has(c.item) })
}

func (j *job) markHistory(items []*yaml.RNode) ([]*yaml.RNode, error) { return j.history.Mark(items) }

func (j *job) checkHistory(items []*yaml.RNode) ([]*yaml.RNode, error) { return j.history.Check(items) }
