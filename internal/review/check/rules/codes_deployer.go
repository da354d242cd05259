package rules

import "github.com/strata-krm/strata/internal/finding"

// deployerCodes describes the codes for what Flux and Argo CD are asked to deploy.
func deployerCodes() []Rule {
	return []Rule{{
		Code: finding.NotFollowed, Severity: finding.Note,
		Varies: "note in `check`, otherwise warning",
		Doc: "Strata cannot know what an object deploys, as with a ResourceSet or a plugin. References to " +
			"what it may deploy are not reported as missing",
		Remedy: "Nothing; those resources are not checked",
	}, {
		Code: finding.UnknownValue, Severity: finding.Error, OnlyRender: true,
		Varies: "refusal in `render`, counted in `check`",
		Doc:    "A variable or a Helm value is encrypted, or comes from an object that is made outside the repository",
		Remedy: "Give the object in a `--clusters` file. If you accept it, `render` prints a stand-in",
	}, {
		Code: finding.ContestedResource, Severity: finding.Warning,
		Varies: "refusal in `render`, otherwise warning; error under Argo CD",
		Doc: "Two bundles define one resource differently, so each changes what the other applied. Two Applications " +
			"fight over it even if they agree",
		Remedy: "Keep it in one. If you accept it, `render` prints the first",
	}, {
		Code: finding.MissingPath, Severity: finding.Error, Varies: "refusal",
		Doc:    "An object names a directory, a chart or a value file that its source lacks",
		Remedy: "Correct the path, or the ignore rule that leaves it out",
	}, {
		Code: finding.MissingSource, Severity: finding.Error, Varies: "refusal",
		Doc:    "A Kustomization or a HelmRelease names a source that the cluster does not get",
		Remedy: "Correct the name. If the source is made outside the repository, give it in a `--clusters` file",
	}, {
		Code: finding.UnsetVariable, Severity: finding.Error,
		Varies: "refusal; warning if the repository shows a kustomize-controller before 1.9",
		Doc: "Nothing can supply a `${VARIABLE}` that has no default. kustomize-controller rejects it from " +
			"1.9, and made it empty before",
		Remedy: "Set it, give it a default, or write `$${VARIABLE}` to keep the text",
	}, {
		Code: finding.MisspeltVariable, Severity: finding.Warning,
		Doc: "Only an object outside the repository could supply a variable, and one in git has nearly its name: " +
			"`${APP_VERSON}` beside `APP_VERSION`",
		Remedy: "Correct the name, or give the object in a `--clusters` file",
	}, {
		Code: finding.NoDecryption, Severity: finding.Error, Varies: "refusal",
		Doc:    "A Secret is encrypted with SOPS, and its Kustomization has no `spec.decryption`",
		Remedy: "Add `spec.decryption`",
	}, {
		Code: finding.NoNamespace, Severity: finding.Error, Varies: "refusal",
		Doc:    "A resource needs a namespace, and neither it nor its Kustomization or Application gives one",
		Remedy: "Give it one, or set `targetNamespace` or `destination.namespace`",
	}}
}
