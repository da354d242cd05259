package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/review/check"
	"github.com/strata-krm/strata/internal/review/check/rules"
)

// sides returns what the rules see of each side.
func (c comparison) sides() (old, current *rules.Inspection) {
	inspect := func(result *render.Result, cluster *model.Cluster) *rules.Inspection {
		return c.Checker.Inspect(cmp.Or(result, &render.Result{Record: &filters.Record{}}), *cluster)
	}
	return inspect(c.pair.Old, cmp.Or(c.cluster.Old, c.cluster.New)), inspect(c.pair.New, c.cluster.Latest())
}

// newFindings returns those that the new side has and the old side lacks, but for those in the bundles at failed:
// nothing is known of what such a bundle had before.
func (c comparison) newFindings(old, current *rules.Inspection, failed []string) []finding.Finding {
	findings := check.NewFindings(old, current)
	var clusters []model.Cluster
	for _, cluster := range c.pair.Clusters {
		clusters = append(clusters, *cluster.Latest())
	}
	c.across.Add(old, current, clusters)
	return slices.DeleteFunc(findings, func(found finding.Finding) bool {
		return found.Bundle != "" && slices.Contains(failed, found.Bundle)
	})
}

// judgeWarnings has the render's warnings as a check does: at their real files, and with no verdict of
// strict mode if none of them counts.
func judgeWarnings(in *rules.Inspection) {
	for i, warning := range in.Result.Record.Warnings {
		in.Result.Record.Warnings[i] = in.Real(warning)
	}
	counts := func(f finding.Finding) bool { return f.Severity != finding.Note }
	if !slices.ContainsFunc(in.Rules.OfRender(in.Result.Record.Warnings), counts) {
		in.Result.Err = finding.Errors(in.Faults())
	}
}

// withoutRandomNames masks the names that a chart makes up. Such a resource looks new to the checker
// in every render, so its findings count only if something else in it has changed.
func (c comparison) withoutRandomNames(findings []finding.Finding) []finding.Finding {
	renamed := map[finding.ID]match{}
	for _, m := range c.matches {
		if e := m.current; e != nil && e.renders != nil && manifest.IDOf(e.renders[0]) != e.id {
			renamed[manifest.IDOf(e.renders[0])] = m
		}
	}
	var kept []finding.Finding
	for _, found := range findings {
		m, isRandom := renamed[found.Resource]
		if isRandom {
			found.Resource = m.current.id
		}
		if !m.same {
			kept = append(kept, found)
		}
	}
	return kept
}

// withoutRandomValues leaves out the findings at a field that differs between the sides only by its random value.
func (c comparison) withoutRandomValues(findings []finding.Finding) []finding.Finding {
	random := map[finding.ID][]string{}
	for _, m := range c.matches {
		if m.old == nil || m.current == nil || m.current.renders == nil {
			continue
		}
		changed := changedFields(*m.old, *m.current)
		random[m.current.id] = slices.DeleteFunc(m.current.varyingFields(), func(path string) bool {
			return slices.ContainsFunc(changed, func(field filters.Field) bool { return isAt(path, field.Path) })
		})
	}
	return slices.DeleteFunc(findings, func(found finding.Finding) bool {
		return isAtAny(found.Field, random[found.Resource])
	})
}

// withoutHidden leaves out the findings that a bundle which --bundle hides has brought on itself.
// Those about a resource that has not changed stay, since their cause is elsewhere.
func (c comparison) withoutHidden(findings []finding.Finding) []finding.Finding {
	hidden := map[finding.ID]bool{}
	for _, m := range c.matches {
		if m.current != nil && m.current.in.Hidden && !m.same {
			hidden[m.current.id] = true
		}
	}
	return slices.DeleteFunc(findings, func(found finding.Finding) bool { return hidden[found.Resource] })
}

// oldNotices has the warnings about no resource from before the change, on any cluster. Such a one is about its file
// alone, so it is not new when one more cluster comes to use that file.
type oldNotices map[[2]string]bool

func (n oldNotices) add(old *render.Result) {
	if old == nil {
		return
	}
	for _, warning := range old.Record.Warnings {
		if warning.Code == finding.KustomizeNotice || warning.Resource == (finding.ID{}) {
			n[noticeKey(warning)] = true
		}
	}
}

func (n oldNotices) has(found finding.Folded) bool { return n[noticeKey(found.Finding)] }

// noticeKey has no file for a deprecated field of kustomize, since a new overlay is written as those before it are.
func noticeKey(warning finding.Finding) [2]string {
	if warning.Code == finding.KustomizeNotice && strings.Contains(warning.Text, "is deprecated") {
		warning.Source.File = ""
	}
	return [2]string{warning.Source.File, warning.Text}
}
