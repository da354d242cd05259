package undo

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/patch"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// footprint is the part of a resource that some patches act on. While it stays the same, the resource still
// has the patches, whatever else is edited.
type footprint struct {
	// fields has the values that they write.
	fields []string
	// layout says which elements stand at the positions that JSON patches give.
	layout []string
	// once is the first field that a JSON patch changes in a way that cannot be repeated, and firstList the first
	// list in layout.
	once, firstList tree.Path
}

func footprintOf(resource *yaml.Node, patches []*yaml.Node) footprint {
	var f footprint
	for _, document := range patches {
		if tree.IsMap(document) {
			f.addMerge(resource, document)
		}
		for _, operation := range tree.Items(document) {
			f.addOperation(resource, operation)
		}
	}
	return f
}

// digests returns "" for a part that is empty.
func (f footprint) digests() (fields, layout string) {
	digest := func(lines []string) string {
		if len(lines) == 0 {
			return ""
		}
		return digestOfText(strings.Join(lines, "\n"))
	}
	return digest(f.fields), digest(f.layout)
}

// subject returns the field to name when the patches cannot be applied again.
func (f footprint) subject() tree.Path { return cmp.Or(f.once, f.firstList) }

func (f *footprint) addMerge(value, change *yaml.Node) {
	hasDirective := func(n *yaml.Node) bool { return tree.Get(n, "$patch") != nil || tree.Get(n, "$retainKeys") != nil }
	isUnnamed := func(n *yaml.Node) bool { return tree.Text(n, "name") == "" }
	switch {
	case tree.IsMap(change) && len(change.Content) > 0 && !hasDirective(change):
		fields := tree.Fields(value)
		for key, below := range tree.Pairs(change) {
			f.addMerge(fields[key.Value], below)
		}
	case tree.IsList(change) && !slices.ContainsFunc(change.Content, isUnnamed):
		byName := map[string]*yaml.Node{}
		for _, element := range tree.Items(value) { // a custom resource's list is replaced, so all its names count
			byName[tree.Text(element, "name")] = element
			f.fields = append(f.fields, tree.Text(element, "name"))
		}
		for _, element := range change.Content {
			f.addMerge(byName[tree.Text(element, "name")], element)
		}
	default:
		f.fields = append(f.fields, tree.JSON(value))
	}
}

func (f *footprint) addOperation(resource, operation *yaml.Node) {
	op := tree.Text(operation, "op")
	if tree.Get(operation, "from") != nil {
		_, from, _ := f.follow(resource, patch.Pointer(tree.Text(operation, "from")), false)
		f.fields = append(f.fields, tree.JSON(from))
	}
	parent, value, path := f.follow(resource, patch.Pointer(tree.Text(operation, "path")), op == "replace")
	switch {
	case op == "add" && tree.IsList(parent): // the list may gain and lose other elements
		holds := slices.ContainsFunc(parent.Content, func(element *yaml.Node) bool {
			return tree.Equal(element, tree.Get(operation, "value"))
		})
		f.fields = append(f.fields, strconv.FormatBool(holds))
	case tree.IsList(parent) && op != "replace":
		f.fields = append(f.fields, tree.JSON(parent))
	default:
		f.fields = append(f.fields, tree.JSON(value))
	}
	if op != "replace" && (op != "add" || tree.IsList(parent)) {
		f.once = cmp.Or(f.once, path)
	}
}

// follow returns what a pointer leads to, what holds that, and the path of the last map's field on the way.
// It adds each position on the way to the layout, and the last token too if toEnd is set.
func (f *footprint) follow(n *yaml.Node, tokens []string, toEnd bool) (parent, value *yaml.Node, field tree.Path) {
	var path tree.Path
	for i, token := range tokens {
		if parent = n; !tree.IsList(parent) {
			path, n = path.Key(token), tree.Get(parent, token)
			field = path
			continue
		}
		index, err := strconv.Atoi(token)
		if n = nil; err == nil {
			n = tree.Step{InList: true, Index: index}.From(parent)
		}
		if toEnd || i < len(tokens)-1 {
			f.firstList = cmp.Or(f.firstList, path)
			f.layout = append(f.layout, cmp.Or(tree.Text(n, "name"), fmt.Sprintf("one of %d", len(parent.Content))))
		}
		path = path.Index(index)
	}
	return parent, n, field
}
