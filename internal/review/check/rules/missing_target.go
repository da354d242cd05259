package rules

import (
	"fmt"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func missingTarget() Rule {
	return Rule{
		Code: "missing-target", Severity: finding.Warning,
		Doc: "A required reference names something that the cluster does not get: a volume mounts the ConfigMap " +
			"`setings`",
		Remedy: "Mend the name or add the target. If something else makes it, list it in the clusters file",
		Run: func(p *Pass) {
			for _, r := range p.Resources {
				for _, found := range missingTargetsOf(p, r) {
					p.Report(found)
				}
			}
		},
	}
}

func missingTargetsOf(p *Pass, r *Resource) (missing []finding.Finding) {
	t := p.targets()
	bindsSomeone := false
	var unhintedSubjects []finding.Finding
	said := map[finding.ID]bool{} // a pod may name one Secret in many variables
	for _, need := range t.needsOf[r.Item] {
		wanted, required := t.wantedBy(need)
		isSubject := strings.HasPrefix(need.Path, "subjects[")
		if !required || len(t.resolve(r.Item, need, wanted)) > 0 || t.comesUnasked(wanted) {
			bindsSomeone = bindsSomeone || isSubject
			continue
		}
		if said[wanted] {
			continue
		}
		said[wanted] = true
		found := p.AtPath(r, tree.Path(need.Path), "%s", describeMissing(r, wanted))
		found.Target, found.Cause = wanted, ""
		found, hasHint := t.withHint(found)
		switch {
		case hasHint:
			missing = append(missing, found)
		case p.MayBeUnrendered(wanted.Namespace) && !p.had(wanted) || t.outsiders().mayMake(wanted, isSubject):
		case isSubject:
			unhintedSubjects = append(unhintedSubjects, found)
		default:
			missing = append(missing, found)
		}
	}
	if bindsSomeone { // a binding often lists the accounts of optional parts beside those that are there
		return missing
	}
	return append(missing, unhintedSubjects...)
}

// had reports whether a bundle that renders gave the cluster an object before the change.
func (in *Inspection) had(id finding.ID) bool {
	return in.Before != nil && len(in.Before.targets().find(id)) > 0
}

// describeMissing leaves the referrer's own namespace out, so that one line of a template gives one text.
func describeMissing(referrer *Resource, wanted finding.ID) string {
	text := fmt.Sprintf("there is no %s %q", wanted.Kind, wanted.Name)
	switch wanted.Namespace {
	case "":
	case referrer.ID.Namespace:
		text += " in its namespace"
	default:
		text += " in namespace " + wanted.Namespace
	}
	return text
}

// withHint adds the object that looks like the Target which was meant, if there is one.
func (t *targets) withHint(found finding.Finding) (_ finding.Finding, hasHint bool) {
	wanted := found.Target
	if elsewhere := t.byName[finding.ID{Kind: wanted.Kind, Name: wanted.Name}]; len(elsewhere) == 1 {
		if namespace := manifest.Namespace(elsewhere[0]); namespace != wanted.Namespace && wanted.Namespace != "" {
			found.Text += "; there is one in " + namespace
			return found, true
		}
	}
	found = found.Suggesting(t.namesAt(wanted).Typo(wanted.Name))
	return found, found.Suggestion != ""
}
