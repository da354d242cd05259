// Package scratch makes temporary directories that go away even if the program is interrupted.
package scratch

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// Dir is a temporary directory.
type Dir struct {
	Path string

	endings, brokenPipes chan os.Signal
	closing              sync.Once
	err                  error
}

// New makes a directory whose name starts with prefix, and calls fill, which must return soon after its context ends.
// Until Close, a signal that would end the program removes the directory first.
func New(ctx context.Context, prefix string, fill func(ctx context.Context, path string) error) (*Dir, error) {
	d := &Dir{endings: make(chan os.Signal, 1), brokenPipes: make(chan os.Signal, 1)}
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) { // as under nohup
			signal.Notify(d.endings, ending)
		}
	}
	signal.Notify(d.brokenPipes, syscall.SIGPIPE) // so that `| head` makes a write fail, and does not kill
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	filled := make(chan struct{})
	go func() {
		if ending, caught := <-d.endings; caught {
			d.closing.Do(func() {
				cancel()
				<-filled
				d.remove()
				raise(ending)
			})
		}
	}()
	var err error
	if d.Path, err = os.MkdirTemp("", prefix); err == nil {
		err = fill(ctx, d.Path)
	}
	close(filled)
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Close removes the directory.
func (d *Dir) Close() error {
	d.closing.Do(d.remove)
	return d.err
}

func (d *Dir) remove() {
	d.err = os.RemoveAll(d.Path)
	signal.Stop(d.endings)
	signal.Stop(d.brokenPipes)
	close(d.endings)
}

// raise sends a signal again, to do what it would have done. Windows cannot.
func raise(ending os.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err != nil || self.Signal(ending) != nil {
		os.Exit(1)
	}
}
