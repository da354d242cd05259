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
		Varies: "refusal; warning in `fleet.yaml`, Helm values and a chart's output",
		Doc: "A map sets a key and then merges another value for it: `{replicas: 3, <<: *defaults}`. YAML and " +
			"kustomize keep 3; kubectl, Helm and Fleet take the merged value. Strata takes the merged value where " +
			"it only warns, and keeps 3 if you accept the refusal",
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
		Doc: "A Kptfile lists other functions, or gives Strata arguments or selectors. The command line " +
			"ignores these, so its result may differ from kpt's",
		Remedy: "Pipe `kpt fn render -o stdout` to `strata check -`, or accept it if the package is rendered in place",
	}, {
		Code: finding.EmptySubmodule, Severity: finding.Error, Conditional: true,
		Varies: "refusal",
		Doc: "A git submodule in a bundle is not initialised, so its manifests are missing. If you accept it, " +
			"the rest is rendered",
		Remedy: "Run `git submodule update --init --recursive`, or list it in `.fleetignore`",
	}}
}
