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
	Source   Position
	Resource ID
	// Field is a path such as spec.containers[name=app].image.
	Field string
	// Text gives the cause and, where there is one, the fix.
	Text string
	// Code names the kind of a warning, or of an error that a check found, such as "stale-name".
	// Input that cannot be rendered has none.
	Code string
	// Node is the one at fault, until the finding is placed. A patch may have brought it from another file.
	Node *yaml.Node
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
