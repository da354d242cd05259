package kustomize

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// read returns a file as kustomize is to get it: vetted, marked for the trace, and with nothing remote.
func (d *disk) read(name string) ([]byte, error) {
	roles := d.roles[name]
	switch {
	case d.isEdited(name) && d.kustomizations[path.Dir(name)] == "":
		return d.readKustomization(name, []*yaml.Node{d.Edited.placedIn(d.trace.record)})
	case d.isManifests(name):
		return d.readResources(roles)
	}
	text, err := d.Files.Read(name)
	if err == nil && (roles == schema || roles&(settings|data) == settings) {
		text, err = yamlio.Text(text)
	}
	if err != nil {
		return nil, err
	}
	if roles&secretData != 0 {
		d.addSettings(strings.Split(string(text), "\n"))
	}
	isKustomization := slices.Contains(FileNames(), path.Base(name))
	isJSON := roles == schema && bytes.HasPrefix(text, []byte("{")) // as kustomize tells; JSON has no aliases
	if (isJSON || roles&(resources|patch|component|schema|document|plugin) == 0) && !isKustomization {
		return text, nil
	}
	documents, err := d.budget.Parse(text)
	if err != nil {
		return nil, err
	}
	d.noteSecrets(documents)
	source := d.sourceOf(name)
	if isKustomization {
		rewrites := d.rewrites
		if vetted, err := d.readKustomization(name, documents); err != nil || roles&(data|settings|plugin) == 0 {
			return vetted, err
		}
		if d.rewrites > rewrites { // the generator must get it as it is written, and a build must not
			return nil, errors.New("a generator cannot embed a kustomization that names a chart, a function or anything remote")
		}
	}
	switch {
	case roles&plugin != 0:
		return d.vetPlugins(documents, source, d.files.isRemote(name))
	case roles&(data|settings) != 0:
		return text, nil
	case roles == resources:
		d.trace.mark(documents, source)
	case roles&patch != 0:
		d.trace.addPatches(documents, source)
	}
	return readable(documents)
}

func (d *disk) readKustomization(name string, documents []*yaml.Node) ([]byte, error) {
	isTop := name == d.Kustomization && d.kustomizations[path.Dir(name)] == ""
	if len(documents) > 0 {
		if err := d.vetKustomization(name, documents); err != nil {
			return nil, err
		}
	}
	if isTop && d.needs.ownSchema { // vetting may have loaded the built-in schema, which would then stay
		openapi.ResetOpenAPI()
	}
	if isTop && len(d.Resources) > 0 {
		return d.withManifests(documents)
	}
	return readable(documents)
}

// readResources returns the text of the Request's Resources.
func (d *disk) readResources(roles role) ([]byte, error) {
	for _, item := range d.Resources {
		d.noteSecrets([]*yaml.Node{item.YNode()})
	}
	switch {
	case roles&plugin != 0: // nothing has vetted them
		return nil, errors.New("a chart's output cannot hold the configs of plugins")
	case roles == resources:
		return yamlio.Stream(d.trace.marked(d.Resources))
	default:
		return yamlio.Stream(d.Resources)
	}
}

// readable writes documents again, since kustomize splits a file by its text and
// loses those that it does not see start.
func readable(documents []*yaml.Node) ([]byte, error) {
	items := make([]*yaml.RNode, len(documents))
	for i, document := range documents {
		items[i] = yaml.NewRNode(document)
	}
	return yamlio.Stream(items)
}

func (d *disk) withManifests(documents []*yaml.Node) ([]byte, error) {
	kustomization := tree.Map()
	if len(documents) > 0 {
		kustomization = documents[0]
	}
	list := tree.Get(kustomization, "resources")
	if !tree.IsMap(kustomization) || !tree.IsNull(list) && !tree.IsList(list) {
		return nil, errors.New("a kustomization must be a map, and its resources a list")
	}
	listed := tree.Items(list)
	if !slices.ContainsFunc(listed, func(n *yaml.Node) bool { return path.Clean(n.Value) == manifestsFile }) {
		tree.Set(kustomization, "resources", tree.List(slices.Insert(listed, 0, tree.String(manifestsFile))...))
	}
	d.roles[path.Join(path.Dir(d.Kustomization), manifestsFile)] |= resources
	return yamlio.Encode(kustomization)
}
