//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (b bench) checkComparisons() []comparison {
	return []comparison{
		b.checkBesideRender("check, 10,000 resources", b.renames, 10_000, 10_000),
		b.checkBesideRender("check, 2,000 files, 200 patched", b.patches, 2000, 2000),
		b.checkBesideRender("check, 5,000 custom resources", b.customResources, 5000, 5001),
		b.checkBesideRender("check, nova, 1,000 hosts", b.hosts, 1000, 2752),
		b.checkBesideRender("check, 5,000 namespaces", b.namespaces, 5000, 15_001),
		b.checkBesideRender("check, 500 clusters", b.clusters, 500, 100),
		b.checkBesideRender("check, 100 distinct clusters", b.distinctClusters, 100, 500),
		b.checkBesideRender("check, 3,000 pods under admission", b.admitted, 3000, 3302),
		besideItself("check, growth to 3,000 pods under admission", "300", atMost(12), func(size int) workload {
			return checking(b.admitted(size), size+size/10+2)
		}, 3000, 300),
		besideItself("check, growth to 5,000 custom resources", "500", atMost(12), func(size int) workload {
			return checking(b.customResources(size), size+1)
		}, 5000, 500),
		besideItself("check, growth to 10,000 resources", "1,000", atMost(12), func(size int) workload {
			return checking(b.renames(size), size)
		}, 10_000, 1000),
	}
}

func (b bench) checkBesideRender(name string, generate func(int) workload, size, resources int) comparison {
	return comparison{name, "render", timeAtMost(2.5), func() (command, command, func() error) {
		render := generate(size)
		check := checking(render, resources)
		return check.command, render.command, func() error { return errors.Join(render.check(), check.check()) }
	}}
}

// checking turns a render into a check of the same input, which must judge so many resources and find nothing.
func checking(render workload, resources int) workload {
	args := slices.Clone(render.args)
	if at := slices.Index(args, "--out"); at >= 0 {
		args = slices.Delete(args, at, at+2)
	}
	args[1] = "check"
	run := command{args: append(args, "-o", "json"), stdout: render.stdout + ".check"}
	want := fmt.Sprintf("\"findings\": [],\n  \"unchecked\": [],\n  \"accepted\": 0,\n  \"resources\": %d,", resources)
	return workload{command: run, check: counts(run.stdout, want, 1)}
}

// distinctClusters has 500 resources, one of which each cluster patches in its own way. The others are judged once.
func (b bench) distinctClusters(size int) workload {
	files := map[string]string{"fleet.yaml": "targetCustomizations:\n"}
	for i := range 500 {
		files[fmt.Sprintf("r%d.yaml", i)] = resource(i, "")
	}
	inventory := ""
	for i := range size {
		files["fleet.yaml"] += fmt.Sprintf("- {clusterName: c%d, yaml: {overlays: [c%[1]d]}}\n", i)
		patch := fmt.Sprintf("overlays/c%d/r%d_patch.yaml", i, deploymentAt)
		files[patch] = fmt.Sprintf("spec: {minReadySeconds: %d}\n", i)
		inventory += fmt.Sprintf("---\napiVersion: fleet.cattle.io/v1alpha1\nkind: Cluster\n"+
			"metadata: {name: c%d}\n", i)
	}
	name := fmt.Sprint("distinct-", size)
	out := filepath.Join(b.dir, name+"-rendered")
	list := b.write(name+"-inventory", map[string]string{"clusters.yaml": inventory})
	run := b.render(b.write(name, files), "--clusters", list, "--out", out)
	run.before = func() { must(os.RemoveAll(out)) }
	return workload{command: run, check: counts(filepath.Join(out, "c7", "manifests.yaml"), "minReadySeconds: 7\n", 1)}
}

// customResources has size resources of one CRD, which has a default and a CEL rule.
func (b bench) customResources(size int) workload {
	var all strings.Builder
	for i := range size {
		fmt.Fprintf(&all, pool, i, i+1)
	}
	files := map[string]string{"crd.yaml": poolDefinition, "pools.yaml": all.String()}
	run := b.render(b.write(fmt.Sprint("custom-", size), files))
	return workload{command: run, check: counts(run.stdout, "\nkind: Pool", size)}
}

const pool = `---
apiVersion: example.com/v1
kind: Pool
metadata:
  name: pool-%[1]d
  labels:
    app: app-%[1]d
spec:
  min: 1
  max: %[2]d
  zones:
  - name: a
    weight: 1
  - name: b
    weight: 2
`

const poolDefinition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: self.min <= self.max}]
            required: [min, max]
            properties:
              min: {type: integer, minimum: 0}
              max: {type: integer}
              mode: {type: string, enum: [Fast, Slow], default: Fast}
              zones:
                type: array
                items: {type: object, properties: {name: {type: string}, weight: {type: integer}}}
`
