package backref

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/backref/internal/crd"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// walker collects the references of one referrer after another, in buffers that it reuses.
type walker struct {
	installedIn string // the namespace of a referrer that states none
	schemas     crd.Schemas
	meanings    map[crd.Field]crd.Meaning
	onlyTable   bool // leaves learned references out

	namespace string
	inCloud   bool // see managesCloud
	tier      Tier // of the references that are being found
	found     []Reference
	// known holds the place in found of each field. It is nil while no field can be reached twice.
	known map[*yaml.Node]int
	at    []step // the way to the current node
	ways  []step // the steps of all that are found
}

func (w *walker) reset(namespace string) {
	w.namespace, w.found, w.ways = cmp.Or(namespace, w.installedIn), w.found[:0], w.ways[:0]
	w.tier, w.known = ByTable, nil
}

// guardAgainstRepeats makes the first reading of a field the only one.
func (w *walker) guardAgainstRepeats() {
	if w.known == nil {
		w.known = make(map[*yaml.Node]int, len(w.found))
		for i := range w.found {
			w.known[w.found[i].Node] = i
		}
	}
}

func (w *walker) fields(m *yaml.Node, fields []field) {
	for i := range fields {
		w.follow(m, nil, fields[i].path, &fields[i])
	}
}

// follow goes down path from n, a field of parent, and enters every list on the way.
func (w *walker) follow(n, parent *yaml.Node, path string, f *field) {
	switch {
	case tree.IsList(n):
		for i, element := range n.Content {
			w.down(step{index: i}, element, parent, path, f)
		}
	case path != "":
		key, rest := cutKey(path)
		if key == "*" {
			for key, child := range tree.Pairs(n) {
				w.down(step{key: key.Value}, child, n, rest, f)
			}
		} else if child := tree.Get(n, key); child != nil {
			w.down(step{key: key}, child, n, rest, f)
		}
	case f.anywhere != nil:
		w.search(n, f)
	case f.has != nil:
		w.fields(n, f.has)
	case f.to == extraName && tree.IsMap(n):
		w.follow(n, nil, "name", &field{to: extraObject})
	case tree.IsScalar(n) && n.Value != "":
		w.add(n, parent, f)
	}
}

func (w *walker) down(next step, n, parent *yaml.Node, path string, f *field) {
	w.at = append(w.at, next)
	w.follow(n, parent, path, f)
	w.at = w.at[:len(w.at)-1]
}

// search tries f.anywhere on every key of m and below.
func (w *walker) search(m *yaml.Node, f *field) {
	w.guardAgainstRepeats()
	for key, value := range tree.Pairs(m) {
		if key.Value == "" || value.Kind == yaml.ScalarNode {
			continue
		}
		for i := range f.anywhere {
			if patterns, rest := cutKey(f.anywhere[i].path); matchesAny(patterns, key.Value) {
				w.down(step{key: key.Value}, value, m, rest, &f.anywhere[i])
			}
		}
		w.down(step{key: key.Value}, value, m, "", f)
	}
}

func matchesAny(patterns, key string) bool {
	for pattern := range strings.SplitSeq(patterns, "|") {
		if ending, open := strings.CutPrefix(pattern, "*"); pattern == key || open && strings.HasSuffix(key, ending) {
			return true
		}
	}
	return false
}

func (w *walker) add(n, parent *yaml.Node, f *field) {
	to := f.to
	if to == extraName && len(w.at) > 1 && w.at[len(w.at)-1].key == "name" {
		to = extraObject
	}
	ref := to.read(n, parent, w.namespace)
	if w.known != nil && w.tier != ByRule { // an extra rule may add to what is known of a field
		if _, isKnown := w.known[n]; isKnown || w.tier.isLearned() && ref.Kind == "" {
			return
		}
		w.known[n] = len(w.found)
	}
	ref.Tier, ref.use = w.tier, f.use
	start := len(w.ways)
	w.ways = append(w.ways, w.at...)
	ref.steps = w.ways[start:]
	w.found = append(w.found, ref)
}
