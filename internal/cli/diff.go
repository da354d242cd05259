package cli

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/review/diff"
)

type diffFlags struct {
	repoFlags
	output            outputFlags
	base, nodesFile   string
	exitCode          bool
	failOn, dataKinds []string
}

// dataKind matches a kind with its group, or a core kind alone.
var dataKind = regexp.MustCompile(`^[A-Za-z]\w*(\.[-a-z0-9]+)*$`)

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	command := &cobra.Command{
		Use:   "diff (OLD NEW | DIR --base REV)",
		Short: "Say what a change does to every cluster",
		Long: `Diff renders two versions of a directory for every cluster, and shows each change
once, with the clusters that get it. What needs a person comes first: refused
updates, uninstalls, lost data, new findings and restarts.`,
		Example: `  strata diff ./repo --base main --clusters clusters.yaml
  strata diff ./repo --base origin/main --clusters clusters.yaml -o markdown > comment.md
  strata diff ./repo --base origin/main --clusters clusters.yaml -o html > review.html
  strata diff ./repo --base main --fail-on immutable,uninstall,data-loss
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
	flags.registerRequireSchemas(command)
	flags.output.register(command, "text, json, markdown for a pull-request comment, or html for a browser", htmlFormat)
	command.Flags().StringVar(&flags.base, "base", "",
		"compare DIR with the merge base of `REV` and HEAD, as a pull request does")
	command.Flags().StringVar(&flags.nodesFile, "nodes", "",
		"`FILE` that kubectl get nodes -o yaml printed: count the nodes on which DaemonSets roll")
	command.Flags().BoolVar(&flags.exitCode, "exit-code", false, "exit 3 if there are differences")
	command.Flags().StringSliceVar(&flags.failOn, "fail-on", nil,
		"exit 1 if the report has any `KIND` of "+strings.Join(diff.Gates(), ", "))
	command.Flags().StringSliceVar(&flags.dataKinds, "data-kinds", nil,
		"deleting a resource of this `KIND.GROUP` loses data, as it does for a claim")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("fail-on",
		cobra.FixedCompletions(diff.Gates(), cobra.ShellCompDirectiveNoFileComp)))
	return command
}

func (f *diffFlags) run(command *cobra.Command, args []string) error {
	for _, gate := range f.failOn {
		if !slices.Contains(diff.Gates(), gate) {
			return usageErrorf("--fail-on has no %q; the kinds are %s", gate, strings.Join(diff.Gates(), ", "))
		}
	}
	for _, kind := range f.dataKinds {
		if !dataKind.MatchString(kind) {
			return usageErrorf("--data-kinds takes a kind and its API group, as in Cluster.postgresql.cnpg.io, not %q", kind)
		}
	}
	report, err := f.compare(command, args)
	if report == nil {
		return f.output.printFailure(command.OutOrStdout(), err)
	}
	err = errors.Join(err, report.Gate(f.failOn, f.exitCode))
	err = errors.Join(err, f.output.print(command.OutOrStdout(), report))
	if err == nil && f.exitCode && report.Differs() {
		return errDifferent
	}
	return err
}

// compare prints the new side's warnings. It returns no report if a side cannot be opened.
func (f *diffFlags) compare(command *cobra.Command, args []string) (*diff.Report, error) {
	var both *sides
	var err error
	if f.base == "" {
		both = twoDirs(f.repoFlags, args[0], args[1], f.nodesFile)
	} else if both, err = sinceRevision(command.Context(), f.repoFlags, args[0], f.base, f.nodesFile); err != nil {
		return nil, err
	}
	defer both.close()
	old, current, err := both.open(nil)
	if err != nil {
		return nil, err
	}
	options := diff.Options{
		Checker: both.current.flags.newChecker(both.options), ShowSecrets: f.output.showSecrets, DataKinds: f.dataKinds,
	}
	if f.nodesFile != "" {
		if _, err := f.only(longer(current.Clusters, old.Clusters), ", since --nodes describes one"); err != nil {
			return nil, err
		}
		if options.Nodes, err = readNodes(f.nodesFile); err != nil {
			return nil, err
		}
	}

	var warnings warningTally
	var faults, oldFaults tally
	old.Rendered = func(_ *filters.Record, found []finding.Finding, clusters []model.Cluster) {
		oldFaults.add(found, clusters)
	}
	current.Rendered = func(record *filters.Record, found []finding.Finding, clusters []model.Cluster) {
		warnings.add(record, clusters)
		faults.add(found, clusters)
	}
	report, err := diff.Compare(old, current, options)
	if err != nil {
		return nil, err
	}
	warnings.print(command.ErrOrStderr(), report.Clusters)
	err = faults.err(report.Clusters)
	for _, fault := range finding.Split(oldFaults.err(report.Clusters)) {
		if !slices.Contains(finding.Split(err), fault) {
			err = errors.Join(err, old.Relabel(fault))
		}
	}
	return &report, err
}

func longer(a, b []model.Cluster) []model.Cluster {
	if len(b) > len(a) {
		return b
	}
	return a
}
