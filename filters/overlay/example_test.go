package overlay_test

import (
	"fmt"
	"log"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters/overlay"
)

func ExampleFilter() {
	web := yaml.MustParse(`apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    config.kubernetes.io/path: web.yaml
spec:
  replicas: 1 # more in production
`)
	items, err := overlay.Filter{
		Files:            map[string]overlay.File{"overlays/prod/web_patch.yaml": {Text: []byte("spec: {replicas: 3}")}},
		Overlays:         []overlay.Name{{Name: "prod"}},
		DefaultNamespace: "shop",
	}.Filter([]*yaml.RNode{web})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(items[0].MustString())
	// Output:
	// apiVersion: apps/v1
	// kind: Deployment
	// metadata:
	//   name: web
	//   namespace: shop
	//   annotations:
	//     config.kubernetes.io/path: web.yaml
	// spec:
	//   replicas: 3 # more in production
}
