package cli

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/project"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/diff"
	"github.com/strata-krm/strata/internal/source/sources"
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
	pickedEstate        string
	nodesFile           string
	failOn, dataKinds   []string
	mirrors             []string

	// rootPlaces has the line of each value in roots that the project file has given.
	rootPlaces map[string]finding.Position
	// commandLine tells which flags are given. It is nil if there is none.
	commandLine *pflag.FlagSet
	// hasProject is set if a project file has set the others. Estate names the one that they are for, and
	// isPart says that the command line has taken the place of what that file covers.
	hasProject, isPart bool
	estate             string
	// accepted are the project file's entries.
	accepted []filters.Acceptance

	// lookup gives templates what the input lacks. No flag sets it here.
	lookup managed.Lookup
	// fetchHint returns the command that gets a missing chart, if it is not the usual one.
	fetchHint func(*repoFlags) string
	// addFiles, if it is set, returns the directory's files with some from elsewhere.
	addFiles func(fs.FS) fs.FS
	// label, if it is set, returns what messages call a file that a flag names.
	label func(name string) string
	// checkout, if it is set, is the directory whose name and git remotes hold for the one that is read.
	checkout string
	// adjust, if it is set, has the last word on the options.
	adjust func(*render.Options)
}

// register gives a command the shared flags, and those of groups.
func (f *repoFlags) register(command *cobra.Command, groups ...func(*pflag.FlagSet)) {
	f.commandLine = command.Flags()
	for _, define := range append(groups, f.defineShared, f.definePicks) {
		define(f.commandLine)
	}
	command.PreRunE = func(*cobra.Command, []string) error { return checkValues(f.commandLine) }
	command.MarkFlagsMutuallyExclusive("strict", "lenient")
	cobra.CheckErr(errors.Join(
		command.MarkFlagDirname("charts"),
		command.RegisterFlagCompletionFunc("cluster", f.completeCluster),
	))
}

// keys returns the flags that a project file may set too.
func (f *repoFlags) keys() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.defineShared(flags)
	f.defineJudging(flags)
	f.defineGates(flags)
	f.defineMirrors(flags)
	return flags
}

func (f *repoFlags) definePicks(flags *pflag.FlagSet) {
	flags.StringVar(&f.pickedEstate, "estate", "", "use only the estate `NAME` of "+project.FileName)
	flags.StringVar(&f.cluster, "cluster", "", "use only the cluster `NAME`")
	flags.StringArrayVar(&f.bundles, "bundle", nil,
		"show only the bundles whose directory or name matches `GLOB`; may be repeated")
}

func (f *repoFlags) defineJudging(flags *pflag.FlagSet) {
	flags.BoolVar(&f.requireSchemas, "require-schemas", false,
		"make an error of each resource that has no schema, and so cannot be checked")
	flags.StringVar(&f.nodesFile, "nodes", "",
		"`FILE` that kubectl get nodes -o yaml printed: see which nodes get a pod of each DaemonSet")
}

func (f *repoFlags) defineGates(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.failOn, "fail-on", nil,
		"exit 1 if the report has any `KIND` of "+strings.Join(diff.Gates(), ", "))
	flags.StringSliceVar(&f.dataKinds, "data-kinds", nil,
		"deleting a resource of this `KIND.GROUP` loses data, as it does for a claim")
}

func (f *repoFlags) defineMirrors(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.mirrors, "chart-mirror", nil,
		"take what has an address that starts with FROM from another address or a directory; `FROM=TO`, may be repeated")
}

func (f *repoFlags) defineShared(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.clusters, "clusters", nil,
		"file or directory `PATH` of objects that describe the clusters or exist on them; may be repeated")
	f.roots = map[string]*[]string{}
	for _, kind := range sources.Kinds() {
		if kind.Flag != "" {
			f.roots[kind.Flag] = flags.StringArray(kind.Flag, nil, kind.Usage+"; may be repeated")
		}
	}
	flags.StringArrayVar(&f.repoURLs, "repo-url", nil,
		"`URL` by which Flux or Argo CD names this repository, beside its git remotes; may be repeated")
	flags.StringSliceVar(&f.overlays, "overlay", nil, "apply the overlay `NAME` last; may be repeated")
	flags.StringVar(&f.config, "config", "", "`FILE` of Strata and ManagedResource documents that reach everything")
	flags.StringVar(&f.charts, "charts", "", "`DIR` of the remote charts and sources that strata fetch downloads")
	flags.StringVar(&f.loadRestrictor, "load-restrictor", "",
		"with the `MODE` "+unrestricted+", a kustomization may name any file in the directory (default "+rootOnly+")")
	flags.StringVar(&f.kubeVersion, "kube-version", "",
		"`VERSION` of Kubernetes that the clusters run (charts see "+apis.Newest.String()+" without it)")
	flags.StringSliceVar(&f.apiVersions, "api-versions", nil,
		"`LIST` of the add-on APIs that the clusters serve, such as example.com/v1,example.com/v1/Widget")
	flags.StringArrayVar(&f.crds, "crds", nil,
		"file or directory `PATH` of CRDs that the input lacks, or a catalogue of JSON Schemas; may be repeated")
	flags.StringVarP(&f.namespace, "namespace", "n", "",
		"resources that state no namespace will be installed in `NAME`; it is not written into them")
	flags.StringVar(&f.name, "name", "",
		"start release names with `NAME` if no GitRepo names them (default the directory's name)")
	flags.BoolVar(&f.strict, "strict", false, "fail on a warning")
	flags.BoolVar(&f.lenient, "lenient", false, "only warn of the mistakes that Fleet ignores")
	flags.StringSliceVar(&f.accept, "accept", nil,
		"count the findings with the code `CODE`, and neither print nor fail on them; may be repeated")
}

func (f *repoFlags) completeCluster(
	_ *cobra.Command, args []string, _ string,
) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	p, _ := readProject(dirOf(args), "") // a file with faults offers no names
	estates, _ := f.forEstates(p)
	for _, estate := range estates {
		inventory, _, _ := estate.readInventory(".", &yamlio.Budget{})
		for _, cluster := range inventory.Clusters {
			names = append(names, cluster.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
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
