package rename

import (
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// addHashes completes the names of the plans whose rules ask for a hash.
func (f Filter) addHashes(plans []plan, tracker *backref.Tracker, finder *backref.Finder) error {
	if !slices.ContainsFunc(f.Rules, func(rule Rule) bool { return rule.Hash }) {
		return nil
	}
	h := hasher{
		filter: f, finder: finder, tracker: tracker,
		plans:     make(map[*yaml.RNode]*plan, len(plans)),
		progress:  make(map[*plan]progress, len(plans)),
		generated: map[*yaml.RNode]string{},
	}
	for i := range plans {
		h.plans[plans[i].item] = &plans[i]
	}
	for i := range plans {
		h.complete(&plans[i])
	}
	return errors.Join(h.faults...)
}

// hasher hashes each resource as it will be once its references have followed, so targets go before their referrers.
type hasher struct {
	filter    Filter
	finder    *backref.Finder
	tracker   *backref.Tracker
	plans     map[*yaml.RNode]*plan
	progress  map[*plan]progress
	generated map[*yaml.RNode]string
	faults    []error
}

type progress int

const (
	waiting progress = iota
	started
	finished
)

func (h *hasher) complete(p *plan) {
	if !h.filter.Rules[p.rule].Hash || h.progress[p] != waiting {
		return
	}
	h.progress[p] = started
	// A variant's immutable copy is named by its content already.
	hash := "-" + manifest.ContentHash(h.followed(p))
	if !manifest.IsImmutable(p.item) || !strings.HasSuffix(p.name, hash) {
		p.name += hash
	}
	h.progress[p] = finished
}

// followed returns the resource of p, or a copy of it, with the final names in its references.
func (h *hasher) followed(p *plan) *yaml.RNode {
	if len(h.tracker.References(h.finder, p.item)) == 0 {
		return p.item
	}
	copied := yaml.NewRNode(tree.Clone(p.item.YNode()))
	for _, ref := range h.tracker.References(h.finder, copied) {
		targets := h.tracker.Index().Resolve(p.item, ref)
		if len(targets) == 0 {
			continue
		}
		// Follow refuses targets that disagree, so any that is renamed stands for all.
		target := targets[max(0, slices.IndexFunc(targets, func(item *yaml.RNode) bool {
			return h.plans[item] != nil
		}))]
		if name := h.finalName(target, p, ref.Path); name != ref.Name {
			tree.SetText(ref.Node, ref.TextFor(name))
		}
	}
	return copied
}

func (h *hasher) finalName(target *yaml.RNode, referrer *plan, field string) string {
	name := manifest.Name(target)
	if p := h.plans[target]; p != nil {
		if h.progress[p] == started {
			h.faults = append(h.faults, h.filter.faultf(referrer.rule, referrer.id,
				"cannot be hashed: its %s names %s, whose hash depends on this one; leave hash off one of them", field,
				manifest.IDOf(target)))
		}
		h.complete(p)
		name = p.name
	}
	if host.Annotation(target, host.NeedsHashSuffix) == "" {
		return name
	}
	// kustomize adds its own hash later. Ours changes whenever that one does.
	if h.generated[target] == "" {
		h.generated[target] = manifest.ContentHash(target)
	}
	return name + "-" + h.generated[target]
}
