package cli

import "github.com/spf13/cobra"

// addCompletion adds cobra's command, which writes to the stream that root has now.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			// For an unknown shell cobra would print its help and succeed, and the shell would run that.
			command.RunE = func(*cobra.Command, []string) error {
				return usageErrorf("completion takes bash, fish, powershell or zsh")
			}
		}
	}
}
