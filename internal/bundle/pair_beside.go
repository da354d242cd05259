package bundle

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/kinds"
)

// hasConfigs reports whether a stage after the overlays may change the items of builds.
func (s side) hasConfigs(builds []*built) bool {
	return len(s.repo.options.Configs) > 0 ||
		slices.ContainsFunc(builds, func(b *built) bool { return slices.ContainsFunc(b.items, host.IsConfig) })
}

// renderBeside renders the old side without the bundles that the new side has finished from the same build, and takes
// their items from there. Without configs, bundles only meet in duplicates. It returns nil if there are either.
func (s side) renderBeside(current *Result, builds []*built) *Result {
	run := s.repo.newClusterRun(s.group)
	run.buildBundles()
	if s.hasConfigs(run.builds) {
		return nil
	}
	finished, taken := finishedItems(current, builds), map[int][]*yaml.RNode{}
	for i, b := range run.builds {
		if items := finished[b]; items != nil && run.result.Bundles[i].Err == nil {
			taken[i] = items
			run.builds[i] = &built{record: &filters.Record{Warnings: b.record.Warnings, Accepted: b.record.Accepted}}
		}
	}
	record := &filters.Record{Policy: s.repo.options.Policy}
	record.Accept(s.repo.options.Accept...)
	own := run.gather(record)
	if repeatsAny(own, taken) {
		return nil
	}
	own, err := runStages(own, record, s.repo.options.pipeline(record).AfterOverlays)
	if err != nil {
		return nil
	}
	run.narrow()
	run.sortIntoBundles(own)
	for i, items := range taken {
		run.result.Bundles[i].Items = items
		for _, item := range items {
			record.SetOrigin(item, current.Record.Origin(item))
		}
	}
	run.result.Err = foldUnfetched(finding.Join(append(run.faults, record.Verdict())...), run.unfetched)
	return &run.result
}

// finishedItems returns the items of each build that has come through the later stages
// whole and with no warning, and from which those have nothing to learn: no CRD, and no change of Strata's.
func finishedItems(result *Result, builds []*built) map[*built][]*yaml.RNode {
	warned := map[filters.ID]bool{}
	for _, warning := range result.Record.Warnings {
		warned[warning.Resource] = true
	}
	isWarnedOf := func(item *yaml.RNode) bool { return len(warned) > 0 && warned[filters.IDOf(item)] }
	isOwn := func(change filters.Change) bool {
		return change.Stage != filters.Namespace && change.Stage != filters.Kustomize
	}
	finished := map[*built][]*yaml.RNode{}
	for i, b := range builds {
		items := result.Bundles[i].Items
		if len(items) > 0 && len(items) == len(b.items) && len(b.definitions) == 0 &&
			!slices.ContainsFunc(b.record.Changes, isOwn) && !slices.ContainsFunc(items, isWarnedOf) {
			finished[b] = items
		}
	}
	return finished
}

// repeatsAny reports whether one of items has the identity of one of others.
func repeatsAny(items []*yaml.RNode, others map[int][]*yaml.RNode) bool {
	scopes := kinds.ScopesOf(items)
	namespaces := map[filters.ID][]string{}
	for _, item := range items {
		id := filters.IDOf(item)
		name := filters.ID{Group: id.Group, Kind: id.Kind, Name: id.Name}
		namespaces[name] = append(namespaces[name], id.Namespace)
	}
	for _, list := range others {
		for _, item := range list {
			id := filters.IDOf(item)
			used := namespaces[filters.ID{Group: id.Group, Kind: id.Kind, Name: id.Name}]
			if used != nil && (slices.Contains(used, id.Namespace) || scopes.ClusterScoped(id.Group, id.Kind)) {
				return true
			}
		}
	}
	return false
}
