package nodeoverride

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/conffile"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const labelValueSyntax = "at most 63 letters, digits, '-', '_' and '.', starting and ending with a letter or a digit"

func (o Overrides) validate(key string) error {
	var faults []error
	whole := o.whole(key)
	if parts := strings.Split(key, "/"); len(parts) > 2 || slices.Contains(parts, "") {
		faults = append(faults, whole.errorf(whole.path, "the key must name a DaemonSet, as name or namespace/name"))
	}
	labels, hosts := o.rules(key)
	named, first := byName(labels), map[string]*rule{}
	for i, r := range slices.Concat(labels, hosts) {
		var err error
		if i < len(labels) {
			err = r.validateLabel(o.Stack)
		} else {
			err = errors.Join(r.validateHost(), r.validateExtends(named))
		}
		faults = append(faults, err, r.validateChanges())
		if err == nil {
			faults = append(faults, r.claim(first, o.Stack))
		}
	}
	return errors.Join(append(faults, o.validateSteadyLabel(whole, labels), o.validateInventory(key))...)
}

func byName(labels []*rule) map[string]*rule {
	named := map[string]*rule{}
	for _, r := range labels {
		if r.name != "" {
			named[r.name] = r
		}
	}
	return named
}

// claim refuses an entry whose name or nodes an earlier one has.
func (r *rule) claim(first map[string]*rule, stack bool) error {
	var faults []error
	claim := func(what, remedy string) {
		if other := first[what]; other != nil {
			faults = append(faults, r.errorf(r.path,
				"the %s is given twice, first at %s; %s", what, other.path, remedy))
		} else {
			first[what] = r
		}
	}
	switch {
	case r.host != "":
		claim(r.layer(), "keep one")
	case !stack:
		claim(r.layer(), "keep one, or set stack: true")
	}
	if r.name != "" {
		claim("name "+r.name, "give one another name")
	}
	return errors.Join(faults...)
}

func (o Overrides) validateSteadyLabel(whole *rule, labels []*rule) error {
	if o.SteadyLabel == "" {
		return nil
	}
	field := whole.path.Key("steadyLabel")
	isSteady := func(requirement filters.Requirement) bool { return requirement.Key == o.SteadyLabel }
	if o.SteadyLabel == hostnameLabel ||
		slices.ContainsFunc(labels, func(r *rule) bool { return slices.ContainsFunc(r.requirements(), isSteady) }) {
		return whole.errorf(field,
			"%q selects nodes for an entry too; use a key of its own, such as example.com/steady", o.SteadyLabel)
	}
	return whole.validateKey(field, o.SteadyLabel)
}

func (r *rule) validateHost() error {
	switch field := r.path.Key("name"); {
	case r.host == "":
		return r.errorf(field, "is missing")
	case r.byNodeName() && len(validation.IsDNS1123Subdomain(r.host)) > 0:
		return r.errorf(field,
			"%q is too long for a %s label, and is not a valid name for a node", r.host, hostnameLabel)
	case !r.byNodeName() && len(validation.IsValidLabelValue(r.host)) > 0:
		return r.errorf(field, "%q cannot be a node's %s label, which has %s", r.host, hostnameLabel, labelValueSyntax)
	default:
		return nil
	}
}

func (r *rule) validateExtends(named map[string]*rule) error {
	var faults []error
	for i, name := range r.extends {
		switch extended := named[name]; {
		case extended == nil:
			faults = append(faults, r.errorAt("extends", "no entry of labels has the name %q; %s",
				name, structs.Suggest(name, slices.Collect(maps.Keys(named)))))
		case extended.skip:
			faults = append(faults, r.errorAt("extends",
				"%q is skipped, and has no settings to take; for no pod, give the host skip: true", name))
		case slices.Contains(r.extends[:i], name):
			faults = append(faults, r.errorAt("extends", "%q is given twice; keep one", name))
		}
	}
	return errors.Join(faults...)
}

func (r *rule) validateLabel(stack bool) error {
	var faults []error
	switch field := r.path.Key("name"); {
	case r.name == "" && (stack || r.selector != nil):
		faults = append(faults, r.errorf(field,
			"is missing; with a selector or with stack, an entry needs a name, which its variants take"))
	case r.name != "" && len(validation.IsDNS1123Label(r.name)) > 0:
		faults = append(faults, r.errorf(field,
			"%q cannot end the name of a DaemonSet; use lower-case letters, digits and '-'", r.name))
	}
	switch label, hasLabel := r.path.Key("label"), r.key != "" || len(r.values) > 0; {
	case hasLabel && r.selector != nil:
		faults = append(faults, r.errorAt("selector",
			"cannot stand beside label; move the label into the selector's matchExpressions"))
	case r.selector != nil:
		faults = append(faults, r.validateSelector())
	case !hasLabel && tree.Get(r.node, "label") == nil:
		faults = append(faults, r.errorf(label, "is missing; select the entry's nodes with label or selector"))
	default:
		faults = append(faults, r.validateKey(label.Key("key"), r.key), r.validateValues(label.Key("values"), r.values))
	}
	return errors.Join(faults...)
}

func (r *rule) validateSelector() error {
	var faults []error
	selector := r.path.Key("selector")
	for _, key := range slices.Sorted(maps.Keys(r.selector.MatchLabels)) {
		field := selector.Key("matchLabels").Key(key)
		faults = append(faults, r.validateKey(field, key),
			r.validateValues(field, []string{r.selector.MatchLabels[key]}))
	}
	written := tree.Items(r.node, "selector", "matchExpressions")
	for i, expression := range r.selector.MatchExpressions {
		at, field := *r, selector.Key("matchExpressions").Index(i)
		if i < len(written) {
			at.node = written[i]
		}
		faults = append(faults, at.validateKey(field.Key("key"), expression.Key))
		switch operator := string(expression.Operator); operator {
		case opIn, opNotIn:
			faults = append(faults, at.validateValues(field.Key("values"), expression.Values))
		case opExists, opDoesNotExist:
			if len(expression.Values) > 0 {
				faults = append(faults, at.errorf(field.Key("values"),
					"%s takes none; leave them out, or use In", operator))
			}
		case "Gt", "Lt":
			faults = append(faults, at.errorf(field.Key("operator"),
				"%s cannot be used, since no affinity can select the other nodes; list the values with In", operator))
		default:
			faults = append(faults, at.errorf(field.Key("operator"),
				"must be In, NotIn, Exists or DoesNotExist, not %q", operator))
		}
	}
	return errors.Join(faults...)
}

func (r *rule) validateKey(field tree.Path, key string) error {
	switch {
	case key == "":
		return r.errorf(field, "is missing")
	case len(validation.IsQualifiedName(key)) > 0:
		return r.errorf(field, "%q is not a label key: an optional DNS name and '/', then %s", key, labelValueSyntax)
	default:
		return nil
	}
}

func (r *rule) validateValues(field tree.Path, values []string) error {
	if len(values) == 0 {
		return r.errorf(field, `must list at least one value; a label with no value has the value ""`)
	}
	var faults []error
	for _, value := range values {
		if len(validation.IsValidLabelValue(value)) > 0 {
			faults = append(faults, r.errorf(field, "%q is not a label value, which has %s", value, labelValueSyntax))
		}
	}
	return errors.Join(faults...)
}

func (r *rule) validateChanges() error {
	faults := []error{validateConf(r.conf, r.path.Key("conf")), expandAliases(r.patch), r.validateSettings()}
	if tree.IsScalar(r.patch) {
		faults = append(faults, tree.Errorf(r.patch, r.path.Key("patch"),
			"must be a map or a list of JSON patch operations, not text"))
	}
	if r.skip && (!isEmpty(r.conf) || !isEmpty(r.patch) || r.hasSettings() || len(r.extends) > 0) {
		faults = append(faults, r.errorAt("skip",
			"leaves the nodes with no pod, so its other settings would do nothing; keep one or the other"))
	}
	return errors.Join(faults...)
}

func validateConf(conf *yaml.Node, path tree.Path) error {
	if err := expandAliases(conf); err != nil {
		return err
	}
	if !tree.IsNull(conf) && !tree.IsMap(conf) {
		return tree.Errorf(conf, path, "must be a map of files to their changes, not %s", tree.Shape(conf))
	}
	var faults []error
	for name, change := range tree.Pairs(conf) {
		faults = append(faults, conffile.Check(name, change, path.Key(name.Value)))
	}
	return errors.Join(faults...)
}

// expandAliases is for a Go caller's nodes, which may still have some.
func expandAliases(n *yaml.Node) error {
	if n == nil {
		return nil
	}
	return new(yamlio.Budget).Normalize(n)
}
