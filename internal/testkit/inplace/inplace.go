// Package inplace runs the scenarios for hosts that write in place, with whichever host a test supplies.
package inplace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

type scenario struct {
	Files map[string]string `json:"files"`
	Edits []edit            `json:"edits"`
	Error string            `json:"error"`
}

// edit replaces Old with New. With no Old it writes the whole file, and with neither it removes it.
type edit struct {
	File string `json:"file"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// Run checks each scenario in file. render runs a package's pipeline in place.
func Run(t *testing.T, file string, render func(t *testing.T, dir string) error) {
	testkit.Cases(t, file, func(t *testing.T, s scenario) {
		rendered := func(dir string) string {
			t.Helper()
			if err := render(t, dir); err != nil {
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

		s.edit(t, dir)
		if s.Error != "" {
			before := Snapshot(t, dir)
			testkit.Refused(t, render(t, dir), s.Error)
			testkit.Same(t, Snapshot(t, dir), before)
			return
		}
		fresh := s.write(t)
		s.edit(t, fresh)
		want := rendered(fresh)
		if want == first {
			t.Fatal("the edits change nothing")
		}
		testkit.Same(t, rendered(dir), want)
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

func (s scenario) edit(t *testing.T, dir string) {
	for _, e := range s.Edits {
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

// Snapshot returns the files below dir as one text, without the Kptfiles, in which kpt keeps a status.
func Snapshot(t *testing.T, dir string) string {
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
		t.Fatal(err)
	}
	return all.String()
}
