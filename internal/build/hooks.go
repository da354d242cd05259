package build

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// HelmHooks is the last step of a bundle that Helm installs. It leaves out the hooks that Helm does not know.
type HelmHooks struct{}

// Run warns of each.
func (HelmHooks) Run(job *Job) error {
	job.Items = job.withoutUnknownHooks(job.Items)
	return nil
}

func (j *Job) withoutUnknownHooks(items []*yaml.RNode) []*yaml.RNode {
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		event, unknown := chart.UnknownHook(item)
		if unknown {
			j.Record.Warn(j.Record.Messagef(item, "", "is left out, as in Helm, which has no hook %q; %s",
				event, structs.Suggest(event, chart.KnownHooks())).WithCode(finding.UnknownHook))
		}
		return unknown
	})
}
