package cli

import (
	"os"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/render"
)

func runFunction(command *cobra.Command, _ []string) error {
	if isTerminal(command.InOrStdin()) {
		return command.Help()
	}
	limit, err := maxInput()
	if err != nil {
		return err
	}
	function := fn.Function{
		MaxInput: limit, Config: os.Getenv("API_CONFIG"), RenderSource: renderSource,
		Check: newChecker(render.Options{BuildOptions: render.BuildOptions{KubeVersion: os.Getenv("STRATA_KUBE_VERSION")}}).AfterStages,
	}
	return function.Run(command.InOrStdin(), command.OutOrStdout(), command.ErrOrStderr())
}

// renderSource serves spec.source. A function has no flags, so the environment names the chart cache.
func renderSource(dir string, config fn.Config, record *filters.Record) ([]*yaml.RNode, error) {
	flags := repoFlags{charts: os.Getenv("STRATA_CHARTS"), kubeVersion: os.Getenv("STRATA_KUBE_VERSION")}
	options, err := flags.options(dir)
	if err != nil {
		return nil, err
	}
	root, err := openDir(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return render.ForFunction(root.FS(), options, config, record)
}
