package rename_test

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/filters/rename"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/testkit"
)

func TestConfigTypesRoundTripThroughKubernetesYAML(t *testing.T) {
	const text = `nameReference:
- fieldSpecs:
  - create: true
    group: b.example
    kind: Referrer
    path: spec/target
    version: v2
  group: a.example
  kind: Target
  version: v1
renames:
- group: core
  hash: true
  kind: Secret
  name: a
  namespace: shop
  prefix: p-
  suffix: -s
  to: b
`
	var config struct {
		NameReference backref.NbrSlice `json:"nameReference"`
		Renames       []rename.Rule    `json:"renames"`
	}
	if err := yaml.UnmarshalStrict([]byte(text), &config); err != nil {
		t.Fatal(err)
	}
	written, err := yaml.Marshal(config)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, string(written), text)
}
