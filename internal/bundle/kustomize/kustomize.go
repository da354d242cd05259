// Package kustomize builds a bundle's kustomization in memory, with no network, plugins or other programs.
package kustomize

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/bundle/redact"
	"github.com/strata-krm/strata/internal/yamlio"
)

// FileNames returns the names of a kustomization, the usual one first.
func FileNames() []string { return konfig.RecognizedKustomizationFileNames() }

// Files is a bundle, by paths inside it.
type Files interface {
	IsDir(name string) bool
	IsFile(name string) bool
	Read(name string) ([]byte, error)
	Source(name string) filters.Source
}

// Output is what a build gave.
type Output struct {
	Documents []*yaml.Node
	// Used has the files that the build read.
	Used map[string]bool
}

// kustomize keeps its OpenAPI schema in package variables.
var building sync.Mutex

// Build runs the kustomization in a file. Manifests, a chart's output, go first among its resources, as in Fleet.
func Build(files Files, kustomization string, manifests []byte) (Output, error) {
	building.Lock()
	defer building.Unlock()
	d := &disk{
		FileSystem: filesys.MakeFsInMemory(), files: files, top: kustomization, manifests: manifests,
		roles: map[string]role{}, used: map[string]bool{}, checking: map[string]bool{},
	}
	documents, err := d.build(path.Dir(kustomization))
	if d.changedSchema {
		openapi.ResetOpenAPI()
	}
	switch {
	case d.fault != nil: // kustomize passes over some files that it cannot read
		return Output{}, d.fault
	case err != nil:
		return Output{}, files.Source(kustomization).Messagef(filters.ID{}, "", "%s", d.explain(err))
	}
	return Output{Documents: documents, Used: d.used}, nil
}

func (d *disk) build(dir string) (documents []*yaml.Node, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it failed on this input: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // the order that `kustomize build` prints
	resources, err := krusty.MakeKustomizer(options).Run(d, path.Join(root, dir))
	if err != nil {
		return nil, err
	}
	text, err := resources.AsYaml()
	if err != nil {
		return nil, err
	}
	return yamlio.Parse(text)
}

// kustomize spells out such a line of an env file, in numbers and as text.
var undecodedLine = regexp.MustCompile(`(?s)line \[[\d ]*\] has invalid utf8.*`)

// explain turns kustomize's error into one line in the user's paths. Some of its errors print whole resources.
func (d *disk) explain(err error) string {
	text := redact.Text(undecodedLine.ReplaceAllString(err.Error(), "a line is not UTF-8; save the file as UTF-8"), d.secrets, nil)
	text = strings.ReplaceAll(text, root, d.files.Source(".").File)
	if strings.Contains(text, "external plugins disabled") {
		return "kustomize: plugins and functions do not run here, as in Fleet; put a Strata config beside the kustomization instead of listing it"
	}
	return "kustomize: " + strings.Join(strings.Fields(text), " ")
}
