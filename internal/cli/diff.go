package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/project"
	"github.com/strata-krm/strata/internal/review/diff"
)

type diffFlags struct {
	repoFlags
	output   outputFlags
	base     string
	exitCode bool
}

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	command := &cobra.Command{
		Use:   "diff (OLD NEW | [DIR] --base REV)",
		Short: "Say what a change does to every cluster",
		Long: `Diff renders two versions of a directory for every cluster, and shows each change
once, with the clusters that get it. What needs a person comes first: refused
updates, uninstalls, lost data, new findings and restarts.`,
		Example: `  strata diff --base main
  strata diff ./repo --base main --clusters clusters.yaml
  strata diff ./repo --base origin/main --clusters clusters.yaml -o markdown > /tmp/comment.md
  strata diff ./repo --base origin/main --clusters clusters.yaml -o html > /tmp/review.html
  strata diff ./repo --base main --fail-on immutable,uninstall,data-loss
  strata diff ./old ./new --nodes nodes.yaml`,
		Args: func(command *cobra.Command, args []string) error {
			if flags.base != "" {
				return wantDir("one directory with --base")(command, args)
			}
			return wantArgs(2, "two directories, or --base")(command, args)
		},
		RunE: flags.run,
	}
	flags.register(command, flags.defineJudging, flags.defineGates)
	flags.output.register(command, "text, json, markdown for a pull-request comment, or html for a browser", htmlFormat)
	command.Flags().StringVar(&flags.base, "base", "",
		"compare DIR with the merge base of `REV` and HEAD, as a pull request does")
	command.Flags().BoolVar(&flags.exitCode, "exit-code", false, "exit 3 if there are differences")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("fail-on",
		cobra.FixedCompletions(diff.Gates(), cobra.ShellCompDirectiveNoFileComp)))
	return command
}

func (f *diffFlags) run(command *cobra.Command, args []string) error {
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
		both = twoDirs(f.repoFlags, args[0], args[1])
	} else if both, err = sinceRevision(command.Context(), f.repoFlags, dirOf(args), f.base); err != nil {
		return nil, err
	}
	defer both.close()
	defer f.suggestInit(command.ErrOrStderr(), both.current.dir)
	old, current, err := both.open(nil)
	if err != nil {
		return nil, err
	}
	f.failOn, f.dataKinds = both.gates()
	options := diff.Options{Checker: both.newChecker(), ShowSecrets: f.output.showSecrets, DataKinds: f.dataKinds}
	options.ProjectFile, options.Projects, options.Unread = project.FileName, both.documents, both.unmatched()
	if options.Nodes, err = both.current.repo.flags.nodesOf(longer(current.Clusters, old.Clusters)); err != nil {
		return nil, err
	}

	advance, end := showProgress(command.ErrOrStderr(), "compared", len(current.Clusters))
	var warnings warningTally
	var faults, oldFaults tally
	old.Rendered = func(_ *filters.Record, found []finding.Finding, clusters []model.Cluster) {
		oldFaults.add(found, clusters)
	}
	current.Rendered = func(record *filters.Record, found []finding.Finding, clusters []model.Cluster) {
		warnings.add(record, clusters)
		faults.add(found, clusters)
		advance(len(clusters))
	}
	report, err := diff.Compare(old, current, options)
	end()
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
