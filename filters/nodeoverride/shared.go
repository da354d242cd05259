package nodeoverride

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const nodeNameVariable = "STRATA_NODE_NAME"

// sharing is a group of rows on its way to one DaemonSet, or to several if one would be too large.
type sharing struct {
	*draft  // of the first row, with only the changes that all have
	members []*member
	moved   []bool
	files   [][]nodeFile // of each member
	shelves *shelves
}

func (f *family) addShared(id string, members []*member) ([]filters.Variant, error) {
	common := *members[0].draft
	common.edits = members[0].common
	s := sharing{draft: &common, members: members, moved: movedMounts(members)}
	for _, m := range members {
		s.files = append(s.files, m.filesSeenBy(s.moved))
	}
	var err error
	if s.shelves, err = s.shelve(id); err != nil {
		return nil, err
	}
	var variants []filters.Variant
	for start := 0; start < len(members); {
		end := s.endOfPart(start)
		v, err := s.addPart(partID(manifest.Name(f.base), id, len(variants)), start, end)
		if err != nil {
			return nil, err
		}
		variants, start = append(variants, v), end
	}
	return variants, nil
}

// endOfPart returns the end of the members from start on that fit into one DaemonSet. Filling each in
// the order of the names means that a new row moves about one node of each part, and never half of a group.
func (s sharing) endOfPart(start int) int {
	const itemBytes, sourceBytes, termBytes = 24, 48, 100
	one := tree.Clone(s.item.YNode())
	size := len(tree.JSON(one))
	_ = s.withoutSteady(s.hosts.named("")).confine(one) // finish reports the fault
	terms, termsBytes := len(termsOf(one)), len(tree.JSON(tree.List(termsOf(one)...)))
	type source struct {
		volume string
		shelf  *shelf
	}
	sources := map[source]bool{}
	for i := start; i < len(s.members); i++ {
		name := s.members[i].rule().host
		size += max(termsBytes, termBytes) + terms*len(name)
		for _, f := range s.files[i] {
			at := s.shelves.placeOf(f)
			size += itemBytes + len(at.key) + len(name) + len(f.path)
			for key, value := range tree.Pairs(f.item) {
				if key.Value != "key" && key.Value != "path" {
					size += len(`"":,`) + len(key.Value) + len(value.Value)
				}
			}
			if !sources[source{f.volume, at.shelf}] {
				sources[source{f.volume, at.shelf}], size = true, size+sourceBytes+len(at.shelf.name)
			}
		}
		if size > maxObjectBytes && i > start {
			return i
		}
	}
	return len(s.members)
}

func (s sharing) addPart(id string, start, end int) (filters.Variant, error) {
	g := &group{rules: s.members[start].rules, id: id}
	each := g.last().row.each
	if !fits(manifest.Name(s.base), id) {
		return filters.Variant{}, s.nameTooLong(each, id)
	}
	v := filters.Variant{
		Base: s.base, Item: yaml.NewRNode(tree.Clone(s.item.YNode())), Before: s.original, ID: id,
		Layer: s.inventoryLayer(), Source: s.placeOf(each), Split: s.asked,
	}
	var names []string
	for _, m := range s.members[start:end] {
		names, v.Rows = append(names, m.rule().host), append(v.Rows, s.entries[m.rule()])
	}
	s.mountByNode(v.Item.YNode(), names, s.files[start:end])
	hash, err := s.useCopies(&v, each)
	if err != nil {
		return v, err
	}
	return v, s.finish(v, g, s.withoutSteady(s.hosts.named(names...)), hash)
}

func (f *family) inventoryLayer() string { return "inventory " + f.overrides.Inventory.From }

// mountByNode points the moved mounts of a DaemonSet at each node's own directory in a projected volume.
// That takes the old volume's place, unless another mount still needs that.
func (s sharing) mountByNode(daemonSet *yaml.Node, nodes []string, files [][]nodeFile) {
	if s.moved == nil {
		return
	}
	moves, stays, next := map[string][]*yaml.Node{}, map[string]bool{}, 0
	for _, container := range containersOf(daemonSet) {
		variable := ""
		for _, mount := range tree.Items(container, "volumeMounts") {
			name := tree.Text(mount, "name")
			if next++; !s.moved[next-1] {
				stays[name] = true
				continue
			}
			if variable == "" {
				variable = addNodeName(container)
			}
			subPath := strings.ReplaceAll(tree.Text(mount, "subPath"), "$", "$$")
			tree.Delete(mount, "subPath")
			setText(mount, "subPathExpr", path.Join("$("+variable+")", subPath))
			moves[name] = append(moves[name], mount)
		}
	}
	volumes := tree.Get(daemonSet, "spec", "template", "spec", "volumes")
	for i, old := range slices.Clone(volumes.Content) {
		name := tree.Text(old, "name")
		if moves[name] == nil {
			continue
		}
		byNode := s.projection(old, nodes, files)
		if !stays[name] {
			volumes.Content[i] = byNode
			continue
		}
		stem := strings.TrimRight(name[:min(len(name), maxName-len("-nodes-00"))], "-")
		free := freeName(volumes.Content, stem+"-nodes", "-")
		for _, named := range append(moves[name], byNode) {
			setText(named, "name", free)
		}
		volumes.Content = append(volumes.Content, byNode)
	}
}

// addNodeName gives a container a variable that holds its node's name, and returns the variable's name.
func addNodeName(container *yaml.Node) string {
	name := freeName(tree.Items(container, "env"), nodeNameVariable, "_")
	variable := tree.FromValue(map[string]any{
		"name": name, "valueFrom": map[string]any{"fieldRef": map[string]any{"fieldPath": "spec.nodeName"}},
	})
	tree.Set(container, "env", tree.List(append(tree.Items(container, "env"), variable)...))
	return name
}

// freeName returns name, with a number if an element of a list has it.
func freeName(list []*yaml.Node, name, separator string) string {
	free := name
	hasIt := func(other *yaml.Node) bool { return tree.Text(other, "name") == free }
	for n := 2; slices.ContainsFunc(list, hasIt); n++ {
		free = name + separator + strconv.Itoa(n)
	}
	return free
}

// projection returns a volume that holds, in a directory for each node, that node's files of the old volume.
func (s sharing) projection(old *yaml.Node, nodes []string, files [][]nodeFile) *yaml.Node {
	name, items := tree.Text(old, "name"), map[*shelf][]*yaml.Node{}
	for i, node := range nodes {
		for _, f := range files[i] {
			if f.volume != name {
				continue
			}
			item, at := tree.Map(), s.shelves.placeOf(f)
			if f.item != nil {
				item = tree.Detached(f.item) // with its mode
			}
			setText(item, "key", at.key)
			setText(item, "path", node+"/"+f.path)
			items[at.shelf] = append(items[at.shelf], item)
		}
	}
	projected, sources := tree.Map(), tree.List()
	for _, kind := range []string{"configMap", "secret", "projected"} {
		for key, value := range tree.Pairs(tree.Get(old, kind)) {
			if strings.HasPrefix(key.Value, "default") { // the mode and the owner
				tree.Set(projected, key.Value, value)
			}
		}
	}
	inOrder := func(a, b *shelf) int { return cmp.Compare(a.position, b.position) }
	for _, from := range slices.SortedFunc(maps.Keys(items), inOrder) {
		source, reference, kind := tree.Map(), tree.Map(), "configMap"
		if manifest.IsSecret(from.item) {
			kind = "secret"
		}
		tree.Set(reference, "name", tree.String(from.name))
		tree.Set(reference, "items", tree.List(items[from]...))
		tree.Set(source, kind, reference)
		sources.Content = append(sources.Content, source)
	}
	tree.Set(projected, "sources", sources)
	volume := tree.Map()
	tree.Set(volume, "name", tree.String(name))
	tree.Set(volume, "projected", projected)
	return volume
}
