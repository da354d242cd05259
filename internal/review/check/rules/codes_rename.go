package rules

import "github.com/strata-krm/strata/internal/finding"

// renameCodes describes codes that rendering gives.
func renameCodes() []Rule {
	return []Rule{{
		Code: finding.StaleName, Severity: finding.Warning,
		Doc: "Text such as `--url=http://store.shop.svc` still has a renamed resource's old name. Or a " +
			"variant's flag or Role names a ConfigMap and not its copy",
		Remedy: "Write the new name there, add the `nameReference` rule that the message gives, or leave the " +
			"resource out of the rename. See [References](references.md#what-is-left-behind)",
	}, {
		Code: finding.AmbiguousReference, Severity: finding.Warning,
		Doc: "A learned reference stays as it is, because it can mean several resources whose names now differ: a " +
			"cluster-scoped resource names Secret `login`, and only one namespace's is renamed",
		Remedy: "State the namespace in the reference, or give the resources the same name",
	}, {
		Code: finding.UnmatchableRule, Severity: finding.Warning,
		Doc:    "The path of a `nameReference` rule can match nothing, as `spec.login.name` cannot",
		Remedy: "Join keys with `/`, leave out indexes, and write a slash within a key as `\\/`",
	}, {
		Code: finding.PartedResources, Severity: finding.Error, Varies: "refusal",
		Doc: "A rename separates resources that must share a name, such as a Service and its Endpoints, or " +
			"renames a SealedSecret that is sealed to its name",
		Remedy: "Rename both alike, or neither. Seal the secret again under its new name",
	}, {
		Code: finding.KustomizeNameClash, Severity: finding.Warning,
		Doc: "kustomize would confuse a renamed resource's old name with another name, such as a `User` " +
			"subject's",
		Remedy: "Use the new name in outer kustomizations",
	}, {
		Code: finding.DoubtfulReference, Severity: finding.Warning,
		Doc: "A reference was rewritten, but that may not be enough: a ClusterIssuer's Secret lies outside " +
			"`cert-manager`, or the Prometheus operator mounts the Secret in a directory of its name",
		Remedy: "Check the controller's namespace or the paths, then accept the finding",
	}, {
		Code: finding.UnsettledReference, Severity: finding.Error, Varies: "refusal",
		Doc:    "A reference may mean a renamed resource, but only one of the two has a namespace",
		Remedy: "Write the namespace, set `defaultNamespace` in `fleet.yaml`, or pass `--namespace` to `render -`",
	}}
}
