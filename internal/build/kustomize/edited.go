package kustomize

import (
	"path"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Edited is a kustomization that a deployer has made or changed in memory, as Flux and Argo CD do.
type Edited struct {
	// Document is a map. A build only reads it.
	Document *yaml.Node
	// Source is the text that its lines count in. A fault with no better place is reported there.
	Source filters.Source
	// Places has the nodes that come from another text, each with all below it.
	Places map[*yaml.Node]filters.Source
}

// Generate returns a kustomization with no resources, which the object at source has asked for.
func Generate(source filters.Source) *Edited {
	document := tree.Map()
	tree.Set(document, "resources", tree.List()) // kustomize refuses one with no field
	return &Edited{Document: document, Source: source}
}

// Find returns the path of the kustomization in a directory, or "".
func Find(files Files, dir string) string {
	for _, name := range FileNames() {
		if name = path.Join(dir, name); files.IsFile(name) {
			return name
		}
	}
	return ""
}

// Edit reads the kustomization at a path, to be changed.
func Edit(files Files, name string) (*Edited, error) {
	edited := Generate(files.Source(name))
	text, err := files.Read(name)
	var documents []*yaml.Node
	if err == nil {
		documents, err = yamlio.Parse(text)
	}
	switch {
	case err != nil || len(documents) == 0:
	case len(documents) > 1:
		err = refuseSecond(documents[1])
	case !tree.IsMap(documents[0]):
		err = tree.Errorf(documents[0], "", "a kustomization must be a map")
	default:
		edited.Document = documents[0]
	}
	return edited, edited.Source.Locate(filters.ID{}, err)
}

// Take returns a copy of a node of the text at source, to be put anywhere into the Document.
func (e *Edited) Take(n *yaml.Node, source filters.Source) *yaml.Node {
	if e.Places == nil {
		e.Places = map[*yaml.Node]filters.Source{}
	}
	copied := tree.Clone(n)
	tree.Walk(copied, func(n *yaml.Node) { n.Anchor, n.Alias = "", nil })
	e.Places[copied] = source
	return copied
}

// Set gives a field the value of a node of the text at source. It does nothing if that is nil or null.
func (e *Edited) Set(field string, value *yaml.Node, source filters.Source) {
	if !tree.IsNull(value) {
		tree.Set(e.Document, field, e.Take(value, source))
	}
}

// Append adds nodes of the text at source to a list, such as patches.
// A field that is no list stays, and fails the build.
func (e *Edited) Append(field string, elements []*yaml.Node, source filters.Source) {
	for _, element := range elements {
		if tree.IsNull(tree.Get(e.Document, field)) {
			tree.Set(e.Document, field, tree.List())
		}
		if list := tree.Get(e.Document, field); tree.IsList(list) {
			list.Content = append(list.Content, e.Take(element, source))
		}
	}
}

// placedIn returns a copy of the Document, and tells a record where each of its nodes is written.
func (e *Edited) placedIn(record *filters.Record) *yaml.Node {
	var place func(n *yaml.Node, source filters.Source) *yaml.Node
	place = func(n *yaml.Node, source filters.Source) *yaml.Node {
		if other, found := e.Places[n]; found {
			source = other
		}
		source = source.At(n.Line)
		copied := *n
		copied.Content = nil
		for _, child := range n.Content {
			copied.Content = append(copied.Content, place(child, source))
		}
		record.SetPlace(&copied, source)
		return &copied
	}
	return place(e.Document, e.Source)
}

func (d *disk) isEdited(name string) bool { return d.Edited != nil && name == d.Kustomization }

func refuseSecond(document *yaml.Node) error {
	return tree.Errorf(document, "", "this is a second document, and kustomize would read only the first; join them")
}
