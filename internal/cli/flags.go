package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/chartcache"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/source/sources"
	"github.com/strata-krm/strata/internal/sys/gitrev"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// The values of kustomize's --load-restrictor.
const rootOnly, unrestricted = "LoadRestrictionsRootOnly", "LoadRestrictionsNone"

// repoFlags are the flags of every command that reads a directory.
type repoFlags struct {
	clusters []string
	cluster  string
	// roots has the values of each source's flag.
	roots               map[string]*[]string
	repoURLs            []string
	bundles             []string
	overlays            []string
	config              string
	charts, kubeVersion string
	apiVersions, crds   []string
	namespace, name     string
	requireSchemas      bool
	strict, lenient     bool
	accept              []string
	loadRestrictor      string

	// lookup gives templates what the input lacks. No flag sets it here.
	lookup managed.Lookup
	// fetchHint is the command that gets a missing chart, if it is not the usual one.
	fetchHint string
	// label, if it is set, returns what messages call a file that a flag names.
	label func(name string) string
	// checkout, if it is set, is the directory whose git remotes hold for the one that is read.
	checkout string
	// adjust, if it is set, has the last word on the options.
	adjust func(*render.Options)
}

func (f *repoFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.clusters, "clusters", nil,
		"file or directory `PATH` of Fleet's Cluster, ClusterGroup and GitRepo objects; may be repeated")
	flags.StringVar(&f.cluster, "cluster", "", "use only the cluster `NAME`")
	f.roots = map[string]*[]string{}
	for _, kind := range sources.Kinds() {
		if kind.Flag != "" {
			f.roots[kind.Flag] = flags.StringArray(kind.Flag, nil, kind.Usage+"; may be repeated")
		}
	}
	flags.StringArrayVar(&f.repoURLs, "repo-url", nil,
		"`URL` by which Flux or Argo CD names this repository, beside its git remotes; may be repeated")
	flags.StringArrayVar(&f.bundles, "bundle", nil,
		"show only the bundles whose directory or name matches `GLOB`; may be repeated")
	flags.StringSliceVar(&f.overlays, "overlay", nil, "apply the overlay `NAME` last; may be repeated")
	flags.StringVar(&f.config, "config", "", "`FILE` of Strata and ManagedResource documents that reach everything")
	flags.StringVar(&f.charts, "charts", "", "`DIR` of the remote charts and sources that strata fetch downloads")
	flags.StringVar(&f.loadRestrictor, "load-restrictor", "",
		"`NAME` "+unrestricted+" lets a kustomization name any file in the directory (default "+rootOnly+")")
	flags.StringVar(&f.kubeVersion, "kube-version", "",
		"`VERSION` of Kubernetes that the clusters run (charts see "+apis.Newest.String()+" without it)")
	flags.StringSliceVar(&f.apiVersions, "api-versions", nil,
		"`LIST` of the add-on APIs that the clusters serve, such as example.com/v1,example.com/v1/Widget")
	flags.StringArrayVar(&f.crds, "crds", nil,
		"file or directory `PATH` of CRDs that the input lacks, or a catalogue of JSON Schemas; may be repeated")
	flags.StringVarP(&f.namespace, "namespace", "n", "",
		"resources that state no namespace will be installed in `NAME`; it is not written into them")
	flags.StringVar(&f.name, "name", "",
		"`NAME` that release names start with where no GitRepo gives one (default that of the directory)")
	flags.BoolVar(&f.strict, "strict", false, "fail on a warning")
	flags.BoolVar(&f.lenient, "lenient", false, "only warn of the mistakes that Fleet ignores")
	flags.StringSliceVar(&f.accept, "accept", nil,
		"count the findings with the code `CODE`, and neither print nor fail on them; may be repeated")
	command.MarkFlagsMutuallyExclusive("strict", "lenient")
	cobra.CheckErr(errors.Join(
		command.MarkFlagDirname("charts"),
		command.RegisterFlagCompletionFunc("cluster", f.completeCluster),
	))
}

func (f *repoFlags) completeCluster(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	inventory, _, _ := f.readInventory(".", &yamlio.Budget{}) // a file with faults offers no names
	var names []cobra.Completion
	for _, cluster := range inventory.Clusters {
		names = append(names, cluster.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// validate refuses flags that are wrong whatever the files hold.
func (f *repoFlags) validate(dir string) error {
	roots := f.givenRoots()
	switch {
	case len(roots) > 1:
		return usageErrorf("--%s each say where the bundles are; give one of them",
			strings.Join(slices.Sorted(maps.Keys(roots)), " and --"))
	case f.cluster != "" && len(f.clusters)+len(roots) == 0:
		return usageErrorf("--cluster picks one cluster of a --clusters file or of a flag such as --kustomize, and there is none")
	case dir == "-" && len(roots)+len(f.bundles) > 0:
		return usageErrorf("--%s and --bundle need a directory, not standard input", cmp.Or(f.sourceFlag(), "kustomize"))
	case !slices.Contains([]string{"", rootOnly, unrestricted}, f.loadRestrictor):
		return usageErrorf("--load-restrictor is %s or %s, not %q", rootOnly, unrestricted, f.loadRestrictor)
	case f.namespace != "" && len(content.IsDNS1123Label(f.namespace)) > 0:
		return usageErrorf("--namespace %q is not the name of a namespace", f.namespace)
	}
	for _, pattern := range slices.Concat(roots[f.sourceFlag()], f.bundles, f.accept) {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return usageErrorf("%q is not a glob, such as 'apps/*'", pattern)
		}
	}
	for _, api := range f.apiVersions {
		if err := model.CheckAPIVersion(api); err != nil {
			return usageErrorf("--api-versions: %w", err)
		}
	}
	if err := chart.CheckKubeVersion(f.kubeVersion); err != nil {
		return usageErrorf("--kube-version %q is %w", f.kubeVersion, err)
	}
	return nil
}

// options reads the files that the flags name, for the directory dir. Each call starts a new budget.
func (f *repoFlags) options(dir string) (render.Options, error) {
	f.clusters = slices.DeleteFunc(slices.Clone(f.clusters), isEmpty)
	limit, err := maxInput()
	if err = cmp.Or(f.validate(dir), err); err != nil {
		return render.Options{}, err
	}
	options := render.Options{
		Label: filepath.ToSlash(dir), Only: f.bundles, ConfigFile: f.shown(f.config), Lookup: f.lookup,
		SourceOptions: render.SourceOptions{
			Name: f.nameOf(dir), Roots: f.givenRoots(), Overlays: f.overlays,
			URLs:        sync.OnceValue(func() []string { return f.addressesOf(dir) }),
			IsSubmodule: func(name string) bool { return gitrev.IsSubmodule(filepath.Join(dir, name)) },
		},
		BuildOptions: render.BuildOptions{
			Namespace: f.namespace, Policy: f.policy(), KubeVersion: f.kubeVersion, APIVersions: f.apiVersions,
			Budget: &yamlio.Budget{MaxBytes: limit}, Charts: chartcache.None(f.fetchCommand(dir)),
			Unrestricted: f.loadRestrictor == unrestricted,
		},
	}
	for _, code := range f.accept {
		options.Accept = append(options.Accept, filters.Acceptance{Code: code})
	}
	var inventoryErr, configErr, crdsErr, chartsErr error
	options.Inventory, options.Skip, inventoryErr = f.readInventory(dir, options.Budget)
	options.Skip = append(options.Skip, pathsInside(dir, f.charts)...)
	options.Configs, configErr = f.readConfigs(options.Budget)
	options.ReadBesideConfig = f.readBesideConfig
	options.Definitions, crdsErr = f.readDefinitions(options.Budget)
	if f.charts != "" {
		options.Charts, chartsErr = chartcache.Open(f.charts, f.fetchCommand(dir), options.Budget)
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

// givenRoots returns the values of the sources' flags that are given.
func (f *repoFlags) givenRoots() map[string][]string {
	given := map[string][]string{}
	for flag, values := range f.roots {
		if len(*values) > 0 {
			given[flag] = *values
		}
	}
	return given
}

// sourceFlag returns the flag that chooses the source, or "".
func (f *repoFlags) sourceFlag() string {
	for flag := range f.givenRoots() {
		return flag // validate refuses a second
	}
	return ""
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
	absolute, _ := filepath.Abs(dir) // without it, releases are named by their paths alone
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
	words := []string{"strata fetch", shellWord(dir)}
	add := func(flag string, values ...string) {
		for _, value := range slices.DeleteFunc(slices.Clone(values), isEmpty) {
			words = append(words, flag, shellWord(value))
		}
	}
	add("--clusters", f.clusters...)
	add("--"+f.sourceFlag(), f.givenRoots()[f.sourceFlag()]...)
	add("--repo-url", f.repoURLs...)
	add("--load-restrictor", f.loadRestrictor)
	add("--config", f.config)
	add("--charts", cmp.Or(f.charts, "CACHE"))
	return cmp.Or(f.fetchHint, strings.Join(words, " "))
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
