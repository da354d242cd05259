// Strata renders one set of Kubernetes manifests for many clusters, nodes and
// namespaces, as a KRM function and as a command line.
package main

import (
	"io"
	"log"
	"os"

	_ "github.com/strata-krm/strata/cmd/strata/internal/lategc"
	"github.com/strata-krm/strata/internal/cli"
)

func main() {
	log.SetOutput(io.Discard) // Helm logs values, which may be secrets
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
