package finding

import (
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Finding is a fault, a warning or a note. It never holds a Secret's value.
// Code that sees only a document gives a line and a field; its caller adds the file and the resource.
type Finding struct {
	// Code names the kind of a warning, or of an error that a check found, such as "stale-name".
	// Input that cannot be rendered has none.
	Code string `json:"code,omitempty"`
	// Severity is set by a check or a report. While rendering, a fault is an error and a warning is in the record.
	Severity Severity `json:"severity"`
	// Text gives the cause and, where there is one, the fix.
	Text     string   `json:"text"`
	Source   Position `json:"source,omitzero"`
	Resource ID       `json:"resource,omitzero"`
	// Field is a path such as spec.containers[name=app].image.
	Field string `json:"field,omitempty"`

	// Bundle is the ID of the bundle that it is about, if that is known.
	Bundle string `json:"-"`
	// Target is the object that the resource needs and does not get.
	Target ID `json:"-"`
	// Suggestion is the name that was probably meant. Text offers it.
	Suggestion string `json:"-"`
	// Cause tells it from other findings of its code at its field. Unlike Text, it has no hint, and nothing
	// that differs between two renders, or between the sides of a change that leaves the fault as it is.
	Cause string `json:"-"`
	// Node is the one at fault, until the finding is placed. A patch may have brought it from another file.
	Node *yaml.Node `json:"-"`
}

// WithCode returns f with a code.
func (f Finding) WithCode(code string) Finding {
	f.Code = code
	return f
}

// IsPlaced reports whether f knows which text its line counts in.
func (f Finding) IsPlaced() bool { return f.Source.File != "" || f.Source.Stream != "" }

// Error returns "file:line: Kind/namespace/name: field: text (code)", without the parts that are empty.
func (f Finding) Error() string {
	parts := []string{f.Source.String(), f.Resource.String(), f.Field, f.Text}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
	if f.Code != "" {
		text += " (" + f.Code + ")"
	}
	return text
}

// Join is errors.Join, but has each fault once.
func Join(errs ...error) error {
	var faults []error
	seen := map[Finding]bool{}
	for _, fault := range Split(errors.Join(errs...)) {
		if fault.Node = nil; !seen[fault] {
			seen[fault], faults = true, append(faults, fault)
		}
	}
	return errors.Join(faults...)
}

// Errors returns faults as one error, which is nil if there are none.
func Errors(faults []Finding) error {
	errs := make([]error, len(faults))
	for i, fault := range faults {
		errs[i] = fault
	}
	return errors.Join(errs...)
}

// Split returns the independent faults of an error that errors.Join made.
func Split(err error) []Finding {
	switch err := err.(type) { //nolint:errorlint // a wrapped error says more than what it wraps
	case nil:
		return nil
	case Finding:
		return []Finding{err}
	case interface{ Unwrap() []error }:
		var faults []Finding
		for _, inner := range err.Unwrap() {
			faults = append(faults, Split(inner)...)
		}
		return faults
	default:
		return []Finding{{Text: err.Error()}}
	}
}
