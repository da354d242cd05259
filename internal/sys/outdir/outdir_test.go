package outdir

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func contentOf(text string, owners ...string) Content {
	var content Content
	for _, owner := range owners {
		content.Files = append(content.Files, File{Owner: owner, Name: ManifestsFile, Text: []byte(text)})
	}
	return content
}

func mustWrite(t *testing.T, dir string, content Content) {
	t.Helper()
	if _, err := Write(dir, content); err != nil {
		t.Fatal(err)
	}
}

// stateOf lists every entry but the index, with the text of each file.
func stateOf(t *testing.T, dir string) string {
	t.Helper()
	var entries []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || name == IndexFile {
			return err
		}
		if entry.Type().IsRegular() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(dir, name))
			name += "=" + string(text)
		}
		entries = append(entries, name)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(entries, " ")
}

func TestTheNextRunRepairsOneThatWasCutShort(t *testing.T) {
	dir := t.TempDir()
	mustWrite(t, dir, contentOf("old", "a", "b"))
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	p, err := compare(root, contentOf("new", "a", "c", "d"))
	if err != nil {
		t.Fatal(err)
	}
	testkit.WriteFiles(t, dir, map[string]string{"d": "in the way", scratchDir + "/left": "ne"})
	testkit.Refused(t, p.apply(root), "d/manifests.yaml")
	if err := root.Remove("d"); err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, stateOf(t, dir), ".strata-tmp .strata-tmp/left=ne a a/manifests.yaml=new b b/manifests.yaml=old c c/manifests.yaml=new")

	mustWrite(t, dir, contentOf("newer", "a"))
	testkit.Same(t, stateOf(t, dir), "a a/manifests.yaml=newer")
}

func TestSecretsAreNotWorldReadable(t *testing.T) {
	dir := t.TempDir()
	content := contentOf("same", "a")
	mustWrite(t, dir, content) // as a checkout would leave it
	content.Files[0].Private = true
	mustWrite(t, dir, content)
	info, err := os.Stat(filepath.Join(dir, "a", ManifestsFile))
	if err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Fatalf("got %v, %v", info, err)
	}
}

func TestNothingOutsideIsChanged(t *testing.T) {
	parent := testkit.WriteFiles(t, t.TempDir(), map[string]string{"other/manifests.yaml": "mine", "out/notes.md": "mine"})
	dir := filepath.Join(parent, "out")
	if err := os.Symlink("../other", filepath.Join(dir, "a")); err != nil {
		t.Fatal(err)
	}
	before := stateOf(t, parent)
	_, err := Write(dir, contentOf("new", "a", "b"))
	testkit.Refused(t, err, "a/manifests.yaml")
	testkit.Same(t, stateOf(t, parent), before)

	for _, line := range []string{`"../other" "manifests.yaml"`, `"." "notes.md"`, "notes.md"} {
		testkit.WriteFiles(t, dir, map[string]string{IndexFile: line})
		_, err = Write(dir, Content{})
		testkit.Refused(t, err, IndexFile+":1")
	}
	testkit.WriteFiles(t, dir, map[string]string{IndexFile: `"a" "manifests.yaml"` + "\r\n"})
	mustWrite(t, dir, Content{})
	testkit.Same(t, stateOf(t, filepath.Join(parent, "other"))+" "+stateOf(t, dir), "manifests.yaml=mine a notes.md=mine")
}

func TestTwoClustersCannotShareAFile(t *testing.T) {
	_, err := Write(t.TempDir(), Content{Files: []File{{Owner: "a", Name: "b/" + ManifestsFile}, {Owner: "a/b", Name: ManifestsFile}}})
	testkit.Refused(t, err, "a and a/b")
}

func TestOwnerIsOneDirectory(t *testing.T) {
	for _, name := range []string{".", "..", "../a", "/a", "a/b", `a\b`, "c:", "a\nb", IndexFile} {
		_, err := Owner("", name)
		testkit.Refused(t, err, "cannot be the name")
		_, err = Owner(name, "a")
		testkit.Refused(t, err, "cannot be the name")
	}
}

func TestRunsAtOnceLoseNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	var owners []string
	var runs sync.WaitGroup
	for i := range 16 {
		owner := fmt.Sprint("c", i)
		owners = append(owners, owner)
		content := contentOf("text", owner)
		content.Keeps = func(other string) bool { return other != owner }
		runs.Go(func() {
			if _, err := Write(dir, content); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if changes, err := Check(dir, contentOf("text", owners...)); err != nil || changes.Count() > 0 {
		t.Fatal(changes, err)
	}
	// Only files that the index lists are removed, and no lock file is there to stay.
	mustWrite(t, dir, Content{})
	testkit.Same(t, stateOf(t, dir), "")
}
