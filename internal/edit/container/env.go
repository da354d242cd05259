// Package container sets single variables and flags of a pod's container, and leaves the others as they are.
//
// Its errors say what is wrong, and leave the place to the caller.
package container

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// ErrAbsent says that a null has found nothing to remove.
var ErrAbsent = errors.New("null removes nothing")

// Pick returns the container or init container of a name or, for "", the pod's only container,
// with its path in the spec.
func Pick(podSpec *yaml.Node, name string) (*yaml.Node, tree.Path, error) {
	var names []string
	for _, list := range []string{"containers", "initContainers"} {
		all := tree.Items(podSpec, list)
		for _, c := range all {
			own := tree.Text(c, "name")
			if tree.IsMap(c) && (name != "" && own == name || name == "" && list == "containers" && len(all) == 1) {
				return c, tree.Path(list + "[name=" + own + "]"), nil
			}
			names = append(names, own)
		}
	}
	if name == "" {
		return nil, "", fmt.Errorf(
			"is missing; say which container env and args are for: %s", strings.Join(names, ", "))
	}
	return nil, "", fmt.Errorf("the pod has no container %q; %s", name, finding.NamesOf(names).Hint(name))
}

// SetVariable gives a variable a literal value, in its place or else at the end. Null removes it.
func SetVariable(c *yaml.Node, name string, value *yaml.Node) error {
	isIt := func(variable *yaml.Node) bool { return tree.Text(variable, "name") == name }
	env := tree.Items(c, "env")
	switch found := slices.ContainsFunc(env, isIt); {
	case tree.IsNull(value) && !found:
		return ErrAbsent
	case tree.IsNull(value):
		return setList(c, "env", slices.DeleteFunc(env, isIt))
	case !found:
		variable := tree.Map()
		tree.Set(variable, "name", tree.String(name))
		env = append(env, variable)
	}
	for _, variable := range env {
		if isIt(variable) {
			tree.Delete(variable, "valueFrom")
			tree.Set(variable, "value", tree.String(value.Value))
		}
	}
	return setList(c, "env", env)
}

func setList(c *yaml.Node, key string, items []*yaml.Node) error {
	switch list := tree.Get(c, key); {
	case tree.IsNull(list):
		tree.Set(c, key, tree.List(items...))
	case tree.IsList(list):
		list.Content = items
	default:
		return fmt.Errorf("the container's %s must be a list, not %s", key, tree.Shape(list))
	}
	return nil
}
