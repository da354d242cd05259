// Package sandbox runs every Go template of Strata within limits. It counts what one run does and makes,
// and reads neither the clock nor the heap, so the verdict is the same on every machine and beside any other run.
package sandbox

import "io"

// The limits of one Run. A step is an action, a turn of a loop, or somewhat under a microsecond of a function's work.
const (
	// MaxBytes bounds what one template prints, and each value that it makes.
	MaxBytes = 16 << 20
	maxMade  = 512 << 20
	maxSteps = 20_000_000
	// stepsPerRow is what each further row adds to maxSteps.
	stepsPerRow = 40_000
)

// LimitError is a limit that a run has passed. It holds none of the run's values.
type LimitError string

func (e LimitError) Error() string { return string(e) }

const (
	errTooLarge LimitError = "a template's result is past the limit of 16 MiB"
	errMade     LimitError = "the text and lists that the templates make are past the limit of 512 MiB in all"
	errSteps    LimitError = "the templates are past the limit of 20 million steps"
	errEndless  LimitError = "a dict holds itself, or is past the limit of 512 levels"
)

// depthLimit bounds how deeply templates call each other.
type depthLimit struct {
	calls int
	err   LimitError
}

// meter counts one run against the limits. Floats cannot overflow, whatever number a template asks for.
type meter struct {
	steps, made float64
	calls       int
	depth       depthLimit
}

func (m *meter) spend(steps, bytes float64) error {
	m.steps, m.made = m.steps+steps, m.made+bytes
	switch {
	case bytes > MaxBytes:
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
	if m.calls++; m.calls > m.depth.calls {
		return "", m.depth.err
	}
	return "", m.spend(1, 0)
}

func (m *meter) leave() string {
	m.calls--
	return ""
}

// output takes what one template prints. Each write is a step, an empty one too.
type output struct {
	meter   *meter
	to      io.Writer
	written int
}

func (o *output) Write(text []byte) (int, error) {
	if o.written += len(text); o.written > MaxBytes {
		return 0, errTooLarge
	}
	if err := o.meter.spend(1, float64(len(text))); err != nil || len(text) == 0 {
		return 0, err
	}
	return o.to.Write(text)
}
