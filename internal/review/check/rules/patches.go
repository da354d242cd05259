package rules

import (
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// appliedPatch is one of the patches of a change, beside the resource as all changes have left it.
type appliedPatch struct {
	record            *filters.Record
	change            filters.Change
	written, resource *yaml.Node
	// before returns the resource as the patch found it.
	before func() *yaml.Node
}

func (p appliedPatch) place(n *yaml.Node) filters.Source { return p.record.Place(p.change.Source, n) }

// misfire is a part of a patch that is valid, and does not do what its author must have meant.
type misfire struct {
	source filters.Source
	steps  []tree.Step
	text   string
}

// eachPatch returns the function of a rule that looks at each patch which Strata has applied.
func eachPatch(misfires func(appliedPatch) []misfire) func(*Pass) {
	return func(p *Pass) {
		for _, r := range p.Resources {
			changes := p.History.Recent(r.Item)
			for i, change := range changes {
				if !history.IsPatch(change) {
					continue
				}
				before := sync.OnceValue(func() *yaml.Node { return history.Reverted(r.Item.YNode(), changes[i:]) })
				for _, written := range change.Written {
					for _, m := range misfires(appliedPatch{p.Result.Record, change, written, r.Item.YNode(), before}) {
						found := p.at(r, m.steps, "%s", m.text)
						found.Source = m.source
						p.Report(found)
					}
				}
			}
		}
	}
}
