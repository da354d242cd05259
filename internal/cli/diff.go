package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/bundle"
	"github.com/strata-krm/strata/internal/diff"
	"github.com/strata-krm/strata/internal/fleet"
)

type diffFlags struct {
	repoFlags
	output          outputFlags
	base, nodesFile string
	exitCode        bool
}

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	command := &cobra.Command{
		Use:   "diff (OLD NEW | DIR --base REV)",
		Short: "Say what a change does to every cluster",
		Long: `Diff renders two versions of a directory for every cluster, and shows each change
once, with the clusters that get it and the workloads that it rolls.`,
		Example: `  strata diff ./repo --base main --clusters clusters.yaml
  strata diff ./repo --base origin/main --clusters clusters.yaml -o markdown > comment.md
  strata diff ./old ./new --nodes nodes.yaml`,
		Args: func(command *cobra.Command, args []string) error {
			if flags.base != "" {
				return wantArgs(1, "one directory with --base")(command, args)
			}
			return wantArgs(2, "two directories, or one and --base")(command, args)
		},
		RunE: flags.run,
	}
	flags.register(command)
	flags.output.register(command)
	command.Flags().StringVar(&flags.base, "base", "", "compare DIR with what the git revision `REV` has")
	command.Flags().StringVar(&flags.nodesFile, "nodes", "", "`FILE` that kubectl get nodes -o yaml printed: count the nodes on which DaemonSets roll")
	command.Flags().BoolVar(&flags.exitCode, "exit-code", false, "exit 3 if there are differences")
	return command
}

func (f *diffFlags) run(command *cobra.Command, args []string) error {
	var both *sides
	var err error
	if f.base == "" {
		both = twoDirs(f.repoFlags, args[0], args[1], f.nodesFile)
	} else if both, err = sinceRevision(command.Context(), f.repoFlags, args[0], f.base, f.nodesFile); err != nil {
		return err
	}
	defer both.close()
	old, current, err := both.open(nil)
	if err != nil {
		return err
	}
	options := diff.Options{ShowSecrets: f.output.showSecrets}
	if f.nodesFile != "" {
		if _, err := f.only(longer(current.Clusters, old.Clusters), ", since --nodes describes one"); err != nil {
			return err
		}
		if options.Nodes, err = readNodes(f.nodesFile); err != nil {
			return err
		}
	}

	var warnings, faults tally
	old.Rendered = func(result *bundle.Result, clusters []fleet.Cluster) {
		for _, b := range result.Bundles { // the old side's warnings are past, even in strict mode
			faults.add(filters.Messages(b.Err), clusters)
		}
	}
	current.Rendered = func(result *bundle.Result, clusters []fleet.Cluster) {
		warnings.add(result.Record.Warnings, clusters)
		faults.add(filters.Messages(result.Err), clusters)
	}
	report, err := diff.Compare(old, current, options)
	if err != nil {
		return err
	}
	printWarnings(command.ErrOrStderr(), warnings.messages(report.Clusters))
	err = errors.Join(f.output.print(command.OutOrStdout(), report), faults.err(report.Clusters))
	if err == nil && f.exitCode && report.Differs() {
		return errDifferent
	}
	return err
}

func longer(a, b []fleet.Cluster) []fleet.Cluster {
	if len(b) > len(a) {
		return b
	}
	return a
}
