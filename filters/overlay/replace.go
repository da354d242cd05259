package overlay

import (
	"errors"
	"path"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// replace makes the resources of an overlay's file those of its target.
func (b *bundle) replace(l layer) error {
	resources, err := manifest.Resources(l.documents)
	if err != nil {
		return l.source.Locate(filters.ID{}, err)
	}
	old, err := b.replacedBy(l, resources)
	if err != nil {
		return err
	}
	if len(old) > 0 && len(resources) == 0 && len(l.documents) > 0 {
		mistake := l.source.Messagef(filters.ID{}, "",
			"this file holds no resource, so it removes %s; to patch them, end its name in _patch%s",
			listOf(old), path.Ext(l.target)).WithCode(finding.EmptyReplacement)
		if err := b.Record.Mistake(mistake); err != nil {
			return err
		}
	}

	byID := map[filters.ID]*yaml.RNode{}
	for _, item := range old {
		id := manifest.IDOf(item)
		for _, id.Name = range host.Names(item) {
			byID[id] = item
		}
	}
	b.files[l.target] = &contents{}
	kept := map[*yaml.RNode]bool{}
	var faults []error
	for _, resource := range resources {
		if item := byID[manifest.IDOf(resource)]; item != nil && !kept[item] {
			kept[item] = true
			faults = append(faults, b.overwrite(l, item, resource))
		} else {
			faults = append(faults, b.add(l, resource))
		}
	}
	for _, item := range old {
		if !kept[item] {
			faults = append(faults, checkSelection(l.source, item.YNode(), nil))
			b.remove(l, item, 0)
		}
	}
	return errors.Join(faults...)
}

// replacedBy returns the items of the file that l replaces: none if l adds a file.
func (b *bundle) replacedBy(l layer, resources []*yaml.RNode) ([]*yaml.RNode, error) {
	if in := b.contentsOf(l.target); in != nil {
		return in.items, nil
	}
	if b.unfiled.count > 0 && len(l.documents) == 0 {
		return nil, l.source.Messagef(filters.ID{}, "",
			"this empty file removes %s, but the items do not say which files they came from; %s",
			l.target, howToSupplyFiles)
	}
	var old []*yaml.RNode
	for _, resource := range resources {
		found := b.named(resource.YNode())
		if len(found) > 1 {
			return nil, b.ambiguous(l, resource.YNode(), found)
		}
		old = append(old, found...)
	}
	if len(old) > 0 {
		b.Record.Warn(l.source.Messagef(filters.ID{}, "",
			"this replaces %s by name, and any other resource of %s stays, "+
				"because the items do not say which files they came from; %s",
			listOf(old), l.target, howToSupplyFiles).WithCode(finding.ReplacedByName))
	}
	return old, nil
}

func (b *bundle) add(l layer, resource *yaml.RNode) error {
	b.items = append(b.items, resource)
	b.file(l.target, resource)
	b.Record.SetOrigin(resource, filters.Origin{
		Source: l.source.At(resource.YNode().Line), Path: path.Join(b.Dir, l.target),
	})
	b.Record.Add(b.change(l, filters.Added, resource, resource.YNode().Line))
	return errors.Join(b.checkUnderKustomize(l), checkSelection(l.source, nil, resource.YNode()))
}

// overwrite gives item the content of resource. The item keeps its place and what its host knows of it.
func (b *bundle) overwrite(l layer, item, resource *yaml.RNode) error {
	before := tree.Clone(item.YNode())
	host.Overwrite(item, resource)
	after := item.YNode()
	change := b.change(l, filters.Replaced, item, after.Line)
	change.From, change.Fields = yaml.NewRNode(before), history.FieldsBetween(before, after)
	for i, field := range change.Fields {
		if field.New != nil {
			change.Fields[i].Line = field.New.Line
		}
	}
	b.file(l.target, item)
	b.Record.SetOrigin(item, filters.Origin{Source: change.Source, Path: b.Record.Origin(item).Path})
	b.Record.Add(change)
	return errors.Join(b.checkUnderKustomize(l), checkSelection(change.Source, before, after))
}

// checkUnderKustomize speaks up for a whole file, since a transformer runs after the kustomization's own changes.
func (b *bundle) checkUnderKustomize(l layer) error {
	const missed = "the resources of this file miss the kustomization's prefix, namespace and labels"
	const fix = "patch the file instead, or render the bundle with spec.source under generators:"
	switch {
	case b.moved != nil:
		return l.source.Messagef(filters.ID{}, "", "%s, which have changed %s; %s", missed, manifest.IDOf(b.moved), fix)
	case b.underKustomize:
		b.Record.Warn(l.source.Messagef(filters.ID{}, "", "%s; %s", missed, fix).WithCode(finding.MissesKustomization))
	}
	return nil
}
