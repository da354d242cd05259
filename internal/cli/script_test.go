package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

// TestScripts runs each file of testdata/scripts in an empty directory. After a
// comment that says what it shows, a script has sections, which act in order:
//
//	-- NAME --               writes a file
//	-- NAME -> TARGET --     makes a symbolic link
//	-- rm NAME --            removes a file or a directory
//	-- $ ARGS [< FILE] --    runs strata; the section holds its stdout, its stderr and any exit code but 0
//	-- ls DIR --             the section holds the files below a directory
func TestScripts(t *testing.T) {
	scripts, err := filepath.Glob(filepath.Join("testdata", "scripts", "*.txt"))
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txt"), func(t *testing.T) {
			script, err := filepath.Abs(script)
			if err != nil {
				t.Fatal(err)
			}
			text, err := os.ReadFile(script)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			testkit.Golden(t, script, playScript(t, string(text)))
		})
	}
}

// playScript returns the script with the output that it gives.
func playScript(t *testing.T, script string) string {
	marker := regexp.MustCompile(`(?m)^-- (.*) --\n`)
	bodies := marker.Split(script, -1)
	played := bodies[0]
	for i, header := range marker.FindAllStringSubmatch(script, -1) {
		played += header[0] + playSection(t, header[1], bodies[i+1])
	}
	return played
}

func playSection(t *testing.T, header, body string) string {
	verb, rest, _ := strings.Cut(header, " ")
	var err error
	switch target, isLink := strings.CutPrefix(rest, "-> "); {
	case verb == "$":
		return transcriptOf(t, rest)
	case verb == "ls":
		return strings.Join(append(filesBelow(t, rest), ""), "\n")
	case verb == "rm":
		err = os.RemoveAll(rest)
	case isLink:
		if err = os.MkdirAll(filepath.Dir(verb), 0o755); err == nil {
			err = os.Symlink(target, verb)
		}
	default:
		testkit.WriteFiles(t, ".", map[string]string{header: body})
	}
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func transcriptOf(t *testing.T, line string) string {
	line, file, redirected := strings.Cut(line, " < ")
	var stdin []byte
	if redirected {
		var err error
		if stdin, err = os.ReadFile(file); err != nil {
			t.Fatal(err)
		}
	}
	args := strings.Fields(line)[1:]
	stdout, stderr, code := runStrata(string(stdin), args...)
	if code != exitDone {
		stderr += fmt.Sprintf("exit %d\n", code)
	}
	return stdout + stderr
}

func runStrata(stdin string, args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	code = Run(args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), code
}

func filesBelow(t *testing.T, dir string) (names []string) {
	err := filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, filepath.ToSlash(name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}
