package main

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/strata-krm/strata/"

// layers holds the row of each package in the table of docs/reference/architecture.md.
type layers map[string]int

func readLayers(t *testing.T) layers {
	text, err := os.ReadFile("../../docs/reference/architecture.md")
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

// goList returns a line for each package.
func goList(t *testing.T, format string, args ...string) []string {
	listing, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", format}, args...)...).Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list: %v", err)
	}
	return strings.FieldsFunc(string(listing), func(r rune) bool { return r == '\n' })
}

func publicPackages(t *testing.T) []string {
	libraries := goList(t, `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, module+"...")
	return slices.DeleteFunc(libraries, func(name string) bool { return strings.Contains(name, "/internal/") })
}

func TestPublicPackagesLinkNeitherHelmNorTheServer(t *testing.T) {
	for _, name := range goList(t, "{{.ImportPath}}", append([]string{"-deps"}, publicPackages(t)...)...) {
		for _, heavy := range []string{"helm.sh/", "k8s.io/kubernetes/", "k8s.io/apiserver/", "k8s.io/apiextensions-apiserver/"} {
			if strings.HasPrefix(name, heavy) {
				t.Errorf("a public package links %s", name)
			}
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	rows := readLayers(t)
	for _, line := range goList(t, `{{range .Imports}}{{$.ImportPath}} {{.}}{{"\n"}}{{end}}`, module+"...") {
		importer, imported, _ := strings.Cut(strings.TrimPrefix(line, module), " ")
		from := rows.entryOf(importer)
		name, ours := strings.CutPrefix(imported, module)
		switch to := rows.entryOf(name); {
		case from == ".":
			t.Fatalf("%s is not in the table", importer)
		case strings.HasPrefix(imported, "helm.sh/") && !strings.HasPrefix(from, "internal/build"):
			t.Errorf("%s links Helm", importer)
		case strings.HasPrefix(imported, "k8s.io/kubernetes/") && from != "internal/kube/validate":
			t.Errorf("%s links Kubernetes' server code", importer)
		case ours && to != from && rows[to] <= rows[from]:
			t.Errorf("%s imports %s, which is not below it", importer, name)
		}
	}
}
