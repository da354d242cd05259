//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func (b bench) overlayComparisons() []comparison {
	const overlays, size = 24, 150
	name := "check, 24 overlays of 150 resources"
	return []comparison{{name, "kustomize build of each", timeAtMost(0.45), func() (command, command, func() error) {
		files := map[string]string{"base/kustomization.yaml": "resources: [all.yaml]\n", "base/all.yaml": resources(size, "")}
		for i := range overlays {
			files[fmt.Sprintf("overlays/c%d/kustomization.yaml", i)] = fmt.Sprintf(siteOverlay, i)
		}
		dir := b.write("overlays", files)
		must(os.MkdirAll(dir+"-built", 0o755))
		check := checking(workload{command: b.render(dir, "--kustomize", "overlays/*")}, overlays*size)
		kustomize := onAllCores(dir, "ls overlays", "kustomize build overlays/{} -o ../overlays-built/{}", dir+".kustomize")
		return check.command, kustomize, func() error {
			return errors.Join(check.check(), counts(filepath.Join(dir+"-built", "c7"), "namespace: shop7\n", size)())
		}
	}}}
}

const siteOverlay = `namespace: shop%[1]d
resources: [../../base]
labels: [{pairs: {site: c%[1]d}}]
images: [{name: example.com/app, newTag: "2.%[1]d"}]
patches:
- patch: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app-%[1]d}, spec: {replicas: 3}}
`
