// Package watch runs a job again whenever its files change.
package watch

import (
	"context"
	"time"
)

// window is how long after a first change the later ones join it.
const window = 500 * time.Millisecond

// Trigger gathers changes. It is safe for concurrent use.
type Trigger struct{ first chan time.Time }

// NewTrigger returns a Trigger with no change pending.
func NewTrigger() Trigger { return Trigger{make(chan time.Time, 1)} }

// Notify reports a change. It never blocks.
func (t Trigger) Notify() {
	select {
	case t.first <- time.Now():
	default:
	}
}

// Wait returns half a second after the first change that no earlier Wait has
// covered, however many follow it. It reports false as soon as ctx ends.
func (t Trigger) Wait(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case first := <-t.first:
		select {
		case <-ctx.Done():
			return false
		case <-time.After(time.Until(first.Add(window))):
		}
	}
	select {
	case <-t.first:
	default:
	}
	return ctx.Err() == nil
}
