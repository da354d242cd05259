package cli

import (
	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/internal/kube/live"
)

// liveFlags say which cluster templates read from.
type liveFlags struct {
	enabled             bool
	kubeconfig, context string
}

func (f *liveFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.enabled, "live", false,
		"read the Namespaces and template data that the input lacks from a cluster")
	flags.StringVar(&f.kubeconfig, "kubeconfig", "",
		"with --live: the kubeconfig `FILE` (default $KUBECONFIG, or ~/.kube/config)")
	flags.StringVar(&f.context, "context", "", "with --live: the kubeconfig's context `NAME` (default its current one)")
}

// connect returns nil without --live.
func (f *liveFlags) connect() (*live.Cluster, error) {
	switch {
	case f.enabled:
		return live.Connect(f.kubeconfig, f.context)
	case f.kubeconfig != "" || f.context != "":
		return nil, usageErrorf("--kubeconfig and --context say which cluster --live reads; add --live")
	default:
		return nil, nil
	}
}
