package render

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// withoutRemovalHooks takes out the hooks that Helm runs only to delete or roll back a release, which `kubectl apply`
// would run at once. Where Helm has no part in a bundle, such a resource is deployed like any other.
func (c *clusterRun) withoutRemovalHooks(items []*yaml.RNode) []*yaml.RNode {
	if !c.repo.options.ForApplying || c.repo.options.KeepRemovalHooks {
		return items
	}
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		events := chart.RemovalHook(item)
		if events == "" {
			return false
		}
		b, text := c.builtIn[item], "is a %s hook, which Helm would not install; do not apply it with the rest"
		byHelm := b == nil || b.Lifecycle.Release != "" || b.Helm != nil && b.Style != model.Kustomize
		if byHelm {
			text = "is left out, since it is a %s hook, which an install does not run; --removal-hooks prints it"
		}
		c.result.Record.Warn(c.result.Record.Messagef(item, "", text, events).WithCode(finding.RemovalHook))
		return byHelm
	})
}

// refuseUnfit turns into faults the warnings which say that the output is not what the cluster would get.
// A check goes on after those, and judges the rest.
func refuseUnfit(record *filters.Record) (err error) {
	record.Warnings = slices.DeleteFunc(record.Warnings, func(warning finding.Finding) bool {
		isUnfit := warning.Severity == finding.Error ||
			warning.Code == finding.UnknownValue || warning.Code == finding.ContestedResource
		if isUnfit {
			err = errors.Join(err, warning)
		}
		return isUnfit
	})
	return err
}

// withoutContested keeps the first of the resources that several bundles define differently, for a deployer that
// applies each bundle whatever the others hold.
func (c *clusterRun) withoutContested(items []*yaml.RNode) []*yaml.RNode {
	if !c.settled.MayOverlap {
		return items
	}
	record, identify := c.result.Record, identifier(items)
	first := map[identity]*yaml.RNode{}
	return slices.DeleteFunc(items, func(item *yaml.RNode) bool {
		id, isNamed := identify(item)
		earlier := first[id]
		if !isNamed || earlier == nil {
			first[id] = item
			return false
		}
		agree := tree.Equal(earlier.YNode(), item.YNode())
		if c.builtIn[earlier] == c.builtIn[item] {
			return false // it is a duplicate like any other
		}
		how := ", and define it differently"
		if agree {
			how = ""
		}
		found := record.Messagef(item, "", "%s and %s both own it%s; the other is at %s",
			c.builtIn[item].Name, c.builtIn[earlier].Name, how, record.Origin(earlier).Source)
		switch found.Code = finding.ContestedResource; {
		case agree && (!c.settled.OneOwner || c.repo.options.ForApplying):
			found.Code = finding.DuplicateResource
		case c.settled.OneOwner:
			found.Severity = finding.Error
		}
		record.Warn(found)
		return true
	})
}
