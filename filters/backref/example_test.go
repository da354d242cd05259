package backref_test

import (
	"fmt"
	"log"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters/backref"
)

func ExampleFinder_References() {
	finder, err := backref.NewFinder(backref.NbrSlice{{
		Gvk:       resid.Gvk{Kind: "ConfigMap"},
		Referrers: types.FsSlice{{Path: `metadata/annotations/example.com\/settings`}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	pod := yaml.MustParse(`
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: shop
  annotations: {example.com/settings: defaults}
spec:
  volumes:
  - {name: tls, secret: {secretName: site}}
`)
	index := backref.NewIndex([]*yaml.RNode{
		yaml.MustParse(`{apiVersion: v1, kind: Secret, metadata: {name: site, namespace: shop}}`),
		yaml.MustParse(`{apiVersion: v1, kind: Secret, metadata: {name: site, namespace: depot}}`),
	})
	for _, ref := range finder.References(pod) {
		fmt.Printf("%s: %s %s, %d in the input\n", ref.Path, ref.Kind, ref.Name, len(index.Resolve(pod, ref)))
	}
	// Output:
	// spec.volumes[0].secret.secretName: Secret site, 1 in the input
	// metadata.annotations["example.com/settings"]: ConfigMap defaults, 0 in the input
}
