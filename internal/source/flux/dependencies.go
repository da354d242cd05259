package flux

import (
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/sys/graph"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// wait is the reason for which a bundle is not ready before another is.
type wait = graph.Edge[*node, func() finding.Finding]

// dependencyFindings names what Flux would wait on for ever.
func (c *cluster) dependencyFindings(unbuilt unbuilt) (findings []finding.Finding) {
	var waits []wait
	for _, n := range c.nodes {
		if n.object.Item == nil {
			continue
		}
		for _, entry := range tree.Items(n.object.get("dependsOn")) {
			id := n.object.target(n.object.ID.Group, entry)
			at := func() finding.Finding { return n.object.messagef(entry, "") }
			_, exists := c.find(id)
			switch other := c.byID[bundleID(id)]; {
			case other != nil && tree.Get(entry, "readyExpr") == nil:
				waits = append(waits, wait{From: n, To: other, Label: at})
			case exists || id.Name == bootstrapName:
				c.imply(n, id)
			case !unbuilt.mayBring(id.Kind): // else it is judged as any reference into a failed bundle
				c.imply(n, id)
				findings = append(findings, c.missingDependency(at(), id))
			}
		}
		// With wait, a Kustomization is ready only once all that it applies is.
		if parent := n.parent; parent != nil && parent.object.Item != nil && parent.object.isSet("wait") {
			at := func() finding.Finding { return parent.object.messagef(parent.object.get("wait"), "") }
			waits = append(waits, wait{From: parent, To: n, Label: at})
		}
	}
	for _, cycle := range graph.Cycles(waits) {
		names := []string{cycle[0].From.Name}
		for _, w := range cycle {
			names = append(names, w.To.Name)
		}
		found := cycle[0].Label()
		found.Text = "waits for itself, so Flux never applies it: " + strings.Join(names, " -> ")
		findings = append(findings, source.Rejection(found, finding.DependencyCycle))
	}
	return findings
}

func (c *cluster) missingDependency(found finding.Finding, id finding.ID) finding.Finding {
	var known []string
	for _, n := range c.nodes {
		if n.object.ID.Kind == id.Kind {
			known = append(known, model.Qualified(n.object.ID.Namespace, n.object.ID.Name))
		}
	}
	found.Target = id
	found.Text = "the cluster gets no " + id.String() + ", so Flux waits for ever, unless another repository has one"
	return found.Hinting(model.Qualified(id.Namespace, id.Name), finding.NamesOf(known)).WithCode(finding.MissingDependency)
}
