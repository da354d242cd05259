//go:build unix

package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

var (
	reposFlag = flag.String("repos", "", "a directory of git checkouts, each with a committed project file "+
		"and one changed line, which get a row for each command")
	overlaysFlag = flag.String("overlays", "", "a repository whose */overlays/* are checked, beside kustomize build")
)

// repositoryComparisons are of real repositories. Those have findings, and remote parts that neither side renders.
func (b bench) repositoryComparisons() (all []comparison) {
	if *overlaysFlag != "" {
		all = append(all, b.realOverlays(*overlaysFlag))
	}
	if *reposFlag == "" {
		return all
	}
	for _, entry := range get(os.ReadDir(*reposFlag)) {
		dir := filepath.Join(*reposFlag, entry.Name())
		all = append(all, b.commandsIn(dir)...)
		if strings.Contains(string(get(os.ReadFile(filepath.Join(dir, projectFile)))), "\nflux:") {
			all = append(all, b.realFlux(dir))
		}
	}
	return all
}

const projectFile = ".strata.yaml"

func (b bench) inRepository(name string, args ...string) command {
	return command{args: append([]string{b.strata}, args...), stdout: filepath.Join(b.dir, name+".out"), mayFail: true}
}

func (b bench) realOverlays(dir string) comparison {
	name := filepath.Base(dir) + ": check of the overlays"
	return comparison{name, "kustomize build of each", timeAtMost(0.75), func() (command, command, func() error) {
		check := b.inRepository("overlays-real", "check", dir, "--kustomize", "*/overlays/*", "-o", "json")
		kustomize := onAllCores(dir, "ls -d */overlays/*/", "sh -c 'kustomize build {} || true'", check.stdout+".kustomize")
		return check, kustomize, counts(check.stdout, `"resources": 0,`, 0)
	}}
}

// commandsIn measures each command against check.
func (b bench) commandsIn(dir string) (all []comparison) {
	repo := filepath.Base(dir)
	row := func(name string, goal target, prepare func() (command, func() error)) {
		all = append(all, comparison{repo + ": " + name, "check", goal, func() (command, command, func() error) {
			ours, check := prepare()
			return ours, b.inRepository(repo+"-check", "check", dir), check
		}})
	}
	row("init", unbounded(), func() (command, func() error) {
		copied := filepath.Join(b.dir, repo+"-copy")
		must(errors.Join(os.RemoveAll(copied), exec.Command("cp", "-R", dir, copied).Run()))
		run := b.inRepository(repo+"-init", "init", copied)
		run.before = func() { must(os.Remove(filepath.Join(copied, projectFile))) }
		return run, counts(run.stdout, "\nfound ", 1)
	})
	row("render --out", unbounded(), func() (command, func() error) {
		w := b.renderRepository(dir)
		return w.command, w.check
	})
	row("explain", unbounded(), func() (command, func() error) {
		run := b.inRepository(repo+"-explain", append([]string{"explain", dir}, b.oneClusterOf(dir)...)...)
		return run, counts(run.stdout, "Cluster ", 1)
	})
	row("diff of one line", timeAtMost(1.3), func() (command, func() error) {
		run := b.inRepository(repo+"-diff", "diff", dir, "--base", "HEAD", "-o", "json")
		return run, counts(run.stdout, `"groups": [],`, 0)
	})
	row("check -o html", unbounded(), func() (command, func() error) {
		run := b.inRepository(repo+"-html", "check", dir, "-o", "html")
		return run, counts(run.stdout, "</html>", 1)
	})
	return all
}

func (b bench) outputOf(dir string) string {
	return filepath.Join(b.dir, filepath.Base(dir)+"-rendered")
}

func (b bench) renderRepository(dir string) workload {
	out := b.outputOf(dir)
	run := b.inRepository(filepath.Base(dir)+"-render", "render", dir, "--out", out, "--accept", "*")
	run.before = func() { must(os.RemoveAll(out)) }
	return workload{command: run, check: func() error {
		_, err := os.Stat(out)
		return err
	}}
}

// oneClusterOf returns the flag that explain asks for if a repository has several clusters.
func (b bench) oneClusterOf(dir string) []string {
	advice, _ := exec.Command(b.strata, "explain", dir).CombinedOutput() // it then fails
	return strings.Fields(regexp.MustCompile(`--cluster [\w/.-]+`).FindString(string(advice)))
}

// realFlux gives flux each Kustomization that Strata's output has, if its path is in the repository.
func (b bench) realFlux(dir string) comparison {
	name := filepath.Base(dir) + ": render of all Kustomizations"
	return comparison{name, "flux build of each", timeAtMost(0.5), func() (command, command, func() error) {
		w, objects := b.renderRepository(dir), map[string]string{}
		w.run()
		must(filepath.WalkDir(b.outputOf(dir), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "manifests.yaml" {
				addFluxBuilds(objects, dir, get(yamlio.Parse(get(os.ReadFile(file)))))
			}
			return err
		}))
		inputs := b.write(filepath.Base(dir)+"-objects", objects)
		flux := onAllCores(inputs, "ls *.sh", "sh {}", w.stdout+".flux")
		log.Printf("  %d Kustomizations", len(objects)/2)
		return w.command, flux, w.check
	}}
}

// addFluxBuilds adds two files for each Kustomization among documents: the object, and a script that builds it.
func addFluxBuilds(files map[string]string, dir string, documents []*yaml.Node) {
	for _, document := range documents {
		id, source := manifest.IDOf(yaml.NewRNode(document)), filepath.Join(dir, tree.Text(document, "spec", "path"))
		if _, err := os.Stat(source); err != nil || id.Group != "kustomize.toolkit.fluxcd.io" {
			continue
		}
		stem := fmt.Sprint(len(files))
		files[stem+".yaml"] = string(get(yamlio.Encode(document)))
		files[stem+".sh"] = fmt.Sprintf("flux build kustomization %q -n %q --dry-run --path %q "+
			"--kustomization-file %s.yaml || true\n", id.Name, id.Namespace, get(filepath.Abs(source)), stem)
	}
}
