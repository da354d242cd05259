package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

type renderFlags struct {
	repoFlags
	out          string
	check        bool
	watch        bool
	allowEmpty   bool
	removalHooks bool
	live         liveFlags
}

func newRenderCommand() *cobra.Command {
	var flags renderFlags
	command := &cobra.Command{
		Use:   "render [DIR|-]",
		Short: "Render a directory, or a stream of manifests",
		Long: `Render prints the manifests that a cluster gets from DIR: plain manifests with
their overlays, kustomizations and Helm charts, as Fleet, Flux or Argo CD would
deploy them. Then it applies the Strata and ManagedResource documents in DIR.
With - it reads a stream of manifests from standard input.`,
		Example: `  strata render ./app --overlay prod
  strata render ./repo --clusters clusters.yaml --cluster eu-1
  strata render ./repo --clusters clusters.yaml --out rendered
  strata render ./repo --clusters clusters.yaml --out rendered --check
  strata render . --kustomize 'apps/*/overlays/*' --cluster prod
  strata render ./app --live --watch --out rendered
  helm template ./chart | strata render - --config strata.yaml`,
		Args: wantDir("one directory, or - for standard input"),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command, dirOf(args)) },
	}
	flags.register(command)
	command.Flags().StringVar(&flags.out, "out", "", "write every cluster's manifests below `DIR`")
	command.Flags().BoolVar(&flags.check, "check", false, "with --out: write nothing, and exit 3 if it is out of date")
	command.Flags().BoolVar(&flags.watch, "watch", false,
		"with --out: render again after every change, until interrupted")
	command.Flags().BoolVar(&flags.allowEmpty, "allow-empty", false,
		"with -: take empty input, and print a comment for an empty result, as Helm needs of a post-renderer")
	command.Flags().BoolVar(&flags.removalHooks, "removal-hooks", false,
		"also print the Helm hooks that run only when a release is deleted or rolled back")
	flags.live.register(command)
	return command
}

func (f *renderFlags) run(command *cobra.Command, dir string) error {
	switch {
	case f.check && f.out == "":
		return usageErrorf("--check compares with a directory; name it with --out")
	case f.out != "" && dir == "-":
		return usageErrorf("--out needs a directory to render, not standard input")
	case f.out != "" && len(f.bundles) > 0:
		return usageErrorf("--out writes all bundles of a cluster, and would remove those that --bundle leaves out")
	case f.allowEmpty && dir != "-":
		return usageErrorf("--allow-empty is for standard input")
	case f.watch && f.out == "":
		return usageErrorf("--watch keeps a directory up to date; name it with --out")
	case f.watch && f.check:
		return usageErrorf("--check writes nothing, so there is nothing to --watch for; give one of them")
	}
	cluster, err := f.live.connect()
	if err != nil {
		return err
	}
	if cluster != nil {
		f.lookup = cluster.Snapshot(command.Context())
	}
	f.adjust = func(options *render.Options) {
		options.ForApplying, options.KeepRemovalHooks, options.OwnRandomness = true, f.removalHooks, f.out != ""
	}
	switch {
	case f.watch:
		return f.renderOnChanges(command.Context(), dir, cluster, command.ErrOrStderr())
	case f.out != "":
		return renderOut(&f.repoFlags, dir, f.out, f.check, command.ErrOrStderr())
	case dir == "-":
		return f.printStream(command)
	}
	if err = f.printDir(command, dir); err != nil {
		f.suggestInit(command.ErrOrStderr(), dir)
	}
	return err
}

func (f *renderFlags) printDir(command *cobra.Command, dir string) error {
	repo, err := f.open(dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	cluster, err := repo.flags.only(repo.chosen, ", or write all with --out DIR")
	if err != nil {
		return err
	}
	return printResult(command, repo.Render(cluster))
}

func (f *renderFlags) printStream(command *cobra.Command) error {
	// Helm 4 sets the variable for a post-renderer.
	// It sends nothing for a chart with no output, and refuses an empty answer.
	allowEmpty := f.allowEmpty || os.Getenv("HELM_PLUGIN_NAME") != ""
	f.adjust = func(options *render.Options) { options.AllowEmpty = allowEmpty }
	result, _, err := f.renderStream(command.InOrStdin())
	if err == nil {
		err = printResult(command, result)
	}
	if err == nil && allowEmpty && len(result.Items()) == 0 {
		_, err = io.WriteString(command.OutOrStdout(), "# no resources\n")
	}
	return err
}

// printResult prints all of a cluster's manifests, or after a fault none.
func printResult(command *cobra.Command, result *render.Result) error {
	printRecord(command.ErrOrStderr(), result.Record)
	if result.Err != nil {
		return result.Err
	}
	text, err := yamlio.Stream(result.Shown())
	if err != nil {
		return err
	}
	_, err = command.OutOrStdout().Write(text)
	return err
}
