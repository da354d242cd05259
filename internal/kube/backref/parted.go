package backref

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// refuseParted finds the resources that belong together by their names alone, and that the renames have parted.
func (l *leftovers) refuseParted() {
	sets := map[filters.ID]*entry{} // StatefulSets, by the names of their claims less the ordinal
	for _, e := range l.index.entries {
		was := l.firstID(e)
		for _, namesake := range Namesakes(e.item) {
			l.checkNamesake(e, namesake)
		}
		switch {
		case was.Kind == "StatefulSet":
			for _, claim := range tree.Items(e.item.YNode(), "spec", "volumeClaimTemplates") {
				stem := tree.Text(claim, "metadata", "name") + "-" + was.Name
				sets[filters.ID{Namespace: was.Namespace, Name: stem}] = e
			}
		case was.Name == manifest.Name(e.item):
		case was.Kind == "SealedSecret" && isSealedToItsName(e.item):
			l.part(e, "is sealed to the name %q, and cannot be opened under another; seal it again, "+
				"or leave it out of the rename", was.Name)
		case was.Kind == "ServiceAccount" && was.Name == "default" && l.hasPodWithNoAccount(was.Namespace):
			l.part(e, `is no longer the account "default" of the pods that name none; give them a serviceAccountName`)
		}
	}
	for _, e := range l.index.entries {
		if e.id.Kind == "PersistentVolumeClaim" {
			l.checkClaim(e, sets)
		}
	}
}

func (l *leftovers) part(e *entry, format string, args ...any) {
	parted := l.record.Messagef(e.item, "", format, args...).WithCode(finding.PartedResources)
	l.faults = append(l.faults, l.record.Refuse(parted))
}

func (l *leftovers) checkNamesake(e *entry, namesake Namesake) {
	was := l.firstID(e)
	other := filters.ID{Kind: namesake.Kind, Namespace: was.Namespace, Name: namesake.NameFor(was.Name)}
	sought, given := namesake.NameFor(manifest.Name(e.item)), other.Name
	formers := l.formers().in(other.Name, other.Namespace)
	if at := slices.IndexFunc(formers, func(f *former) bool { return f.id == other && f.made == nil }); at >= 0 {
		given = formers[at].newName()
	} else if namesake.Made && (namesake.Suffix != "" || l.hasRuleFor(was.Kind)) {
		return // each reference that is left to it gets a warning of its own
	}
	if sought != given {
		l.part(e, "goes with %s by its name alone: it will now mean %q, but that %s is named %q; "+
			"rename both alike, or neither", other, sought, other.Kind, given)
	}
}

func (l *leftovers) hasRuleFor(kind string) bool {
	if l.ruled == nil {
		l.ruled = map[string]bool{}
		for _, finder := range l.finders {
			for _, rules := range finder.extra {
				for _, rule := range rules {
					l.ruled[rule.target.Kind] = true
				}
			}
		}
	}
	return l.ruled[kind]
}

// checkClaim refuses a claim that was made for a StatefulSet's pod, as data-db-0 is,
// and no longer has the name that it seeks.
func (l *leftovers) checkClaim(claim *entry, sets map[filters.ID]*entry) {
	was := l.firstID(claim)
	stem := strings.TrimSuffix(strings.TrimRight(was.Name, "0123456789"), "-")
	set := sets[filters.ID{Namespace: was.Namespace, Name: stem}]
	if set == nil || stem == was.Name {
		return
	}
	sought := strings.TrimSuffix(stem, l.firstID(set).Name) + manifest.Name(set.item) + was.Name[len(stem):]
	if given := manifest.Name(claim.item); given != sought {
		l.part(set, "goes with %s by its name alone: its pod will now claim %q, an empty volume, "+
			"as that claim is named %q; give the claim that name, or rename neither", was, sought, given)
	}
}

func isSealedToItsName(item *yaml.RNode) bool {
	const prefix = "sealedsecrets.bitnami.com/"
	return host.Annotation(item, prefix+"namespace-wide") != "true" &&
		host.Annotation(item, prefix+"cluster-wide") != "true"
}

func (l *leftovers) hasPodWithNoAccount(namespace string) bool {
	if l.accountless == nil {
		l.accountless = map[string]bool{}
		for _, e := range l.index.entries {
			tree.Walk(e.item.YNode(), func(n *yaml.Node) {
				account := cmp.Or(tree.Text(n, "serviceAccountName"), tree.Text(n, "serviceAccount"))
				if tree.IsList(tree.Get(n, "containers")) && account == "" {
					l.accountless[effective(e.id.Namespace)] = true
				}
			})
		}
	}
	return l.accountless[effective(namespace)]
}
