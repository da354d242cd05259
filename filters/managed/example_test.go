package managed_test

import (
	"log"
	"os"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/strata-krm/strata/filters/managed"
)

func ExampleFilter() {
	accounts := managed.Resource{Name: "accounts", Spec: managed.Spec{
		NamespaceSelector: managed.NamespaceSelector{Regex: "^dev-"},
		Template: managed.Template{Literal: `
apiVersion: v1
kind: ServiceAccount
metadata:
  name: deployer
  namespace: {{ .Namespace.Name }}
`},
	}}
	err := kio.Pipeline{
		Inputs: []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(`
apiVersion: v1
kind: Namespace
metadata:
  name: dev-a
`)}},
		Filters: []kio.Filter{managed.Filter{Resources: []managed.Resource{accounts}}},
		Outputs: []kio.Writer{kio.ByteWriter{Writer: os.Stdout}},
	}.Execute()
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// apiVersion: v1
	// kind: Namespace
	// metadata:
	//   name: dev-a
	// ---
	// apiVersion: v1
	// kind: ServiceAccount
	// metadata:
	//   name: deployer
	//   namespace: dev-a
}
