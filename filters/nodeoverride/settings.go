package nodeoverride

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/conffile"
	"github.com/strata-krm/strata/internal/edit/container"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func (r *rule) hasSettings() bool { return !isEmpty(r.env) || !isEmpty(r.args) }

func (r *rule) changesPodSpec() bool { return !tree.IsNull(r.patch) || r.hasSettings() }

// validateSettings checks an entry's env and args.
func (r *rule) validateSettings() error {
	faults := []error{expandAliases(r.env), expandAliases(r.args)}
	for _, section := range []struct {
		key string
		n   *yaml.Node
	}{{"env", r.env}, {"args", r.args}} {
		if !tree.IsNull(section.n) && !tree.IsMap(section.n) {
			faults = append(faults, tree.Errorf(section.n, r.path.Key(section.key),
				"must be a map of names to their values, not %s", tree.Shape(section.n)))
		}
	}
	for name, value := range tree.Pairs(r.env) {
		if !tree.IsNull(value) && !tree.IsScalar(value) {
			faults = append(faults, tree.Errorf(name, r.path.Key("env").Key(name.Value),
				"must be a single value or null, not %s; for valueFrom, use a patch", tree.Shape(value)))
		}
	}
	for name, value := range tree.Pairs(r.args) {
		field := r.path.Key("args").Key(name.Value)
		if !container.IsFlag(name.Value) && !strings.Contains(name.Value, "{{") {
			faults = append(faults,
				tree.Errorf(name, field, "must be a flag with its dashes and no value, such as --iface"))
		}
		isNoValue := func(n *yaml.Node) bool { return !tree.IsScalar(n) }
		if tree.IsMap(value) || slices.ContainsFunc(tree.Items(value), isNoValue) {
			faults = append(faults, tree.Errorf(name, field, "must be a single value, a list of them, or null"))
		}
	}
	if r.container != "" && r.env == nil && r.args == nil {
		faults = append(faults, r.errorAt("container", "says which container env and args are for, and there are none"))
	}
	return errors.Join(faults...)
}

// applySettings sets an entry's variables and flags. It returns the nulls that removed nothing.
func (d *draft) applySettings(r *rule) (idle []finding.Finding, err error) {
	d.item, d.knownPod, d.sources = yaml.NewRNode(tree.Clone(d.item.YNode())), nil, maps.Clone(d.sources)
	c, path, err := container.Pick(tree.Get(d.item.YNode(), "spec", "template", "spec"), r.container)
	if err != nil {
		return nil, r.errorAt("container", "%v", err)
	}
	path = "spec.template.spec." + path
	var faults []error
	note := func(name *yaml.Node, field tree.Path, err error, changed ...tree.Path) {
		switch {
		case errors.Is(err, container.ErrAbsent):
			idle = append(idle, tree.Errorf(name, field, "null removes a setting, and the container %s has no %s",
				tree.Text(c, "name"), name.Value))
		case errors.Is(err, container.ErrUnsure):
			d.warn(finding.OverridePatch, d.base, tree.Errorf(name, field, "%v", err))
		case err != nil:
			faults = append(faults, tree.Errorf(name, field, "%v", err))
		}
		for _, path := range changed {
			d.sources[path] = d.record.Place(d.source, name)
		}
	}
	for name, value := range tree.Pairs(r.env) {
		field, env := r.path.Key("env").Key(name.Value), path.Key("env")
		if len(tree.Items(c, "env")) > 0 {
			env += tree.Path("[name=" + name.Value + "]")
		}
		d.warnOfSpelling(name, value, field)
		note(name, field, container.SetVariable(c, name.Value, value), env)
	}
	for name, value := range tree.Pairs(r.args) {
		field := r.path.Key("args").Key(name.Value)
		d.warnOfSpelling(name, value, field)
		if r.isUntyped(value) && container.IsSwitch(c, name.Value) &&
			tree.Untyped(value.Value).Tag == yaml.NodeTagBool {
			value = tree.Untyped(value.Value)
		}
		note(name, field, container.SetFlag(c, name.Value, value), path.Key("command"), path.Key("args"))
	}
	return idle, errors.Join(faults...)
}

// warnOfSpelling holds a value, which is read as text, to the rule for the text of a file.
func (d *draft) warnOfSpelling(name, value *yaml.Node, field tree.Path) {
	if tree.IsScalar(value) {
		_, warnings, _ := (&conffile.File{Respelled: d.respelled}).Apply(name, value, field) // text always applies
		for _, warning := range warnings {
			d.warn(warning.Code, d.base, warning)
		}
	}
}
