// Package project reads and writes the project file, which holds the flags for a repository.
package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// FileName is that of the project file, at the top of the directory.
const FileName = ".strata.yaml"

// The keys that are more than a flag's value.
const (
	EstatesKey = "estates"
	AcceptKey  = "accept"
	// NameKey names an estate, and at the top is a flag like any other.
	NameKey = "name"
)

// File is a project file.
type File struct {
	Document *yaml.Node
	// Layer holds for every estate.
	Layer
	Estates []Estate
}

// Estate is a part of the repository that is read with flags of its own.
type Estate struct {
	Name string
	Layer
}

// Layer is the keys at one level of the file.
type Layer struct {
	Settings []Setting
	Accept   []filters.Acceptance
}

// Setting is the value of a flag. A path is from the project's directory.
type Setting struct {
	Key
	Values []string
	// Places has the place of each of the Values.
	Places []finding.Position
}

// reader reads the project file of one directory.
type reader struct {
	dir  string
	at   finding.Position
	keys []Key
}

// Read returns the project file of dir, or nil if there is none. Label is what messages call the directory.
func Read(dir, label string, keys []Key) (*File, error) {
	r := reader{dir, finding.Position{File: path.Join(label, FileName)}, keys}
	if !holds(dir, FileName) { // a directory that cannot be read is reported when it is opened
		return nil, nil
	}
	document, err := r.document()
	if err != nil {
		return nil, r.at.Locate(finding.ID{}, err)
	}
	file := &File{Document: document}
	file.Layer, err = r.layer(document, "")
	faults := []error{err}
	estates := tree.Get(document, EstatesKey)
	if !tree.IsNull(estates) && !tree.IsList(estates) {
		faults = append(faults, tree.Errorf(estates, EstatesKey, "must be a list, not %s", tree.Shape(estates)))
	}
	for i, entry := range tree.Items(estates) {
		estate, err := r.estate(entry, tree.Path(EstatesKey).Index(i), file.Estates)
		file.Estates, faults = append(file.Estates, estate), append(faults, err)
	}
	return file, r.at.Locate(finding.ID{}, errors.Join(faults...))
}

func (r reader) document() (*yaml.Node, error) {
	file, err := os.OpenInRoot(r.dir, FileName)
	if fault, isOfPath := errors.AsType[*fs.PathError](err); isOfPath {
		return nil, fault.Err
	}
	defer file.Close()
	text, err := new(yamlio.Budget).ReadAll(file)
	if err != nil {
		return nil, err
	}
	documents, err := yamlio.Parse(text)
	switch {
	case err != nil || len(documents) == 0:
		return tree.Map(), err
	case len(documents) > 1:
		return nil, tree.Errorf(documents[1], "", "this is a second document; list several runs under estates")
	case !tree.IsMap(documents[0]):
		return nil, tree.Errorf(documents[0], "", "must be a map of flags, not %s", tree.Shape(documents[0]))
	}
	return documents[0], nil
}

func (r reader) estate(entry *yaml.Node, at tree.Path, earlier []Estate) (estate Estate, err error) {
	if !tree.IsMap(entry) {
		return estate, tree.Errorf(entry, at, "must be a map, not %s", tree.Shape(entry))
	}
	estate.Name = tree.Text(entry, NameKey)
	estate.Layer, err = r.layer(entry, at)
	switch {
	case len(content.IsLabelValue(estate.Name)) > 0 || estate.Name == "":
		return estate, errors.Join(err,
			tree.Errorf(entry, at.Key(NameKey), "an estate needs a name of letters, digits, - _ and ."))
	case slices.ContainsFunc(earlier, func(other Estate) bool { return other.Name == estate.Name }):
		return estate, errors.Join(err, tree.Errorf(entry, at.Key(NameKey), "another estate is called %q", estate.Name))
	}
	return estate, err
}

func (r reader) layer(fields *yaml.Node, at tree.Path) (layer Layer, err error) {
	isTop := at == ""
	for name, value := range tree.Pairs(fields) {
		var fault error
		key, isKnown := r.lookup(name.Value)
		switch field := at.Key(name.Value); {
		case isTop && name.Value == EstatesKey, !isTop && name.Value == NameKey:
		case !isKnown:
			fault = tree.Errorf(name, field, "is not a key of the project file").Hinting(name.Value, r.names())
		case key.Scope == CommandLine:
			fault = tree.Errorf(name, field, "is only for the command line, so that a change to the repository cannot set it")
		case key.Scope == WholeRun && !isTop:
			fault = tree.Errorf(name, field, "holds for all estates; move it to the top of the file")
		case name.Value == AcceptKey:
			layer.Accept, fault = r.acceptances(value, field)
		case !tree.IsNull(value):
			setting := Setting{Key: key}
			setting.Values, fault = r.values(key, value, field)
			for _, element := range elementsOf(value) {
				setting.Places = append(setting.Places, r.at.At(element.Line))
			}
			layer.Settings = append(layer.Settings, setting)
		}
		err = errors.Join(err, fault)
	}
	return layer, err
}

func (r reader) lookup(name string) (Key, bool) {
	if at := slices.IndexFunc(r.keys, func(key Key) bool { return key.Name == name }); at >= 0 {
		return r.keys[at], true
	}
	return Key{}, false
}

func (r reader) names() finding.Names {
	names := []string{EstatesKey}
	for _, key := range r.keys {
		if key.Scope != CommandLine {
			names = append(names, key.Name)
		}
	}
	return finding.NamesOf(names)
}

// acceptances reads entries that are a code, or as those of a config's spec.accept.
func (r reader) acceptances(list *yaml.Node, at tree.Path) (all []filters.Acceptance, err error) {
	for i, entry := range elementsOf(list) {
		accepted, fault := filters.Acceptance{Code: entry.Value}, error(nil)
		if !tree.IsScalar(entry) {
			fault = structs.Decode(entry, at.Index(i), &accepted)
		}
		if invalid := accepted.Validate(); fault == nil && invalid != nil {
			fault = tree.Errorf(entry, at.Index(i), "%v", invalid)
		}
		accepted.Config, accepted.Line = r.at, entry.Line
		all, err = append(all, accepted), errors.Join(err, fault)
	}
	return all, err
}

// elementsOf lets one value stand for a list of it.
func elementsOf(n *yaml.Node) []*yaml.Node {
	if tree.IsList(n) || tree.IsNull(n) {
		return tree.Items(n)
	}
	return []*yaml.Node{n}
}
