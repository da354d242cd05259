package diff

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/nodes"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// reviewNodes adds the findings about nodes that the change brings, and the label commands that are due after it.
func (c comparison) reviewNodes(found *outcome) {
	if c.Nodes == nil {
		return
	}
	// A DaemonSet whose placement cannot be read is one that the API server refuses, which the checker says.
	old, _ := c.Nodes.Review(c.old.items(), c.old.record)
	current, _ := c.Nodes.Review(c.current.items(), c.current.record)
	brought := slices.DeleteFunc(check.Brought(old.Findings, current.Findings), c.current.record.Accepts)
	found.findings, found.commands = append(found.findings, finding.As(finding.Warning, brought)...), current.Commands
}

// labelNotes returns, for each DaemonSet, what its change of hosts means for their steady labels.
func (c comparison) labelNotes() map[fielddiff.Resource][]Note {
	notes := map[fielddiff.Resource][]Note{}
	for _, note := range nodes.LabelNotes(c.old.record, c.current.record) {
		base := fielddiff.Resource(manifest.IDOf(note.Base))
		notes[base] = append(notes[base], Note{Label, note.Text})
	}
	return notes
}

// countNodes says where a DaemonSet's pods go. Either version may be nil.
func (c comparison) countNodes(old, current *yaml.RNode, rolls bool) *NodeCounts {
	if c.Nodes == nil {
		return nil
	}
	var running [2][]string
	for i, item := range []*yaml.RNode{old, current} {
		if item == nil {
			continue
		}
		if !isDaemonSet(item) {
			return nil
		}
		placement, err := nodes.PlacementOf(item.YNode())
		if err != nil { // no count is better than a wrong one
			return nil
		}
		running[i] = nodes.Names(c.Nodes.Running(placement))
	}
	kept := 0
	for _, name := range running[0] {
		if _, found := slices.BinarySearch(running[1], name); found {
			kept++
		}
	}
	counts := &NodeCounts{Stopped: len(running[0]) - kept, Started: len(running[1]) - kept}
	if rolls {
		counts.Rolled = kept
	}
	return counts
}
