// Library is the no-op function with Strata's Go API between its reader and its writer.
package main

import (
	"log"
	"os"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/strata-krm/strata/fn"
)

func main() {
	stream := &kio.ByteReadWriter{
		Reader: os.Stdin, Writer: os.Stdout, OmitReaderAnnotations: true, KeepReaderAnnotations: true,
	}
	err := kio.Pipeline{
		Inputs: []kio.Reader{stream}, Filters: []kio.Filter{fn.Pipeline{}}, Outputs: []kio.Writer{stream},
	}.Execute()
	if err != nil {
		log.Fatal(err)
	}
}
