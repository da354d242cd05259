// Package inplace runs the scenarios for hosts that write in place, with whichever host a test supplies.
package inplace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

type scenario struct {
	Files map[string]string `json:"files"`
	Edits []edit            `json:"edits"`
	Error string            `json:"error"`
	// Stands says that a spec.conf can no longer be taken back, so that the annotation is not that of a fresh run.
	Stands bool `json:"stands"`
}

// edit replaces Old with New. With no Old it writes the whole file, and with neither it removes it.
type edit struct {
	File string `json:"file"`
	Old  string `json:"old"`
	New  string `json:"new"`
	// Rendered stands in for Old in the rendered package, where Strata has changed that text.
	Rendered string `json:"rendered"`
}

// Host runs the pipeline of the package in dir, in place.
type Host func(dir string) error

// View returns the Resources that another program sees in the package in dir.
type View func(dir string) (string, error)

// Run checks each scenario in file.
func Run(t *testing.T, file string, render Host) {
	testkit.Cases(t, file, func(t *testing.T, s scenario) {
		rendered := func(dir string) string {
			t.Helper()
			if err := render(dir); err != nil {
				t.Fatal(err)
			}
			return Snapshot(t, dir)
		}
		dir := s.write(t)
		first := rendered(dir)
		testkit.Same(t, rendered(dir), first)
		for name := range s.Files {
			if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
				t.Errorf("the user's file is gone: %v", err)
			}
		}
		if strings.Contains(first, "hunter2") {
			t.Errorf("a Secret's value was kept:\n%s", first)
		}

		s.edit(t, dir, true)
		if s.Error != "" {
			before := Snapshot(t, dir)
			testkit.Refused(t, render(dir), s.Error)
			testkit.Same(t, Snapshot(t, dir), before)
			return
		}
		fresh := s.write(t)
		s.edit(t, fresh, false)
		want := rendered(fresh)
		got := rendered(dir)
		testkit.Same(t, rendered(dir), got)
		if s.Stands {
			got, want = WithoutAnnotation(got), WithoutAnnotation(want)
		}
		testkit.Same(t, got, want)
	})
}

func (s scenario) write(t *testing.T) string {
	files := maps.Clone(s.Files)
	for name, configs := range s.Files {
		if path.Base(name) == "Kptfile" {
			files[name] = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: package\npipeline:\n  mutators:\n"
			for config := range strings.FieldsSeq(configs) {
				files[name] += "  - exec: strata\n    configPath: " + config + "\n"
			}
		}
	}
	return testkit.WriteFiles(t, t.TempDir(), files)
}

func (s scenario) edit(t *testing.T, dir string, rendered bool) {
	for _, e := range s.Edits {
		if rendered && e.Rendered != "" {
			e.Old = e.Rendered
		}
		file := filepath.Join(dir, e.File)
		text, err := os.ReadFile(file)
		switch {
		case err != nil || !strings.Contains(string(text), e.Old):
			t.Fatalf("%s lacks %q (%v):\n%s", e.File, e.Old, err, text)
		case e.Old != "":
			err = os.WriteFile(file, []byte(strings.Replace(string(text), e.Old, e.New, 1)), 0o644)
		case e.New != "":
			err = os.WriteFile(file, []byte(e.New), 0o644)
		default:
			err = os.Remove(file)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

var annotation = regexp.MustCompile(`(?m)^ *strata.krm/applied: .*\n`)

// WithoutAnnotation takes Strata's annotation out of a Snapshot.
func WithoutAnnotation(snapshot string) string { return annotation.ReplaceAllString(snapshot, "") }

// Snapshot returns the files below dir as one text, without the Kptfiles, in which kpt keeps a status.
func Snapshot(t testkit.Fataler, dir string) string {
	t.Helper()
	var all strings.Builder
	files := os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "Kptfile" {
			return err
		}
		text, err := fs.ReadFile(files, name)
		fmt.Fprintf(&all, "==> %s\n%s", name, text)
		return err
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return all.String()
}
