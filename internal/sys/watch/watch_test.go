package watch

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestChangesWithinTheWindowMakeOneRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		trigger, start := NewTrigger(), time.Now()
		for _, at := range []time.Duration{0, 200, 490, 600, 1050, 3000} {
			time.AfterFunc(at*time.Millisecond, trigger.Notify)
		}
		var runs string
		for trigger.Wait(ctx) {
			runs += time.Since(start).String() + " "
			time.Sleep(300 * time.Millisecond) // the change at 600 ms comes during a run
		}
		testkit.Same(t, runs, "500ms 1.1s 3.5s ")
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// notices watches afresh, acts, and fails unless that is reported.
func notices(t *testing.T, files Files, what string, act func() error) {
	t.Helper()
	trigger := NewTrigger()
	stop, err := files.Watch(trigger.Notify)
	must(t, err)
	defer stop()
	must(t, act())
	select {
	case <-trigger.first:
	case <-time.After(time.Minute):
		t.Fatalf("%s went unnoticed", what)
	}
}

func TestChangesAreNoticed(t *testing.T) {
	t.Chdir(testkit.WriteFiles(t, t.TempDir(), map[string]string{"v1/a/b.yaml": "", "v2/c.yaml": "", "etc/config.yaml": "", "etc/saved": "", "etc/again": ""}))
	must(t, os.Symlink("v1", "current"))
	must(t, os.Symlink("v2", "next"))
	files := Files{Sources: []string{"current", "etc/config.yaml", "later/clusters.yaml"}}
	for _, step := range []struct {
		what string
		act  func() error
	}{
		{"a write", func() error { return os.WriteFile("v1/a/b.yaml", []byte("x"), 0o644) }},
		{"a new directory", func() error { return os.MkdirAll("v1/new/deep", 0o755) }},
		{"a file in it", func() error { return os.WriteFile("v1/new/deep/d.yaml", nil, 0o644) }},
		{"a removal", func() error { return os.Remove("v1/a/b.yaml") }},
		{"an atomic save", func() error { return os.Rename("etc/saved", "etc/config.yaml") }},
		{"a second one", func() error { return os.Rename("etc/again", "etc/config.yaml") }},
		{"a link pointed elsewhere", func() error { return os.Rename("next", "current") }},
		{"a write behind it", func() error { return os.WriteFile("v2/c.yaml", []byte("x"), 0o644) }},
		{"the directory's removal", func() error { return os.RemoveAll("current") }},
		{"its return", func() error { return os.Mkdir("current", 0o755) }},
		{"the directory of a missing file", func() error { return os.Mkdir("later", 0o755) }},
	} {
		notices(t, files, step.what, step.act)
	}
}

func TestOtherChangesDoNotCount(t *testing.T) {
	t.Chdir(testkit.WriteFiles(t, t.TempDir(), map[string]string{"src/log": "", "src/.git/index": "", "src/out/a/old.yaml": ""}))
	log, err := os.Stat("src/log")
	must(t, err)
	var count atomic.Int32
	trigger := NewTrigger()
	stop, err := Files{Sources: []string{"src"}, Output: "src/out", Log: log}.Watch(func() { count.Add(1); trigger.Notify() })
	must(t, err)
	must(t, os.RemoveAll("src/out"))
	testkit.WriteFiles(t, ".", map[string]string{"src/log": "x", "src/.git/index": "x", "src/out/a/new.yaml": "x", "beside.yaml": "x"})
	must(t, os.Mkdir(filepath.Join("src", "last"), 0o755)) // events come in order, so this one is the end
	trigger.Wait(t.Context())
	stop()
	if count.Load() != 1 {
		t.Errorf("got %d changes, want only the last", count.Load())
	}
}
