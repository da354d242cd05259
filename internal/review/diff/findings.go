package diff

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/review/fielddiff"
)

// subjects returns both sides for the checker. The bundles at failed are left out of them.
func (c comparison) subjects(failed []string) (old, current check.Subject) {
	old = check.Subject{Items: c.old.items(), Record: c.old.record, Cluster: *cmp.Or(c.cluster.Old, c.cluster.New)}
	current = check.Subject{Items: c.current.items(), Record: c.current.record, Cluster: *c.cluster.Latest()}
	if c.keepsReferences() {
		old.Items, current.Items = nil, nil
		for _, m := range c.matches {
			if !m.same || manifest.IsCRD(m.current.item) {
				old.Items, current.Items = append(old.Items, m.old.item), append(current.Items, m.current.item)
			}
		}
	}
	for _, b := range bundlesOf(c.pair.New) {
		if slices.Contains(failed, b.Dir) {
			current.Unrendered = append(current.Unrendered, b.Namespace)
		}
	}
	return old, current
}

// keepsReferences reports whether only Deployments and DaemonSets change, and need what they did before,
// as after a new image. No reference can then lose its target, so the other resources need no checking.
func (c comparison) keepsReferences() bool {
	if !c.isLasting() || !maps.Equal(c.cluster.Old.Annotations, c.cluster.New.Annotations) {
		return false
	}
	return !slices.ContainsFunc(c.matches, func(m match) bool {
		return !m.same &&
			(m.old == nil || m.current == nil || !isKind(m.current.item, "apps", "Deployment", "DaemonSet") ||
				m.current.original != filters.ID{} || !slices.Equal(c.needsOf(m.old.item), c.needsOf(m.current.item)))
	})
}

// needsOf leaves out the nodes that hold the references, which differ between the sides.
func (c comparer) needsOf(item *yaml.RNode) (needs []string) {
	for _, need := range c.finder.Needs(item) {
		keys := make([]string, len(need.Keys))
		for i, key := range need.Keys {
			keys[i] = key.Name
		}
		needs = append(needs, fmt.Sprintf("%s %q %q %v %q", need.Kind, need.Namespace, need.Name, need.Optional, keys))
	}
	return needs
}

// findings returns those that the new side has and the old side lacks.
func (c comparer) findings(old, current check.Subject) []fielddiff.Finding {
	var findings []fielddiff.Finding
	said := map[filters.Message]bool{}
	subjectOf := func(m filters.Message) filters.Message {
		return filters.Message{Resource: m.Resource, Field: m.Field, Code: m.Code}
	}
	for _, found := range c.Checker.Brought(old, current) {
		findings = append(findings, fielddiff.FindingOf(found.Message, string(found.Severity)))
		said[subjectOf(found.Message)] = true
	}
	// The render warns of what one of Strata's own changes has broken, which the checker has found too.
	warnings := c.brought(old.Record.Warnings, current.Record.Warnings)
	warnings = slices.DeleteFunc(warnings, func(m filters.Message) bool { return said[subjectOf(m)] })
	return append(findings, fielddiff.Warnings(warnings)...)
}

// withoutRandomNames masks the names that a chart makes up. Such a resource looks new to the checker
// in every render, so its findings count only if something else in it has changed.
func (c comparison) withoutRandomNames(findings []fielddiff.Finding) []fielddiff.Finding {
	renamed := map[fielddiff.Resource]match{}
	for _, m := range c.matches {
		if e := m.current; e != nil && e.renders != nil && filters.IDOf(e.renders[0]) != e.id {
			renamed[fielddiff.Resource(filters.IDOf(e.renders[0]))] = m
		}
	}
	var kept []fielddiff.Finding
	for _, found := range findings {
		m, isRandom := renamed[found.Resource]
		if isRandom {
			found.Resource = fielddiff.Resource(m.current.id)
		}
		if !m.same {
			kept = append(kept, found)
		}
	}
	return kept
}

// withoutHidden leaves out the findings that a bundle which --bundle hides has brought on itself.
// Those about a resource that has not changed stay, since their cause is elsewhere.
func (c comparison) withoutHidden(findings []fielddiff.Finding) []fielddiff.Finding {
	hidden := map[fielddiff.Resource]bool{}
	for _, m := range c.matches {
		if m.current != nil && m.current.in.hidden && !m.same {
			hidden[fielddiff.Resource(m.current.id)] = true
		}
	}
	return slices.DeleteFunc(findings, func(found fielddiff.Finding) bool { return hidden[found.Resource] })
}

// brought returns the messages of current that old lacks. One that has only moved within its file is not new.
func (c comparer) brought(old, current []filters.Message) []filters.Message {
	known := map[filters.Message]int{}
	for _, message := range old {
		known[c.withoutPlace(message)]++
	}
	return slices.DeleteFunc(slices.Clone(current), func(message filters.Message) bool {
		key := c.withoutPlace(message)
		known[key]--
		return known[key] >= 0
	})
}

var lineNumber = regexp.MustCompile(`(\.[a-z]+:|\bline )[0-9]+`)

// withoutPlace takes out of a message what differs between the sides of an unchanged finding.
func (c comparer) withoutPlace(message filters.Message) filters.Message {
	message.Source = filters.Source{File: c.unplaced.Replace(message.Source.File + "/")}
	message.Text = lineNumber.ReplaceAllString(c.unplaced.Replace(message.Text), "$1")
	return message
}

// newUnplacer returns a replacer that removes the prefixes of both sides.
func newUnplacer(old, current []string) *strings.Replacer {
	prefixes := slices.Concat(old, current)
	// one side may lie in the other
	slices.SortFunc(prefixes, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, prefix := range prefixes {
		pairs = append(pairs, prefix, "")
	}
	return strings.NewReplacer(pairs...)
}
