// Package kustomize builds a kustomization in memory, with no network. The only function that it runs is Strata.
package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// FileNames returns the names of a kustomization, the usual one first.
func FileNames() []string { return konfig.RecognizedKustomizationFileNames() }

// Files is what kustomize may read, by paths from its top.
type Files interface {
	IsDir(name string) bool
	IsFile(name string) bool
	// Resolve returns the path of a directory without symbolic links, or "" if it has none inside.
	Resolve(dir string) string
	Read(name string) ([]byte, error)
	Source(name string) filters.Source
	// Lacks ends a message about a path that is not among the files. It may start with "/" or "..".
	Lacks(name string) string
}

// Request is one build.
type Request struct {
	Files Files
	// Kustomization is the path of the file to build.
	Kustomization string
	// Manifests, a chart's output, go first among its resources, as in Fleet.
	Manifests []byte
	// Function runs the Strata configs that are listed as plugins. If it is nil, they are refused.
	Function Function
	// Nested is set for a build that the Function of another one has asked for. That one waits meanwhile.
	Nested bool
}

// Output is what a build gave.
type Output struct {
	Items []*yaml.RNode
	// Record has the source of each item, what kustomize and Strata did to it, and their warnings.
	Record *filters.Record
	// Used has the files that the build read.
	Used map[string]bool
	// Configs has the place of each Strata config that was run.
	Configs []filters.Source
}

// kustomize keeps its OpenAPI schema in package variables.
// A nested build runs while its outer one holds the first lock.
var building, buildingNested sync.Mutex

// Build runs a kustomization. After a fault, the Output still has the warnings.
func Build(request Request) (Output, error) {
	lock := &building
	if request.Nested {
		lock = &buildingNested
	}
	lock.Lock()
	defer lock.Unlock()
	output, err := newDisk(request, nil).run()
	if !errors.Is(err, errNeedsRelay) {
		return output, err
	}
	relay, err := listen()
	if err != nil {
		return output, request.Files.Source(request.Kustomization).Messagef(filters.ID{}, "",
			"to run Strata inside kustomize takes a temporary directory with a short path; set TMPDIR: %v", err)
	}
	defer relay.close()
	d := newDisk(request, relay)
	go relay.serve(d.call)
	return d.run()
}

func (d *disk) run() (Output, error) {
	stopListening := d.listenForNotices()
	documents, err := d.build(path.Dir(d.Kustomization))
	stopListening()
	if d.changedSchema {
		openapi.ResetOpenAPI()
	}
	output := Output{Record: d.trace.record, Used: d.used, Configs: d.configs}
	source := d.Files.Source(d.Kustomization)
	if err != nil {
		err = source.Messagef(filters.ID{}, "", "%s", d.explain(err))
	}
	if err = cmp.Or(d.fault, err); err != nil { // kustomize passes over some files that it cannot read
		return output, err
	}
	output.Items, err = d.trace.finish(documents, source)
	return output, err
}

func (d *disk) build(dir string) (documents []*yaml.Node, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it failed on this input: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // the order that `kustomize build` prints
	if d.relay != nil {                               // every plugin that is not built in has become the relay
		options.PluginConfig.PluginRestrictions = types.PluginRestrictionsNone
		options.PluginConfig.FnpLoadingOptions.EnableExec = true
	}
	resources, err := krusty.MakeKustomizer(options).Run(d, path.Join(d.root, dir))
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
	text := undecodedLine.ReplaceAllString(err.Error(), "a line is not UTF-8; save the file as UTF-8")
	text = strings.ReplaceAll(secret.Text(text, d.secrets, nil), d.root, d.Files.Source(".").File)
	return "kustomize: " + strings.Join(strings.Fields(text), " ")
}
