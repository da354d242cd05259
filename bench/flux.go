//go:build unix

package main

import (
	"errors"
	"fmt"
	"strings"
)

func (b bench) fluxComparisons() []comparison {
	const size = 100
	return []comparison{
		{"100 Kustomizations of Flux", "flux build of each", timeAtMost(0.5), func() (command, command, func() error) {
			w := b.fluxRepository(size)
			flux := onAllCores(w.kustomization, "ls apps", "flux build kustomization {} --dry-run "+
				"--path apps/{} --kustomization-file clusters/prod/{}.yaml", w.stdout+".flux")
			return w.command, flux, func() error {
				return errors.Join(w.check(), counts(flux.stdout, "replicas: 7", 2*size)())
			}
		}},
		besideItself("growth to 1,000 Kustomizations of Flux", "100", atMost(12), b.fluxRepository, 10*size, size),
	}
}

// fluxRepository has size Kustomizations of ten resources, two of them Deployments. Each has a namespace, a patch and a variable.
func (b bench) fluxRepository(size int) workload {
	files := map[string]string{}
	for i := range size {
		name := fmt.Sprint("a", i)
		files["apps/"+name+"/all.yaml"] = resources(10, name+"-")
		files["clusters/prod/"+name+".yaml"] = strings.ReplaceAll(`apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: NAME, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps/NAME
  targetNamespace: NAME
  patches:
  - target: {kind: Deployment}
    patch: '[{"op": "add", "path": "/spec/replicas", "value": "${COUNT}"}]'
  postBuild: {substitute: {COUNT: "7"}}
`, "NAME", name)
	}
	dir := b.write(fmt.Sprint("flux-", size), files)
	run := b.render(dir, "--flux", "clusters/*")
	return workload{run, counts(run.stdout, "replicas: 7", 2*size), dir}
}
