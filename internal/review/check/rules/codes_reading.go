package rules

import "github.com/strata-krm/strata/internal/finding"

// readingCodes describes codes that rendering gives.
func readingCodes() []Rule {
	return []Rule{{
		Code: finding.RepeatedKey, Severity: finding.Warning,
		Doc: "A map has a key twice with different values, in a chart's output or, under `--lenient`, in " +
			"`fleet.yaml`. The last counts, as in Helm and Fleet",
		Remedy: "Remove one of them",
	}, {
		Code: finding.MergeKeyOrder, Severity: finding.Error,
		Doc: "A map sets a key and then merges another value for it: `{replicas: 3, <<: *defaults}`. YAML and " +
			"kustomize keep 3; kubectl, Helm and Fleet take the merged value. In `fleet.yaml`, Helm values and a " +
			"chart's output Strata takes the merged value too, with a warning. Elsewhere it refuses, and keeps 3 " +
			"if that is accepted",
		Remedy: "Put the `<<` first",
	}, {
		Code: finding.Respelled, Severity: finding.Warning,
		Doc: "An unquoted key or label value is read as other text: `y` and `on` as `\"true\"`, `1.30` as " +
			"`\"1.3\"`. Helm and Fleet do the same",
		Remedy: "Quote it",
	}, {
		Code: finding.NoBreakSpace, Severity: finding.Warning,
		Doc: "A no-break space follows the colon of a map's only entry, or of a list element, so `tag: 1.2` is one " +
			"text and not a key. It often comes from a web page",
		Remedy: "Type an ordinary space, or quote the text",
	}, {
		Code: finding.KptFunction, Severity: finding.Warning,
		Doc: "A Kptfile lists another function than Strata, or gives Strata arguments or selectors. The command " +
			"line uses none of these, so its result may differ from kpt's",
		Remedy: "Pipe `kpt fn render -o stdout` to `strata check -`, or accept it if the package is rendered in place",
	}, {
		Code: finding.EmptySubmodule, Severity: finding.Error, Conditional: true,
		Varies: "refuses the bundle",
		Doc: "A git submodule in a bundle is not initialised, so its manifests would be missing from the " +
			"result. If you accept it, the bundle is rendered without them",
		Remedy: "Run `git submodule update --init --recursive`, or list it in `.fleetignore`",
	}}
}
