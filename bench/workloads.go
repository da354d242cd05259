//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func indent(text string) string {
	return strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

// renames gives every resource of a directory a prefix.
func (b bench) renames(size int) workload {
	all := resources(size, "")
	run := b.render(
		b.write(fmt.Sprint("renames-", size), map[string]string{"all.yaml": all, "strata.yaml": prefixAll(size)}))
	return workload{run, counts(run.stdout, "\n  name: "+prefix, size), b.write(fmt.Sprint("renames-kustomize-", size),
		map[string]string{"all.yaml": all, "kustomization.yaml": "namePrefix: " + prefix +
			"\nresources: [all.yaml]\n"})}
}

// patches has a file for each resource, and patches every tenth.
func (b bench) patches(size int) workload {
	files := map[string]string{}
	listed, patches := "resources:\n", "patches:\n"
	for i := range size {
		files[fmt.Sprintf("r%d.yaml", i)] = resource(i, "")
		listed += fmt.Sprintf("- r%d.yaml\n", i)
		if i%10 == deploymentAt {
			name := fmt.Sprintf("overlays/prod/r%d_patch.yaml", i)
			files[name] = fmt.Sprintf(deploymentPatch, i/len(templates))
			patches += "- path: " + name + "\n"
		}
	}
	run := b.render(b.write(fmt.Sprint("patches-", size), files), "--overlay", "prod")
	files["kustomization.yaml"] = listed + patches
	return workload{run, counts(run.stdout, "replicas: 7", size/10),
		b.write(fmt.Sprint("patches-kustomize-", size), files)}
}

// hosts overrides a setting of nova-compute on each of size hosts.
func (b bench) hosts(size int) workload {
	config := header + "  nodeOverrides:\n    nova_compute:\n      hosts:\n"
	for i := range size {
		config += fmt.Sprintf("      - {name: host%d.example, conf: {nova: {DEFAULT: {vcpu_pin_set: 0-%[1]d}}}}\n", i)
	}
	run := b.render(
		b.write(fmt.Sprint("hosts-", size), map[string]string{"nova.yaml": b.novaChart(), "strata.yaml": config}))
	return workload{command: run, check: counts(run.stdout, "strata.krm/content-hash:", size)}
}

// namespaces copies a Secret and a RoleBinding into each of size namespaces.
func (b bench) namespaces(size int) workload {
	var all strings.Builder
	for i := range size {
		fmt.Fprintf(&all,
			"---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: team-%d\n  labels: {team: t%[1]d}\n", i)
	}
	run := b.render(b.write(fmt.Sprint("namespaces-", size),
		map[string]string{"namespaces.yaml": all.String(), "teams.yaml": managedResource}))
	return workload{command: run, check: counts(run.stdout, "kind: RoleBinding", size)}
}

// clusters writes a bundle of 100 resources for each of size clusters, which come to four distinct results.
func (b bench) clusters(size int) workload {
	const results = 4
	files := map[string]string{"fleet.yaml": "targetCustomizations:\n"}
	for i := range 100 {
		files[fmt.Sprintf("r%d.yaml", i)] = resource(i, "")
	}
	for i := range results {
		files["fleet.yaml"] += fmt.Sprintf(
			"- {clusterSelector: {matchLabels: {ring: r%d}}, yaml: {overlays: [r%[1]d]}}\n", i)
		files[fmt.Sprintf("overlays/r%d/r%d_patch.yaml", i, deploymentAt)] = fmt.Sprintf(
			"spec: {minReadySeconds: %d}\n", i)
	}
	var inventory strings.Builder
	for i := range size {
		fmt.Fprintf(&inventory,
			"---\napiVersion: fleet.cattle.io/v1alpha1\nkind: Cluster\nmetadata:\n  name: c%d\n  labels: {ring: r%d}\n",
			i, i%results)
	}
	name := fmt.Sprint("clusters-", size)
	out := filepath.Join(b.dir, name+"-rendered")
	list := filepath.Join(b.write(name+"-inventory", map[string]string{"clusters.yaml": inventory.String()}),
		"clusters.yaml")
	run := b.render(b.write(name, files), "--clusters", list, "--out", out)
	run.before = func() { must(os.RemoveAll(out)) }
	return workload{command: run, check: func() error {
		var faults []error
		for i := range size {
			faults = append(faults, counts(filepath.Join(out, fmt.Sprint("c", i), "manifests.yaml"),
				fmt.Sprint("minReadySeconds: ", i%results), 1)())
		}
		return errors.Join(faults...)
	}}
}
