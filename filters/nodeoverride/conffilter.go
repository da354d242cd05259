package nodeoverride

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/conffile"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

const confPath tree.Path = "spec.conf"

// ConfFilter changes the files in Secrets and ConfigMaps where they are, and so for every pod that uses them.
type ConfFilter struct {
	// Conf maps Kind/name/key or Kind/namespace/name/key to a change, as the Conf of an override does.
	Conf *yaml.Node
	// Pending, if it is set, is asked of each resource before it is changed, with the part of Conf that names it.
	// It returns the entries that the resource does not have yet, and only those are applied.
	Pending func(item *yaml.RNode, changes *yaml.Node) (*yaml.Node, error)
	// Installation gives the namespace of resources that state none.
	Installation backref.Installation
	// Scope limits the resources that are changed.
	Scope scope.Scope
	// Source is the place of the config, for messages.
	Source filters.Source
	// Record, if it is set, receives the changes and the warnings.
	Record *filters.Record
}

// Validate reports the faults that Conf has whatever the input.
func (f ConfFilter) Validate() error {
	faults := []error{validateConf(f.Conf, confPath)}
	for _, r := range requestsOf(f.Conf, confPath) {
		if _, _, ok := r.split(); !ok {
			faults = append(faults, r.errorf(
				"must name a key of a ConfigMap or a Secret, as Kind/name/key or Kind/namespace/name/key, "+
					"such as ConfigMap/app/app.yaml"))
		}
	}
	return f.Record.LocateIn(f.Source, filters.ID{}, errors.Join(faults...))
}

// Filter changes the items, and returns them.
func (f ConfFilter) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	return ConfInTurn(items, []ConfFilter{f}, nil)
}

// ConfInTurn is InTurn for ConfFilters.
func ConfInTurn(items []*yaml.RNode, list []ConfFilter, after func(int, []filters.Change)) ([]*yaml.RNode, error) {
	if len(list) == 0 {
		return items, nil
	}
	record := cmp.Or(list[0].Record, &filters.Record{})
	if err := record.Admit(items); err != nil {
		return nil, err
	}
	stores, respelled := newResources(list[0].Installation), slices.ContainsFunc(items, host.FromKustomizeBuild)
	for _, item := range items {
		id := manifest.IDOf(item)
		if manifest.IsStore(id) && host.IsResource(item) {
			stores.add(item, record.Origin(item).Path, id.Kind+"/")
		}
	}
	err := eachInTurn(list, record, after, func(f ConfFilter) error {
		f.Record = record
		if err := f.Validate(); err != nil {
			return err
		}
		return confRun{f, config{f.Scope, f.Source, record}, stores, respelled}.run()
	})
	if err != nil {
		return nil, err
	}
	return items, nil
}

// confRun is one ConfFilter at work on the input.
type confRun struct {
	filter ConfFilter
	config
	stores    resources
	respelled bool
}

func (c confRun) run() error {
	var faults []error
	var items []*yaml.RNode
	requests := map[*yaml.RNode][]request{}
	for _, r := range requestsOf(c.filter.Conf, confPath) {
		if item, err := c.storeFor(r); err != nil {
			faults = append(faults, c.record.LocateIn(c.source, filters.ID{}, err))
		} else {
			items, requests[item] = append(items, item), append(requests[item], r)
		}
	}
	for _, item := range distinct(items) {
		faults = append(faults, c.record.LocateIn(c.source, manifest.IDOf(item), c.change(item, requests[item])))
	}
	return errors.Join(faults...)
}

func (c confRun) storeFor(r request) (*yaml.RNode, error) {
	name, _, _ := r.split()
	switch matches := c.stores.named(c.scope.Dir(), name); {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return nil, r.errorf(
			"%s matches several: %s; name one, as Kind/namespace/name/key", name, c.describe(matches...))
	}
	if outside := c.stores.named(everywhere, name); len(outside) > 0 {
		return nil, r.errorf("%s is %s", c.describe(outside[0]), c.outOfScope())
	}
	return nil, r.errorf("the input has no %s; %s", name, c.stores.suggest(name))
}

func (c confRun) change(item *yaml.RNode, requests []request) error {
	if c.filter.Pending != nil {
		changes := tree.Map()
		for _, r := range requests {
			changes.Content = append(changes.Content, r.name, r.change)
		}
		pending, err := c.filter.Pending(item, changes)
		if err != nil {
			return err
		}
		c.noteStanding(item, requests, pending)
		requests = requestsOf(pending, confPath)
	}
	edits, err := c.editsOf(storeOf(item, c.respelled), requests)
	if err != nil || len(edits) == 0 {
		return err
	}
	before := tree.Clone(item.YNode())
	places, err := c.write(item, edits)
	if err != nil {
		return err
	}
	if err := checkSize(item, edits); err != nil {
		return err
	}
	c.record.Add(filters.Change{
		Stage: filters.Conf, Layer: string(confPath), Action: filters.Changed,
		Source: c.record.Place(c.source, edits[0].request.name),
		Item:   item, Fields: places.fieldsBetween(before, item.YNode()),
	})
	return nil
}

// noteStanding records that item has those of the requests which are not pending from an earlier run.
func (c confRun) noteStanding(item *yaml.RNode, requests []request, pending *yaml.Node) {
	isPending := tree.Fields(pending)
	for _, r := range requests {
		if isPending[r.name.Value] == nil {
			c.record.Standing = append(c.record.Standing, filters.Change{
				Stage: filters.Conf, Layer: string(confPath), Action: filters.Changed,
				Source: c.record.Place(c.source, r.name), Item: item, Resource: manifest.IDOf(item),
			})
		}
	}
}

func (c confRun) editsOf(s *store, requests []request) ([]edit, error) {
	var edits []edit
	var faults []error
	namedBy := map[string]string{}
	for _, r := range requests {
		name, key, _ := r.split()
		f := s.byKey[key]
		if f == nil && conffile.Creates(r.change) {
			f = s.newFile(key)
		}
		switch other, named := namedBy[key]; {
		case named:
			faults = append(faults, r.errorf("%q names %s too; put its changes under one key", other, f))
		case f == nil:
			faults = append(faults, r.errorf("%s has no key %q; to add it, give {$create: TEXT}; %s",
				name, key, structs.Suggest(key, slices.Collect(maps.Keys(s.byKey)))))
		default:
			e, warnings, err := f.edit(r, f.original, []string{key})
			for _, warning := range warnings {
				faults = append(faults, c.report(s.item, warning))
			}
			namedBy[key], faults = r.name.Value, append(faults, err)
			if err == nil && !e.changesNothing() {
				edits = append(edits, e)
			}
		}
	}
	return edits, errors.Join(faults...)
}
