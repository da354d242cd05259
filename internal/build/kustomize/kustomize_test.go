package kustomize_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/testkit"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  template:
    spec:
      containers:
      - {name: app, image: "app:1"}
      - {name: sidecar, image: "sidecar:1"}
`

// filesOf makes a link of each text that starts with "-> ".
func filesOf(texts map[string]string) kustomize.Folder {
	fsys := fstest.MapFS{}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return kustomize.Folder{Folder: folder.Open(fsys, "repo", &yamlio.Budget{}, nil)}
}

// placesOf lists where each resource of a build is written, and what set each field that changed.
func placesOf(t *testing.T, request kustomize.Request) string {
	t.Helper()
	output, err := kustomize.Build(request)
	if err != nil {
		t.Fatal(err)
	}
	var text string
	for _, item := range output.Items {
		text += fmt.Sprintln(manifest.IDOf(item), output.Record.Origin(item).Source)
		for _, change := range output.Record.Changes {
			for _, field := range change.Fields {
				if change.Item == item {
					text += fmt.Sprintln(" ", field.Path, cmp.Or(field.Source, change.Source))
				}
			}
		}
	}
	return text
}

func TestBuildsSideBySideGiveWhatEachGivesAlone(t *testing.T) {
	const patched = `resources: [../base]
patches:
- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web},
    spec: {template: {spec: {containers: [{name: app, image: "app:2"}]}}}}'
`
	withVar := func(name string) string {
		return patched + "vars: [{name: " + name + ", objref: {apiVersion: apps/v1, kind: Deployment, name: web}}]"
	}
	files := filesOf(map[string]string{
		"base/kustomization.yaml": "resources: [web.yaml]", "base/web.yaml": deployment,
		"plain/kustomization.yaml": patched,
		"own/kustomization.yaml":   patched + "openapi: {path: schema.json}", "own/schema.json": `{"definitions": {}}`,
		"one/kustomization.yaml": withVar("ONE"), "two/kustomization.yaml": withVar("TWO"),
	})
	want := map[string]string{"plain": "2", "own": "1", "one": "2 ONE", "two": "2 TWO"}
	var builds sync.WaitGroup
	for dir, wanted := range want {
		builds.Go(func() {
			for range 4 {
				output, err := kustomize.Build(kustomize.Request{Files: files, Kustomization: dir + "/kustomization.yaml"})
				if err != nil {
					t.Error(err)
					return
				}
				got := fmt.Sprint(len(tree.Items(output.Items[0].YNode(), "spec", "template", "spec", "containers")))
				for _, warning := range output.Record.Warnings {
					_, unused, _ := strings.Cut(warning.Text, "never replaced:")
					got += unused
				}
				if got != wanted {
					t.Errorf("%s: got the containers and unused vars %q, want %q", dir, got, wanted)
				}
			}
		})
	}
	builds.Wait()
}

func TestWithoutRestrictionEveryFileIsStillVetted(t *testing.T) {
	files := filesOf(map[string]string{
		"apps/web.yaml": deployment, "link": "-> apps",
		"apps/run.yaml":           "{apiVersion: example.com/v1, kind: Run, metadata: {name: run}}",
		"prod/kustomization.yaml": "resources: [../link/web.yaml]",
		"run/kustomization.yaml":  "transformers: [../link/run.yaml]",
		"as/kustomization.yaml":   "{openapi: {path: ../json/kustomization.yaml}, resources: [../json]}",
		"json/kustomization.yaml": `{"transformers": ["../apps/run.yaml"]}`,
		"out/kustomization.yaml":  "resources: [../../web.yaml]",
	})
	request := kustomize.Request{Files: files, Kustomization: "prod/kustomization.yaml"}
	_, err := kustomize.Build(request)
	testkit.Refused(t, err, "prod/kustomization.yaml:1", "--load-restrictor")
	request.Unrestricted = true
	testkit.Same(t, placesOf(t, request), "Deployment/web repo/apps/web.yaml:1\n")
	const plugin = "is a plugin of example.com/v1"
	for dir, cause := range map[string]string{"run": plugin, "as": plugin, "out": "is outside repo"} {
		request.Kustomization = dir + "/kustomization.yaml"
		_, err = kustomize.Build(request)
		testkit.Refused(t, err, cause)
	}
}

const fluxSpec = `targetNamespace: shop
images:
- name: sidecar
  newTag: "2"
patches:
- target: {kind: Deployment}
  patch: |
    - op: replace
      path: /spec/replicas
      value: 3
components: [gone]
`

func editAsFlux(t *testing.T, edited *kustomize.Edited, fields ...string) {
	spec, source := testkit.Node(t, fluxSpec), filters.Source{File: "sync.yaml"}
	edited.Set("namespace", tree.Get(spec, "targetNamespace"), source)
	for _, field := range fields {
		edited.Append(field, tree.Items(spec, field), source)
	}
}

func TestAnEditedKustomizationKeepsThePlacesOfItsParts(t *testing.T) {
	files := filesOf(map[string]string{
		"app/web.yaml": deployment, "app/kustomization.yml": "resources: [web.yaml]\nimages: [{name: app, newName: shop}]",
	})
	name := kustomize.Find(files, "app")
	edited, err := kustomize.Edit(files, name)
	if err != nil {
		t.Fatal(err)
	}
	editAsFlux(t, edited, "images", "patches")
	request := kustomize.Request{Files: files, Kustomization: name, Edited: edited}
	testkit.Same(t, placesOf(t, request), `Deployment/shop/web repo/app/web.yaml:1
  metadata.namespace sync.yaml:1
  spec.replicas sync.yaml:10
  spec.template.spec.containers[name=app].image repo/app/kustomization.yml:2
  spec.template.spec.containers[name=sidecar].image sync.yaml:4
`)
	editAsFlux(t, edited, "components")
	_, err = kustomize.Build(request)
	testkit.Refused(t, err, `sync.yaml:11: components: "gone" does not exist`)
}

func TestAGeneratedKustomizationNeedsNoFile(t *testing.T) {
	edited := kustomize.Generate(filters.Source{File: "sync.yaml", Line: 7})
	request := kustomize.Request{
		Files: filesOf(map[string]string{"app/web.yaml": deployment}), Kustomization: "app/kustomization.yaml", Edited: edited,
	}
	testkit.Same(t, placesOf(t, request), "")
	edited.Append("resources", []*yaml.Node{tree.String("web.yaml")}, edited.Source)
	testkit.Same(t, placesOf(t, request), "Deployment/web repo/app/web.yaml:1\n")
}

func TestPostRenderersKeepOriginsAndEarlierChanges(t *testing.T) {
	request := kustomize.Request{Resources: testkit.Items(t, deployment), Record: &filters.Record{}}
	request.Record.SetOrigin(request.Resources[0], filters.Origin{Source: filters.Source{File: "templates/web.yaml"}})
	request.Edited = kustomize.Generate(filters.Source{File: "sync.yaml"})
	editAsFlux(t, request.Edited, "patches")
	first, err := kustomize.Build(request)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, testkit.Text(t, request.Resources), deployment)

	request = kustomize.Request{Resources: first.Items, Record: first.Record, Edited: kustomize.Generate(request.Edited.Source)}
	editAsFlux(t, request.Edited, "images")
	testkit.Same(t, placesOf(t, request), `Deployment/shop/web templates/web.yaml:1
  metadata.namespace sync.yaml:1
  spec.replicas sync.yaml:10
  spec.template.spec.containers[name=sidecar].image sync.yaml:4
`)
}

func TestAGeneratedResourceIsPlacedAtItsEntry(t *testing.T) {
	files := filesOf(map[string]string{
		"base/app.conf": "a = b", "base/own.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: own}}",
		"base/kustomization.yaml": `resources: [own.yaml]
generatorOptions: {disableNameSuffixHash: true}
configMapGenerator:
- name: app
  files:
  - app.conf
secretGenerator: [{name: db, literals: [user=me]}]`,
		"prod/kustomization.yaml": `resources: [../base]
configMapGenerator: [{name: own, behavior: merge, literals: [a=b]}]
secretGenerator: [{name: db, behavior: replace, literals: [user=you]}]`,
	})
	request := kustomize.Request{Files: files, Kustomization: "prod/kustomization.yaml"}
	testkit.Same(t, placesOf(t, request), `ConfigMap/app repo/base/kustomization.yaml:4
ConfigMap/own repo/base/own.yaml:1
  data repo/prod/kustomization.yaml
Secret/db repo/prod/kustomization.yaml:3
`)
	output, _ := kustomize.Build(request)
	app := output.Items[0].YNode()
	if line := tree.Get(app, "data", "app.conf").Line; line != 6 || tree.Get(app, "metadata", "annotations") != nil {
		t.Errorf("app.conf is at line %d of %s", line, tree.JSON(app))
	}
}
