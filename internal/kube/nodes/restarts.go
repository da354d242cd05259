package nodes

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Without a cluster's nodes, a percentage is taken of no fewer pods than this,
// so that a few hosts raise no false alarm.
const assumedPods = 100

// Side is the result of a run, before or after a change.
type Side struct {
	Items  []*yaml.RNode
	Record *filters.Record
}

// MassRestart is a DaemonSet of which a change stops more pods at once, over all its variants, than it allows.
type MassRestart struct {
	// DaemonSets has the default, and then the variants of both sides.
	DaemonSets []filters.ID
	// Rolled pods are replaced by Rolling DaemonSets, each within a budget of its own.
	Rolled, Rolling int
	// Moved pods are on nodes that change their variant, which no budget holds back.
	Moved   int
	Allowed int
}

// MassRestarts compares the DaemonSets that have overrides on either side. rolls says whether one replaces its pods.
// If set is nil, the nodes are those that the entries speak of.
func MassRestarts(old, current Side, set *Set, rolls func(filters.ID) bool) []MassRestart {
	before, after := old.families(), current.families()
	var found []MassRestart
	for _, item := range current.Items {
		id := manifest.IDOf(item)
		if was, is := before[id], after[id]; was != nil && is != nil && len(was.Variants)+len(is.Variants) > 2 {
			restart := compareFamilies(was, is, set, rolls)
			atOnce := restart.Rolled + restart.Moved
			if set == nil { // a new host may be a node that does not exist yet, so one is no proof
				atOnce = max(restart.Rolled, restart.Moved)
			}
			if atOnce > restart.Allowed {
				found = append(found, restart)
			}
		}
	}
	return found
}

// families has one for each DaemonSet, with or without overrides. A placement that cannot be read is
// one that the API server refuses, which the checker says.
func (s Side) families() map[filters.ID]*Family {
	byBase := map[filters.ID]*Family{}
	families, _ := FamiliesOf(s.Record)
	for _, f := range families {
		byBase[manifest.IDOf(f.Base)] = f
		for _, v := range f.Variants {
			if v.Item != f.Base {
				byBase[manifest.IDOf(v.Item)] = nil
			}
		}
	}
	for _, item := range s.Items {
		id := manifest.IDOf(item)
		if _, known := byBase[id]; !known && id.Kind == "DaemonSet" && id.Group == "apps" {
			alone := filters.Variant{Base: item, Item: item, Before: item, Split: &filters.Split{}}
			plain, _ := FamiliesOf(&filters.Record{Variants: []filters.Variant{alone}})
			byBase[id] = plain[0]
		}
	}
	return byBase
}

func compareFamilies(old, current *Family, given *Set, rolls func(filters.ID) bool) MassRestart {
	set, pools := given, map[*corev1.Node]bool{}
	if given == nil {
		set, pools = assumedNodes(old, current)
	}
	runs := func(v *Variant, node *corev1.Node) bool {
		return v != nil && (given == nil || v.Placement.Objection(node) == "")
	}
	restart := MassRestart{DaemonSets: []filters.ID{manifest.IDOf(current.Base)}}
	before, after := old.Choices(set), current.Choices(set)
	staying, hasPool, pods := map[*Variant]int{}, map[*Variant]bool{}, 0
	for _, node := range set.all {
		was, is := before[node].Variant, after[node].Variant
		if !runs(is, node) {
			continue
		}
		switch pods++; {
		case !runs(was, node):
		case manifest.IDOf(was.Item) != manifest.IDOf(is.Item):
			restart.Moved++
		default:
			staying[is]++
			hasPool[is] = hasPool[is] || pools[node]
		}
	}
	for v, count := range staying {
		budget := unavailable(v.Item, count)
		if !hasPool[v] {
			budget = min(budget, count)
		}
		if rolls(manifest.IDOf(v.Item)) && budget > 0 {
			restart.Rolled, restart.Rolling = restart.Rolled+budget, restart.Rolling+1
		}
	}
	if given == nil {
		pods = max(pods, assumedPods)
	}
	restart.Allowed = max(unavailable(current.Base, pods), 1)
	for _, v := range slices.Concat(current.Variants, old.Variants) {
		restart.DaemonSets = append(restart.DaemonSets, manifest.IDOf(v.Item))
	}
	return restart
}

// unavailable returns how many of its pods a DaemonSet may stop in a rolling update. With maxSurge, that is none.
func unavailable(daemonSet *yaml.RNode, pods int) int {
	text := tree.Text(daemonSet.YNode(), "spec", "updateStrategy", "rollingUpdate", "maxUnavailable")
	written := intstr.Parse(cmp.Or(text, "1"))
	count, _ := intstr.GetScaledValueFromIntOrPercent(&written, pods, true) // a bad one is 0
	return count
}

// assumedNodes returns a node for each host and row, and a node that stands for a pool for each label entry.
// Beside label entries, the default has a pool too, unless an inventory lists the nodes.
func assumedNodes(old, current *Family) (set *Set, pools map[*corev1.Node]bool) {
	byName, wasHost, hasRows := map[string]*corev1.Node{}, map[string]bool{}, false
	pools = map[*corev1.Node]bool{}
	for _, entry := range old.Split.Entries {
		wasHost[entry.Host] = isHost(entry)
	}
	add := func(name string, isPool bool) *corev1.Node {
		node := &corev1.Node{}
		node.Name, node.Labels = name, map[string]string{}
		// A new host keeps its steady label, and so its pod, until someone takes that off.
		if key := old.Split.SteadyLabel; key != "" && !wasHost[name] {
			node.Labels[key] = "true"
		}
		if byName[name] = node; isPool {
			pools[node] = true
		}
		return node
	}
	for _, entry := range slices.Concat(old.Split.Entries, current.Split.Entries) {
		node := add(cmp.Or(entry.Host, entry.Layer), !isHost(entry))
		if hasRows = hasRows || entry.Row != nil; isHost(entry) {
			node.Labels[corev1.LabelHostname] = entry.Host
		}
		for _, r := range entry.Requirements {
			switch corev1.NodeSelectorOperator(r.Operator) {
			case corev1.NodeSelectorOpIn:
				node.Labels[r.Key] = r.Values[0]
			case corev1.NodeSelectorOpExists:
				node.Labels[r.Key] = cmp.Or(node.Labels[r.Key], "any")
			}
		}
	}
	if len(pools) > 0 && !hasRows {
		add("the default", true)
	}
	return NewSet(slices.Collect(maps.Values(byName))...), pools
}
