// Package cli is Strata's command line, one command to a file.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
)

// commands lists every command.
func commands() []*cobra.Command {
	return []*cobra.Command{
		newInitCommand(),
		newRenderCommand(),
		newCheckCommand(),
		newExplainCommand(),
		newDiffCommand(),
		newFetchCommand(),
		newSchemaCommand(),
		newVersionCommand(),
		newRelayCommand(),
	}
}

// The exit codes.
const (
	exitDone = iota
	exitRefused
	exitUsage
	exitDifferent
)

// usageError is a wrong command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errDifferent says that a command found differences, and has shown them.
var errDifferent = errors.New("there are differences")

// errReported says that a command refuses its input, and has shown why.
var errReported = errors.New("there are findings")

// Run runs the program, and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // for nil, cobra would read os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)
	// All that cobra refuses before a command starts is wrong usage.
	started := false
	for _, command := range append(root.Commands(), root) {
		refuseRepeats(command)
		if run := command.RunE; run != nil {
			command.RunE = func(command *cobra.Command, args []string) error {
				started = true
				return run(command, args)
			}
		}
	}
	command, err := root.ExecuteC()
	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case isUsage || !started:
		fmt.Fprintf(stderr, "error: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return exitUsage
	case err == errDifferent: //nolint:errorlint // joined with a fault, it is a refusal
		return exitDifferent
	case errors.Is(err, errReported):
		return exitRefused
	default:
		printFaults(stderr, err)
		return exitRefused
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "strata",
		Short: "One set of Kubernetes manifests for many clusters, nodes and namespaces",
		Long: `Strata renders, checks and diffs a Fleet, Flux, Argo CD or kustomize repository
for every cluster, offline. With no arguments it is a KRM function: it reads a
ResourceList on standard input and writes one.

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 differences found.`,
		Example: `  strata init && strata fetch && strata check
  strata diff --base main
  strata render ./app --overlay prod
  strata render ./repo --clusters clusters.yaml --out rendered
  helm template ./chart | strata render - --config strata.yaml
  kpt fn eval ./app --exec strata --fn-config strata.yaml`,
		Version:       versionText(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          runFunction,
	}
	root.SetVersionTemplate("strata {{.Version}}\n")
	root.SetHelpTemplate(helpTemplate)
	root.AddCommand(commands()...)
	return root
}

// helpTemplate opens with commands that can be pasted.
const helpTemplate = `{{with .Example}}Examples:
{{.}}

{{end}}{{or .Long .Short}}

Usage:
  {{.UseLine}}{{if .HasAvailableSubCommands}}
  {{.CommandPath}} COMMAND

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}

Flags:
{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}
`

// printFaults writes each independent fault on a line of its own.
func printFaults(stderr io.Writer, err error) {
	for _, fault := range finding.Split(err) {
		if fault.Text != errDifferent.Error() {
			fmt.Fprintf(stderr, "error: %v\n", fault)
		}
	}
}

func printWarnings(stderr io.Writer, warnings []filters.Message) {
	for _, warning := range warnings {
		fmt.Fprintf(stderr, "warning: %v\n", warning)
	}
}

// isTerminal reports whether a stream is a terminal.
func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// wantArgs refuses any other number of arguments, and says in words what they are.
func wantArgs(count int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != count {
			return usageErrorf("%s takes %s", command.Name(), what)
		}
		return nil
	}
}

// wantDir refuses more than one argument.
func wantDir(what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		return wantArgs(min(len(args), 1), what)(command, args)
	}
}
