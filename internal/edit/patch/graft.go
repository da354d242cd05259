package patch

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// donors holds the nodes of a patch by the keys that lead to them, whatever
// lists lie between. A new value takes its spelling from one of them.
type donors map[tree.Path]*donorsAt

type donorsAt struct {
	nodes   []*yaml.Node
	byValue map[string]*yaml.Node // filled when first asked
	rank    map[string]int        // the order in which the maps among nodes give their keys
}

func donorsOf(patch *yaml.Node) donors {
	d := donors{}
	if tree.IsMap(patch) {
		d.add(patch, "")
	}
	for _, operation := range tree.Items(patch) {
		if value := tree.Get(operation, "value"); value != nil {
			d.add(value, pointerKeys(operation))
		}
	}
	return d
}

func (d donors) add(n *yaml.Node, keys tree.Path) {
	at := d[keys]
	if at == nil {
		at = &donorsAt{rank: map[string]int{}}
		d[keys] = at
	}
	at.nodes = append(at.nodes, n)
	for key, value := range tree.Pairs(n) {
		at.rank[key.Value] = cmp.Or(at.rank[key.Value], len(at.rank)+1)
		d.add(value, keys.Key(key.Value))
	}
	for _, element := range tree.Items(n) {
		d.add(element, keys)
	}
}

// equalTo returns a copy of a node of the patch that holds value, or nil.
func (d donors) equalTo(value *yaml.Node, keys tree.Path) *yaml.Node {
	at := d[keys]
	if at == nil {
		return nil
	}
	if at.byValue == nil {
		at.byValue = map[string]*yaml.Node{}
		for _, n := range slices.Backward(at.nodes) {
			at.byValue[tree.JSON(n)] = n
		}
	}
	if donor := at.byValue[tree.JSON(value)]; donor != nil {
		return tree.Detached(donor)
	}
	return nil
}

// graft returns a new tree with the data of value, written as old is wherever the two agree. old may be nil.
// Which nodes it pairs decides only comments and style, never data.
func (d donors) graft(old, value *yaml.Node, keys tree.Path) *yaml.Node {
	if old != nil && tree.Equal(old, value) {
		return tree.Clone(old)
	}
	var grafted *yaml.Node
	if old != nil && old.Kind == value.Kind && len(old.Content) > 0 {
		shell := *old
		grafted = &shell
		d.fill(grafted, old, value, keys)
		return grafted
	}
	if grafted = d.equalTo(value, keys); grafted == nil {
		grafted = &yaml.Node{Kind: value.Kind, Tag: value.Tag, Style: value.Style, Value: value.Value}
		d.fill(grafted, nil, value, keys)
	}
	if old != nil {
		grafted.HeadComment = cmp.Or(grafted.HeadComment, old.HeadComment)
		if grafted.Kind == yaml.ScalarNode {
			grafted.LineComment = cmp.Or(grafted.LineComment, old.LineComment)
		}
	}
	return grafted
}

// fill gives into the grafted children of value.
func (d donors) fill(into, old, value *yaml.Node, keys tree.Path) {
	into.Content = nil
	partners := pair(tree.Items(old), tree.Items(value))
	for i, element := range tree.Items(value) {
		into.Content = append(into.Content, d.graft(partners[i], element, keys))
	}

	fields := tree.Fields(value)
	for key, oldField := range tree.Pairs(old) {
		if field := fields[key.Value]; field != nil {
			into.Content = append(into.Content, tree.Clone(key), d.graft(oldField, field, keys.Key(key.Value)))
			delete(fields, key.Value)
		}
	}
	var added []*yaml.Node
	for key := range tree.Pairs(value) {
		if fields[key.Value] != nil {
			added = append(added, key)
		}
	}
	if at := d[keys]; at != nil {
		slices.SortStableFunc(added, func(a, b *yaml.Node) int { return at.rank[a.Value] - at.rank[b.Value] })
	}
	for _, key := range added {
		into.Content = append(into.Content, key, d.graft(nil, fields[key.Value], keys.Key(key.Value)))
	}
}

// pair finds for each new element the old one that it came from, or nil: an
// equal one, else one of the same identity, else a map left at the same index.
func pair(old, elements []*yaml.Node) []*yaml.Node {
	partners := make([]*yaml.Node, len(elements))
	taken := map[*yaml.Node]bool{}
	for _, describe := range []func(*yaml.Node) string{tree.JSON, identityOf} {
		waiting := map[string][]*yaml.Node{}
		for _, element := range old {
			if text := describe(element); text != "" && !taken[element] {
				waiting[text] = append(waiting[text], element)
			}
		}
		for i, element := range elements {
			if partners[i] != nil || len(waiting) == 0 {
				continue
			}
			if text := describe(element); len(waiting[text]) > 0 {
				partners[i], waiting[text] = waiting[text][0], waiting[text][1:]
				taken[partners[i]] = true
			}
		}
	}
	for i := range min(len(old), len(elements)) {
		if partners[i] == nil && !taken[old[i]] && tree.IsMap(old[i]) && identityOf(old[i]) == "" {
			partners[i] = old[i]
		}
	}
	return partners
}

func identityOf(element *yaml.Node) string {
	for _, key := range []string{"mountPath", "containerPort", "port", "name"} {
		if value := tree.Text(element, key); value != "" {
			return key + "=" + value
		}
	}
	return ""
}
