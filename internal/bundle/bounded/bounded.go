// Package bounded holds Helm's and Fleet's templates to the limits of time and size.
package bounded

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// The limits of a chart's templates, and of the templates in its values.
const (
	MaxBytes = 16 << 20
	MaxTime  = 10 * time.Second
)

// Helm does not show its output as it grows, so a runaway loop is known by its memory.
const maxHeapGrowth = 512 << 20

// The errors of the limits.
var (
	ErrTooLarge = errors.New("a template's result is past the limit of 16 MiB")
	ErrEndless  = errors.New("a dict holds itself, or is past the limit of 512 levels")
	// ErrRunaway says that the job may still be running, and using what it was given.
	ErrRunaway = errors.New("the templates are past the limit of 10 s or of 512 MiB of memory")
)

// Guard stops the templates of one run.
type Guard struct {
	expired atomic.Bool
}

// Run returns what job does, or an error if it panics or runs away. Go cannot stop a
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
	ticks := time.NewTicker(limit / 500)
	defer ticks.Stop()
	for start, heap := time.Now(), liveHeap(); time.Since(start) < limit && liveHeap() < heap+maxHeapGrowth; {
		select {
		case result := <-done:
			return result.value, result.err
		case <-ticks.C:
		}
	}
	guard.expired.Store(true)
	var none T
	return none, ErrRunaway
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// admit refuses a size past the limit, and any size once the time is up.
func (g *Guard) admit(size float64) error {
	switch {
	case g.expired.Load():
		return ErrRunaway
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
