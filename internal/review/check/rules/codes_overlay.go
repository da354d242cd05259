package rules

import "github.com/strata-krm/strata/internal/finding"

// overlayCodes describes codes that rendering gives.
func overlayCodes() []Rule {
	return []Rule{{
		Code: finding.NoCluster, Severity: finding.Warning,
		Doc:    "A bundle has `targetCustomizations`, and nothing says which cluster this is",
		Remedy: "Give `--clusters` or `spec.cluster`",
	}, {
		Code: finding.CompetingClusters, Severity: finding.Warning,
		Doc:    "Two configs in one directory have different `spec.cluster`; the first counts",
		Remedy: "Keep one",
	}, {
		Code: finding.MissingOverlay, Severity: finding.Warning,
		Varies: "mistake",
		Doc:    "A selected overlay has no files, as `prdo` for `prod`",
		Remedy: "Correct the name",
	}, {
		Code: finding.IdleOverlays, Severity: finding.Warning,
		Doc:    "An `overlays/` holds resources, and nothing selects an overlay, so they are not deployed",
		Remedy: "Select one, or use [`--kustomize`](../guides/kustomize.md) if they are kustomize's",
	}, {
		Code: finding.OverlayNoEffect, Severity: finding.Warning,
		Varies: "mistake; a warning if `fleet.yaml` selects it",
		Doc:    "An overlay's file is meant to change what a chart or a kustomization makes, which it cannot",
		Remedy: "Use Helm values or a kustomize patch",
	}, {
		Code: finding.EmptyReplacement, Severity: finding.Warning,
		Varies: "mistake",
		Doc:    "An overlay's file has content but no resource, and so removes those of the file that it replaces",
		Remedy: "End its name in `_patch` if it is a patch, or empty it",
	}, {
		Code: finding.ReplacedByName, Severity: finding.Warning,
		Doc: "Strata is not told which file a resource came from, so an overlay's file replaces only the " +
			"resources that it names",
		Remedy: "[Tell Strata the files](../guides/overlays.md#where-the-files-come-from)",
	}, {
		Code: finding.MissesKustomization, Severity: finding.Warning,
		Doc:    "A resource that a transformer adds misses the kustomization's prefix, namespace and labels",
		Remedy: "Patch in place of adding, or run Strata as a generator",
	}, {
		Code: finding.PatchChangesKind, Severity: finding.Warning,
		Varies: "mistake",
		Doc:    "A patch names another `kind` than its resource has",
		Remedy: "Correct the kind or the file's name",
	}, {
		Code: finding.FleetPatch, Severity: finding.Warning,
		Doc: "Fleet would apply a patch differently: it reads only the first document of a file, and turns " +
			"unquoted dates into timestamps",
		Remedy: "Give each resource its own file, quote the value, or deploy Strata's output",
	}, {
		Code: finding.UnmatchedSelector, Severity: finding.Warning,
		Doc: "A template's `namespaceSelector` matches no Namespace, so it makes nothing. A run in place that " +
			"would delete the template's earlier results is refused",
		Remedy: "Correct the selector, or accept it for a cluster that has no such Namespace",
	}, {
		Code: finding.TemplateData, Severity: finding.Warning,
		Doc: "A template's `ref` finds a resource in another API version, or finds nothing although another " +
			"resource has that name",
		Remedy: "Correct the `ref`",
	}}
}
