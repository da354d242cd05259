package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/strata-krm/strata/internal/krm/schema"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of the config, for editors",
		Long: `Schema prints a JSON Schema of Strata and ManagedResource documents and of
.strata.yaml. An editor with the YAML language server uses it for a file that
starts with

  # yaml-language-server: $schema=strata.schema.json`,
		Example: `  strata schema > strata.schema.json`,
		Args:    wantArgs(0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := io.WriteString(command.OutOrStdout(), schema.JSON())
			return err
		},
	}
}
