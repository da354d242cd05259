package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/backref"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// unmetNeed is a required reference with no target, or to a key that its target lacks.
type unmetNeed struct {
	filters.Message
	target filters.ID
	key    string
	// hasHint is set if some object looks like the target that was meant.
	hasHint bool
}

// unmetNeeds follows the references of referrers to all that the cluster has.
func (in *inspection) unmetNeeds(referrers []*yaml.RNode) []unmetNeed {
	var finder backref.Finder
	all := slices.Concat(in.resources, in.checker.options.Existing)
	needs := make([][]backref.Need, len(all))
	parallel.Each(len(all), func(i int) { needs[i] = finder.Needs(all[i]) })
	needsOf := map[*yaml.RNode][]backref.Need{}
	for i, item := range all {
		if len(needs[i]) > 0 {
			needsOf[item] = needs[i]
		}
	}
	if len(needsOf) == 0 {
		return nil
	}
	cluster := targetsOf(all, needsOf, in.checker.options.Namespace)
	for _, object := range in.checker.options.Existing {
		// Nobody commits a Secret's values to say that it exists.
		if len(cluster.keysOf(object)) == 0 {
			cluster.keys[object] = nil
		}
	}

	var unmet []unmetNeed
	for _, referrer := range referrers {
		locator := sync.OnceValue(func() locator { return in.history.locatorOf(referrer) })
		for _, found := range cluster.unmetOf(referrer, needsOf[referrer]) {
			if found.Code == finding.MissingTarget && in.mayBeUnrendered(found) {
				continue
			}
			steps := stepsOf(tree.Path(found.Field))
			found.Source, _ = locator().find(steps)
			found.Resource, found.Field = filters.IDOf(referrer), string(pathOf(referrer.YNode(), steps))
			unmet = append(unmet, found)
		}
	}
	return unmet
}

// mayBeUnrendered reports whether a missing target may be in a bundle that is not at hand.
// A bundle with a namespace of its own is taken to keep to that. One with none may write to any.
func (in *inspection) mayBeUnrendered(need unmetNeed) bool {
	return in.Incomplete || !need.hasHint && slices.ContainsFunc(in.Unrendered, func(namespace string) bool {
		return namespace == "" || namespace == "default" ||
			need.target.Namespace == "" || namespace == need.target.Namespace
	})
}

// unmetOf returns what is wrong with the needs of one referrer. The messages have no source and no resource yet.
func (t *targets) unmetOf(referrer *yaml.RNode, needs []backref.Need) []unmetNeed {
	var unmet []unmetNeed
	bindsSomeone := false
	said := map[string]bool{}
	for _, need := range needs {
		found := t.unmet(referrer, need)
		for _, u := range found {
			if !said[u.Text] { // a pod may name one Secret in many variables
				unmet, said[u.Text] = append(unmet, u), true
			}
		}
		bindsSomeone = bindsSomeone || isSubject(need.Path) && len(found) == 0
	}
	// A binding often lists the accounts of optional parts beside those that are there.
	return slices.DeleteFunc(unmet, func(u unmetNeed) bool { return bindsSomeone && isSubject(u.Field) && !u.hasHint })
}

func isSubject(path string) bool { return strings.HasPrefix(path, "subjects[") }

func (t *targets) unmet(referrer *yaml.RNode, need backref.Need) []unmetNeed {
	// A name that is filled in later could be any.
	if need.Optional || need.Kind == "" || strings.ContainsAny(need.Name, "${*") {
		return nil
	}
	wanted := filters.ID{Kind: need.Kind, Namespace: cmp.Or(need.Namespace, t.namespace), Name: need.Name}
	if need.AnyNamespace || t.scopes.ClusterScoped(need.Group, need.Kind) {
		wanted.Namespace = ""
	}
	found := t.resolve(referrer, need, wanted)
	if len(found) == 0 {
		if t.comesUnasked(wanted) {
			return nil
		}
		hint := t.hintFor(wanted)
		text := describeMissing(referrer, wanted) + hint
		message := filters.Message{Field: need.Path, Text: text, Code: finding.MissingTarget}
		return []unmetNeed{{Message: message, target: wanted, hasHint: hint != ""}}
	}
	var unmet []unmetNeed
	for _, key := range need.Keys {
		has := func(target *yaml.RNode) bool { return t.keysOf(target) == nil || t.keysOf(target)[key.Name] }
		if !slices.ContainsFunc(found, has) && !strings.Contains(key.Name, "${") {
			text := fmt.Sprintf("%s %q has no key %q", need.Kind, need.Name, key.Name) +
				nearest(key.Name, slices.Collect(maps.Keys(t.keysOf(found[0]))))
			message := filters.Message{Field: key.Path, Text: text, Code: finding.MissingKey}
			unmet = append(unmet, unmetNeed{Message: message, target: wanted, key: key.Name})
		}
	}
	return unmet
}

// describeMissing leaves the referrer's own namespace out, so that one line of a template gives one text.
func describeMissing(referrer *yaml.RNode, wanted filters.ID) string {
	text := fmt.Sprintf("there is no %s %q", wanted.Kind, wanted.Name)
	switch wanted.Namespace {
	case "":
	case filters.IDOf(referrer).Namespace:
		text += " in its namespace"
	default:
		text += " in namespace " + wanted.Namespace
	}
	return text
}

func (t *targets) hintFor(wanted filters.ID) string {
	if elsewhere := t.byName[filters.ID{Kind: wanted.Kind, Name: wanted.Name}]; len(elsewhere) == 1 {
		if namespace := filters.IDOf(elsewhere[0]).Namespace; namespace != wanted.Namespace && wanted.Namespace != "" {
			return "; there is one in " + namespace
		}
	}
	return nearest(wanted.Name, t.names[filters.ID{Kind: wanted.Kind, Namespace: wanted.Namespace}])
}

const (
	// maxCandidates keeps the search for near names from growing with the square of the input.
	maxCandidates = 200
	// maxTypos is low, since the names in one namespace often differ in a single word.
	maxTypos = 2
)

// nearest ends a message with the name that was probably meant, if there is one.
func nearest(name string, known []string) string {
	if len(known) > maxCandidates {
		return ""
	}
	near := slices.DeleteFunc(slices.Clone(known), func(other string) bool {
		return other == name || max(len(other)-len(name), len(name)-len(other)) > maxTypos ||
			levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other)) > min(maxTypos, len(name)/3+1)
	})
	if len(near) == 0 {
		return ""
	}
	return "; " + structs.Suggest(name, near)
}
