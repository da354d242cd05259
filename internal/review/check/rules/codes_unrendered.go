package rules

import "github.com/strata-krm/strata/internal/finding"

// unrenderedCodes describes the codes of input that cannot be judged as it is.
func unrenderedCodes() []Rule {
	return []Rule{{
		Code: finding.NotRendered, Severity: finding.Error,
		Doc: "`check` cannot render a bundle, as when a file is not YAML. Its resources are not checked, and the " +
			"other bundles are",
		Remedy: "Mend what the message names; it cannot be accepted",
	}, {
		Code: finding.Placeholder, Severity: finding.Error,
		Varies: "error in `check`, otherwise warning",
		Doc:    "The API server would refuse a value that holds `${`: `replicas: ${COUNT}`",
		Remedy: "Accept it if a later tool, such as Flux or `envsubst`, fills it in",
	}}
}
