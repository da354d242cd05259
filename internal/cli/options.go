package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/sys/gitrev"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// options reads the files that the flags name, for the directory dir. Each call starts a new budget.
func (f *repoFlags) options(dir string) (render.Options, error) {
	f.clusters = slices.DeleteFunc(slices.Clone(f.clusters), isEmpty)
	limit, err := maxInput()
	if err = cmp.Or(f.validate(dir), err); err != nil {
		return render.Options{}, err
	}
	options := render.Options{
		Estate: f.estate, Label: filepath.ToSlash(dir), Only: f.bundles, ConfigFile: f.shown(f.config), Lookup: f.lookup,
		SourceOptions: render.SourceOptions{
			Name: f.nameOf(dir), Roots: f.givenRoots(), RootPlaces: f.rootPlaces, Overlays: f.overlays,
			URLs:        sync.OnceValue(func() []string { return f.addressesOf(dir) }),
			IsSubmodule: func(name string) bool { return gitrev.IsSubmodule(filepath.Join(dir, name)) },
		},
		BuildOptions: render.BuildOptions{
			Namespace: f.namespace, Policy: f.policy(), KubeVersion: f.kubeVersion, APIVersions: f.apiVersions,
			Budget: &yamlio.Budget{MaxBytes: limit}, Charts: remotecache.None(f.fetchCommand(dir)),
			Unrestricted: f.loadRestrictor == unrestricted,
		},
	}
	options.Accept = slices.Clone(f.accepted)
	for _, code := range f.accept {
		options.Accept = append(options.Accept, filters.Acceptance{Code: code})
	}
	var inventoryErr, configErr, crdsErr, chartsErr error
	options.Inventory, options.Skip, inventoryErr = f.readInventory(dir, options.Budget)
	options.Skip = append(options.Skip, pathsInside(dir, f.charts, f.nodesFile)...)
	options.Configs, configErr = f.readConfigs(options.Budget)
	options.ReadBesideConfig = f.readBesideConfig
	options.Definitions, crdsErr = f.readDefinitions(options.Budget)
	if f.charts != "" {
		options.Charts, chartsErr = remotecache.Open(f.charts, f.fetchCommand(dir), options.Budget)
	}
	options.Check = f.newChecker(options).AfterStages
	if f.adjust != nil {
		f.adjust(&options)
	}
	return options, errors.Join(inventoryErr, configErr, crdsErr, chartsErr)
}

func (f *repoFlags) addressesOf(dir string) []string {
	return slices.Concat(f.repoURLs, gitrev.Remotes(context.Background(), cmp.Or(f.checkout, dir)))
}

// inputs returns the files and directories that the flags name as input.
func (f *repoFlags) inputs() []string {
	return slices.DeleteFunc(slices.Concat(f.clusters, f.crds, []string{f.config, f.charts}), isEmpty)
}

// isEmpty finds the flags that name no file, as when a script's variable is not set.
func isEmpty(name string) bool { return name == "" }

func (f *repoFlags) shown(name string) string {
	if f.label != nil && name != "" {
		return f.label(name)
	}
	return filepath.ToSlash(name)
}

// nameOf returns what stands for the GitRepo's name in the names of releases.
func (f *repoFlags) nameOf(dir string) string {
	absolute, _ := filepath.Abs(cmp.Or(f.checkout, dir)) // without it, releases are named by their paths alone
	return cmp.Or(f.name, filepath.Base(absolute))
}

func (f *repoFlags) policy() filters.Policy {
	switch {
	case f.strict:
		return filters.Strict
	case f.lenient:
		return filters.Lenient
	default:
		return ""
	}
}

func (f *repoFlags) fetchCommand(dir string) string {
	if f.fetchHint != nil {
		return f.fetchHint(f)
	}
	return f.plainFetchCommand(dir)
}

func (f *repoFlags) plainFetchCommand(dir string) string {
	words := []string{"strata fetch"}
	if dir != "." || !f.hasProject {
		words = append(words, shellWord(dir))
	}
	add := func(flag string, values ...string) {
		if f.hasProject && !f.gives(strings.TrimPrefix(flag, "--")) && !slices.Contains(values, "CACHE") {
			return // fetch reads the project file too
		}
		for _, value := range slices.DeleteFunc(slices.Clone(values), isEmpty) {
			words = append(words, flag, shellWord(value))
		}
	}
	add("--estate", f.pickedEstate)
	add("--clusters", f.clusters...)
	add("--"+f.sourceFlag(), f.givenRoots()[f.sourceFlag()]...)
	add("--repo-url", f.repoURLs...)
	add("--load-restrictor", f.loadRestrictor)
	add("--config", f.config)
	add("--charts", cmp.Or(f.charts, "CACHE"))
	return strings.Join(words, " ")
}

func shellWord(text string) string {
	if strings.ContainsAny(text, " \t\n'\"\\$`;&|<>()*?[]{}#~!") {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}

// maxInput returns the limit that STRATA_MAX_INPUT sets, or 0.
func maxInput() (int64, error) {
	text := os.Getenv("STRATA_MAX_INPUT")
	if text == "" {
		return 0, nil
	}
	size, err := resource.ParseQuantity(strings.TrimSuffix(strings.ReplaceAll(text, " ", ""), "B"))
	if limit := size.AsApproximateFloat64(); err == nil && limit >= 1 && limit < 1<<62 {
		return size.Value(), nil
	}
	return 0, usageErrorf("STRATA_MAX_INPUT is %q, not a size such as 256MiB", text)
}
