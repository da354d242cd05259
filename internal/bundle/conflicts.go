package bundle

import (
	"cmp"
	"slices"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
)

func (b *bundle) warningsOf(notes []finding.Finding) (warnings []filters.Message) {
	for _, note := range notes {
		warnings = append(warnings, b.selected.Source.Place(note))
	}
	return warnings
}

// nameBundles gives each bundle the name that Fleet does, and warns of what Fleet would lose on every cluster.
func (r *Repository) nameBundles() {
	type object struct{ namespace, name string }
	first, inventory := map[object]*bundle{}, r.options.Inventory
	for _, b := range r.bundles {
		b.name = b.settings().BundleName(b.repoName(), b.dir)
		if b.settingsErr != nil {
			continue
		}
		b.warnings = append(b.warnings, b.warningsOf(inventory.UnknownGroups(b.settings()))...)
		for _, note := range inventory.LacksDefaultGroup(b.settings()) {
			r.warnings = append(r.warnings, sourceOfGitRepo(b.set.gitRepo).Place(note))
		}
		if !b.isForFleet() {
			continue
		}
		b.deployment = b.settings().Deployment(b.name)
		id := object{cmp.Or(b.set.gitRepo, &fleetapi.GitRepo{}).Namespace, b.name}
		if other := first[id]; other != nil {
			warning := b.selected.Source.Messagef(filters.ID{}, "",
				"this bundle is named %s, as %s is, so Fleet keeps only one of them; set name in a fleet.yaml",
				b.name, other.describe()).WithCode(finding.SameBundleName)
			b.warnings, other.warnings = append(b.warnings, warning), append(other.warnings, warning)
		} else {
			first[id] = b
		}
	}
}

// warnOfNoTargets speaks up if no cluster gets anything. One GitRepo may well be for clusters that are not given.
func (r *Repository) warnOfNoTargets() {
	inventory := r.options.Inventory
	isExplained := func(warning filters.Message) bool {
		return warning.Code == finding.UnknownGroup || warning.Code == finding.NoCriteria
	}
	if len(inventory.GitRepos) == 0 || slices.ContainsFunc(r.warnings, isExplained) {
		return
	}
	for _, b := range r.bundles {
		for i := range inventory.Clusters {
			if b.targets(&inventory.Clusters[i]) {
				return
			}
		}
	}
	r.warnings = append(r.warnings, sourceOfGitRepo(inventory.GitRepos[0]).Messagef(filters.ID{}, "spec.targets",
		"no GitRepo targets any of the clusters, so nothing is deployed; a GitRepo reaches only its own namespace",
	).WithCode(finding.NothingDeployed))
}

// describe names the bundle in a message about another.
func (b *bundle) describe() string {
	source := b.repo.folder.Source(cmp.Or(b.fleetFile, b.root).Path).String()
	if len(b.repo.options.Inventory.GitRepos) > 1 {
		return source + " of the GitRepo " + b.set.gitRepo.String()
	}
	return source
}

// warnOfConflicts warns of what Fleet cannot do with the bundles of one cluster together.
func (r *Repository) warnOfConflicts(bundles []Bundle) {
	type release struct{ namespace, name string }
	first := map[release]*bundle{}
	var deployed []*Bundle
	var deployments []*fleetapi.Deployment
	for i := range bundles {
		if b := &bundles[i]; b.Resolution.Deploy && b.ForFleet {
			deployed, deployments = append(deployed, b), append(deployments, b.bundle.deployment)
		}
	}
	cycles, unmet := fleetapi.Dependencies(deployments)
	// Another repository may have the bundle, and one whose settings cannot be read may be it.
	if !r.options.Thorough || slices.ContainsFunc(bundles, func(b Bundle) bool { return b.bundle.settingsErr != nil }) {
		unmet = nil
	}
	for _, b := range deployed {
		own := b.bundle
		b.warnings = slices.Concat(b.warnings, own.warningsOf(cycles[own.deployment]),
			own.warningsOf(unmet[own.deployment]))
		switch other := first[release{b.Namespace, b.Release}]; {
		case other == nil:
			first[release{b.Namespace, b.Release}] = own
		case other.name != own.name: // of one name for both, nameBundles has warned
			b.warnings = append(b.warnings, own.messagef(b.Resolution.Helm.ReleaseName.Place, "",
				"this bundle installs the release %s in the namespace %s, as %s does, "+
					"so each replaces what the other deployed; change helm.releaseName",
				b.Release, b.Namespace, other.describe()).WithCode(finding.SameRelease))
		}
	}
}
