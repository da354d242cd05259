//go:build unix

package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

func (b bench) functionComparisons() []comparison {
	return []comparison{
		b.besideNoop("function, 10,000 resources renamed", atMost(0.6), b.itemsWithPaths, 10_000),
		b.besideNoop("function, 10,000 small resources with no paths", atMost(0.6), b.itemsWithoutPaths, 10_000),
		b.besideNoop("function, one small resource", unbounded(), b.itemsWithPaths, 1),
		besideItself("growth to 10,000 items", "1,000", atMost(12), b.itemsWithPaths, 10_000, 1000),
	}
}

// itemsWithPaths is a ResourceList as kpt sends it.
func (b bench) itemsWithPaths(size int) workload {
	const withPath = `metadata:
  annotations:
    config.kubernetes.io/path: r%d.yaml
    internal.config.kubernetes.io/path: r%[1]d.yaml
`
	return b.renameItems("function", size, func(i int) string {
		return strings.Replace(resource(i, ""), "metadata:\n", fmt.Sprintf(withPath, i), 1)
	})
}

// itemsWithoutPaths has items of 250 bytes on average. Strata must give each a path, so it writes twice what it reads.
func (b bench) itemsWithoutPaths(size int) workload {
	return b.renameItems("function-no-paths", size, func(i int) string { return resource(i, "") })
}

// renameItems runs the function on a ResourceList, with a config that renames every item.
func (b bench) renameItems(name string, size int, item func(i int) string) workload {
	var list strings.Builder
	list.WriteString("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n")
	for i := range size {
		list.WriteString("- " + indent(item(i)))
	}
	list.WriteString("functionConfig:\n  " + indent(prefixAll(size)))
	dir := b.write(fmt.Sprint(name, "-", size), map[string]string{"list.yaml": list.String()})
	input := filepath.Join(dir, "list.yaml")
	run := command{args: []string{b.strata}, stdin: input, stdout: input + ".out"}
	return workload{command: run, check: func() error {
		if !maps.Equal(dataIn(get(os.ReadFile(run.stdout))), dataIn([]byte(resources(size, prefix)))) {
			return errors.New("the function's items are not the renamed resources")
		}
		return nil
	}}
}
