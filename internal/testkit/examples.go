package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Example is a folder below examples/ that has a run.sh.
type Example struct {
	Name, Dir string
	// Needs lists the programs that it runs beside strata.
	Needs []string
}

var needsLine = regexp.MustCompile(`(?m)^# needs:(.*)$`)

// Examples lists the examples below root.
func Examples(t *testing.T, root string) []Example {
	t.Helper()
	scripts, _ := filepath.Glob(filepath.Join(root, "*", "run.sh"))
	if len(scripts) == 0 {
		t.Fatalf("%s has no examples", root)
	}
	var examples []Example
	for _, script := range scripts {
		text, err := os.ReadFile(script)
		if err != nil {
			t.Fatal(err)
		}
		example := Example{Name: filepath.Base(filepath.Dir(script)), Dir: filepath.Dir(script)}
		if needs := needsLine.FindSubmatch(text); needs != nil {
			example.Needs = strings.Fields(string(needs[1]))
		}
		examples = append(examples, example)
	}
	return examples
}

// Output returns the file that holds what the example prints: manifests, unless it has an output.txt.
func (e Example) Output() string {
	if text := filepath.Join(e.Dir, "output.txt"); exists(text) {
		return text
	}
	return filepath.Join(e.Dir, "output.yaml")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Check runs the example and compares what it prints with its output file, byte for byte.
func (e Example) Check(t *testing.T) {
	for _, program := range e.Needs {
		Tool(t, program)
	}
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), Tool(t, "sh"), "run.sh")
	command.Dir, command.Stderr = e.Dir, &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	Golden(t, e.Output(), string(stdout))
}
