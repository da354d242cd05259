package kustomize

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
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
		trace: trace{outlines: map[*yaml.RNode]bool{}, record: &filters.Record{}, marks: map[*yaml.RNode]int{}},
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
