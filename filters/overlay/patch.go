package overlay

import (
	"errors"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/patch"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// patch applies each document of a patch file to the resource that it chooses.
func (b *bundle) patch(l layer) error {
	in := b.contentsOf(l.target)
	if in == nil && b.unfiled.count == 0 {
		return l.source.Messagef(filters.ID{}, "", "there is no %s to patch; %s",
			path.Join(b.Dir, l.target), structs.Suggest(l.target, slices.Collect(maps.Keys(b.files))))
	}
	b.warnOfFleetsPatching(l, in)
	var faults []error
	for _, document := range l.documents {
		item, err := b.choose(l, in, document)
		if err == nil {
			err = b.patchItem(l, item, document)
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// choose finds the resource for one document of a patch. in is nil if no item says that it came from the file.
func (b *bundle) choose(l layer, in *contents, document *yaml.Node) (*yaml.RNode, error) {
	at, id := l.source.At(document.Line), manifest.IDOf(yaml.NewRNode(document))
	if in == nil {
		if id.Kind != "" && id.Name != "" {
			in = &contents{items: b.named(document), several: true}
		} else if items := b.unfiled.endingIn(l.target); items != nil {
			in = b.file(l.target, items...)
		} else {
			return nil, at.Messagef(filters.ID{}, "",
				"the items do not say which of them came from %s; give the patch a kind and a metadata.name, or %s",
				l.target, howToSupplyFiles)
		}
	}
	found := in.items
	if in.several && id.Name != "" {
		found = in.named(id.Name)
	}
	found = slices.DeleteFunc(slices.Clone(found), func(item *yaml.RNode) bool {
		return b.gone(item) || in.several && !isNamedBy(item, document)
	})
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1 && tree.IsList(document):
		return nil, at.Messagef(filters.ID{}, "",
			"a JSON patch cannot say which of %s it means; give that resource a file of its own", listOf(found))
	case len(found) > 1:
		return nil, b.ambiguous(l, document, found)
	case id == filters.ID{} || len(in.items) == 0 && !in.several:
		return nil, at.Messagef(filters.ID{}, "", "%s holds no resource to patch", path.Join(b.Dir, l.target))
	default:
		return nil, at.Messagef(id, "", "%s holds no such resource", path.Join(b.Dir, l.target))
	}
}

func (b *bundle) patchItem(l layer, item *yaml.RNode, document *yaml.Node) error {
	at, id := l.source.At(document.Line), manifest.IDOf(item)
	if kind := tree.Text(document, "kind"); kind != "" && kind != id.Kind {
		mistake := at.Messagef(id, "kind", "the patch is for a %s, and would make this resource one", kind)
		if err := b.Record.Mistake(mistake.WithCode(finding.PatchChangesKind)); err != nil {
			return err
		}
	}
	if b.underKustomize { // the kustomization has changed them since the patch was written
		tree.Delete(tree.Get(document, "metadata"), "name")
		tree.Delete(tree.Get(document, "metadata"), "namespace")
	}
	result, err := patch.Apply(item.YNode(), document)
	if err == nil && result.Document != nil {
		if err = manifest.Check(result.Document); err != nil {
			err = tree.Errorf(document, "", "the patched resource is not valid: %v", err)
		}
	}
	if err != nil {
		return at.Locate(id, err)
	}
	for _, warning := range result.Warnings {
		b.Record.Warn(at.At(warning.Source.Line).Messagef(id, warning.Field, "%s",
			warning.Text).WithCode(finding.SuspectPatch))
	}
	for _, departure := range result.UnlikeKubectl {
		b.warnOfFleet(at.At(departure.Source.Line), tree.Path(departure.Field), "%s", departure.Text)
	}
	if err := checkSelection(at, item.YNode(), result.Document); err != nil {
		return err
	}
	if result.Document == nil {
		b.remove(l, item, document.Line)
		return nil
	}
	b.warnOfFleetsParser(at, id, result.Document)

	*item.YNode() = *result.Document
	change := b.change(l, filters.Changed, item, document.Line)
	change.Written = []*yaml.Node{document}
	for _, field := range result.Changes {
		change.Fields = append(change.Fields, filters.Field{
			Path: string(field.Path), Old: field.Old, New: field.New, Line: field.Line,
		})
	}
	b.Record.Add(change)
	if manifest.Name(item) != id.Name {
		b.renamed = append(b.renamed, renamed{change, id.Name})
		b.files[l.target].noteName(item)
	}
	return nil
}
