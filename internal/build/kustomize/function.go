package kustomize

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Call is a run of Strata as a transformer or a generator.
type Call struct {
	Config *yaml.RNode
	Items  []*yaml.RNode
	// Record knows the origin of the config, and receives what the run does.
	Record *filters.Record
	// Locate returns the path among the Files of the directory that spec.source names.
	Locate func(source string) (string, error)
}

// Function answers a Call with the items that kustomize goes on with.
type Function func(Call) ([]*yaml.RNode, error)

// call answers the ResourceList that kustomize sends from a directory. After a fault it returns nil.
func (d *disk) call(fullDir string, input io.Reader) []byte {
	dir, _ := d.inside(fullDir)
	source := d.sourceOf(d.kustomizations[dir])
	if !d.needs.ownSchema { // kustomize waits for the answer, and the function may start builds of its own
		d.leave()
		defer d.enter()
	}
	answer, err := d.answer(dir, source, input)
	if err != nil {
		d.fault = cmp.Or(d.fault, source.Locate(filters.ID{}, err))
		return nil
	}
	return answer
}

func (d *disk) answer(dir string, kustomization filters.Source, input io.Reader) ([]byte, error) {
	text, err := io.ReadAll(input)
	if err != nil {
		return nil, err
	}
	documents, err := yamlio.Parse(text)
	if err != nil || len(documents) != 1 {
		return nil, errors.Join(errors.New("kustomize did not send one ResourceList"), err)
	}
	call := Call{Record: &filters.Record{}}
	config, source := d.trace.recall(tree.Get(documents[0], "functionConfig"))
	call.Config, source = yaml.NewRNode(config), cmp.Or(source, kustomization)
	call.Record.SetOrigin(call.Config, filters.Origin{Source: source})
	call.Locate = func(name string) (string, error) { return d.locate(dir, name, d.functions[source]) }
	items := tree.Items(documents[0], "items")
	if len(items) == 1 && !host.FromKustomizeBuild(yaml.NewRNode(items[0])) {
		twin, _ := d.trace.recall(items[0]) // a generator is sent its own config
		call.Items = []*yaml.RNode{yaml.NewRNode(twin)}
		call.Record.SetOrigin(call.Items[0], filters.Origin{Source: source})
	} else {
		call.Items = d.trace.receive(items, kustomization)
	}
	d.configs = append(d.configs, source)
	output, err := d.Function(call)
	if err = d.trace.adopt(call.Record, output, err); err != nil {
		return nil, source.Locate(filters.ID{}, err)
	}
	return encodeList(d.trace.marked(output))
}

func encodeList(items []*yaml.RNode) ([]byte, error) {
	const head = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:"
	if len(items) == 0 {
		return []byte(head + " []\n"), nil
	}
	elements, err := yamlio.Elements(items)
	return append([]byte(head+"\n"), bytes.Join(elements, nil)...), err
}

// locate finds spec.source as the function would see it: from the kustomization's directory, or in a container's mount.
func (d *disk) locate(dir, source string, function *runtimeutil.FunctionSpec) (string, error) {
	if d.needs.ownSchema { // a nested build would share it
		return "", errors.New("cannot be rendered inside a kustomization that sets openapi")
	}
	if d.files.isRemote(dir) {
		return "", errors.New("cannot be rendered inside a remote base")
	}
	name, err := d.find(dir, unmounted(source, function))
	if err == nil && !d.Files.IsDir(name) {
		err = errors.New("must name a directory")
	}
	return name, err
}

// SourceOf returns the directory that a config's spec.source names, from that of the kustomization, or ".".
func SourceOf(config *yaml.RNode) string {
	function, _ := runtimeutil.GetFunctionSpec(config) // a build reports the fault
	return unmounted(tree.Text(config.YNode(), "spec", "source"), function)
}

// unmounted returns the path outside the function's container of one inside it. The function may be nil.
func unmounted(name string, function *runtimeutil.FunctionSpec) string {
	if function != nil && name != "" {
		for _, mount := range function.Container.StorageMounts {
			if rest, found := strings.CutPrefix(path.Join("/", name)+"/", path.Clean(mount.DstPath)+"/"); found {
				return path.Join(mount.Src, rest)
			}
		}
	}
	return path.Clean(name)
}
