package rename

import (
	"cmp"
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Rule selects resources and says what to call them. The new name is Prefix,
// then To or else the present name, then Suffix, then the hash.
type Rule struct {
	// Group is the API group to select, or "core". Without it, any group will do.
	Group string `json:"group,omitempty"`
	// Kind is the kind to select. It is required.
	Kind string `json:"kind"`
	// Namespace is the namespace to select. Without it, the rule applies in every namespace.
	Namespace string `json:"namespace,omitempty"`
	// Name is the name to select. Without it, the rule applies to every resource of the kind.
	Name string `json:"name,omitempty"`

	// To replaces the name.
	To string `json:"to,omitempty"`
	// Prefix goes before the name.
	Prefix string `json:"prefix,omitempty"`
	// Suffix goes after the name.
	Suffix string `json:"suffix,omitempty"`
	// Hash appends a hash of the resource's content, so that its pods roll when it changes.
	Hash bool `json:"hash,omitempty"`

	// Line is the rule's line in the config, or 0.
	Line int `json:"-"`
	// Node is the rule in the config, or nil. It tells where an overlay has written the rule.
	Node *yaml.Node `json:"-"`
}

func (r *Rule) check() error {
	var faults []error
	if r.Kind == "" {
		faults = append(faults, errors.New("kind is missing"))
	}
	if r.To == "" && r.Prefix == "" && r.Suffix == "" && !r.Hash {
		faults = append(faults, errors.New("the rule changes nothing; give it to, prefix, suffix or hash"))
	}
	if r.To != "" && r.Name == "" {
		faults = append(faults, errors.New("name is missing: say which resource is to be called "+r.To))
	}
	return errors.Join(faults...)
}

// stem returns the new name without its hash.
func (r *Rule) stem(name string) string { return r.Prefix + cmp.Or(r.To, name) + r.Suffix }

func (r *Rule) selectsGroup(group string) bool {
	return r.Group == "" || r.Group == cmp.Or(group, "core")
}

// selection spells what the rule selects, as Kind/namespace/name.
func (r *Rule) selection() string {
	kind := r.Kind
	if r.Group != "" {
		kind += "." + r.Group
	}
	return filters.ID{Kind: kind, Namespace: r.Namespace, Name: r.Name}.String()
}

func fieldOfRule(rule int) string { return string(tree.Path("spec.renames").Index(rule)) }
