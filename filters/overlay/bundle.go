package overlay

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// bundle is the state of one run: which items are in which file.
type bundle struct {
	Filter
	budget yamlio.Budget

	items   []*yaml.RNode
	removed map[*yaml.RNode]bool
	files   map[string]*contents
	applied map[string]bool
	unfiled unfiled
	renamed []renamed

	underKustomize bool
	// moved is an item that kustomize has renamed or moved, which what we add would miss.
	moved *yaml.RNode
}

// contents is the resources of one file.
type contents struct {
	items []*yaml.RNode
	// several stays set when patches delete all but one, so that a later patch must still name its resource.
	several bool
	// byName has the items under each name that they have or had. It is nil until a patch needs it.
	byName map[string][]*yaml.RNode
}

// named returns the items that have or had a name.
func (in *contents) named(name string) []*yaml.RNode {
	if in.byName == nil {
		in.byName = map[string][]*yaml.RNode{}
		for _, item := range in.items {
			for _, name := range host.Names(item) {
				in.byName[name] = append(in.byName[name], item)
			}
		}
	}
	return in.byName[name]
}

// noteName finds item under the name that a patch has given it.
func (in *contents) noteName(item *yaml.RNode) {
	if name := manifest.Name(item); in != nil && in.byName != nil && !slices.Contains(in.byName[name], item) {
		in.byName[name] = append(in.byName[name], item)
	}
}

// layer is one file of an overlay, read.
type layer struct {
	overlay   string
	target    string
	source    filters.Source
	documents []*yaml.Node
}

func newBundle(f Filter, items []*yaml.RNode) *bundle {
	b := &bundle{
		Filter: f, items: slices.Clone(items),
		removed: map[*yaml.RNode]bool{}, files: map[string]*contents{}, applied: map[string]bool{},
	}
	for _, name := range f.Applied {
		b.applied[name] = true
	}
	if len(f.Files) == 0 {
		return b
	}
	for _, item := range items {
		origin := f.Record.Origin(item)
		if !host.IsResource(item) && !host.IsConfig(item) || !f.Scope.Contains(origin.Path) {
			continue
		}
		b.underKustomize = b.underKustomize || host.FromKustomizeBuild(item)
		if b.moved == nil && wasMoved(item) {
			b.moved = item
		}
		if origin.Path == "" {
			b.unfiled.add(item, origin.Source.File)
		} else if name, inside := strings.CutPrefix(path.Clean(origin.Path), f.Dir+"/"); inside || f.Dir == "." {
			b.file(name, item)
		}
	}
	return b
}

func wasMoved(item *yaml.RNode) bool {
	return slices.ContainsFunc(host.History(item), func(id host.PreviousID) bool {
		namespace := manifest.Namespace(item)
		return id.Name != manifest.Name(item) || namespace != "" && id.Namespace != namespace
	})
}

// file notes that items are in the file name, which then exists even if there are none.
func (b *bundle) file(name string, items ...*yaml.RNode) *contents {
	in := b.files[name]
	if in == nil {
		in = &contents{}
		b.files[name] = in
	}
	in.items, in.byName = append(in.items, items...), nil
	in.several = in.several || len(in.items) > 1
	return in
}

func (b *bundle) gone(item *yaml.RNode) bool { return b.removed[item] }

func (b *bundle) result() []*yaml.RNode { return slices.DeleteFunc(b.items, b.gone) }

// read returns copies of a file's documents, without the marks of a host or of an earlier run.
func (b *bundle) read(overlay, name, target string) (layer, error) {
	file := b.Files[name]
	l := layer{
		overlay: overlay, target: target, source: cmp.Or(file.Source, filters.Source{File: path.Join(b.Dir, name)}),
	}
	var err error
	if file.Documents == nil {
		parse := b.budget.ParseManifests
		if _, isPatch := fleetapi.TargetOf(name); isPatch { // Fleet adds no line end to a patch
			parse = b.budget.Parse
		}
		l.documents, err = parse(file.Text)
	}
	for _, document := range file.Documents {
		l.documents = append(l.documents, tree.Clone(document.YNode()))
		err = errors.Join(err, b.budget.Normalize(l.documents[len(l.documents)-1]))
	}
	if err != nil {
		return l, l.source.Locate(filters.ID{}, err)
	}
	b.Record.WarnOfSyntax(l.source, filters.ID{}, l.documents...)
	for i, document := range l.documents {
		l.documents[i] = host.AsWritten(document)
	}
	return l, nil
}

func (b *bundle) change(l layer, action filters.Action, item *yaml.RNode, line int) filters.Change {
	return filters.Change{
		Stage: filters.Overlay, Layer: l.overlay, Action: action, Source: l.source.At(line), Item: item,
	}
}

func (b *bundle) remove(l layer, item *yaml.RNode, line int) {
	b.removed[item] = true
	b.Record.Add(b.change(l, filters.Removed, item, line))
}

func (b *bundle) warnOfFleet(at filters.Source, field tree.Path, format string, args ...any) {
	if b.Fleet {
		b.Record.Warn(at.Messagef(filters.ID{}, string(field), "Fleet would "+format,
			args...).WithCode(finding.FleetPatch))
	}
}

// checkSelection refuses a change to the fields of a config that chose the overlays. Either side may be nil.
func checkSelection(at filters.Source, before, after *yaml.Node) error {
	config := yaml.NewRNode(cmp.Or(after, before))
	if !host.IsStrata(config) {
		return nil
	}
	for _, field := range []string{"cluster", "targetCustomizations", "overlays", "files", "source"} {
		if !tree.Equal(tree.Get(before, "spec", field), tree.Get(after, "spec", field)) {
			return at.Messagef(manifest.IDOf(config), "spec."+field,
				"an overlay cannot change the fields that select overlays")
		}
	}
	return nil
}
