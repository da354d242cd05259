//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/strata-krm/strata/internal/testkit"
)

// watchRun is a running `strata render --watch`.
type watchRun struct {
	t       *testing.T
	dir     string
	command *exec.Cmd
}

// startWatch sends the messages to a file in the source directory, where they must not start a render.
func startWatch(t *testing.T, dir string, args ...string) *watchRun {
	w := &watchRun{t: t, dir: dir, command: exec.Command(testkit.Tool(t, "strata"), append(args, "--watch", "--out", "src/out")...)}
	log, err := os.Create(filepath.Join(dir, "src", "log.txt"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	w.command.Dir, w.command.Stderr = dir, log
	if err := w.command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if w.command.ProcessState == nil {
			_, _ = w.command.Process.Kill(), w.command.Wait()
		}
	})
	return w
}

func (w *watchRun) read(pattern string) string {
	paths, _ := filepath.Glob(filepath.Join(w.dir, "src", pattern))
	var all []byte
	for _, path := range paths {
		text, _ := os.ReadFile(path) // a render may be replacing it
		all = append(all, text...)
	}
	return string(all)
}

func (w *watchRun) output() string {
	return w.read("out/manifests.yaml") + w.read("out/*/manifests.yaml")
}

func (w *watchRun) log() string { return w.read("log.txt") }

func (w *watchRun) await(what string, holds func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("waited in vain for %s\nlog:\n%s\noutput:\n%s", what, w.log(), w.output())
		}
	}
}

func (w *watchRun) awaitOutput(text string) {
	w.t.Helper()
	w.await(text, func() bool { return strings.Contains(w.output(), text) })
}

func (w *watchRun) awaitLog(text string) {
	w.t.Helper()
	w.await(text, func() bool { return strings.Contains(w.log(), text) })
}

func (w *watchRun) stop(signal os.Signal) {
	w.t.Helper()
	if err := w.command.Process.Signal(signal); err != nil {
		w.t.Fatal(err)
	}
	if err := w.command.Wait(); err != nil {
		w.t.Fatalf("after %v: %v\n%s", signal, err, w.log())
	}
}

func TestWatchFiles(t *testing.T) {
	const (
		account  = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s}}"
		clusters = "{apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, metadata: {name: %s}}"
		config   = "{apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: c}, spec: {renames: [{kind: ServiceAccount, prefix: %s}]}}"
	)
	dir := t.TempDir()
	save := func(name, format, value string) { // as editors do, through a rename
		testkit.WriteFiles(t, dir, map[string]string{name + "~": fmt.Sprintf(format, value)})
		if err := os.Rename(filepath.Join(dir, name+"~"), filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	save("src/a.yaml", account, "first")
	save("clusters.yaml", clusters, "eu")
	save("config.yaml", config, "one-")
	w := startWatch(t, dir, "render", "src", "--clusters", "clusters.yaml", "--config", "config.yaml")
	w.awaitOutput("one-first")
	save("src/new/deep/b.yaml", account, "second")
	w.awaitOutput("one-second")
	save("src/new/deep/b.yaml", account, "third")
	w.awaitOutput("one-third")
	save("config.yaml", config, "two-")
	w.awaitOutput("two-third")
	save("clusters.yaml", clusters, "us")
	w.await("the new cluster alone", func() bool { return w.read("out/us/manifests.yaml") != "" && w.read("out/eu/manifests.yaml") == "" })

	good := w.output()
	save("src/a.yaml", "kind: [%s", "broken")
	w.awaitLog("the last good output stays")
	testkit.Same(t, w.output(), good)
	save("src/a.yaml", account, "mended")
	w.awaitOutput("two-mended")
	w.stop(os.Interrupt)
}
