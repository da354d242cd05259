package backref

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
)

// NameBackReferences lists the fields that hold the name of one kind of
// resource. It is an entry of kustomize's nameReference configuration, so an
// empty group or version matches any, as does a referrer's empty kind.
type NameBackReferences struct {
	// Gvk is the kind of the resource that is referred to.
	resid.Gvk `json:",inline" yaml:",inline"`
	// Referrers are the kinds that refer to it, each with the path of its field.
	Referrers types.FsSlice `json:"fieldSpecs,omitempty" yaml:"fieldSpecs,omitempty"`
}

// String lists the target and its referrers, in kustomize's format.
func (n NameBackReferences) String() string {
	lines := make([]string, len(n.Referrers))
	for i, referrer := range n.Referrers {
		lines[i] = referrer.String()
	}
	return fmt.Sprintf("%s:  (\n%s\n)", n.Gvk, strings.Join(lines, "\n"))
}

// NbrSlice is a list of rules. It implements sort.Interface, in kustomize's order of kinds.
type NbrSlice []NameBackReferences

func (s NbrSlice) Len() int           { return len(s) }
func (s NbrSlice) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }
func (s NbrSlice) Less(i, j int) bool { return s[i].IsLessThan(s[j].Gvk) }

// DeepCopy returns a copy that shares nothing with s.
func (s NbrSlice) DeepCopy() NbrSlice {
	copied := slices.Clone(s)
	for i := range copied {
		copied[i].Referrers = slices.Clone(copied[i].Referrers)
	}
	return copied
}

// MergeOne is MergeAll for one rule.
func (s NbrSlice) MergeOne(other NameBackReferences) (NbrSlice, error) {
	return s.MergeAll(NbrSlice{other})
}

// MergeAll returns the rules of s and then of other, with one entry for each
// target, and changes neither. A field spec is dropped only if an earlier one
// covers it, so a broad one is kept after a narrow one. Two that can reach the
// same field and disagree on create are refused.
func (s NbrSlice) MergeAll(other NbrSlice) (NbrSlice, error) {
	type targetPath struct {
		target int
		path   string
	}
	var merged NbrSlice
	var faults []error
	places := map[resid.Gvk]int{}
	earlier := map[targetPath]types.FsSlice{}
	for _, rule := range slices.Concat(s, other) {
		gvk := resid.Gvk{Group: rule.Group, Version: rule.Version, Kind: rule.Kind} // without Gvk's private field
		place, seen := places[gvk]
		if !seen {
			place, places[gvk] = len(merged), len(merged)
			merged = append(merged, NameBackReferences{Gvk: rule.Gvk})
		}
		for _, spec := range rule.Referrers {
			key := targetPath{place, canonicalPath(spec.Path)}
			conflicts := func(old types.FieldSpec) bool {
				return old.CreateIfNotPresent != spec.CreateIfNotPresent && overlap(old.Gvk, spec.Gvk)
			}
			covers := func(old types.FieldSpec) bool { return spec.IsSelected(&old.Gvk) }
			switch {
			case slices.ContainsFunc(earlier[key], conflicts):
				faults = append(faults,
					fmt.Errorf("two rules for references to %s at %s disagree on create", rule.Kind, describe(spec)))
			case !slices.ContainsFunc(earlier[key], covers):
				earlier[key] = append(earlier[key], spec)
				merged[place].Referrers = append(merged[place].Referrers, spec)
			}
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return merged, nil
}

// overlap reports whether some resource is selected by both a and b.
func overlap(a, b resid.Gvk) bool {
	agree := func(x, y string) bool { return x == "" || y == "" || x == y }
	return agree(a.Group, b.Group) && agree(a.Version, b.Version) && agree(a.Kind, b.Kind)
}

func describe(spec types.FieldSpec) string {
	if spec.Kind == "" {
		return spec.Path
	}
	return spec.Path + " of " + spec.Kind
}
