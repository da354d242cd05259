package rename_test

import (
	"log"
	"os"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/strata-krm/strata/filters/rename"
)

func ExampleFilter() {
	err := kio.Pipeline{
		Inputs: []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(`
apiVersion: v1
kind: ConfigMap
metadata:
  name: alice
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: alice
    configMap:
      name: alice # the settings
`)}},
		Filters: []kio.Filter{rename.Filter{Rules: []rename.Rule{{Kind: "ConfigMap", Name: "alice", To: "bob"}}}},
		Outputs: []kio.Writer{kio.ByteWriter{Writer: os.Stdout}},
	}.Execute()
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// apiVersion: v1
	// kind: ConfigMap
	// metadata:
	//   name: bob
	// ---
	// apiVersion: v1
	// kind: Pod
	// metadata:
	//   name: web
	// spec:
	//   volumes:
	//   - name: alice
	//     configMap:
	//       name: bob # the settings
}
