package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/strata-krm/strata/internal/kube/live"
	"github.com/strata-krm/strata/internal/sys/outdir"
	"github.com/strata-krm/strata/internal/sys/watch"
)

// renderOnChanges renders dir into --out after every change, until a signal comes or ctx ends. The cluster may be nil.
func (f *renderFlags) renderOnChanges(ctx context.Context, dir string, cluster *live.Cluster, stderr io.Writer) error {
	if err := f.checkWatchable(dir); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // the first signal lets a render finish; a second one does not

	sources := append(f.inputs(), dir) // those that the project file names are in dir
	files := watch.Files{Sources: sources, Output: f.out, Log: fileBehind(stderr)}
	trigger, log := watch.NewTrigger(), &lockedWriter{stream: stderr}
	render := func() error { return renderOut(&f.repoFlags, dir, f.out, false, log) }
	if cluster != nil {
		watcher := cluster.NewWatcher(ctx, trigger.Notify, func(message string) { fmt.Fprintln(log, message) })
		defer watcher.Close()
		offline := render
		render = func() error {
			snapshot := cluster.Snapshot(ctx)
			f.lookup = snapshot
			err := offline()
			f.lookup = nil // it holds Secrets
			watcher.Follow(snapshot, err == nil)
			return err
		}
	}
	for again := true; again; {
		stopFiles, err := files.Watch(trigger.Notify)
		if err != nil {
			return err
		}
		err = render()
		if _, isUsage := errors.AsType[usageError](err); isUsage {
			stopFiles()
			return err
		}
		if err != nil && ctx.Err() == nil {
			printFaults(log, err)
			fmt.Fprintln(log, "the render failed; the last good output stays")
		}
		again = trigger.Wait(ctx)
		stopFiles()
	}
	return nil
}

// checkWatchable refuses the mistakes that are in the command line, which no change to a file would mend.
func (f *renderFlags) checkWatchable(dir string) error {
	root, err := openDir(dir)
	if err != nil {
		return err
	}
	return errors.Join(root.Close(), outdir.CheckApart(f.out, dir))
}

// fileBehind returns the file that a stream writes to, or nil.
func fileBehind(stream io.Writer) fs.FileInfo {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			return info
		}
	}
	return nil
}

// lockedWriter lets the cluster's watches write between the lines of a render.
type lockedWriter struct {
	mutex  sync.Mutex
	stream io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.stream.Write(text)
}
