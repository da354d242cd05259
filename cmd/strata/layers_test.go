package main

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/strata-krm/strata/"

// layers holds the row of each package in the table of docs/architecture.md.
type layers map[string]int

func readLayers(t *testing.T) layers {
	text, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := layers{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `(.*?)` \\|").FindAllStringSubmatch(string(text), -1) {
		for name := range strings.SplitSeq(cell[1], "`, `") {
			rows[name] = row
		}
	}
	return rows
}

// entryOf returns the package of the table that name is or lies below, or ".".
func (l layers) entryOf(name string) string {
	for ; name != "."; name = path.Dir(name) {
		if _, listed := l[name]; listed {
			break
		}
	}
	return name
}

func TestImportsPointDown(t *testing.T) {
	rows := readLayers(t)
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{range .Imports}}{{$.ImportPath}} {{.}}{{"\n"}}{{end}}`, module+"...").Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(listing)) {
		importer, imported, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, module)), " ")
		from := rows.entryOf(importer)
		name, ours := strings.CutPrefix(imported, module)
		switch to := rows.entryOf(name); {
		case from == ".":
			t.Fatalf("%s is not in the table", importer)
		case strings.HasPrefix(imported, "helm.sh/") && from != "internal/bundle":
			t.Errorf("%s links Helm", importer)
		case ours && to != from && rows[to] <= rows[from]:
			t.Errorf("%s imports %s, which is not below it", importer, name)
		}
	}
}
