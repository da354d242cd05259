// Package scratch makes temporary directories that go away even if the program is interrupted.
package scratch

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// signalDelay is ample for a signal to end the program that sends it to itself.
const signalDelay = time.Second

// Dir is a temporary directory.
type Dir struct {
	// Path is absolute.
	Path string

	closing         sync.Once
	closed, removed chan struct{}
	err             error
}

// New makes a directory whose name starts with prefix, and calls fill, which must return soon after its context ends.
// Until Close, a signal that would end the program removes the directory first.
func New(ctx context.Context, prefix string, fill func(ctx context.Context, path string) error) (*Dir, error) {
	endings, brokenPipes := make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) { // as under nohup
			signal.Notify(endings, ending)
		}
	}
	signal.Notify(brokenPipes, syscall.SIGPIPE) // so that `| head` makes a write fail, and does not kill
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d, filled := &Dir{closed: make(chan struct{}), removed: make(chan struct{})}, make(chan struct{})
	go func() {
		defer close(d.removed)
		var ending os.Signal
		select {
		case ending = <-endings:
			cancel()
		case <-d.closed:
		}
		<-filled
		d.err = os.RemoveAll(d.Path)
		signal.Stop(endings)
		signal.Stop(brokenPipes)
		if len(endings) > 0 { // it came during the removal
			ending = <-endings
		}
		if ending != nil {
			raise(ending)
		}
	}()
	parent, err := filepath.Abs(os.TempDir()) // the path is given to programs that run elsewhere
	if err == nil {
		d.Path, err = os.MkdirTemp(parent, prefix)
	}
	if err == nil {
		err = fill(ctx, d.Path)
	}
	close(filled)
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Close removes the directory. If a signal has come since New, the program ends instead of going on.
func (d *Dir) Close() error {
	d.closing.Do(func() { close(d.closed) })
	<-d.removed
	return d.err
}

// raise sends a signal again, to do what it would have done. Windows cannot.
func raise(ending os.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err != nil || self.Signal(ending) != nil {
		os.Exit(1)
	}
	time.Sleep(signalDelay)
}
