package rules

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// labelled finds resources by their labels, or by those of their pods.
type labelled struct {
	labelsOf map[*Resource]labels.Set
	byLabel  map[placedLabel][]*Resource
	byName   map[finding.ID][]*Resource
}

// placedLabel is a label in a namespace. Each is listed under everyNamespace too.
type placedLabel struct{ namespace, key, value string }

const everyNamespace = "*"

// maxAlike is how many resources with a label in common are searched for a near miss.
const maxAlike = 50

func labelsIn(n *yaml.Node) labels.Set {
	set := labels.Set{}
	for key, value := range tree.Pairs(n) {
		set[key.Value] = tree.Text(value)
	}
	return set
}

func ownLabelsOf(r *Resource) labels.Set { return labelsIn(r.Get("metadata", "labels")) }

func indexLabels(resources []*Resource, labelsOf func(*Resource) labels.Set) *labelled {
	l := &labelled{map[*Resource]labels.Set{}, map[placedLabel][]*Resource{}, map[finding.ID][]*Resource{}}
	for _, r := range resources {
		l.labelsOf[r] = labelsOf(r)
		name := finding.ID{Namespace: r.Namespace, Name: r.ID.Name}
		l.byName[name] = append(l.byName[name], r)
		for key, value := range l.labelsOf[r] {
			for _, at := range []placedLabel{{r.Namespace, key, value}, {everyNamespace, key, value}} {
				l.byLabel[at] = append(l.byLabel[at], r)
			}
		}
	}
	return l
}

func (in *Inspection) indexPods() *labelled {
	return indexLabels(slices.DeleteFunc(slices.Clone(in.Objects), func(r *Resource) bool { return r.Pod() == nil }),
		podLabelsOf)
}

// having returns the lists of the resources that have a label and may be in a namespace.
// Whatever has no namespace may be in any.
func (l *labelled) having(namespace, key, value string) (stated, unstated []*Resource) {
	if namespace == "" {
		return l.byLabel[placedLabel{everyNamespace, key, value}], nil
	}
	return l.byLabel[placedLabel{namespace, key, value}], l.byLabel[placedLabel{"", key, value}]
}

// selectedBy returns the resources that have all of some labels, and may be in a namespace.
func (l *labelled) selectedBy(selector labels.Set, namespace string) []*Resource {
	var stated, unstated []*Resource
	for i, key := range slices.Sorted(maps.Keys(selector)) {
		if a, b := l.having(namespace, key, selector[key]); i == 0 || len(a)+len(b) < len(stated)+len(unstated) {
			stated, unstated = a, b
		}
	}
	matcher := labels.ValidatedSetSelector(selector)
	return slices.DeleteFunc(slices.Concat(stated, unstated), func(r *Resource) bool {
		return !matcher.Matches(l.labelsOf[r])
	})
}

// alike returns some of the resources that have one of the labels, and may be in a namespace.
func (l *labelled) alike(selector labels.Set, namespace string) (found []*Resource) {
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		stated, unstated := l.having(namespace, key, selector[key])
		found = slices.Concat(found, stated[:min(len(stated), maxAlike)], unstated[:min(len(unstated), maxAlike)])
	}
	return found
}
