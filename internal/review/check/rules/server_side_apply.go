package rules

import (
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
)

// serverSideApply is given by invalidField, which has the server's verdict at hand.
func serverSideApply() Rule {
	return Rule{
		Code: finding.ServerSideApply, Severity: finding.Warning,
		Varies: "error if the deployer applies server-side, else warning",
		Doc: "A resource could be created, but server-side apply refuses it: a variable or a port is listed twice, " +
			"a custom resource has a null, or the metadata has a `uid`, `managedFields` or only a `generateName`",
		Remedy: "Remove the repeated element or the field. Helm 4, Fleet and Flux apply server-side",
	}
}

// asApplied rates what only server-side apply refuses by how r's deployer sends it.
func (in *Inspection) asApplied(r *Resource, unapplied []finding.Finding) (rated []finding.Finding) {
	// Argo CD gives such a hook a name, however it applies the rest.
	has := func(annotation string) bool { return r.Get("metadata", "annotations", annotation) != nil }
	isGivenName := has(argoHook) || has("helm.sh/hook") && r.Bundle.Lifecycle.NamesHooks
	if len(unapplied) == 0 || r.ID.Name == "" && isGivenName {
		return nil
	}
	_, byRequest := r.Bundle.Lifecycle.Does(model.AppliedServerSide, r.Item, in.Result.Role(r.Item))
	isServerSide := r.Bundle.Lifecycle.ServerSide || byRequest && r.Bundle.Lifecycle.IsKnown()
	for _, found := range unapplied {
		if found.Severity = finding.Warning; isServerSide {
			found.Severity = finding.Error
		}
		rated = append(rated, found)
	}
	return rated
}
