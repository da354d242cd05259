package fn_test

import (
	"log"
	"os"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/strata-krm/strata/fn"
)

func ExamplePipeline() {
	const manifests = `apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
---
apiVersion: strata.krm/v1alpha1
kind: Strata
spec:
  renames:
  - {kind: ServiceAccount, prefix: eu-}
`
	err := kio.Pipeline{
		Inputs:  []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(manifests)}},
		Filters: []kio.Filter{fn.Pipeline{}},
		Outputs: []kio.Writer{kio.ByteWriter{Writer: os.Stdout}},
	}.Execute()
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// apiVersion: v1
	// kind: ServiceAccount
	// metadata:
	//   name: eu-web
}
