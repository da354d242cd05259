// Package testkit holds what the tests of several packages share.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Fataler is the part of testing.TB that rapid.T has too.
type Fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Items parses a YAML stream.
func Items(t Fataler, text string) []*yaml.RNode {
	t.Helper()
	documents, err := yamlio.Parse([]byte(text))
	if err != nil {
		t.Fatalf("parsing: %v\n%s", err, text)
	}
	items := make([]*yaml.RNode, len(documents))
	for i, document := range documents {
		items[i] = yaml.NewRNode(document)
	}
	return items
}

// Node parses one YAML document.
func Node(t Fataler, text string) *yaml.Node {
	t.Helper()
	items := Items(t, text)
	if len(items) != 1 {
		t.Fatalf("got %d documents, want 1:\n%s", len(items), text)
	}
	return items[0].YNode()
}

// Text writes items as a YAML stream.
func Text(t Fataler, items []*yaml.RNode) string {
	t.Helper()
	text, err := yamlio.Stream(items)
	if err != nil {
		t.Fatalf("writing: %v", err)
	}
	return string(text)
}

// Same fails unless got is want, byte for byte.
func Same(t Fataler, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("(-want +got):\n%s", cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")))
	}
}

// Refused fails unless err is an error whose text holds each of words.
func Refused(t Fataler, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", words)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("the error lacks %q:\n%v", word, err)
		}
	}
}

// Golden compares got with a file. With UPDATE_GOLDEN=1 it writes the file instead.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		WriteFiles(t, filepath.Dir(path), map[string]string{filepath.Base(path): got})
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	Same(t, got, string(want))
}

// WriteFiles writes files, by their slash-separated paths, below dir, and returns dir.
func WriteFiles(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Tool returns the path of a program that a test needs, and fails without it.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("this test needs %s: %v", name, err)
	}
	return path
}
