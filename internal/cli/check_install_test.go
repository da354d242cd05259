package cli

import (
	"encoding/base64"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestAReleaseMustFitItsSecret(t *testing.T) {
	noise := func(size int) string {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it cannot fail
		return base64.StdEncoding.EncodeToString(data)
	}
	const chart = "{apiVersion: v2, name: a, version: 1.0.0}"
	store := func(text string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: '" + text + "'}}"
	}
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a file that no template reads": {
			map[string]string{"Chart.yaml": chart, "templates/a.yaml": store("a"), "big": noise(900_000)}, "error",
		},
		"one that .helmignore lists": {
			map[string]string{
				"Chart.yaml": chart, "templates/a.yaml": store("a"), "big": noise(900_000), ".helmignore": "big",
			}, "",
		},
		"one that compresses well": {
			map[string]string{
				"Chart.yaml": chart, "templates/a.yaml": store("a"), "big": strings.Repeat("text ", 500_000),
			}, "",
		},
		"plain manifests, which Fleet stores twice": {
			map[string]string{"fleet.yaml": "{}", "a.yaml": store(noise(450_000))}, "error",
		},
		"the same with no deployer": {map[string]string{"a.yaml": store(noise(450_000))}, ""},
		"near the limit": {
			map[string]string{"fleet.yaml": "{}", "a.yaml": store(noise(347_000))}, "warning",
		},
	} {
		dir := filepath.Join(t.TempDir(), "app")
		testkit.WriteFiles(t, dir, c.files)
		stdout, stderr, _ := runStrata("", "check", dir)
		severity, _, _ := strings.Cut(stdout, ":")
		if severity != c.want || c.want != "" && !strings.Contains(stdout, "(release-size)") {
			t.Errorf("%s: want %q, got %s%s", name, c.want, stdout, stderr)
		}
	}
}

func TestTheFunctionTakesSchemasFromItsEnvironment(t *testing.T) {
	const list = `{apiVersion: config.kubernetes.io/v1, kind: ResourceList,
functionConfig: {apiVersion: strata.krm/v1alpha1, kind: Strata, metadata: {name: a}, spec: {check: true}},
items: [{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, size: big}]}`
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{
		"example.com/widget_v1.json": `{"type": "object", "properties": {"size": {"type": "integer"}}}`,
	})
	for crds, want := range map[string]string{
		"": "unchecked", dir: "size: must be of type integer", filepath.Join(dir, "none"): "STRATA_CRDS",
	} {
		t.Setenv("STRATA_CRDS", crds)
		if _, stderr, _ := runStrata(list); !strings.Contains(stderr, want) {
			t.Errorf("with %q, want %q in %s", crds, want, stderr)
		}
	}
}
