//go:build unix

package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// comparison is one row of the table.
type comparison struct {
	name, peer string
	target     target
	// prepare writes the workload. check looks at the output of both commands.
	prepare func() (ours, theirs command, check func() error)
}

// workload is a command for Strata with a check of what it wrote.
type workload struct {
	command
	check func() error
	// kustomization is a directory that makes kustomize do the same.
	kustomization string
}

func (b bench) comparisons() []comparison {
	return slices.Concat(b.functionComparisons(), b.coreComparisons(), b.configComparisons(), b.nodeComparisons(),
		b.inventoryComparisons(), b.clusterComparisons(), b.argoComparisons(),
		b.chartComparisons(), b.checkComparisons(), b.diffComparisons(),
		b.overlayComparisons(), b.fluxComparisons(), b.findingComparisons(),
		b.hostComparisons(), b.fetchComparisons(), b.repositoryComparisons())
}

func (b bench) coreComparisons() []comparison {
	return []comparison{
		b.besideKustomize("1,000 resources renamed", 15, b.renames, 1000),
		b.besideKustomize("3,000 resources renamed", 100, b.renames, 3000),
		b.besideKustomize("2,000 files, 200 patched", 20, b.patches, 2000),
		besideItself("growth to 3,000 resources", "300", atMost(12), b.renames, 3000, 300),
		besideItself("growth to 5,000 files, 500 patched", "500, 50", atMost(12), b.patches, 5000, 500),
		besideItself("growth to 5,000 namespaces", "500", atMost(12), b.namespaces, 5000, 500),
	}
}

func (b bench) besideNoop(name string, goal target, generate func(int) workload, size int) comparison {
	return comparison{name, "no-op function", goal, func() (command, command, func() error) {
		w := generate(size)
		noop := command{args: []string{b.noop}, stdin: w.stdin, stdout: w.stdout + ".noop"}
		return w.command, noop, func() error { return errors.Join(w.check(), agree(noop.stdin, noop.stdout)) }
	}}
}

func (b bench) besideKustomize(name string, factor float64, generate func(int) workload, size int) comparison {
	return comparison{name, "kustomize build", fasterBy(factor), func() (command, command, func() error) {
		w := generate(size)
		kustomize := command{args: []string{"kustomize", "build", w.kustomization}, stdout: w.stdout + ".kustomize"}
		return w.command, kustomize, func() error { return errors.Join(w.check(), agree(w.stdout, kustomize.stdout)) }
	}}
}

func besideItself(name, peer string, goal target, generate func(int) workload, large, small int) comparison {
	return comparison{name, peer, goal, func() (command, command, func() error) {
		a, z := generate(large), generate(small)
		return a.command, z.command, func() error { return errors.Join(a.check(), z.check()) }
	}}
}

// write puts files into a directory of the given name, and returns its path.
func (b bench) write(name string, files map[string]string) string {
	dir := filepath.Join(b.dir, name)
	for file, text := range files {
		must(os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o755))
		must(os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644))
	}
	return dir
}

func (b bench) render(dir string, flags ...string) command {
	return command{args: append([]string{b.strata, "render", dir}, flags...), stdout: dir + ".out"}
}

// onAllCores runs a line of sh in dir for each of its names, in which {} stands for the name.
func onAllCores(dir, names, line, stdout string) command {
	script := fmt.Sprintf(`cd "$0" && %s | xargs -P %d -I {} %s`, names, runtime.GOMAXPROCS(0), line)
	return command{args: []string{"sh", "-c", script, dir}, stdout: stdout}
}

// agree compares the resources in two files as data.
func agree(first, second string) error {
	if a, z := dataIn(get(os.ReadFile(first))), dataIn(get(os.ReadFile(second))); len(a) == 0 || !maps.Equal(a, z) {
		return fmt.Errorf("%s and %s hold different resources", first, second)
	}
	return nil
}

func dataIn(text []byte) map[filters.ID]string {
	documents := get(yamlio.Parse(text))
	if len(documents) == 1 && tree.Text(documents[0], "kind") == "ResourceList" {
		documents = tree.Items(documents[0], "items")
	}
	data := map[filters.ID]string{}
	for _, document := range documents {
		item := yaml.NewRNode(document)
		host.DeleteAnnotations(item, host.IsBookkeeping)
		if annotations := tree.Get(document, "metadata", "annotations"); annotations != nil &&
			len(annotations.Content) == 0 {
			tree.Delete(tree.Get(document, "metadata"), "annotations") // kyaml drops it
		}
		data[manifest.IDOf(item)] = tree.JSON(document)
	}
	return data
}

// counts checks how often a text stands in a file.
func counts(file, text string, want int) func() error {
	return func() error {
		if got := strings.Count(string(get(os.ReadFile(file))), text); got != want {
			return fmt.Errorf("%s holds %q %d times, not %d", file, text, got, want)
		}
		return nil
	}
}
