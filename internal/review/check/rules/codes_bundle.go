package rules

import "github.com/strata-krm/strata/internal/finding"

// bundleCodes describes codes that rendering gives.
func bundleCodes() []Rule {
	return []Rule{{
		Code: finding.NothingDeployed, Severity: finding.Warning,
		Doc: "A GitRepo's path or a `--kustomize` glob matches no directory, a match has no kustomization, a git " +
			"generator's plain path does not exist, no file of the directory holds a resource, or no GitRepo targets any cluster",
		Remedy: "Correct the path or the targets",
	}, {
		Code: finding.BundlePlace, Severity: finding.Warning,
		Doc: "A bundle is hidden, behind a link, in an ignored directory or in `overlays/`, and may not " +
			"deploy as you expect",
		Remedy: "Move it, or use `doNotDeploy`. See [Fleet](../guides/fleet.md#where-strata-differs-from-fleet)",
	}, {
		Code: finding.LinkedPath, Severity: finding.Warning,
		Doc: "A GitRepo's path names a symbolic link to a bundle. Fleet 0.11 deploys that, and later releases " +
			"load nothing from it",
		Remedy: "Name the target in the GitRepo. Accept it while your Fleet deploys the bundle",
	}, {
		Code: finding.BundleSize, Severity: finding.Warning,
		Doc:    "A bundle gzips to more than 1 MB, which Fleet cannot store",
		Remedy: "List its largest files in `.fleetignore`, or split it",
	}, {
		Code: finding.BrokenLink, Severity: finding.Warning,
		Doc:    "A symbolic link outside every bundle, or beside a glob's matches, leads nowhere, or out of the directory",
		Remedy: "Remove it, or list it in `.fleetignore`",
	}, {
		Code: finding.FleetLink, Severity: finding.Warning,
		Doc: "A link leads to a directory or out of its bundle; Strata follows it, and Fleet would refuse the " +
			"bundle",
		Remedy: "Copy the files in, or deploy what Strata renders",
	}, {
		Code: finding.FleetFiles, Severity: finding.Warning,
		Doc: "Fleet would not use a file as Strata does, such as `kustomization.yml`, or `helm.valuesFiles` " +
			"without `helm.chart`",
		Remedy: "Do what the message says Fleet needs",
	}, {
		Code: finding.FleetIgnoreFile, Severity: finding.Warning,
		Doc: "Fleet would read a `.fleetignore` line differently: it compares base names only, so `docs/` " +
			"matches nothing",
		Remedy: "Write a base name, or `docs/*`",
	}, {
		Code: finding.FleetOptions, Severity: finding.Warning,
		Doc: "An option of a customization does not have its effect in Fleet, such as `deleteNamespace` or " +
			"`namespace: \"-\"`",
		Remedy: "Set it at the top of `fleet.yaml`, or only where it is needed",
	}, {
		Code: finding.UnknownFleetKey, Severity: finding.Warning,
		Doc:    "`fleet.yaml` has a key that Fleet ignores, such as `defaultNamspace`",
		Remedy: "Correct or remove it",
	}, {
		Code: finding.FleetRejects, Severity: finding.Warning,
		Doc:    "Fleet would refuse a value of `fleet.yaml`: `timeoutSeconds: 10m`, `releaseName: My_DB`",
		Remedy: "Correct the value",
	}, {
		Code: finding.NoCriteria, Severity: finding.Warning,
		Doc:    "A target or a customization has only a name, and so matches no cluster",
		Remedy: "Add `clusterSelector: {}` to match all",
	}, {
		Code: finding.UnknownGroup, Severity: finding.Warning,
		Doc:    "A target names a ClusterGroup that the clusters files lack",
		Remedy: "Correct the name, or add the group",
	}, {
		Code: finding.OtherRepository, Severity: finding.Warning,
		Doc:    "Two GitRepos have different `spec.repo`, and one directory is rendered for both",
		Remedy: "Give only the GitRepos of this repository",
	}, {
		Code: finding.SameBundleName, Severity: finding.Warning,
		Doc:    "Two bundles have the same name, as `a-b/` and `a/b/` do, so Fleet keeps one",
		Remedy: "Set `name` in a `fleet.yaml`",
	}, {
		Code: finding.SameRelease, Severity: finding.Warning,
		Doc: "Two bundles install the same release in the same namespace, so each replaces the other's " +
			"resources",
		Remedy: "Change `helm.releaseName`",
	}, {
		Code: finding.DependencyCycle, Severity: finding.Warning,
		Doc: "Bundles wait for each other through `dependsOn`, so none is installed. Under Flux, a parent " +
			"with `wait: true` also waits for its children",
		Remedy: "Remove one entry",
	}, {
		Code: finding.MissingDependency, Severity: finding.Warning,
		Varies: "warning, in `check`",
		Doc:    "An entry of `dependsOn` matches no bundle that the cluster gets",
		Remedy: "Correct it; accept it if another repository has the bundle",
	}, {
		Code: finding.NotFetched, Severity: finding.Error,
		Varies: "refusal",
		Doc:    "Remote charts, bases or sources are not in the cache; their bundles fail, and the others are rendered",
		Remedy: "Run the `fetch` that the message gives. If a source is out of reach, accept `not-fetched` by " +
			"name, with its `path`, in the project file",
	}, {
		Code: finding.HiddenFailure, Severity: finding.Warning, Conditional: true,
		Doc: "A bundle that `--bundle` leaves out cannot be rendered, so the others do not see its CRDs and " +
			"resources",
		Remedy: "Run without `--bundle` to see why",
	}, {
		Code: finding.KustomizeNotice, Severity: finding.Warning,
		Doc: "kustomize warns of a deprecated field such as `bases` or of an unused var, or would fail on a Strata " +
			"config with no function annotation",
		Remedy: "Run `kustomize edit fix`, or add the annotation",
	}, {
		Code: finding.FleetFunction, Severity: finding.Warning,
		Doc:    "A kustomization in a Fleet bundle lists a Strata config, and Fleet runs no functions",
		Remedy: "Deploy what Strata renders",
	}, {
		Code: finding.MissingKustomization, Severity: finding.Warning,
		Varies: "mistake",
		Doc:    "`kustomize.dir` names a directory with no kustomization, so Fleet would deploy the files as they are",
		Remedy: "Correct the path",
	}, {
		Code: finding.LeftOut, Severity: finding.Warning,
		Doc:    "A loose manifest is not deployed, since a chart or a kustomization makes the bundle",
		Remedy: "List it in the kustomization, move it to `templates/`, or give it a bundle",
	}, {
		Code: finding.DuplicateResource, Severity: finding.Warning,
		Doc:    "A resource is defined twice in the same way, and is printed once",
		Remedy: "Remove one",
	}}
}
