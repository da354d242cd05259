package fn

import (
	"cmp"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/managed"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/krm/undo"
	"github.com/strata-krm/strata/internal/kube/backref"
)

// Pipeline runs Strata's stages on plain resources: overlays, templates, conf, node
// overrides and renames. It is a kio.Filter. It uses the configs and overlay
// files that are among the items, and does not return them. What those configs did to the items
// in place, it takes back first.
type Pipeline struct {
	// Configs are used beside those among the items.
	Configs []*yaml.RNode
	// Cluster overrides the cluster of every config.
	Cluster *Cluster
	// Overlays are applied after those that the configs select, in the bundles that have them.
	Overlays []string
	// Namespace is that of the resources which state none. It settles references, and is written into no resource.
	Namespace string
	// Definitions are CustomResourceDefinitions beyond those among the items.
	Definitions []*yaml.RNode
	// Lookup gives templates what the items lack. It may be nil.
	Lookup managed.Lookup
	// ReadFile returns an inventory that one of Configs names, with its place for messages. It may be nil.
	ReadFile func(name string) ([]byte, filters.Source, error)
	// Check judges the result. If it is nil nothing is checked, and spec.check is refused.
	Check Checker
	// Record receives what the stages did. It may be nil.
	Record *filters.Record
}

// Checker judges the resources that the stages have left. It looks at what the
// record says they changed or, if whole is set, at everything.
type Checker func(resources []*yaml.RNode, record *filters.Record, whole bool) error

// Filter runs all stages. With filters.ErrWarnings, and no other error, it returns the whole result too.
func (p Pipeline) Filter(items []*yaml.RNode) ([]*yaml.RNode, error) {
	j := newJob(p)
	return j.run(items, j.prepare, j.readHistory(undo.View{}), j.applyOverlays, j.transform, j.checkHistory,
		j.dropInputs)
}

// AfterOverlays runs the stages after the first, for a caller that has applied overlays itself.
func (p Pipeline) AfterOverlays(items []*yaml.RNode) ([]*yaml.RNode, error) {
	j := newJob(p)
	load := func(items []*yaml.RNode) ([]*yaml.RNode, error) {
		placePatchedNodes(j.Record, j.Record.Changes)
		return items, j.load(j.findConfigs(items))
	}
	return j.run(items, load, j.readHistory(undo.View{AfterOverlays: true}), j.transform, j.checkHistory, j.dropInputs)
}

// job is the state of one run.
type job struct {
	Pipeline
	renderSource SourceRenderer
	// onlyGivenStrata leaves the Strata documents among the items to the host, which runs them in turn.
	onlyGivenStrata bool
	// history is nil unless the host may send the output back, or the items have been rendered in place.
	history *undo.History

	configs []*config
	bundles []*selection.Bundle
	// selecting has each config by the item that selection has read.
	selecting    map[*yaml.RNode]*config
	overlayFiles map[*selection.Bundle]map[string]overlay.File

	// inputs has the items that Strata consumes: configs, what overlays have removed, and bundleFiles.
	inputs map[*yaml.RNode]bool
	// bundleFiles has the items that are a fleet.yaml, a carrier, or a document of an overlay's file.
	bundleFiles map[*yaml.RNode]bool
	// sourced has the items that spec.source gave.
	sourced map[*yaml.RNode]bool
	// makers holds the config that made each new item.
	makers map[*yaml.RNode]*config
}

func newJob(p Pipeline) *job {
	p.Record = cmp.Or(p.Record, &filters.Record{})
	return &job{
		Pipeline:     p,
		selecting:    map[*yaml.RNode]*config{},
		overlayFiles: map[*selection.Bundle]map[string]overlay.File{},
		inputs:       map[*yaml.RNode]bool{},
		bundleFiles:  map[*yaml.RNode]bool{},
		sourced:      map[*yaml.RNode]bool{},
		makers:       map[*yaml.RNode]*config{},
	}
}

func (j *job) run(items []*yaml.RNode, steps ...kio.FilterFunc) ([]*yaml.RNode, error) {
	given := items
	err := j.Record.Admit(slices.Concat(items, j.Configs))
	items = slices.Clone(items)
	for i := 0; err == nil && i < len(steps); i++ {
		items, err = steps[i](items)
	}
	if err = j.Record.HideSecrets(given, err); err != nil {
		return nil, err
	}
	return items, j.Record.Verdict()
}

func (j *job) installation() backref.Installation {
	return backref.Installation{Namespace: j.Namespace, Definitions: j.Definitions}
}

// addSource adds the resources of spec.source, as if they lay in the directory of the config, and
// loads the configs among them.
func (j *job) addSource(items []*yaml.RNode) ([]*yaml.RNode, error) {
	at := slices.IndexFunc(j.configs, func(c *config) bool { return c.spec.Source != "" })
	if at < 0 {
		return items, nil
	}
	c, start := j.configs[at], len(j.Record.Changes)
	offered := len(j.Record.Files)
	rendered, err := j.renderSource(c.spec.Source, Config{APIVersion: APIVersion, Kind: Kind, Spec: c.spec}, j.Record)
	if err != nil {
		return nil, c.source.Locate(filters.ID{}, err)
	}
	for i := offered; i < len(j.Record.Files); i++ {
		j.Record.Files[i].Dir = path.Join(c.scope.Dir(), j.Record.Files[i].Dir)
	}
	// The config may lie in the directory that it names.
	rendered = slices.DeleteFunc(rendered, func(item *yaml.RNode) bool { return isSameConfig(item, c.given) })
	var configs []*config
	for _, item := range rendered {
		origin := j.Record.Origin(item)
		origin.Path = path.Join(c.scope.Dir(), origin.Path)
		j.Record.SetOrigin(item, origin)
		j.sourced[item], j.makers[item] = true, c
		j.history.NoteGenerated(c.id, item)
		if host.IsConfig(item) {
			configs = append(configs, &config{item: item})
		}
	}
	placePatchedNodes(j.Record, j.Record.Changes[start:])
	return append(items, rendered...), j.load(configs)
}

func (j *job) dropInputs(items []*yaml.RNode) ([]*yaml.RNode, error) {
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool { return j.inputs[item] }), nil
}
