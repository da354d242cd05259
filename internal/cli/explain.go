package cli

import (
	"errors"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/explain"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

type explainFlags struct {
	repoFlags
	output          outputFlags
	resource        string
	node, nodesFile string
	labels          []string
	values          bool
	key             string
}

func newExplainCommand() *cobra.Command {
	var flags explainFlags
	command := &cobra.Command{
		Use:   "explain [DIR|-]",
		Short: "Say what a cluster, a resource or a node gets, and why",
		Long: `Explain renders DIR for one cluster, and says which customization each bundle
chose and what each overlay file did. With a flag, it explains one resource,
the values of charts, one node, or all the nodes of the cluster.
With - it reads a stream of manifests.`,
		Example: `  strata explain ./repo --clusters clusters.yaml --cluster eu-1
  strata explain ./app --overlay prod --resource Deployment/web
  strata explain ./repo --bundle web --values --key replicas
  strata explain ./app --node worker-7 --label size=big
  helm template ./chart | strata explain - --config strata.yaml
  kubectl get nodes -o yaml > nodes.yaml && strata explain ./app --nodes nodes.yaml`,
		Args: wantDir("one directory, or - for standard input"),
		RunE: func(command *cobra.Command, args []string) error { return flags.run(command, dirOf(args)) },
	}
	flags.register(command)
	flags.output.register(command, "text, json, or markdown for a pull-request comment")
	command.Flags().StringVar(&flags.resource, "resource", "",
		"show each change to the resource `KIND/NAME` or KIND/NAMESPACE/NAME")
	command.Flags().StringVar(&flags.node, "node", "", "show what the node `NAME` runs")
	command.Flags().StringArrayVar(&flags.labels, "label", nil,
		"with --node: the node has the label `KEY=VALUE`; may be repeated")
	command.Flags().StringVar(&flags.nodesFile, "nodes", "",
		"`FILE` that kubectl get nodes -o yaml printed: show the nodes of each variant")
	command.Flags().BoolVar(&flags.values, "values", false, "show each chart's values, and the lines that set them")
	command.Flags().StringVar(&flags.key, "key", "", "with --values: show only the value at `PATH` and those below it")
	command.MarkFlagsMutuallyExclusive("resource", "values", "node")
	command.MarkFlagsMutuallyExclusive("resource", "values", "nodes")
	return command
}

// question turns a cluster's render into a report. With an error, the report may be nil.
type question func(*render.Result, model.Cluster) (report, error)

func (f *explainFlags) run(command *cobra.Command, dir string) error {
	result, answer, err := f.answer(command, dir)
	if result != nil {
		printRecord(command.ErrOrStderr(), result.Record)
		err = errors.Join(result.Err, err)
	}
	if answer == nil {
		f.suggestInit(command.ErrOrStderr(), dir)
		return f.output.printFailure(command.OutOrStdout(), err)
	}
	said := remarks{Warnings: finding.As(finding.Warning, result.Record.Warnings), Errors: fielddiff.Messages(err)}
	return errors.Join(err, f.output.print(command.OutOrStdout(), remarked{answer, said}))
}

// answer renders one cluster, and asks the question of the flags. With an error, either result may be nil.
func (f *explainFlags) answer(command *cobra.Command, dir string) (*render.Result, report, error) {
	ask, err := f.question()
	if err != nil {
		return nil, nil, err
	}
	if dir == "-" {
		result, cluster, err := f.renderStream(command.InOrStdin())
		if err != nil {
			return nil, nil, err
		}
		answer, err := ask(result, cluster)
		return result, answer, err
	}
	repo, err := f.open(dir, f.nodesFile)
	if err != nil {
		return nil, nil, err
	}
	defer repo.Close()
	cluster, err := repo.flags.only(repo.chosen, "")
	if err != nil {
		return nil, nil, err
	}
	result := repo.Render(cluster)
	answer, err := ask(result, cluster)
	return result, answer, err
}

func (f *explainFlags) question() (question, error) {
	switch {
	case len(f.labels) > 0 && f.node == "":
		return nil, usageErrorf("--label describes a node; name it with --node")
	case f.key != "" && !f.values:
		return nil, usageErrorf("--key picks one of a chart's values; add --values")
	case f.values:
		return f.aboutValues, nil
	case f.resource != "":
		return f.aboutResource()
	case f.node != "":
		return f.aboutNode()
	case f.nodesFile != "":
		return f.aboutNodes()
	default:
		return func(result *render.Result, cluster model.Cluster) (report, error) {
			return explain.Cluster(result, cluster), nil
		}, nil
	}
}

func (f *explainFlags) aboutValues(result *render.Result, _ model.Cluster) (report, error) {
	values, err := explain.Values(result, f.key, f.output.showSecrets)
	if err != nil && len(values.Charts) == 0 {
		return nil, err
	}
	return values, err
}

func (f *explainFlags) aboutResource() (question, error) {
	id, ok := explain.ParseName(f.resource)
	if !ok {
		return nil, usageErrorf("--resource %q is not KIND/NAME or KIND/NAMESPACE/NAME", f.resource)
	}
	return func(result *render.Result, _ model.Cluster) (report, error) {
		history, err := explain.Resource(result, id, f.output.showSecrets)
		if err != nil {
			return nil, err
		}
		return history, nil
	}, nil
}

func (f *explainFlags) aboutNode() (question, error) {
	node := &corev1.Node{}
	node.Name, node.Labels = f.node, map[string]string{corev1.LabelHostname: f.node}
	if f.nodesFile != "" {
		set, err := readNodes(f.nodesFile)
		if err != nil {
			return nil, err
		}
		if node = set.Named(f.node); node == nil {
			return nil, filters.Source{File: f.nodesFile}.Messagef(filters.ID{}, "", "there is no node %s; %s", f.node,
				structs.Suggest(f.node, nodes.Names(set.All())))
		}
	}
	for _, text := range f.labels {
		given, err := labels.ConvertSelectorToLabelsMap(text)
		if err != nil || len(given) == 0 {
			return nil, usageErrorf("--label %q is not a label, such as size=big", text)
		}
		node.Labels = labels.Merge(node.Labels, given)
	}
	return func(result *render.Result, _ model.Cluster) (report, error) {
		choices, err := explain.Node(result.Record, node, f.output.showSecrets)
		if err != nil || result.Err != nil && len(choices.DaemonSets) == 0 {
			return nil, err
		}
		return choices, nil
	}, nil
}

func (f *explainFlags) aboutNodes() (question, error) {
	set, err := readNodes(f.nodesFile)
	return func(result *render.Result, _ model.Cluster) (report, error) {
		tables, err := explain.Nodes(result, set)
		switch {
		case err != nil || result.Err != nil && len(tables.DaemonSets) == 0:
			return nil, err
		case result.Record.Policy == filters.Strict && tables.HasWarnings():
			return tables, errors.New("warnings about nodes fail the run in strict mode")
		default:
			return tables, nil
		}
	}, err
}
