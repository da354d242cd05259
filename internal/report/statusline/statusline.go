// Package statusline tells a person at a terminal what a long run is waiting for.
package statusline

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/term"
)

// Line is a writer that keeps a line of status below what is written to it, if it leads to a terminal.
// It is safe for concurrent use.
type Line struct {
	out io.Writer
	// width is 0 if out is no terminal.
	width int

	mutex   sync.Mutex
	tasks   []*task
	isShown bool
}

type task struct {
	name  func() string
	start time.Time
}

// New returns a Line over out.
func New(out io.Writer) *Line {
	l := &Line{out: out}
	if file, isFile := out.(*os.File); isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		if l.width, _, _ = term.GetSize(int(file.Fd())); l.width <= 0 {
			l.width = 80
		}
	}
	return l
}

// Start shows a task and its seconds until end is called. Of several, the line names the oldest.
func (l *Line) Start(name string) (end func()) { return l.Follow(func() string { return name }) }

// Follow is Start for a task whose name changes. Name is called from other goroutines.
func (l *Line) Follow(name func() string) (end func()) {
	started, ended := &task{name, time.Now()}, make(chan struct{})
	l.redraw(func() { l.tasks = append(l.tasks, started) })
	go func() {
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-ticks:
				l.redraw(func() {})
			case <-ended:
				return
			}
		}
	}()
	return func() {
		close(ended)
		l.redraw(func() { l.tasks = slices.DeleteFunc(l.tasks, func(t *task) bool { return t == started }) })
	}
}

// Write puts whole lines above the status.
func (l *Line) Write(text []byte) (n int, err error) {
	l.redraw(func() { n, err = l.out.Write(text) })
	return n, err
}

// redraw calls change while the status is wiped.
func (l *Line) redraw(change func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.isShown {
		fmt.Fprint(l.out, "\r\x1b[K")
	}
	change()
	if l.isShown = l.width > 0 && len(l.tasks) > 0; !l.isShown {
		return
	}
	end := fmt.Sprintf(", %d s", int(time.Since(l.tasks[0].start).Seconds()))
	if len(l.tasks) > 1 {
		end += fmt.Sprintf(", and %d more", len(l.tasks)-1)
	}
	// A line that wraps could not be wiped.
	fmt.Fprintf(l.out, "%.*s%s", max(l.width-len(end)-1, 0), l.tasks[0].name(), end)
}
