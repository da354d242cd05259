package backref

import (
	"cmp"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/backref/internal/clue"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// warn says where referrer still has the old name of target, and how to mend that.
func (l *leftovers) warn(referrer *entry, c clue.Clue, target *former) {
	text := fmt.Sprintf("%q", c.Text)
	switch {
	case manifest.IsSecret(referrer.item) && c.Keys[0] != "metadata":
		text = "the value"
	case c.Metric != "":
		text = c.Metric + "=" + text + ", here and in any later query,"
	}
	change := fmt.Sprintf("which is now %q", target.newName())
	if target.made != nil {
		change = fmt.Sprintf("which %s now makes as %q", manifest.IDOf(target.entry.item), target.newName())
	}
	remedy := "write the new name there, since Strata rewrites no text"
	// A rule for one argument or variable would reach all the others too.
	isField := c.Node.Value == c.Name && !slices.Contains([]string{"args", "command", "value"}, c.Keys[len(c.Keys)-1])
	if isField && !manifest.IsSecret(referrer.item) && (target.made == nil || target.made.Suffix == "") {
		rule := fmt.Sprintf("{kind: %s, fieldSpecs: [{kind: %s, path: %s}]}",
			target.entry.id.Kind, referrer.id.Kind, joinPath(c.Keys))
		remedy = "to have it follow, add " + rule + " to spec.nameReference"
	}
	message := l.record.Messagef(referrer.item, string(c.Path),
		"%s still names %s, %s; %s", text, target.id, change, remedy)
	message = placed(message, c.Line)
	if source, isPatched := l.patchOf(c.Node); isPatched {
		message.Source = source
	}
	l.record.Warn(message.WithCode(finding.StaleName))
}

// patchOf returns the place of the last patch or override that set a node.
func (l *leftovers) patchOf(n *yaml.Node) (source filters.Source, found bool) {
	if l.patched == nil {
		l.patched = map[*yaml.Node]filters.Source{}
		for _, change := range l.record.Changes {
			if change.Stage == filters.Rename || change.Source.File == "" && change.Source.Stream == "" {
				continue
			}
			for _, field := range change.Fields {
				steps, _ := tree.Path(field.Path).Steps() // a path that Strata wrote
				_, set := tree.Follow(change.Item.YNode(), steps)
				if set != nil && field.New != nil && field.Via == "" {
					place := cmp.Or(field.Source, change.Source.At(field.Line))
					tree.Walk(set, func(n *yaml.Node) { l.patched[n] = place })
				}
			}
		}
	}
	source, found = l.patched[n]
	return source, found
}
