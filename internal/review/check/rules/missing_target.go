package rules

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/backref"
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
		if !required || p.isMet(wanted, t.resolve(r.Item, need, wanted)) || t.comesUnasked(wanted) {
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
		case t.outsiders().mayMake(wanted, isSubject):
		case p.mayBeUnseen(wanted) && !p.had(wanted) && !p.isTurnedAway(r, need):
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

// isMet reports whether a reference has found its target. A ConfigMap or a Secret that the change takes out of git is
// not one that is made elsewhere.
func (in *Inspection) isMet(wanted finding.ID, found []*yaml.RNode) bool {
	if len(found) == 0 {
		return false
	}
	if in.Before == nil || !manifest.IsStore(wanted) || slices.ContainsFunc(found, in.isProven) {
		return true
	}
	return !slices.ContainsFunc(in.Before.targets().find(wanted), in.Before.isProven)
}

// isProven reports whether the input proves that a target exists, where an implied one is only taken to.
func (in *Inspection) isProven(target *yaml.RNode) bool {
	r := in.byItem()[target]
	return r == nil || !r.isImplied // what a controller makes has no Resource
}

// mayBeUnseen reports whether an object may be among those that are not rendered, or whose names are encrypted.
func (in *Inspection) mayBeUnseen(id finding.ID) bool {
	return in.MayBeUnrendered(id.Namespace) || id.Kind == "Secret" && in.targets().hasEncryptedName
}

// had reports whether a bundle that renders gave the cluster an object before the change.
func (in *Inspection) had(id finding.ID) bool {
	return in.Before != nil && len(in.Before.targets().find(id)) > 0
}

// isTurnedAway reports whether the change points a reference away from a target that exists, to a name that
// nothing used before.
func (in *Inspection) isTurnedAway(r *Resource, need backref.Need) bool {
	if in.Before == nil {
		return false
	}
	old, needs := in.Before.targets(), in.targets().needsOf[r.Item]
	namesTargetOf := func(a backref.Need) func(backref.Need) bool {
		return func(b backref.Need) bool { return a.Kind == b.Kind && a.Name == b.Name }
	}
	isReplaced := func(referrer *yaml.RNode) bool {
		return slices.ContainsFunc(old.needsOf[referrer], func(was backref.Need) bool {
			wanted, _ := old.wantedBy(was)
			return was.Path == need.Path && !slices.ContainsFunc(needs, namesTargetOf(was)) &&
				len(old.resolve(referrer, was, wanted)) > 0
		})
	}
	return slices.ContainsFunc(old.byID[finding.ID{Kind: r.ID.Kind, Namespace: r.Namespace, Name: r.ID.Name}], isReplaced) &&
		!old.isNamed()[finding.ID{Kind: need.Kind, Name: need.Name}]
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
