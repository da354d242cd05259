//go:build unix

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

func (b bench) fluxComparisons() []comparison {
	const size = 100
	return []comparison{
		{"100 Kustomizations of Flux", "flux build of each", timeAtMost(0.5), func() (command, command, func() error) {
			w := b.fluxRepository(size)
			each := fmt.Sprintf("cd %s && ls apps | xargs -P %d -I NAME flux build kustomization NAME --dry-run "+
				"--path apps/NAME --kustomization-file clusters/prod/NAME.yaml", w.kustomization, runtime.NumCPU())
			flux := command{args: []string{"sh", "-c", each}, stdout: w.stdout + ".flux"}
			return w.command, flux, func() error { return errors.Join(w.check(), counts(flux.stdout, "replicas: 7", size)()) }
		}},
		besideItself("growth to 1,000 Kustomizations of Flux", "100", atMost(12), b.fluxRepository, 10*size, size),
	}
}

// fluxRepository has size Kustomizations of ten resources, each with a namespace, a patch and a variable.
func (b bench) fluxRepository(size int) workload {
	files := map[string]string{}
	for i := range size {
		name := fmt.Sprint("a", i)
		files[filepath.Join("apps", name, "all.yaml")] = resources(10, name+"-")
		files[filepath.Join("clusters", "prod", name+".yaml")] = strings.ReplaceAll(`apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: NAME, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps/NAME
  targetNamespace: NAME
  patches: [{target: {kind: Deployment}, patch: '[{op: add, path: /spec/replicas, value: "${COUNT}"}]'}]
  postBuild: {substitute: {COUNT: "7"}}
`, "NAME", name)
	}
	dir := b.write(fmt.Sprint("flux-", size), files)
	run := b.render(dir, "--flux", "clusters/*")
	return workload{run, counts(run.stdout, "replicas: 7", size), dir}
}
