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
//	-- cat NAME --           the section holds a file
func TestScripts(t *testing.T) {
	forEachScript(t, func(t *testing.T, file, script string) {
		played, sections := splitScript(script)
		for _, s := range sections {
			played += "-- " + s.header + " --\n" + playSection(t, s.header, s.body)
		}
		testkit.Golden(t, file, played)
	})
}

func forEachScript(t *testing.T, test func(t *testing.T, file, script string)) {
	files, err := filepath.Glob(filepath.Join("testdata", "scripts", "*.txt"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			file, err := filepath.Abs(file)
			if err != nil {
				t.Fatal(err)
			}
			script, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			test(t, file, string(script))
		})
	}
}

type section struct{ header, body string }

func splitScript(script string) (comment string, sections []section) {
	marker := regexp.MustCompile(`(?m)^-- (.*) --\n`)
	bodies := marker.Split(script, -1)
	for i, header := range marker.FindAllStringSubmatch(script, -1) {
		sections = append(sections, section{header[1], bodies[i+1]})
	}
	return bodies[0], sections
}

func playSection(t *testing.T, header, body string) string {
	verb, rest, _ := strings.Cut(header, " ")
	var err error
	switch target, isLink := strings.CutPrefix(rest, "-> "); {
	case verb == "$":
		return transcriptOf(t, rest)
	case verb == "ls":
		return strings.Join(append(filesBelow(t, rest), ""), "\n")
	case verb == "cat":
		var text []byte
		text, err = os.ReadFile(rest)
		body = string(text)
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
