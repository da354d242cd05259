package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/internal/yamlio"
)

const (
	// root is where kustomize sees the bundle. Under "/", a path that climbs out would stay inside.
	root = "/<bundle>"
	// manifestsFile is Fleet's name for a chart's output.
	manifestsFile = "fleet-manifests.yaml"
)

// role is what a kustomization takes a file for.
type role int

const (
	document role = 1 << iota
	plugin
	data
	settings // lines of KEY=value
	secret
)

// disk is the file system that kustomize sees. It vets each file on its way in,
// since kustomize has no switch that keeps it off the network.
type disk struct {
	filesys.FileSystem // empty; a build calls only the methods below

	files     Files
	top       string
	manifests []byte
	budget    yamlio.Budget

	roles         map[string]role
	used          map[string]bool
	checking      map[string]bool
	secrets       []string
	changedSchema bool
	fault         error
}

func inBundle(name string) (string, bool) {
	name, inside := strings.CutPrefix(path.Clean(filepath.ToSlash(name))+"/", root+"/")
	return path.Clean(name), inside
}

func (d *disk) isManifests(name string) bool {
	return name == path.Join(path.Dir(d.top), manifestsFile)
}

func (d *disk) isFile(name string) bool { return d.files.IsFile(name) || d.isManifests(name) }

func (d *disk) IsDir(name string) bool {
	name, inside := inBundle(name)
	return inside && d.files.IsDir(name)
}

func (d *disk) Exists(name string) bool {
	name, inside := inBundle(name)
	return inside && (d.files.IsDir(name) || d.isFile(name))
}

func (d *disk) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	switch name = filepath.Clean(name); {
	case d.IsDir(name):
		return filesys.ConfirmedDir(name), "", nil
	case d.Exists(name):
		return filesys.ConfirmedDir(filepath.Dir(name)), filepath.Base(name), nil
	default:
		return "", "", fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
}

func (d *disk) ReadFile(full string) ([]byte, error) {
	name, inside := inBundle(full)
	if !inside || !d.isFile(name) {
		return nil, fmt.Errorf("%s: %w", full, fs.ErrNotExist)
	}
	d.used[name] = true
	text, err := d.read(name)
	if err != nil {
		d.fault = cmp.Or(d.fault, d.files.Source(name).Locate(filters.ID{}, err))
	}
	return text, err
}

func (d *disk) read(name string) ([]byte, error) {
	text := d.manifests
	if !d.isManifests(name) {
		var err error
		if text, err = d.files.Read(name); err != nil {
			return nil, err
		}
	}
	roles := d.roles[name]
	if roles&(settings|data) == settings {
		var err error
		if text, err = yamlio.Text(text); err != nil {
			return nil, err
		}
	}
	if roles&secret != 0 {
		d.addSettings(strings.Split(string(text), "\n"))
	}
	isKustomization := slices.Contains(FileNames(), path.Base(name))
	if roles&(document|plugin) == 0 && !isKustomization {
		return text, nil
	}
	documents, err := d.budget.Parse(text)
	if err != nil {
		return nil, err
	}
	d.noteSecrets(documents)
	switch {
	case isKustomization && len(documents) > 1 && roles == 0:
		err = tree.Errorf(documents[1], "", "this is a second document, and kustomize would read only the first; join them")
	case isKustomization && len(documents) > 0:
		err = d.vetKustomization(path.Dir(name), documents[0])
	case roles&plugin != 0:
		err = d.vetPlugins(documents)
	}
	switch {
	case err != nil:
		return nil, err
	case name == d.top && len(d.manifests) > 0:
		return d.withManifests(documents)
	case roles&(data|settings) != 0:
		return text, nil
	default:
		return readable(documents)
	}
}

// readable writes documents again, since kustomize splits a file by its text and loses those that it does not see start.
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
	resources := tree.Get(kustomization, "resources")
	if !tree.IsMap(kustomization) || !tree.IsNull(resources) && !tree.IsList(resources) {
		return nil, errors.New("a kustomization must be a map, and its resources a list")
	}
	listed := tree.Items(resources)
	if !slices.ContainsFunc(listed, func(n *yaml.Node) bool { return path.Clean(n.Value) == manifestsFile }) {
		tree.Set(kustomization, "resources", tree.List(slices.Insert(listed, 0, tree.String(manifestsFile))...))
	}
	d.roles[path.Join(path.Dir(d.top), manifestsFile)] |= document
	return yamlio.Encode(kustomization)
}
