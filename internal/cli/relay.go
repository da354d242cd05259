package cli

import (
	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/internal/build/kustomize"
)

// newRelayCommand returns what kustomize starts for a Strata config, when Strata itself builds the kustomization.
func newRelayCommand() *cobra.Command {
	return &cobra.Command{
		Use:     kustomize.RelayCommand + " SOCKET",
		Short:   "Pass a ResourceList to the strata process that is building a kustomization",
		Example: "  strata " + kustomize.RelayCommand + " /tmp/strata-1/s < list.yaml",
		Hidden:  true,
		Args:    wantArgs(1, "a socket, and is started by strata itself"),
		RunE: func(command *cobra.Command, args []string) error {
			return kustomize.Relay(args[0], command.InOrStdin(), command.OutOrStdout())
		},
	}
}
