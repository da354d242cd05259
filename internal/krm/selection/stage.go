package selection

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
)

// Stage carries out choices: it applies overlays and namespaces, and takes out what is not deployed.
type Stage struct {
	Record *filters.Record
	// Prepare completes the filter of a bundle or a part, which has only the inline files so far.
	Prepare func(Choice, *overlay.Filter) error
	// Done, if it is set, hears what that filter changed.
	Done func(Choice, []filters.Change)
}

// Run returns the items that are kept, in their order, and the new ones.
// Items outside the chosen bundles stay as they are.
func (s Stage) Run(choices []Choice, items []*yaml.RNode) (kept, added []*yaml.RNode, err error) {
	steps, own := s.sort(choices, items)
	gone := map[*yaml.RNode]bool{}
	var faults []error
	for _, step := range steps {
		b, start := step.Bundle, len(s.Record.Changes)
		left, err := s.apply(step, own[b])
		if faults = append(faults, err); err != nil {
			continue
		}
		for _, change := range s.Record.Changes[start:] {
			if change.Action == filters.Added {
				added = append(added, change.Item)
			}
			gone[change.Item] = gone[change.Item] || change.Action == filters.Removed
		}
		if !step.Key.Deploy {
			for _, item := range own[b] {
				gone[item] = gone[item] || host.IsConfig(item)
			}
		}
		if b.outer != nil && b.FleetFile == nil { // a fleet.yaml inherits nothing
			own[b.outer] = append(own[b.outer], left...)
		}
	}
	isGone := func(item *yaml.RNode) bool { return gone[item] }
	return slices.DeleteFunc(slices.Clone(items), isGone), slices.DeleteFunc(added, isGone), finding.Join(faults...)
}

// step is one run of the overlay filter.
type step struct {
	Choice
	// neighbours are, for a part, all the items of its bundle.
	neighbours []*yaml.RNode
}

// sort puts each part before what holds it, and gives each item to the innermost.
func (s Stage) sort(choices []Choice, items []*yaml.RNode) ([]step, map[*Bundle][]*yaml.RNode) {
	byDir := map[string]*Bundle{}
	for _, c := range choices {
		byDir[c.Bundle.Dir] = c.Bundle
		for _, part := range c.Parts {
			byDir[part.Bundle.Dir] = part.Bundle
		}
	}
	own, whole := map[*Bundle][]*yaml.RNode{}, map[*Bundle][]*yaml.RNode{}
	for _, item := range items {
		for dir := range dirsAbove(s.Record.Origin(item).Path) {
			if b := byDir[dir]; b != nil {
				own[b] = append(own[b], item)
				if top := b.top(); len(top.parts) > 0 {
					whole[top] = append(whole[top], item)
				}
				break
			}
		}
	}
	var steps []step
	for _, c := range choices {
		for _, part := range c.Parts {
			steps = append(steps, step{part, whole[c.Bundle]})
		}
		steps = append(steps, step{Choice: c})
	}
	return steps, own
}

func (s Stage) apply(step step, items []*yaml.RNode) (left []*yaml.RNode, err error) {
	c, start := step.Choice, len(s.Record.Changes)
	filter := c.filter(s.Record)
	filter.Neighbours = step.neighbours
	if err := s.Prepare(c, &filter); err != nil {
		return nil, err
	}
	for _, selected := range c.Overlays {
		if !selected.Missing {
			filter.Overlays = append(filter.Overlays, selected.Name)
			// An overlay exists even if none of its files is for the filter.
			filter.Files[path.Join(overlaysDir, selected.Name.Name)+"/."] = overlay.File{}
		}
	}
	s.offerFiles(c.Bundle, filter)
	switch {
	case !c.Key.Deploy:
		s.removeAll(c.Bundle, items)
	case len(filter.Files) > 0 || filter.Namespace+filter.DefaultNamespace != "":
		left, err = filter.Filter(items)
	default:
		left = items
	}
	if err == nil && s.Done != nil {
		s.Done(c, s.Record.Changes[start:])
	}
	return left, err
}

func (c Choice) filter(record *filters.Record) overlay.Filter {
	b := c.Bundle
	filter := overlay.Filter{
		Dir: b.Dir, Files: maps.Clone(b.Inline), Namespace: c.Key.Namespace, DefaultNamespace: c.Key.DefaultNamespace,
		Fleet: b.FleetFile != nil, Scope: b.scope(), Record: record,
		Source: b.SourceOf(cmp.Or(c.Resolution.Namespace, c.Resolution.DefaultNamespace).Place),
	}
	for _, config := range b.configs {
		filter.NameReference = append(filter.NameReference, config.spec.NameReference...)
	}
	return filter
}

func (s Stage) removeAll(b *Bundle, items []*yaml.RNode) {
	for _, item := range items {
		if host.IsResource(item) && !host.IsConfig(item) {
			s.Record.Add(filters.Change{
				Stage: filters.Overlay, Layer: "doNotDeploy", Action: filters.Removed, Source: b.Source, Item: item,
			})
		}
	}
}
