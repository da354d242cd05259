package rules

import "github.com/strata-krm/strata/internal/finding"

// unrenderedCodes describes the codes of input that cannot be judged as it is.
func unrenderedCodes() []Rule {
	return []Rule{{
		Code: finding.NotRendered, Severity: finding.Error,
		Doc:    "`check` cannot render a bundle, as when a file is not YAML. The other bundles are still checked",
		Remedy: "Mend what the message names",
	}, {
		Code: finding.ForeignPlugin, Severity: finding.Error, Varies: "refusal",
		Doc:    "A kustomization lists a plugin or function other than Strata, such as ksops. Strata runs no other program",
		Remedy: "Accept it. To check its resources, pipe `kustomize build` to `strata check -`",
	}, {
		Code: finding.NotCompared, Severity: finding.Warning,
		Varies: "error under `diff --fail-on`, otherwise warning",
		Doc: "`diff` cannot tell what a part of the change does, as when a GitRepo gets another branch, or " +
			"customizations have no `--clusters` to match",
		Remedy: "Give what the message asks for, or review that part in another way and accept it",
	}, {
		Code: finding.Placeholder, Severity: finding.Error,
		Varies: "error in `check`, otherwise warning",
		Doc:    "The API server would refuse a value that holds `${`: `replicas: ${COUNT}`",
		Remedy: "Accept it if a later tool, such as Flux or `envsubst`, fills it in",
	}}
}
