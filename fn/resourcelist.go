package fn

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const (
	listVersion = "config.kubernetes.io/v1"
	listKind    = "ResourceList"
)

var stream = filters.Source{Stream: "stdin"}

// resourceList is the function's input and output.
type resourceList struct {
	root   *yaml.Node
	items  []*yaml.RNode
	config *yaml.RNode // nil if there is none
	// starts has the items and the functionConfig as they came, in the order of their lines.
	starts []start
}

type start struct {
	line int
	item *yaml.RNode
}

// readResourceList leaves the items as they are written: Record.Admit checks them, and can name their files.
func readResourceList(input []byte) (resourceList, error) {
	documents, err := yamlio.ParseVerbatim(input)
	switch {
	case err != nil:
		return resourceList{}, err
	case len(documents) == 0:
		return resourceList{}, errors.New(
			"the input is empty; a function reads a ResourceList, and `strata --help` shows the commands")
	case len(documents) > 1 || tree.Text(documents[0], "kind") != listKind:
		return resourceList{}, errors.New("the input is not one ResourceList; `strata render -` reads plain manifests")
	}
	list := resourceList{root: documents[0]}
	if len(tree.Fields(list.root)) != len(list.root.Content)/2 {
		return resourceList{}, tree.Errorf(list.root, "", "a key of the ResourceList is given twice")
	}
	items := tree.Get(list.root, "items")
	switch {
	case items == nil && tree.Get(list.root, "functionConfig") == nil:
		return resourceList{}, tree.Errorf(list.root, "items", "is missing")
	case !tree.IsNull(items) && !tree.IsList(items):
		return resourceList{}, tree.Errorf(items, "items", "must be a list, not %s", tree.Shape(items))
	}
	for _, item := range tree.Items(items) {
		list.items = append(list.items, yaml.NewRNode(item))
	}
	if config := tree.Get(list.root, "functionConfig"); !tree.IsNull(config) &&
		(!tree.IsMap(config) || len(config.Content) > 0) {
		list.config = yaml.NewRNode(config)
	}
	for _, item := range append(slices.Clip(list.items), list.config) {
		if item != nil {
			list.starts = append(list.starts, start{item.YNode().Line, item})
		}
	}
	slices.SortStableFunc(list.starts, func(a, b start) int { return a.line - b.line })
	return list, nil
}

// encode returns the text of the list in pieces, which spares a copy of the whole.
func (l resourceList) encode(results *yaml.Node) ([][]byte, error) {
	head, tail := emptyList(), tree.Map()
	if version := tree.Text(l.root, "apiVersion"); version != "" {
		tree.Set(head, "apiVersion", tree.String(version))
	}
	if l.config != nil {
		tree.Set(tail, "functionConfig", l.config.YNode())
	}
	if len(results.Content) > 0 {
		tree.Set(tail, "results", results)
	}
	if len(l.items) > 0 {
		tree.Set(head, "items", &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagNull})
	}
	begin, err := yamlio.Encode(head)
	items, itemsErr := yamlio.Elements(l.items)
	var end []byte
	var endErr error
	if len(tail.Content) > 0 {
		end, endErr = yamlio.Encode(tail)
	}
	return append(append([][]byte{begin}, items...), end),
		stream.Locate(filters.ID{}, errors.Join(err, itemsErr, endErr))
}

func emptyList() *yaml.Node {
	list := tree.Map()
	tree.Set(list, "apiVersion", tree.String(listVersion))
	tree.Set(list, "kind", tree.String(listKind))
	tree.Set(list, "items", tree.List())
	return list
}

// refusal returns the input with results. Filters change items in place, so it reads them again.
func refusal(input []byte, results *yaml.Node) []byte {
	root := emptyList()
	if list, err := readResourceList(input); err == nil {
		root = list.root
	}
	tree.Set(root, "results", results)
	text, err := yamlio.EncodeVerbatim(root)
	if err != nil {
		return input // without results, the exit code and stderr still tell
	}
	return text
}

func writeAll(w io.Writer, pieces [][]byte) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	for _, piece := range pieces {
		_, _ = buffered.Write(piece) // Flush returns the first error
	}
	return buffered.Flush()
}
