package rules

import "github.com/strata-krm/strata/internal/finding"

// argoCodes describes the codes for Argo CD's Applications.
func argoCodes() []Rule {
	return []Rule{{
		Code: finding.DuplicateApplication, Severity: finding.Error, Varies: "refusal",
		Doc:    "Two Applications have the same name, as when a set's template leaves the cluster out of the name",
		Remedy: "Give each a name of its own",
	}, {
		Code: finding.UnknownDestination, Severity: finding.Error, Varies: "refusal",
		Doc:    "No cluster Secret has the name or the server of an Application's destination",
		Remedy: "Correct it. If the Secret is made outside the repository, give it in a `--clusters` file",
	}, {
		Code: finding.NoValue, Severity: finding.Error, Varies: "refusal",
		Doc:    "A generated Application holds `<no value>`, since the template prints a parameter that its row lacks",
		Remedy: "Correct the name, or give the parameter a `default`",
	}, {
		Code: finding.UnknownArgoField, Severity: finding.Warning,
		Doc: "An Application or an ApplicationSet has an unknown field, which the API server drops, or a " +
			"misspelt sync option such as `Delete=False`",
		Remedy: "Correct its name or its place",
	}}
}
