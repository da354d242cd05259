package finding

import (
	"errors"
	"fmt"
)

// Position is a place in the input.
type Position struct {
	// File is the path of the file, if it is known.
	File string `json:"file,omitempty"`
	// Stream names what Line counts in, such as "stdin", when that is not File.
	Stream string `json:"stream,omitempty"`
	// Line starts at 1, and is 0 if it is not known.
	Line int `json:"line,omitempty"`
}

// At returns the place of another line of the same text. Line 0 leaves p as it is.
func (p Position) At(line int) Position {
	if line > 0 {
		p.Line = line
	}
	return p
}

// Whole returns the place of the whole text.
func (p Position) Whole() Position {
	p.Line = 0
	return p
}

// IsGenerated reports whether Line counts in the output of a chart or a kustomization, and not in File.
func (p Position) IsGenerated() bool { return p.File != "" && p.Stream != "" && p.Stream != "stdin" }

// String returns "file:line", or "file (stream:line)" for an item of a stream.
func (p Position) String() string {
	counted := p.Stream
	if counted == "" {
		counted = p.File
	}
	switch {
	case p.Line == 0 && p.File != "":
		return p.File
	case p.Line == 0:
		return p.Stream
	case counted == "":
		return fmt.Sprintf("line %d", p.Line)
	case p.File == "" || p.Stream == "":
		return fmt.Sprintf("%s:%d", counted, p.Line)
	default:
		return fmt.Sprintf("%s (%s:%d)", p.File, p.Stream, p.Line)
	}
}

// Messagef returns a finding about a resource at p. The resource and the field may be empty.
func (p Position) Messagef(resource ID, field, format string, args ...any) Finding {
	return Finding{Source: p, Resource: resource, Field: field, Text: fmt.Sprintf(format, args...)}
}

// Place puts a finding that knows only its line into the text at p.
func (p Position) Place(f Finding) Finding {
	if !f.IsPlaced() {
		f.Source, f.Node = p.At(f.Source.Line), nil
	}
	return f
}

// Locate places each fault in err that has no place yet at p and in resource. It returns nil for nil.
func (p Position) Locate(resource ID, err error) error {
	var located []error
	for _, fault := range Split(err) {
		if fault.Resource == (ID{}) {
			fault.Resource = resource
		}
		located = append(located, p.Place(fault))
	}
	return errors.Join(located...)
}
