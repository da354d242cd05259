package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/sys/parallel"
)

type checkFlags struct {
	repoFlags
	format format
	live   liveFlags
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use:   "check [DIR|-]",
		Short: "Say whether every cluster would accept its manifests, with no cluster",
		Long: `Check renders every cluster, and gives the API server's verdict on each resource by
running the server's own code. It also finds references with no target, Helm
values that nothing reads, and all that render warns of. Each finding is printed
once, at the line that caused it. An error exits 1, and with --strict a warning too.
With - it reads a stream of manifests from standard input.`,
		Example: `  strata check
  strata check ./app --overlay prod
  strata check ./repo --clusters clusters.yaml --crds crds/ --kube-version 1.34
  strata check ./repo --clusters clusters.yaml -o sarif > strata.sarif
  helm template ./chart | strata check -`,
		Args: wantDir("one directory, or - for standard input"),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command, dirOf(args)) },
	}
	flags.register(command, flags.defineJudging)
	flags.live.register(command)
	flags.format.register(command,
		"text, json, markdown for a pull request, html for a browser, or sarif for code scanning", htmlFormat, sarifFormat)
	return command
}

// newChecker returns a checker for the clusters of options.
func (f *repoFlags) newChecker(options render.Options) *check.Checker {
	return check.New(check.Options{
		KubeVersion: options.KubeVersion, APIVersions: options.APIVersions, Namespace: options.Namespace,
		Existing:   slices.Concat(options.Definitions, options.Inventory.Objects),
		Partial:    f.isPart || f.cluster+f.pickedEstate != "" || len(options.Only)+len(options.Overlays) > 0,
		Catalogues: f.catalogues(), RequireSchemas: f.requireSchemas,
	})
}

func (f *checkFlags) run(command *cobra.Command, dir string) error {
	report, err := f.check(command, dir)
	defer f.suggestInit(command.ErrOrStderr(), dir)
	if _, isUsage := errors.AsType[usageError](err); isUsage || err != nil && f.format == textFormat {
		return err
	}
	if err != nil { // a program that reads the report learns of the fault from it
		return errors.Join(err, f.print(command.OutOrStdout(), check.Refused(err), dir))
	}
	if err := f.print(command.OutOrStdout(), report, dir); err != nil {
		return err
	}
	fmt.Fprint(command.ErrOrStderr(), report.Summary()+"\n"+finding.AcceptedLine(report.Accepted))
	if report.Fails() {
		return errReported
	}
	return nil
}

// check returns an error only for a fault that keeps every cluster from being rendered.
func (f *checkFlags) check(command *cobra.Command, dir string) (check.Report, error) {
	check.Prepare()
	cluster, err := f.live.connect()
	if err != nil {
		return check.Report{}, err
	}
	if cluster != nil {
		f.lookup = cluster.Snapshot(command.Context())
	}
	// The survey judges Strata's own changes with the rest, so that an invalid one hides nothing.
	f.adjust = func(options *render.Options) { options.Check = nil }
	if dir == "-" {
		return f.checkStream(command.InOrStdin())
	}
	repo, err := f.open(dir)
	if err != nil {
		return check.Report{}, err
	}
	defer repo.Close()
	set, err := repo.flags.nodesOf(repo.chosen)
	if err != nil {
		return check.Report{}, err
	}
	survey := repo.newChecker().NewSurvey(set)
	advance, end := showProgress(command.ErrOrStderr(), "checked", len(repo.chosen))
	defer end()
	repo.RenderAll(repo.chosen, func(result *render.Result, clusters []model.Cluster) {
		survey.Add(result, clusters)
		advance(len(clusters))
	})
	return survey.Report(), nil
}

// checkStream renders one stream for each cluster, as the configs in it may give each its own overlays.
func (f *checkFlags) checkStream(stdin io.Reader) (check.Report, error) {
	options, err := f.options("-")
	if err != nil {
		return check.Report{}, err
	}
	chosen, err := f.choose(options.Inventory.Clusters)
	set, nodesErr := f.nodesOf(chosen)
	if err = cmp.Or(err, nodesErr); err != nil {
		return check.Report{}, err
	}
	survey := f.newChecker(options).NewSurvey(set)
	if len(chosen) == 0 {
		survey.Add(render.Stream(stdin, nil, options), []model.Cluster{{}})
		return survey.Report(), nil
	}
	text, err := options.Budget.ReadAll(stdin)
	if err != nil {
		return check.Report{}, filters.Source{Stream: "stdin"}.Locate(filters.ID{}, err)
	}
	parallel.Each(len(chosen), func(i int) {
		own := options
		own.Budget = options.Budget.Fresh()
		survey.Add(render.Stream(bytes.NewReader(text), &chosen[i], own), chosen[i:i+1])
	})
	return survey.Report(), nil
}

// nodesOf reads --nodes, if it is given.
func (f *repoFlags) nodesOf(chosen []model.Cluster) (*nodes.Set, error) {
	if f.nodesFile == "" {
		return nil, nil
	}
	if len(chosen) > 1 {
		_, err := f.only(chosen, ", since --nodes has the nodes of one")
		return nil, err
	}
	return readNodes(f.nodesFile)
}

func (f *checkFlags) print(stdout io.Writer, report check.Report, dir string) error {
	if f.format == sarifFormat {
		return printSARIF(stdout, report, dir)
	}
	return f.format.print(stdout, report)
}
