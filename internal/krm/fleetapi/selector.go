package fleetapi

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Selector is a Kubernetes label selector. All of its parts must hold.
type Selector struct {
	// MatchLabels lists labels that must have these values.
	MatchLabels map[string]string `json:"matchLabels,omitempty"`
	// MatchExpressions lists further tests of labels.
	MatchExpressions []Requirement `json:"matchExpressions,omitempty"`

	Line int `json:"-"`

	compile sync.Once `key:"-"`
	tests   []test    `key:"-"`
}

// Requirement tests one label.
type Requirement struct {
	// Key is the label.
	Key string `json:"key"`
	// Operator is In, NotIn, Exists or DoesNotExist.
	Operator string `json:"operator"`
	// Values are the values for In and NotIn.
	Values []string `json:"values,omitempty"`

	Line int `json:"-"`
}

func (s *Selector) validate(path tree.Path) error {
	if s == nil {
		return nil
	}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(s.MatchLabels)) {
		faults = append(faults, s.requirementOf(key).validate(path.Key("matchLabels").Key(key)))
	}
	for i, requirement := range s.MatchExpressions {
		faults = append(faults, requirement.validate(path.Key("matchExpressions").Index(i)))
	}
	return errors.Join(faults...)
}

func (s *Selector) requirementOf(key string) Requirement {
	return Requirement{Key: key, Operator: "In", Values: []string{s.MatchLabels[key]}, Line: s.Line}
}

func (r Requirement) validate(path tree.Path) error {
	fault := func(format string, args ...any) error {
		return tree.ErrorAt(r.Line, path, fmt.Sprintf(format, args...))
	}
	switch r.Operator {
	case "In", "NotIn":
		if len(r.Values) == 0 {
			return fault("%s needs values", r.Operator)
		}
	case "Exists", "DoesNotExist":
		if len(r.Values) > 0 {
			return fault("%s takes no values", r.Operator)
		}
	default:
		return fault("%q is not an operator; use In, NotIn, Exists or DoesNotExist", r.Operator)
	}
	if causes := content.IsLabelKey(r.Key); len(causes) > 0 {
		return fault("%q is not a label key: %s", r.Key, causes[0])
	}
	for _, value := range r.Values {
		if causes := content.IsLabelValue(value); len(causes) > 0 {
			return fault("%q is not a label value: %s", value, causes[0])
		}
	}
	return nil
}

// test is a requirement, with Kubernetes' matcher for it.
type test struct {
	Requirement
	labels.Selector
}

// firstFailed returns the first requirement that set does not meet, or nil. One that is not valid is never met.
func (s *Selector) firstFailed(set labels.Set) *Requirement {
	if s == nil {
		return nil
	}
	s.compile.Do(func() {
		for _, r := range s.requirements() {
			matcher, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{
				MatchExpressions: []metav1.LabelSelectorRequirement{
					{Key: r.Key, Operator: metav1.LabelSelectorOperator(r.Operator), Values: r.Values},
				},
			})
			if err != nil {
				matcher = labels.Nothing()
			}
			s.tests = append(s.tests, test{r, matcher})
		}
	})
	for i := range s.tests {
		if !s.tests[i].Matches(set) {
			return &s.tests[i].Requirement
		}
	}
	return nil
}

// admits reports whether set passes s. A nil selector is no test.
func (s *Selector) admits(set labels.Set) bool { return s.firstFailed(set) == nil }

func (s *Selector) requirements() []Requirement {
	if s == nil {
		return nil
	}
	var requirements []Requirement
	for _, key := range slices.Sorted(maps.Keys(s.MatchLabels)) {
		requirements = append(requirements, s.requirementOf(key))
	}
	return append(requirements, s.MatchExpressions...)
}

// describe lists the selector's tests, as in `env In "prod", gpu Exists`.
func (s *Selector) describe() string {
	var tests []string
	for _, r := range s.requirements() {
		tests = append(tests, strings.TrimSpace(r.Key+" "+r.Operator+" "+alternatives(r.Values)))
	}
	return strings.Join(tests, ", ")
}

// objection puts into words the first test that set fails, which s must not admit.
func (s *Selector) objection(set labels.Set) string {
	r := s.firstFailed(set)
	switch value, present := set[r.Key]; {
	case !present:
		return fmt.Sprintf("the label %s is not set", r.Key)
	case r.Operator == "In":
		return fmt.Sprintf("the label %s is %q, not %s", r.Key, value, alternatives(r.Values))
	case r.Operator == "NotIn":
		return fmt.Sprintf("the label %s is %q, which is excluded", r.Key, value)
	default:
		return fmt.Sprintf("the label %s is set", r.Key)
	}
}

func alternatives(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = fmt.Sprintf("%q", value)
	}
	return strings.Join(quoted, " or ")
}
