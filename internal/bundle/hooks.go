package bundle

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// asHelmInstalls leaves out the hooks that Helm would, and warns of those that it would not install with the rest.
// Fleet installs every bundle through Helm, with or without a chart.
func (b *builder) asHelmInstalls(items []*yaml.RNode) []*yaml.RNode {
	byHelm := b.recipe.chart.found() || b.isForFleet()
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		if event, unknown := chart.UnknownHook(item); unknown && byHelm {
			b.record.Warn(b.record.Messagef(item, "", "is left out, as in Helm, which has no hook %q; %s",
				event, structs.Suggest(event, chart.KnownHooks())).WithCode(finding.UnknownHook))
			return true
		}
		if events := chart.RemovalHook(item); events != "" {
			b.record.Warn(b.record.Messagef(item, "",
				"is a %s hook, which Fleet would not install; do not apply it with the rest",
				events).WithCode(finding.RemovalHook))
		}
		return false
	})
}

// warnOfLocalConfig speaks up for resources that only kustomize and kpt know to leave out.
func (b *builder) warnOfLocalConfig(items []*yaml.RNode) {
	// Beside a config they are its input, and Fleet could deploy only Strata's output anyway.
	if b.recipe.kustomization != "" || !b.recipe.chart.found() && !b.isForFleet() ||
		slices.ContainsFunc(items, host.IsConfig) {
		return
	}
	for _, item := range items {
		// Fleet ignores the loose files beside a chart.
		isDeployed := !b.recipe.chart.found() || b.record.Origin(item).Source.Stream == RenderedStream
		if host.IsLocalConfig(item) && isDeployed {
			b.record.Warn(b.record.Messagef(item, "",
				"is left out, since it is marked %s; Helm and Fleet would deploy it",
				host.LocalConfig).WithCode(finding.LocalConfig))
		}
	}
}
