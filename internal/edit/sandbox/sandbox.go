// Package sandbox runs Helm's and Fleet's templates within limits. It counts what one run does and makes,
// and reads neither the clock nor the heap, so the verdict is the same on every machine and beside any other run.
package sandbox

import (
	"errors"
	"strings"
)

// The limits of one Run. A step is an action, a turn of a loop, or somewhat under a microsecond of a function's work.
const (
	maxBytes = 16 << 20
	maxMade  = 512 << 20
	maxSteps = 20_000_000
	// Helm lets each template include itself 1,000 times.
	maxCalls = 2000
)

var (
	errTooLarge = errors.New("a template's result is past the limit of 16 MiB")
	errMade     = errors.New("the text and lists that the templates make are past the limit of 512 MiB in all")
	errSteps    = errors.New("the templates are past the limit of 20 million steps")
	errCalls    = errors.New("templates call each other past the limit of 2,000 levels")
	errEndless  = errors.New("a dict holds itself, or is past the limit of 512 levels")
)

// meter counts one run against the limits. Floats cannot overflow, whatever number a template asks for.
type meter struct {
	steps, made float64
	calls       int
}

func (m *meter) spend(steps, bytes float64) error {
	m.steps, m.made = m.steps+steps, m.made+bytes
	switch {
	case bytes > maxBytes:
		return errTooLarge
	case m.made > maxMade:
		return errMade
	case m.steps > maxSteps:
		return errSteps
	default:
		return nil
	}
}

// enter and leave stand around each call of a template. They print nothing.
func (m *meter) enter() (string, error) {
	if m.calls++; m.calls > maxCalls {
		return "", errCalls
	}
	return "", m.spend(1, 0)
}

func (m *meter) leave() string {
	m.calls--
	return ""
}

// output takes what one template prints. Each write is a step, an empty one too.
type output struct {
	meter *meter
	text  strings.Builder
}

func (o *output) Write(text []byte) (int, error) {
	if o.text.Len()+len(text) > maxBytes {
		return 0, errTooLarge
	}
	if err := o.meter.spend(1, float64(len(text))); err != nil {
		return 0, err
	}
	return o.text.Write(text)
}
