package rules

import (
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const rbacGroup = "rbac.authorization.k8s.io"

func invalidAPIGroup() Rule {
	return Rule{
		Code: "invalid-api-group", Severity: finding.Warning,
		Doc: "A role's `apiGroups` has a version, as in `apps/v1` or `v1`. The API server takes it, " +
			"and the rule grants nothing",
		Remedy: "Leave the version out. The core group is `\"\"`",
		Run:    reportVersionedGroups, Local: true, RunOwn: broughtBy(reportVersionedGroups),
	}
}

func reportVersionedGroups(p *Pass) {
	for _, r := range p.Resources {
		if !r.Is(rbacGroup, "Role", "ClusterRole") {
			continue
		}
		for _, rule := range tree.Items(r.Get("rules")) {
			for _, group := range tree.Items(rule, "apiGroups") {
				meant, _, hasVersion := strings.Cut(group.Value, "/")
				if meant == "v1" || hasVersion && meant == "core" {
					meant, hasVersion = "", true
				}
				if hasVersion && !lists(rule, "apiGroups", meant) {
					p.Report(p.At(r, group, "%q has a version, so it is no API group and grants nothing; write %q",
						group.Value, meant))
				}
			}
		}
	}
}
