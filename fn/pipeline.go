package fn

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
)

// Pipeline runs Strata's stages on plain resources: overlays, templates, node
// overrides and renames. It is a kio.Filter. It uses the configs and overlay
// files that are among the items, and does not return them.
type Pipeline struct {
	// Configs are used beside those among the items.
	Configs []*yaml.RNode
	// Cluster overrides the cluster of every config.
	Cluster *Cluster
	// Overlays are applied after those that the configs select.
	Overlays []string
	// Lookup gives templates what the items lack. It may be nil.
	Lookup managed.Lookup
	// Record receives what the stages did. It may be nil.
	Record *filters.Record
}

// Filter runs all stages.
func (p Pipeline) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	j := newJob(p)
	return j.run(items, j.prepare, j.applyOverlays, j.transform, j.dropInputs)
}

// AfterOverlays runs the stages after the first, for a caller that has applied overlays itself.
func (p Pipeline) AfterOverlays(items []*yaml.RNode) ([]*yaml.RNode, error) {
	j := newJob(p)
	return j.run(items, j.transform, j.dropInputs)
}

// job is the state of one run.
type job struct {
	Pipeline
	renderSource SourceRenderer
	// onlyGivenStrata leaves the Strata documents among the items to the host, which runs them in turn.
	onlyGivenStrata bool
	// history is nil unless the host may send the output back.
	history *history

	// bundleDirs holds the directories whose overlays/ is not a directory of resources.
	bundleDirs map[string]bool

	configs []*config
	twins   map[*yaml.RNode]*yaml.RNode
	inputs  map[*yaml.RNode]role
	sourced map[*yaml.RNode]bool
	// makers holds the config that made each new item.
	makers map[*yaml.RNode]*config
}

// role is the part that a consumed item plays.
type role int

const (
	configFile role = iota + 1
	overlayFile
	// overlaidAway is a resource that an overlay removed, and that is kept because its file is the user's.
	overlaidAway
)

func newJob(p Pipeline) *job {
	p.Record = cmp.Or(p.Record, &filters.Record{})
	return &job{
		Pipeline: p, twins: map[*yaml.RNode]*yaml.RNode{}, inputs: map[*yaml.RNode]role{},
		sourced: map[*yaml.RNode]bool{}, makers: map[*yaml.RNode]*config{},
	}
}

func (j *job) run(items []*yaml.RNode, steps ...kio.FilterFunc) ([]*yaml.RNode, error) {
	err := j.Record.Admit(slices.Concat(items, j.Configs))
	items = slices.Clone(items)
	for i := 0; err == nil && i < len(steps); i++ {
		items, err = steps[i](items)
	}
	if err = cmp.Or(err, j.Record.Verdict()); err != nil {
		return nil, err
	}
	return items, nil
}

// prepare tells overlay files from resources, and reads the configs that select them.
func (j *job) prepare(items []*yaml.RNode) ([]*yaml.RNode, error) {
	j.findOverlayFiles(items)
	err := j.load(items)
	j.settlePolicy()
	return items, err
}

// addSource adds the resources of spec.source, as if they lay in the directory of the config.
func (j *job) addSource(items []*yaml.RNode) ([]*yaml.RNode, error) {
	for _, c := range j.configs {
		if c.spec.Source == "" {
			continue
		}
		config := Config{APIVersion: APIVersion, Kind: Kind, Spec: c.spec}
		rendered, err := j.renderSource(c.spec.Source, config, j.Record)
		if err != nil {
			return nil, c.source.Locate(filters.ID{}, err)
		}
		for _, item := range rendered {
			origin := j.Record.Origin(item)
			origin.Path = path.Join(c.scope.Dir(), origin.Path)
			j.Record.SetOrigin(item, origin)
			j.sourced[item], j.makers[item] = true, c
			j.history.noteGenerated(c, item)
		}
		items = append(items, rendered...)
	}
	return items, nil
}

// transform runs the stages after overlays, which may have added or patched configs.
func (j *job) transform(items []*yaml.RNode) ([]*yaml.RNode, error) {
	lines := markPatchedConfigs(items, j.Record.Changes)
	items, err := j.runLaterStages(items)
	return items, lines.resolve(j.Record, err)
}

func (j *job) runLaterStages(items []*yaml.RNode) ([]*yaml.RNode, error) {
	if err := j.load(items); err != nil {
		return nil, err
	}
	j.settlePolicy()
	resources, putBack := setAside(items, func(item *yaml.RNode) bool { return j.inputs[item] != 0 })
	for _, stage := range []func(*config) kio.Filter{j.templateStage, j.nodeOverrideStage, j.renameStage} {
		var faults []error
		for _, c := range j.configs {
			filter := stage(c)
			if filter == nil || j.history.isDone(c) {
				continue
			}
			start := len(j.Record.Changes)
			if filtered, err := filter.Filter(resources); err != nil {
				faults = append(faults, err)
			} else {
				resources = filtered
				j.noteChanges(c, j.Record.Changes[start:])
			}
		}
		if err := errors.Join(faults...); err != nil {
			return nil, err
		}
	}
	return putBack(resources), nil
}

func (j *job) templateStage(c *config) kio.Filter {
	if c.template == nil {
		return nil
	}
	return managed.Filter{Resources: []managed.Resource{*c.template}, Lookup: j.Lookup, Scope: c.scope, Record: j.Record}
}

func (j *job) nodeOverrideStage(c *config) kio.Filter {
	if len(c.spec.NodeOverrides) == 0 {
		return nil
	}
	return c.nodeOverrides(j.Record)
}

func (j *job) renameStage(c *config) kio.Filter {
	if len(c.spec.Renames) == 0 {
		return nil
	}
	return c.renames(j.Record)
}

func (j *job) noteChanges(c *config, changes []filters.Change) {
	for _, change := range changes {
		if change.Action == filters.Added {
			j.makers[change.Item] = c
		}
	}
	j.history.noteChanges(c, changes)
}

func (j *job) dropInputs(items []*yaml.RNode) ([]*yaml.RNode, error) {
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool { return j.inputs[item] != 0 }), nil
}

// setAside returns the items that are not hidden, and a function that puts the
// hidden ones back into what a filter made of them, each before the item that it stood before.
func setAside(items []*yaml.RNode, hidden func(*yaml.RNode) bool) (visible []*yaml.RNode, putBack func([]*yaml.RNode) []*yaml.RNode) {
	position := make(map[*yaml.RNode]int, len(items))
	var aside []*yaml.RNode
	for i, item := range items {
		if position[item] = i + 1; hidden(item) {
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
