package rules

import "github.com/strata-krm/strata/internal/finding"

// overrideCodes describes codes that rendering gives.
func overrideCodes() []Rule {
	return []Rule{{
		Code: finding.ConfUnseen, Severity: finding.Warning,
		Doc: "A node override changes a key that no container mounts or reads, such as `Secret/nova-etc/nova.conf` " +
			"when the pod mounts `nova-compute.conf` at that path",
		Remedy: "Name the file as the container sees it",
	}, {
		Code: finding.ConfIdleNull, Severity: finding.Warning,
		Doc:    "A `null` in `conf` names a setting that the file lacks, as in `{br-b: null}`",
		Remedy: "Mend the name. To write a `null`, put `$patch: replace` in the map",
	}, {
		Code: finding.ConfLookalike, Severity: finding.Warning,
		Doc: "`conf` adds a setting that the file has in another spelling, such as `loglevel` beside `logLevel`, " +
			"or `a.b` beside `a: {b: 1}`",
		Remedy: "Spell it as the file does, or remove the old one with `null`",
	}, {
		Code: finding.ConfRespelled, Severity: finding.Warning,
		Doc:    "An unquoted number goes into a file as text, and `kustomize build` makes `1.1` of `1.10` and `420` of `0644`",
		Remedy: "Quote it",
	}, {
		Code: finding.ConfSyntax, Severity: finding.Error, Varies: "refusal",
		Doc: "After a `$edit` or `$append`, a JSON, YAML or TOML file no longer parses; or a file that read as INI " +
			"and as TOML now reads only as INI",
		Remedy: "Mend the edit",
	}, {
		Code: finding.ConfDiskStays, Severity: finding.Warning,
		Doc: "A node override takes a disk such as `/dev/sdb` out of a file, and a variable of the pod still names " +
			"it",
		Remedy: "Change the variable with a `patch`; see " +
			"[ceph-osd](../guides/openstack-helm.md#ceph-osd-an-override-does-not-change-the-disk)",
	}, {
		Code: finding.CellTypeUnclear, Severity: finding.Warning,
		Doc: "An inventory's cell such as `1450` or `true` goes into a setting that the file does not have yet, " +
			"and is written as a string",
		Remedy: "End the template in `toInt`, `toFloat64`, `toBool` or `toString`",
	}, {
		Code: finding.PlaceholderNotFilled, Severity: finding.Warning,
		Doc:    "An entry of `labels` or `hosts` beside an inventory has `{{ .Host.ip }}`, which stays as it is",
		Remedy: "Move it to `inventory.each`, or write the value",
	}, {
		Code: finding.DaemonSetPerRow, Severity: finding.Warning,
		Doc: "At least 20 rows of an inventory, and half of all, get a DaemonSet each, so a new image restarts " +
			"them at once",
		Remedy: "Put the value into a file that [can differ by node](../guides/inventories.md#what-comes-out), " +
			"or use `OnDelete` and accept this",
	}, {
		Code: finding.OverrideUnreachable, Severity: finding.Warning,
		Doc: "No node could ever run a label entry, or the default: later entries cover all its values, or its " +
			"selector contradicts itself",
		Remedy: "Remove or reorder the entry",
	}, {
		Code: finding.OverridePatch, Severity: finding.Warning,
		Doc:    "A node override's patch may not do what was meant; the message says why",
		Remedy: "Mend the patch",
	}, {
		Code: finding.TolerationLost, Severity: finding.Warning,
		Doc:    "A node override's patch drops a toleration, since a list of them replaces the old one",
		Remedy: "Repeat the old ones, or add with a JSON patch at `/spec/template/spec/tolerations/-`",
	}, {
		Code: finding.PatchMissesVariant, Severity: finding.Warning,
		Doc: "An outer kustomization patches or deletes a DaemonSet, ConfigMap or Secret by name, and so " +
			"misses the variants or copies that an inner kustomization made",
		Remedy: "Give the patch `target: {kind: DaemonSet, name: \"agent(-.*)?\"}`, or apply it before Strata runs",
	}, {
		Code: finding.HostNotFound, Severity: finding.Warning, Conditional: true,
		Doc:    "With `--nodes`: no node has the `kubernetes.io/hostname` that a host entry names",
		Remedy: "Mend the name, or remove the entry",
	}, {
		Code: finding.OverrideUnused, Severity: finding.Warning, Conditional: true,
		Doc: "With `--nodes`: none of the nodes runs an entry, because none matches, other entries win, or the " +
			"DaemonSet does not run there",
		Remedy: "Mend the label, or remove the entry",
	}, {
		Code: finding.NodeWithoutPod, Severity: finding.Warning, Conditional: true,
		Doc: "With `--nodes`: an override's patch keeps the pod off a node that it is for, as a narrower " +
			"`nodeSelector` does",
		Remedy: "Mend the patch. If the node should have no pod, use `skip: true`",
	}, {
		Code: finding.NodeWithTwoPods, Severity: finding.Warning, Conditional: true,
		Doc: "With `--nodes`: an override's patch puts a pod on a node where another DaemonSet has one with the " +
			"same labels",
		Remedy: "Mend the patch, or keep the other DaemonSet off the node",
	}, {
		Code: finding.OverrideHeldBack, Severity: finding.Warning, Conditional: true,
		Doc:    "With `--nodes`: an overridden host has the steady label, and so misses its override",
		Remedy: "Apply, then run the `kubectl label` command that is printed",
	}}
}
