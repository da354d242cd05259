//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
)

func (b bench) inventoryComparisons() []comparison {
	return []comparison{
		besideItself("growth to 5,000 rows of an inventory", "500", atMost(12), b.inventory, 5000, 500),
		besideItself("kustomize build, inventory of 300", "no rows", timeAtMost(2), b.inventoryUnderKustomize, 300, 0),
	}
}

// inventoryFiles gives each of size hosts a nova.conf of its own.
func (b bench) inventoryFiles(size int) map[string]string {
	var table strings.Builder
	table.WriteString("name,cpus\n")
	for i := range size {
		fmt.Fprintf(&table, "host%d.example,0-%[1]d\n", i)
	}
	return map[string]string{"nova.yaml": b.novaChart(), "hosts.csv": table.String(), "strata.yaml": novaOverrides +
		"      inventory: {from: hosts.csv, each: {conf: {nova: {DEFAULT: {vcpu_pin_set: '{{ .Host.cpus }}'}}}}}\n"}
}

func (b bench) novaChart() string {
	if b.nova != "" {
		return string(get(os.ReadFile(b.nova)))
	}
	return novaLike()
}

// A row's file is stored under its node's name, which an item of the volume gives too.
const storedFile = ".example_nova"

func (b bench) inventory(size int) workload {
	run := b.render(b.write(fmt.Sprint("inventory-", size), b.inventoryFiles(size)))
	return workload{command: run, check: counts(run.stdout, storedFile, 2*size)}
}

func (b bench) inventoryUnderKustomize(size int) workload {
	files := b.inventoryFiles(size)
	files["strata.yaml"] = b.asExecFunction(
		strings.Replace(files["strata.yaml"], "from: hosts.csv", "from: ConfigMap/hosts/hosts.csv", 1))
	files["kustomization.yaml"] = "resources: [nova.yaml]\ntransformers: [strata.yaml]\nconfigMapGenerator:\n" +
		"- {name: hosts, files: [hosts.csv], options: {annotations: {config.kubernetes.io/local-config: 'true'}}}\n"
	run := kustomizeWithExec(b.write(fmt.Sprint("inventory-kustomize-", size), files))
	return workload{command: run, check: counts(run.stdout, storedFile, 2*size)}
}
