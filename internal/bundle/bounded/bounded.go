// Package bounded holds Helm's and Fleet's templates to the limits of time and size.
package bounded

import (
	"bytes"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// The limits of a chart's templates, and of the templates in its values.
const (
	MaxBytes = 16 << 20
	MaxTime  = 10 * time.Second
)

// ErrLimit is in every error that a limit causes.
var ErrLimit = errors.New("past the limit")

// The errors of the limits.
var (
	ErrTooLarge = fmt.Errorf("a template's result is %w of 16 MiB", ErrLimit)
	ErrTooSlow  = fmt.Errorf("the templates run %w of 10 s", ErrLimit)
)

// Guard stops the templates of one run.
type Guard struct {
	expired atomic.Bool
}

// Run returns what job does, or an error if it panics or passes MaxTime. Go cannot stop a
// template, so one that is late runs on until it calls a function of the guard or writes to a Buffer.
func Run[T any](job func(*Guard) (T, error)) (T, error) { return runFor(MaxTime, job) }

func runFor[T any](limit time.Duration, job func(*Guard) (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	guard, done := &Guard{}, make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: fmt.Errorf("the templates failed on this input: %v", cause)}
			}
		}()
		value, err := job(guard)
		done <- outcome{value, err}
	}()
	select {
	case result := <-done:
		return result.value, result.err
	case <-time.After(limit):
		guard.expired.Store(true)
		var none T
		return none, ErrTooSlow
	}
}

// admit refuses a size past the limit, and any size once the time is up.
func (g *Guard) admit(size float64) error {
	switch {
	case g.expired.Load():
		return ErrTooSlow
	case size > MaxBytes:
		return ErrTooLarge
	default:
		return nil
	}
}

// Buffer takes a template's output, up to the limits.
type Buffer struct {
	Guard *Guard
	text  bytes.Buffer
}

func (b *Buffer) Write(text []byte) (int, error) {
	if err := b.Guard.admit(float64(b.text.Len() + len(text))); err != nil {
		return 0, err
	}
	return b.text.Write(text)
}

func (b *Buffer) String() string { return b.text.String() }
