package rules

import "github.com/strata-krm/strata/internal/finding"

// chartCodes describes codes that rendering gives.
func chartCodes() []Rule {
	return []Rule{{
		Code: finding.MissingChart, Severity: finding.Warning,
		Varies: "mistake",
		Doc:    "`helm.chart` names a directory with no `Chart.yaml`, so Fleet would deploy the bundle as plain files",
		Remedy: "Correct the path",
	}, {
		Code: finding.ChartNotice, Severity: finding.Note,
		Varies: "warning; a note in `check`",
		Doc: "A chart does what cannot be done offline: its `lookup` finds nothing, it calls `getHostByName`, " +
			"or its schema has a `$ref` outside the chart",
		Remedy: "Put the object that it looks up in a `--clusters` file, or accept it",
	}, {
		Code: finding.FleetValues, Severity: finding.Warning,
		Doc: "Fleet would fill in Helm values differently: it makes a number of `\"${ .ClusterLabels.count " +
			"}\"`, and runs no template for a cluster with no labels",
		Remedy: "Remove the quotes or add `quote`; label the cluster",
	}, {
		Code: finding.ClusterLabel, Severity: finding.Warning,
		Doc: "A value `global.fleet.clusterLabels.KEY` does not become a label: the cluster has no such label, or " +
			"the value is an element of a list",
		Remedy: "Correct the key; in a list write `${ index .ClusterLabels \"KEY\" }`",
	}, {
		Code: finding.StaleValuesFrom, Severity: finding.Warning,
		Doc: "The clusters file and a bundle both have the object that `helm.valuesFrom` reads, with other " +
			"content; the bundle's counts",
		Remedy: "Remove it from the clusters file",
	}, {
		Code: finding.MissingAPI, Severity: finding.Warning,
		Doc: "A chart asks whether the cluster has an add-on's API, such as `monitoring.coreos.com/v1`, and no " +
			"bundle brings it",
		Remedy: "[Say what the cluster has](../guides/charts.md#what-a-chart-sees-of-its-cluster) with " +
			"`--api-versions` or the Cluster's annotation",
	}, {
		Code: finding.UnknownHook, Severity: finding.Warning,
		Doc: "A resource is left out, as in Helm, since its `helm.sh/hook` is unknown, such as Helm 2's " +
			"`crd-install`",
		Remedy: "Correct or remove the annotation",
	}, {
		Code: finding.LocalConfig, Severity: finding.Warning,
		Doc: "A resource marked `config.kubernetes.io/local-config` is left out, and Helm and Fleet would deploy " +
			"it",
		Remedy: "Remove the mark, or list the file in `.fleetignore`",
	}, {
		Code: finding.RemovalHook, Severity: finding.Warning, OnlyRender: true,
		Varies: "warning, except in `check`",
		Doc: "A hook that Helm runs only on deletion or rollback, such as `pre-delete`, is left out, since " +
			"`kubectl apply` would run it at once. In a bundle that Helm does not install, it is printed",
		Remedy: "Accept it. If Fleet or Helm installs the output, give `--removal-hooks`",
	}}
}
