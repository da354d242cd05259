package fn

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/filters/rename"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// transform runs the stages after overlays. Each stage indexes the resources once, for all configs.
func (j *job) transform(items []*yaml.RNode) (_ []*yaml.RNode, err error) {
	if err := j.Record.RefuseDisputed(); err != nil {
		return nil, err
	}
	resources, putBack := setAside(items, j.inputs)
	for _, stage := range []kio.FilterFunc{j.renderTemplates, j.changeFiles, j.overrideNodes, j.rename, j.check} {
		if resources, err = stage(resources); err != nil {
			return nil, err
		}
	}
	return putBack(resources), nil
}

// filtersOf returns the filter that each config has for a stage, and a function that notes the changes of one of them.
func filtersOf[Filter any](
	j *job, filterOf func(*config) (Filter, bool),
) (list []Filter, note func(int, []filters.Change)) {
	var configs []*config
	for _, c := range j.configs {
		if filter, has := filterOf(c); has && !j.history.IsDone(c.id, c.item) {
			list, configs = append(list, filter), append(configs, c)
		}
	}
	return list, func(i int, changes []filters.Change) {
		for _, change := range changes {
			if change.Action == filters.Added {
				j.makers[change.Item] = configs[i]
			}
		}
		j.history.NoteChanges(configs[i].id, changes)
	}
}

func (j *job) renderTemplates(resources []*yaml.RNode) ([]*yaml.RNode, error) {
	list, note := filtersOf(j, func(c *config) (managed.Filter, bool) {
		if c.template == nil {
			return managed.Filter{}, false
		}
		return managed.Filter{
			Resources: []managed.Resource{*c.template}, Lookup: j.Lookup, Scope: c.scope,
			HadResults: j.history.HadResults(c.id),
		}, true
	})
	err := j.history.CheckData(func(id filters.ID) bool {
		return slices.ContainsFunc(list, func(f managed.Filter) bool { return f.Resources[0].Reads(id) })
	})
	if err != nil {
		return nil, err
	}
	return managed.Sequence{Filters: list, Record: j.Record, After: note}.Filter(resources)
}

func (j *job) changeFiles(resources []*yaml.RNode) ([]*yaml.RNode, error) {
	list, note := filtersOf(j, func(c *config) (nodeoverride.ConfFilter, bool) {
		filter := c.conf(j.Record)
		filter.Installation = j.installation()
		filter.Pending = func(item *yaml.RNode, changes *yaml.Node) (*yaml.Node, error) {
			return j.history.PendingConf(c.id, item, changes, j.applyConf)
		}
		return filter, !tree.IsNull(c.spec.Conf)
	})
	return nodeoverride.ConfInTurn(resources, list, note)
}

// applyConf changes item without a trace in the record.
func (j *job) applyConf(item *yaml.RNode, changes *yaml.Node) error {
	record := &filters.Record{}
	record.Accept(filters.Acceptance{Code: "*"}) // the change that counts reports what it breaks
	filter := nodeoverride.ConfFilter{Conf: changes, Installation: j.installation(), Record: record}
	_, err := filter.Filter([]*yaml.RNode{item})
	return err
}

func (j *job) overrideNodes(resources []*yaml.RNode) ([]*yaml.RNode, error) {
	list, note := filtersOf(j, func(c *config) (nodeoverride.Filter, bool) {
		filter := c.nodeOverrides(j.Record)
		filter.Installation, filter.ReadFile = j.installation(), j.inventoryReader(c, resources)
		return filter, len(c.spec.NodeOverrides) > 0
	})
	return nodeoverride.InTurn(resources, list, note)
}

func (j *job) rename(resources []*yaml.RNode) ([]*yaml.RNode, error) {
	list, note := filtersOf(j, func(c *config) (rename.Filter, bool) {
		return c.renames(j.Record), len(c.spec.Renames)+len(c.spec.NameReference) > 0
	})
	if len(list) == 0 {
		return resources, nil
	}
	sequence := rename.Sequence{Filters: list, Installation: j.installation(), Record: j.Record, After: note}
	return sequence.Filter(resources)
}

func (j *job) check(resources []*yaml.RNode) ([]*yaml.RNode, error) {
	if j.Check == nil {
		return resources, nil
	}
	whole := slices.ContainsFunc(j.configs, func(c *config) bool { return c.spec.Check })
	return resources, j.Check(resources, j.Record, whole)
}

func (c *config) conf(record *filters.Record) nodeoverride.ConfFilter {
	return nodeoverride.ConfFilter{Conf: c.spec.Conf, Scope: c.scope, Source: c.source, Record: record}
}

func (c *config) nodeOverrides(record *filters.Record) nodeoverride.Filter {
	return nodeoverride.Filter{
		Overrides: c.spec.NodeOverrides, NameReference: c.spec.NameReference, Scope: c.scope, Source: c.source,
		Record: record,
	}
}

func (c *config) renames(record *filters.Record) rename.Filter {
	return rename.Filter{
		Rules: c.spec.Renames, Scope: c.scope, Source: c.source, Record: record,
		NameReference: c.spec.NameReference, NameReferenceNode: tree.Get(c.item.YNode(), "spec", "nameReference"),
	}
}

// setAside returns the items that are not hidden, and a function that puts the
// hidden ones back into what a filter made of them, each before the item that it stood before.
func setAside(
	items []*yaml.RNode, hidden map[*yaml.RNode]bool,
) (visible []*yaml.RNode, putBack func([]*yaml.RNode) []*yaml.RNode) {
	position := make(map[*yaml.RNode]int, len(items))
	var aside []*yaml.RNode
	for i, item := range items {
		position[item] = i + 1
		if hidden[item] {
			aside = append(aside, item)
		} else {
			visible = append(visible, item)
		}
	}
	return visible, func(filtered []*yaml.RNode) []*yaml.RNode {
		all, waiting := make([]*yaml.RNode, 0, len(filtered)+len(aside)), aside
		for _, item := range filtered {
			for len(waiting) > 0 && position[waiting[0]] < position[item] {
				all, waiting = append(all, waiting[0]), waiting[1:]
			}
			all = append(all, item)
		}
		return append(all, waiting...)
	}
}
