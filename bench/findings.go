//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
)

func (b bench) findingComparisons() []comparison {
	return []comparison{
		besideItself("growth to 10,000 errors in one resource", "1,000", timeAtMost(12), b.errorsInAList, 10_000, 1000),
		besideItself("growth to 3,000 misspelt values", "300", timeAtMost(12), b.misspeltValues, 3000, 300),
		besideItself("growth to 5,000 edits of one file", "500", timeAtMost(12), b.editsOfOneFile, 5000, 500),
	}
}

// numbered repeats a line, which has one verb, for each number below count.
func numbered(line string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, line, i)
	}
	return text.String()
}

func (b bench) errorsInAList(size int) workload {
	dir := b.write(fmt.Sprint("errors-", size), map[string]string{
		"crd.yaml": poolDefinition, "pool.yaml": fmt.Sprintf(pool, 0, 1) + numbered("  - {name: z%d, wieght: 1}\n", size),
	})
	failing := []string{"sh", "-c", `"$@"; test $? = 1`, "sh"}
	run := command{args: slices.Concat(failing, []string{b.strata, "check", dir, "-o", "json"}), stdout: dir + ".out"}
	return workload{command: run, check: counts(run.stdout, `"code": "unknown-field"`, size)}
}

// misspeltValues has a suggestion to make for each value.
func (b bench) misspeltValues(size int) workload {
	dir := b.write(fmt.Sprint("misspelt-", size), map[string]string{
		"Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n", "templates/app.yaml": resource(0, ""),
		"values.yaml": numbered("settingNumber%d: 1\n", size),
		"fleet.yaml":  "helm:\n  values:\n" + numbered("    setingNumber%d: 2\n", size),
	})
	run := command{args: []string{b.strata, "check", dir, "-o", "json"}, stdout: dir + ".out"}
	return workload{command: run, check: counts(run.stdout, `"code": "unread-value"`, size)}
}

func (b bench) editsOfOneFile(size int) workload {
	run := b.render(b.write(fmt.Sprint("edits-", size), map[string]string{
		"app.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\ndata:\n  app.txt: |\n" +
			numbered("    setting %d = old;\n", 4*size),
		"strata.yaml": header + "  conf:\n    ConfigMap/app/app.txt:\n      $edit:\n" +
			numbered("      - {find: ' %d = old', with: ' %[1]d = new'}\n", size),
	}))
	return workload{command: run, check: counts(run.stdout, " = new;", size)}
}
