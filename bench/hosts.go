//go:build unix

package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
)

var imageFlag = flag.String("image", "", "Strata's container image, which adds the rows for docker run")

// hostComparisons run the same renames through each program that calls Strata.
func (b bench) hostComparisons() (all []comparison) {
	for _, size := range []int{10, 1000} {
		all = append(all, b.underKustomize(size), b.asLibrary(size))
		if *imageFlag != "" {
			all = append(all, b.underDocker(size))
		}
	}
	return all
}

// asExecFunction makes a config start the binary under test.
func (b bench) asExecFunction(config string) string {
	return strings.Replace(config, header, fmt.Sprintf("apiVersion: strata.krm/v1alpha1\nkind: Strata\nmetadata:\n"+
		"  name: bench\n  annotations: {config.kubernetes.io/function: 'exec: {path: %s}'}\nspec:\n",
		filepath.ToSlash(b.strata)), 1)
}

func kustomizeWithExec(dir string) command {
	args := []string{"kustomize", "build", "--enable-alpha-plugins", "--enable-exec", dir}
	return command{args: args, stdout: dir + ".out"}
}

func (b bench) underKustomize(size int) comparison {
	name := fmt.Sprintf("under kustomize, %d renamed", size)
	return comparison{name, "its own namePrefix", unbounded(), func() (command, command, func() error) {
		ours := kustomizeWithExec(b.write(fmt.Sprint("under-kustomize-", size), map[string]string{
			"all.yaml": resources(size, ""), "strata.yaml": b.asExecFunction(prefixAll(size)),
			"kustomization.yaml": "resources: [all.yaml]\ntransformers: [strata.yaml]\n",
		}))
		theirs := kustomizeWithExec(b.renames(size).kustomization)
		return ours, theirs, func() error { return agree(ours.stdout, theirs.stdout) }
	}}
}

func (b bench) asLibrary(size int) comparison {
	name := fmt.Sprintf("the Go API in a kyaml pipeline, %d renamed", size)
	return comparison{name, "no-op function", unbounded(), func() (command, command, func() error) {
		dir := b.write(fmt.Sprint("library-", size),
			map[string]string{"all.yaml": resources(size, "") + "---\n" + prefixAll(size)})
		input := filepath.Join(dir, "all.yaml")
		ours := command{args: []string{b.library}, stdin: input, stdout: dir + ".out"}
		noop := command{args: []string{b.noop}, stdin: input, stdout: dir + ".noop"}
		return ours, noop, counts(ours.stdout, "\n  name: "+prefix, size)
	}}
}

func (b bench) underDocker(size int) comparison {
	name := fmt.Sprintf("docker run -i, %d renamed", size)
	return comparison{name, "the binary", unbounded(), func() (command, command, func() error) {
		w := b.itemsWithPaths(size)
		args := []string{"docker", "run", "-i", "--rm", "--network", "none", "--pull", "never", *imageFlag}
		docker := command{args: args, stdin: w.stdin, stdout: w.stdout + ".docker"}
		return docker, w.command, func() error { return errors.Join(w.check(), agree(docker.stdout, w.stdout)) }
	}}
}
