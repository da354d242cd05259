package kustomize

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const (
	// memoryRoot is where kustomize sees the files. Under "/", a path that climbs out would stay inside.
	memoryRoot = "/<bundle>"
	// manifestsFile is Fleet's name for a chart's output.
	manifestsFile = "fleet-manifests.yaml"
)

// role is what a kustomization takes a file for.
type role int

const (
	resources role = 1 << iota
	patch
	component
	schema
	document // any other YAML
	plugin
	data
	settings // lines of KEY=value
	secretData
)

// disk is the file system that kustomize sees. It vets each file on its way in,
// since kustomize has no switch that keeps it off the network.
type disk struct {
	filesys.FileSystem // empty; a build calls only the methods below

	Request
	needs needs
	// hasVars is set once a kustomization with vars has been read.
	hasVars bool
	// leave ends the build's hold on the globals.
	leave func()
	// relay is nil while kustomize may run no program.
	relay *relay
	root  string
	trace trace

	// files is the Request's Files.
	files  *mounted
	budget *yamlio.Budget
	roles  map[string]role
	// made has the files that exist only for kustomize, and that need no vetting.
	made map[string][]byte
	// kustomizations has the path of each that was read, by its directory.
	kustomizations map[string]string
	// pending has the bases that kustomize is yet to read, the next last.
	pending []base
	// rewrites counts the changes to what kustomize reads that it must not miss, such as an address that became a path.
	rewrites int
	// chartFiles has the charts' output among made, by name, and rendered has its resources.
	chartFiles map[string]chartFile
	rendered   map[chartKey][]*yaml.RNode
	// functions has what each Strata config says of its program, by the config's place.
	functions map[filters.Source]*runtimeutil.FunctionSpec

	used     map[string]bool
	configs  []filters.Source
	checking map[string]bool
	secrets  []string
	fault    error
}

func newDisk(request Request, given needs) *disk {
	d := &disk{
		FileSystem: filesys.MakeFsInMemory(), Request: request, needs: given, root: memoryRoot,
		trace: trace{record: &filters.Record{}, marks: map[*yaml.RNode]int{}},
		roles: map[string]role{}, made: map[string][]byte{}, kustomizations: map[string]string{},
		functions: map[filters.Source]*runtimeutil.FunctionSpec{}, used: map[string]bool{}, checking: map[string]bool{},
	}
	d.files, d.chartFiles = &mounted{request.Files, map[string]*mount{}}, map[string]chartFile{}
	d.Files, d.budget = d.files, cmp.Or(request.Budget, &yamlio.Budget{}).Fresh()
	if request.Record != nil {
		d.Resources = d.trace.record.Adopt(request.Record, request.Resources)
	}
	return d
}

// sourceOf names a file in messages.
func (d *disk) sourceOf(name string) filters.Source {
	if d.isEdited(name) {
		return d.Edited.Source
	}
	return d.Files.Source(name)
}

// inside returns the path among the files of one that kustomize names, and whether there can be one.
func (d *disk) inside(full string) (string, bool) {
	name, inside := strings.CutPrefix(path.Clean(filepath.ToSlash(full))+"/", d.root+"/")
	return path.Clean(name), inside
}

// resolved returns a path whose directories are no symbolic links, or "". A ../ in a kustomization starts from there.
func (d *disk) resolved(name string) string {
	if d.Files.IsDir(name) {
		return d.Files.Resolve(name)
	}
	dir := d.Files.Resolve(path.Dir(name))
	if name = path.Join(dir, path.Base(name)); dir == "" || !d.isFile(name) {
		return ""
	}
	return name
}

func (d *disk) isManifests(name string) bool {
	return name == path.Join(path.Dir(d.Kustomization), manifestsFile)
}

func (d *disk) isFile(name string) bool {
	_, isMade := d.made[name]
	return isMade || d.Files.IsFile(name) || d.isManifests(name) || d.isEdited(name)
}

func (d *disk) IsDir(full string) bool {
	name, inside := d.inside(full)
	return inside && d.Files.IsDir(name)
}

func (d *disk) Exists(full string) bool {
	name, inside := d.inside(full)
	return inside && d.resolved(name) != ""
}

func (d *disk) CleanedAbs(full string) (filesys.ConfirmedDir, string, error) {
	if !d.Exists(full) {
		return "", "", fmt.Errorf("%s: %w", filepath.Clean(full), fs.ErrNotExist)
	}
	name, _ := d.inside(full)
	if full = filepath.Join(d.root, d.resolved(name)); d.Files.IsDir(name) {
		return filesys.ConfirmedDir(full), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(full)), filepath.Base(full), nil
}

func (d *disk) ReadFile(full string) ([]byte, error) {
	name, inside := d.inside(full)
	if inside { // without a load restriction, kustomize does not follow links before it reads
		name = d.resolved(name)
	}
	if !inside || name == "" || !d.isFile(name) {
		return nil, fmt.Errorf("%s: %w", full, fs.ErrNotExist)
	}
	if d.fault != nil { // kustomize may go on after a file was refused, and must then be given no other
		return nil, d.fault
	}
	if text, isMade := d.made[name]; isMade {
		return text, nil
	}
	d.used[name] = true
	text, err := d.read(name)
	if err != nil {
		d.fault = cmp.Or(d.fault, d.trace.record.LocateIn(d.sourceOf(name), filters.ID{}, err))
		return nil, err
	}
	return text, nil
}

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
	if roles == schema && bytes.HasPrefix(text, []byte("{")) { // kustomize reads these megabytes as JSON, which has no aliases
		return text, nil
	}
	isKustomization := slices.Contains(FileNames(), path.Base(name))
	if roles&(resources|patch|component|schema|document|plugin) == 0 && !isKustomization {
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
			return nil, errors.New("a generator cannot embed a kustomization that names a chart or anything remote")
		}
	}
	switch {
	case roles&plugin != 0:
		return d.vetPlugins(documents, source, d.files.isRemote(name))
	case roles&(data|settings) != 0 && (!isKustomization || d.relay == nil):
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
