package fleet

import (
	"cmp"
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
)

func (b *bundle) warningsOf(notes []finding.Finding) (warnings []finding.Finding) {
	for _, note := range notes {
		warnings = append(warnings, b.selected.Source.Place(note))
	}
	return warnings
}

// nameBundles gives each bundle the name that Fleet does, and warns of what Fleet would lose on every cluster.
func (r *repository) nameBundles() {
	type object struct{ namespace, name string }
	first, inventory := map[object]*bundle{}, r.Inventory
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
			warning := b.selected.Source.Messagef(finding.ID{}, "",
				"this bundle is named %s, as %s is, so Fleet keeps only one of them; set name in a fleet.yaml",
				b.name, other.title()).WithCode(finding.SameBundleName)
			b.warnings, other.warnings = append(b.warnings, warning), append(other.warnings, warning)
		} else {
			first[id] = b
		}
	}
}

// warnOfNoTargets speaks up if no cluster gets anything. One GitRepo may well be for clusters that are not given.
func (r *repository) warnOfNoTargets() {
	inventory := r.Inventory
	isExplained := func(warning finding.Finding) bool {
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
	r.warnings = append(r.warnings, sourceOfGitRepo(inventory.GitRepos[0]).Messagef(finding.ID{}, "spec.targets",
		"no GitRepo targets any of the clusters, so nothing is deployed; a GitRepo reaches only its own namespace",
	).WithCode(finding.NothingDeployed))
}

// title names the bundle in a message about another.
func (b *bundle) title() string {
	source := b.repo.Folder.Source(cmp.Or(b.fleetFile, b.root).Path).String()
	if len(b.repo.Inventory.GitRepos) > 1 {
		return source + " of the GitRepo " + b.set.gitRepo.String()
	}
	return source
}

// conflictsOf warns of what Fleet cannot do with the bundles of one cluster together. It also returns the entries
// of dependsOn that match no bundle, though another repository may have it.
func conflictsOf(assignments []*assignment) (conflicts, unmet []finding.Finding) {
	var deployed []*assignment
	var deployments []*fleetapi.Deployment
	for _, a := range assignments {
		if a.described.Deployed && a.isForFleet() {
			deployed, deployments = append(deployed, a), append(deployments, a.deployment)
		}
	}
	cycles, waiting := fleetapi.Dependencies(deployments)
	// A bundle whose settings cannot be read may be the one.
	if slices.ContainsFunc(assignments, func(a *assignment) bool { return a.settingsErr != nil }) {
		waiting = nil
	}
	first := map[string]*assignment{}
	for _, a := range deployed {
		conflicts = append(conflicts, a.warningsOf(cycles[a.deployment])...)
		unmet = append(unmet, a.warningsOf(waiting[a.deployment])...)
		switch other := first[a.described.Lifecycle.Release]; {
		case other == nil:
			first[a.described.Lifecycle.Release] = a
		case other.name != a.name: // of one name for both, nameBundles has warned
			conflicts = append(conflicts, a.messagef(a.choice.Resolution.Helm.ReleaseName.Place, "",
				"this bundle installs the release %s in the namespace %s, as %s does, "+
					"so each replaces what the other deployed; change helm.releaseName",
				a.releaseName(a.choice.Resolution), a.described.Namespace, other.title()).WithCode(finding.SameRelease))
		}
	}
	return conflicts, unmet
}
