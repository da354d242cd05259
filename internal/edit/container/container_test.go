package container

import (
	"errors"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func TestSettings(t *testing.T) {
	type settingCase struct {
		In    *yaml.Node `json:"in"`
		Env   *yaml.Node `json:"env"`
		Args  *yaml.Node `json:"args"`
		Want  *yaml.Node `json:"want"`
		Error string     `json:"error"`
	}
	testkit.Cases(t, "testdata/settings.yaml", func(t *testing.T, c settingCase) {
		var err error
		for name, value := range tree.Pairs(c.Env) {
			err = errors.Join(err, SetVariable(c.In, name.Value, value))
		}
		for name, value := range tree.Pairs(c.Args) {
			err = errors.Join(err, SetFlag(c.In, name.Value, value))
		}
		if c.Error != "" {
			testkit.Refused(t, err, c.Error)
		} else if err != nil {
			t.Fatal(err)
		}
		if c.Want != nil {
			testkit.Same(t, tree.JSON(c.In), tree.JSON(c.Want))
		}
	})
}

func TestPick(t *testing.T) {
	one := testkit.Node(t, "{containers: [{name: main}], initContainers: [{name: setup}]}")
	for name, want := range map[string]tree.Path{"": "containers[name=main]", "setup": "initContainers[name=setup]"} {
		if _, path, err := Pick(one, name); path != want {
			t.Errorf("%q picks %q, want %q: %v", name, path, want, err)
		}
	}
	_, _, err := Pick(one, "mian")
	testkit.Refused(t, err, `no container "mian"`)
	_, _, err = Pick(testkit.Node(t, "containers: [{name: a}, {name: b}]"), "")
	testkit.Refused(t, err, "which container", "a, b")
}
