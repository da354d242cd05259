package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func runFunction(command *cobra.Command, _ []string) error {
	if isTerminal(command.InOrStdin()) {
		return command.Help()
	}
	limit, err := maxInput()
	if err != nil {
		return err
	}
	flags := flagsOfFunction()
	options := render.Options{BuildOptions: render.BuildOptions{KubeVersion: flags.kubeVersion}}
	if options.Definitions, err = flags.readDefinitions(&yamlio.Budget{MaxBytes: limit}); err != nil {
		return fmt.Errorf("STRATA_CRDS: %w", err)
	}
	function := fn.Function{
		MaxInput: limit, Config: os.Getenv("API_CONFIG"), RenderSource: renderSource,
		Check: flags.newChecker(options).AfterStages,
	}
	return function.Run(command.InOrStdin(), command.OutOrStdout(), command.ErrOrStderr())
}

// flagsOfFunction reads the environment, since a function has no flags.
func flagsOfFunction() repoFlags {
	return repoFlags{
		charts: os.Getenv("STRATA_CHARTS"), kubeVersion: os.Getenv("STRATA_KUBE_VERSION"),
		crds: filepath.SplitList(os.Getenv("STRATA_CRDS")),
	}
}

// renderSource serves spec.source.
func renderSource(dir string, config fn.Config, record *filters.Record) ([]*yaml.RNode, error) {
	flags := flagsOfFunction()
	options, err := flags.options(dir)
	if err != nil {
		return nil, err
	}
	root, err := openDir(dir)
	if err != nil {
		return nil, err
	}
	// The root stays open, since the function's later stages may read an inventory from it.
	return render.ForFunction(root.FS(), options, config, record)
}
