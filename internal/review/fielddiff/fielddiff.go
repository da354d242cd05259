// Package fielddiff turns changed fields into data that is fit to show: Secret
// values are left out, and an embedded file becomes its changed lines and settings.
package fielddiff

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Resource names a resource in a report.
type Resource struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func (r Resource) String() string { return filters.ID(r).String() }

// IsSecret reports whether r is a core Secret, or can only be meant as one: the group of a custom resource has a dot.
func (r Resource) IsSecret() bool {
	return !strings.Contains(r.Group, ".") && strings.TrimSuffix(strings.ToLower(r.Kind), "s") == "secret"
}

// Source is a filters.Source in a report.
type Source struct {
	File   string `json:"file,omitempty"`
	Stream string `json:"stream,omitempty"`
	Line   int    `json:"line,omitempty"`
}

func (s Source) String() string { return filters.Source(s).String() }

// Messages returns the faults of err as text.
func Messages(err error) []string {
	var texts []string
	for _, fault := range finding.Split(err) {
		texts = append(texts, fault.Error())
	}
	return texts
}

// Value is the value of a field. The zero Value is that of a field which is absent or hidden.
type Value struct{ node *yaml.Node }

// MarshalJSON writes the value as kubectl would read it.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(tree.JSON(v.node)), nil }

// Is reports whether the value is a single one that is spelt as text.
func (v Value) Is(text string) bool { return tree.IsScalar(v.node) && v.node.Value == text }

// Field is one changed field.
type Field struct {
	Path   string         `json:"path"`
	Action filters.Action `json:"action"`
	Old    Value          `json:"old,omitzero"`
	New    Value          `json:"new,omitzero"`
	// Hidden says that the values are left out because they are secret.
	Hidden bool `json:"hidden,omitempty"`
	// Settings and Lines stand for Old and New in a text of several lines that is on both sides.
	Settings []Setting `json:"settings,omitempty"`
	Lines    []Line    `json:"lines,omitempty"`
	Source   Source    `json:"source,omitzero"`
	// Via says how a reference that followed a rename was known to be one. See filters.Field.
	Via string `json:"via,omitempty"`
}

// Describer describes the fields of one resource.
type Describer struct {
	Resource    Resource
	ShowSecrets bool
	// Secrets are hidden in any resource, unless ShowSecrets is set.
	Secrets secret.Set
	// Source, if it is set, is the file that each field's Line counts in.
	Source filters.Source
}

// Describe returns fields as they may be shown.
func (d Describer) Describe(fields []filters.Field) []Field {
	var described []Field
	for _, field := range fields {
		switch secrecy := secrecyOf(d.Resource, field); {
		case secrecy == holdsSecrets && CanSplit(field):
			described = append(described, d.Describe(Split(field))...)
		default:
			described = append(described, d.hideSecrets(d.describe(field, secrecy != public && !d.ShowSecrets)))
		}
	}
	return described
}

func (d Describer) describe(field filters.Field, hidden bool) Field {
	described := Field{Path: field.Path, Action: actionOf(field.Old != nil, field.New != nil), Hidden: hidden,
		Via: field.Via}
	if d.Source != (filters.Source{}) {
		described.Source = Source(cmp.Or(field.Source, d.Source.At(field.Line)))
	}
	before, after := field.Old, field.New
	if IsEncoded(d.Resource, tree.Path(field.Path)) {
		if before, after = Decoded(before), Decoded(after); tree.Equal(before, after) {
			before, after = field.Old, field.New
		}
	}
	if tree.IsString(before) && tree.IsString(after) {
		switch name := fileName(tree.Path(field.Path)); {
		case hidden:
			described.Settings = namesOfSettings(name, before.Value, after.Value)
		case hasLines(before.Value) || hasLines(after.Value):
			described.Settings = changedSettings(name, before.Value, after.Value)
			described.Lines = changedLines(before.Value, after.Value)
		case strings.HasPrefix(before.Value, "{"):
			described.Settings = changedSettings(name, before.Value, after.Value)
		}
	}
	if !hidden && described.Lines == nil && described.Settings == nil {
		described.Old, described.New = Value{before}, Value{after}
	}
	return described
}

func hasLines(text string) bool { return strings.Contains(strings.TrimSuffix(text, "\n"), "\n") }

func actionOf(before, after bool) filters.Action {
	switch {
	case !before:
		return filters.Added
	case !after:
		return filters.Removed
	default:
		return filters.Changed
	}
}

// CanSplit reports whether a field is a map with entries on one side, and a map or nothing on the other.
func CanSplit(field filters.Field) bool {
	entries := 0
	for _, n := range []*yaml.Node{field.Old, field.New} {
		if tree.IsMap(n) {
			entries += len(n.Content)
		} else if !tree.IsNull(n) {
			return false
		}
	}
	return entries > 0
}

// Split returns a field for each entry that differs, in a field for which CanSplit holds.
func Split(field filters.Field) []filters.Field {
	var fields []filters.Field
	add := func(key string, before, after *yaml.Node) {
		if before == nil || after == nil || !tree.Equal(before, after) {
			inner := field
			inner.Path, inner.Old, inner.New = string(tree.Path(field.Path).Key(key)), before, after
			fields = append(fields, inner)
		}
	}
	before, after := tree.Fields(field.Old), tree.Fields(field.New)
	for key, value := range tree.Pairs(field.Old) {
		add(key.Value, value, after[key.Value])
	}
	for key, value := range tree.Pairs(field.New) {
		if before[key.Value] == nil {
			add(key.Value, nil, value)
		}
	}
	return fields
}

// IsEncoded reports whether a field holds base64.
func IsEncoded(resource Resource, path tree.Path) bool {
	steps, _ := path.Steps()
	return len(steps) == 2 && resource.IsSecret() && steps[0].Key == "data"
}

// Decoded returns the text that n holds in base64, or else n.
func Decoded(n *yaml.Node) *yaml.Node {
	if !tree.IsScalar(n) {
		return n
	}
	text, err := base64.StdEncoding.DecodeString(n.Value)
	if err != nil || !utf8.Valid(text) {
		return n
	}
	return tree.String(string(text))
}

// fileName returns the last key of a path, which names the file that the field may hold.
func fileName(path tree.Path) string {
	steps, _ := path.Steps()
	if len(steps) == 0 {
		return ""
	}
	return steps[len(steps)-1].Key
}

// Overridden returns the fields of a node override's copy that its user set, without those that only make it a variant.
func Overridden(change filters.Change) []filters.Field {
	return slices.DeleteFunc(slices.Clone(change.Fields), func(field filters.Field) bool { return field.Line == 0 })
}
