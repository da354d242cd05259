package patch

import (
	"regexp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// $$ is an escaped dollar.
var variableReference = regexp.MustCompile(`\$\$|\$\(([^()]+)\)`)

// earlyRead is an env entry that reads a variable which its container defines only later.
type earlyRead struct{ container, entry, variable string }

// misorderedEnv warns of the early reads that a merge made. Kubernetes leaves those as literal text.
func misorderedEnv(before, after, patch *yaml.Node) []finding.Finding {
	known := map[earlyRead]bool{}
	for _, read := range earlyReads(before) {
		known[read] = true
	}
	var warnings []finding.Finding
	for _, read := range earlyReads(after) {
		if !known[read] {
			warnings = append(warnings, tree.Errorf(patch, "",
				"in container %s, env entry %s now stands before %s, which it reads; list %s before it in the patch",
				read.container, read.entry, read.variable, read.variable))
		}
	}
	return warnings
}

func earlyReads(document *yaml.Node) []earlyRead {
	var reads []earlyRead
	tree.Walk(document, func(container *yaml.Node) {
		env := tree.Items(container, "env")
		if len(env) < 2 {
			return
		}
		first := map[string]int{}
		for i := len(env) - 1; i >= 0; i-- {
			first[tree.Text(env[i], "name")] = i
		}
		for i, entry := range env {
			for _, match := range variableReference.FindAllStringSubmatch(tree.Text(entry, "value"), -1) {
				if variable := match[1]; variable != "" && first[variable] > i {
					reads = append(reads, earlyRead{tree.Text(container, "name"), tree.Text(entry, "name"), variable})
				}
			}
		}
	})
	return reads
}
