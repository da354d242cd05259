package rules

import (
	"slices"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const unlessMended = "error or [warning](../guides/check.md#admission)"

// admissionRules ask the API server's admission. One run gives all their codes, since each step needs the one before.
func admissionRules() []Rule {
	return []Rule{{
		Code: finding.InvalidPod, Severity: finding.Error, Varies: unlessMended,
		Doc: "The API server takes a workload but rejects its pods or claims, as for a StatefulSet whose name " +
			"has over 52 characters",
		Remedy: "Shorten the name, or mend the field that the message names",
		Run:    reportAdmission, RunOwn: broughtBy(reportAdmissionFaults),
	}, {
		Code: finding.PodSecurity, Severity: finding.Error, Varies: unlessMended,
		Doc: "A pod breaks the level in its Namespace's label `pod-security.kubernetes.io/enforce`",
		Remedy: "Set the fields that the message lists, or lower the level. Accept it if the server exempts the " +
			"namespace",
	}, {
		Code: finding.LimitRange, Severity: finding.Error, Varies: unlessMended,
		Doc: "A pod or a claim is outside a LimitRange of its namespace, or a request is above the default limit " +
			"that the LimitRange gives it",
		Remedy: "Set the request and the limit within the range, or widen it",
	}, {
		Code: finding.ResourceQuota, Severity: finding.Error, Varies: unlessMended,
		Doc: "A container lacks a request or a limit that a ResourceQuota needs, or a resource with its replicas " +
			"does not fit into the quota",
		Remedy: "Set it in each container, init containers too, or by a LimitRange's default; or raise the quota",
	}, {
		Code: finding.AdmissionPolicy, Severity: finding.Error, Varies: unlessMended,
		Doc: "A ValidatingAdmissionPolicy of the cluster denies a resource or its pods, fails on it, or exceeds " +
			"the cost limit",
		Remedy: "The message is the policy's own. Mend the resource, or the policy",
	}}
}

func (in *Inspection) newAdmission() validate.Admission {
	objects := slices.Concat(in.Options.Existing, itemsOf(in.Deployed))
	for _, b := range in.Result.Bundles {
		for _, item := range b.Implied {
			// A Namespace that a deployer only makes sure of may exist already, with any labels.
			if tree.Get(item.YNode(), "metadata", "labels") != nil {
				objects = append(objects, item)
			}
		}
	}
	return in.Server.Admission(validate.Surroundings{
		Objects: objects, Namespace: in.Options.Namespace, Incomplete: len(in.Unrendered) > 0,
	})
}

func reportAdmission(p *Pass) {
	admission := p.admission()
	concerned := slices.DeleteFunc(slices.Clone(p.Resources), func(r *Resource) bool {
		return !admission.Concerns(r.Item)
	})
	var resources []*Resource
	for i, verdict := range p.judgeAll(itemsOf(concerned)) {
		if len(verdict.Problems) == 0 { // what is not valid never comes to admission
			resources = append(resources, concerned[i])
		}
	}
	if len(resources) == 0 {
		return
	}
	findings := admission.Admit(itemsOf(resources))
	ofItem := map[*Resource][]finding.Finding{}
	for i, r := range resources {
		ofItem[r] = findings[i]
	}
	for i, r := range resources {
		// What a copy inherits is said of its original.
		inherited := ofItem[p.byItem()[p.History.OriginalOf(r.Item)]]
		for _, found := range Less(findings[i], inherited, codeAndField) {
			placed := p.AtPath(r, tree.Path(found.Field), "%s", found.Text)
			found.Source, found.Resource, found.Bundle = placed.Source, placed.Resource, placed.Bundle
			p.add(found)
		}
	}
}

// reportAdmissionFaults leaves out the notes, which only a check is asked for.
func reportAdmissionFaults(p *Pass) {
	reportAdmission(p)
	p.outcome.Findings = slices.DeleteFunc(p.outcome.Findings, func(f finding.Finding) bool {
		return f.Severity == finding.Note
	})
}

func codeAndField(f finding.Finding) finding.Finding {
	return finding.Finding{Code: f.Code, Field: f.Field}
}
