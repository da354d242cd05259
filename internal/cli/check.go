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
	format    format
	nodesFile string
	live      liveFlags
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use:   "check DIR|-",
		Short: "Say whether every cluster would accept its manifests, with no cluster",
		Long: `Check renders every cluster, and gives the API server's verdict on each resource by
running the server's own code. It also finds references with no target, Helm
values that nothing reads, and all that render warns of. Each finding is printed
once, at the line that caused it. An error exits 1, and with --strict a warning too.
With - it reads a stream of manifests from standard input.`,
		Example: `  strata check ./app --overlay prod
  strata check ./repo --clusters clusters.yaml --crds crds/ --kube-version 1.34
  strata check ./repo --clusters clusters.yaml -o sarif > strata.sarif
  helm template ./chart | strata check -`,
		Args: wantArgs(1, "a directory, or - for standard input"),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command, args[0]) },
	}
	flags.register(command)
	flags.registerRequireSchemas(command)
	flags.live.register(command)
	flags.format.register(command,
		"text, json, markdown for a pull request, html for a browser, or sarif for code scanning", htmlFormat, sarifFormat)
	command.Flags().StringVar(&flags.nodesFile, "nodes", "",
		"`FILE` that kubectl get nodes -o yaml printed: check that each node gets one pod")
	return command
}

// newChecker returns a checker for the clusters of options.
func (f *repoFlags) newChecker(options render.Options) *check.Checker {
	return check.New(check.Options{
		KubeVersion: options.KubeVersion, APIVersions: options.APIVersions, Namespace: options.Namespace,
		Existing:   slices.Concat(options.Definitions, options.Inventory.Objects),
		Partial:    f.cluster != "" || len(options.Only)+len(options.Overlays) > 0,
		Catalogues: f.catalogues(), RequireSchemas: f.requireSchemas,
	})
}

func (f *checkFlags) run(command *cobra.Command, dir string) error {
	report, err := f.check(command, dir)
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
	var set *nodes.Set
	cluster, err := f.live.connect()
	if err == nil && f.nodesFile != "" {
		set, err = readNodes(f.nodesFile)
	}
	if err != nil {
		return check.Report{}, err
	}
	if cluster != nil {
		f.lookup = cluster.Snapshot(command.Context())
	}
	var survey *check.Survey
	f.adjust = func(options *render.Options) {
		// The survey judges Strata's own changes with the rest, so that an invalid one hides nothing.
		options.Check = nil
		survey = f.newChecker(*options).NewSurvey(set)
	}
	add := func(result *render.Result, clusters []model.Cluster) { survey.Add(result, clusters) }
	if dir == "-" {
		err = f.renderAllOfStream(command.InOrStdin(), add)
	} else {
		err = f.renderAll(dir, add)
	}
	if err != nil {
		return check.Report{}, err
	}
	return survey.Report(), nil
}

func (f *checkFlags) renderAll(dir string, done func(*render.Result, []model.Cluster)) error {
	repo, err := f.open(dir, f.nodesFile)
	if err != nil {
		return err
	}
	defer repo.Close()
	if err := f.refuseNodesOfMany(repo.chosen); err != nil {
		return err
	}
	repo.RenderAll(repo.chosen, done)
	return nil
}

// renderAllOfStream renders one stream for each cluster, as the configs in it may give each its own overlays.
func (f *checkFlags) renderAllOfStream(stdin io.Reader, done func(*render.Result, []model.Cluster)) error {
	options, err := f.options("-")
	if err != nil {
		return err
	}
	if len(options.Inventory.Clusters) == 0 {
		done(render.Stream(stdin, nil, options), []model.Cluster{{}})
		return nil
	}
	chosen, err := f.choose(options.Inventory.Clusters)
	if err = cmp.Or(err, f.refuseNodesOfMany(chosen)); err != nil {
		return err
	}
	text, err := options.Budget.ReadAll(stdin)
	if err != nil {
		return filters.Source{Stream: "stdin"}.Locate(filters.ID{}, err)
	}
	parallel.Each(len(chosen), func(i int) {
		own := options
		own.Budget = options.Budget.Fresh()
		done(render.Stream(bytes.NewReader(text), &chosen[i], own), chosen[i:i+1])
	})
	return nil
}

func (f *checkFlags) refuseNodesOfMany(chosen []model.Cluster) (err error) {
	if f.nodesFile != "" {
		_, err = f.only(chosen, ", since --nodes has the nodes of one")
	}
	return err
}

func (f *checkFlags) print(stdout io.Writer, report check.Report, dir string) error {
	if f.format == sarifFormat {
		return printSARIF(stdout, report, dir)
	}
	return f.format.print(stdout, report)
}
