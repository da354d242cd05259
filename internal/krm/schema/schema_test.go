package schema_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/schema"
	"github.com/strata-krm/strata/internal/project"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

func validate(t *testing.T, document *yaml.Node) error {
	parse := func(text string) any {
		value, err := validator.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := validator.NewCompiler()
	if err := compiler.AddResource("urn:strata", parse(schema.JSON())); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("urn:strata").Validate(parse(tree.JSON(document)))
}

var configKind = regexp.MustCompile(`kind: (Strata|ManagedResource)\b`)

func TestEveryExampleIsValid(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(filepath.Join("..", "..", "..", "examples"), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(name)
		if err != nil || !configKind.Match(text) {
			return err
		}
		documents, err := new(yamlio.Budget).Parse(text)
		for _, document := range documents {
			tree.Walk(document, func(n *yaml.Node) { // some are inside a ResourceList
				if configKind.MatchString("kind: " + tree.Text(n, "kind")) {
					checked++
					if err := validate(t, n); err != nil {
						t.Errorf("%s: %v", name, err)
					}
				}
			})
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("%d configs: %v", checked, err)
	}
}

func TestMistakesAreInvalid(t *testing.T) {
	const strata, managed = "apiVersion: strata.krm/v1alpha1\nkind: Strata\n", "apiVersion: automation.kubensync.com/v1alpha1\nkind: ManagedResource\n"
	for text, word := range map[string]string{
		strata + "spec: {overlay: [prod]}":                                            "overlay",
		strata + "spec: {warnings: loud}":                                             "warnings",
		strata + "spec: {nodeOverrides: {a: {hosts: [{conf: {}}]}}}":                  "name",
		strata + "spec: {targetCustomizations: [{clusterSelector: {env: a}}]}":        "env",
		strata + "spec: {nameReference: [{kind: A, fieldSpecs: [{pth: spec}]}]}":      "pth",
		managed + "spec: {template: {data: [{name: a, type: File, ref: {name: a}}]}}": "type",
		"apiVersion: v1\nkind: Strata":                                                "apiVersion",
	} {
		testkit.Refused(t, validate(t, testkit.Node(t, text)), word)
	}
}

func TestProjectFiles(t *testing.T) {
	drafted := project.NewDraft(source.NewScan(folder.Open(fstest.MapFS{
		"overlays/prod/kustomization.yaml": {Data: []byte("resources: []")},
	}, ".", new(yamlio.Budget), nil), source.Options{}))
	for _, text := range []string{
		drafted.Files[len(drafted.Files)-1].Content,
		"{kustomize: envs/*, strict: true, accept: [fleet-link, {code: missing-target, target: Secret/a, field: spec}]}",
		"estates: [{name: dev, clusters: [fleet/dev], kube-version: '1.31'}]",
	} {
		if err := validate(t, testkit.Node(t, text)); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
	for text, word := range map[string]string{
		"kube-release: '1.34'":            "kube-release",
		"show-secrets: true":              "show-secrets",
		"strict: [true]":                  "strict",
		"accept: [{code: a, taget: b}]":   "taget",
		"estates: [{flux: a}]":            "name",
		"estates: [{name: a, charts: b}]": "charts",
	} {
		testkit.Refused(t, validate(t, testkit.Node(t, text)), word)
	}
}
