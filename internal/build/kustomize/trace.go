package kustomize

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// markKey numbers a resource on its way through kustomize, which keeps annotations with this prefix through any patch.
const markKey = "internal.config.kubernetes.io/strata-mark"

// builtStream is the Stream of a resource that one of kustomize's plugins has made, and no file holds.
const builtStream = "built"

// trace follows resources from their files through a build, so that each keeps its file, its lines and its identity.
type trace struct {
	record *filters.Record
	// asRead has each marked resource as kustomize was given it.
	asRead []*yaml.Node
	// items has each marked resource as it was last seen, by its mark.
	items []*yaml.RNode
	marks map[*yaml.RNode]int
	// outlines has the items that only stand for what a generator is yet to make.
	outlines map[*yaml.RNode]bool
	patches  []patchText
	setters  []setter
}

// mark numbers the resources among the documents of a file.
func (t *trace) mark(documents []*yaml.Node, source filters.Source) {
	for _, document := range documents {
		if strings.HasSuffix(tree.Text(document, "kind"), "List") {
			t.mark(tree.Items(document, "items"), source)
		}
		if manifest.Check(document) == nil {
			item := yaml.NewRNode(tree.Clone(document))
			t.record.SetOrigin(item, filters.Origin{Source: source})
			t.setMark(yaml.NewRNode(document), item)
		}
	}
}

func (t *trace) setMark(on, item *yaml.RNode) {
	if _, has := t.marks[item]; !has { // an item keeps its first mark, since a validator must change nothing
		t.marks[item] = len(t.items)
	}
	host.SetAnnotation(on, markKey, strconv.Itoa(t.marks[item]))
	t.items, t.asRead = append(t.items, item), append(t.asRead, on.YNode())
}

// markConfig marks a plugin's config, unless it came marked from a directory, and returns its place.
func (t *trace) markConfig(config *yaml.RNode, source filters.Source) filters.Source {
	if t.itemOf(config.YNode()) == nil {
		t.mark([]*yaml.Node{config.YNode()}, source)
	}
	return t.record.Origin(t.itemOf(config.YNode())).Source
}

// marked returns marked copies of items.
func (t *trace) marked(items []*yaml.RNode) []*yaml.RNode {
	copies := make([]*yaml.RNode, len(items))
	for i, item := range items {
		copies[i] = yaml.NewRNode(tree.Clone(item.YNode()))
		t.setMark(copies[i], item)
	}
	return copies
}

// itemOf returns the item that a document from kustomize stands for, or nil.
func (t *trace) itemOf(document *yaml.Node) *yaml.RNode {
	mark, err := strconv.Atoi(host.Annotation(yaml.NewRNode(document), markKey))
	if err != nil || mark < 0 || mark >= len(t.items) {
		return nil
	}
	return t.items[mark]
}

// unmark returns what itemOf does, and takes the mark off, also where a replacement has copied it to.
func (t *trace) unmark(document *yaml.Node) *yaml.RNode {
	item := t.itemOf(document)
	host.DeleteAnnotations(yaml.NewRNode(document), func(key string) bool { return key == markKey })
	tree.Walk(document, func(n *yaml.Node) { tree.Delete(n, markKey) })
	return item
}

// recall gives a config that kustomize has written again the lines of its file, and returns its place.
func (t *trace) recall(config *yaml.Node) (*yaml.Node, filters.Source) {
	written := t.unmark(config)
	if written == nil {
		return config, filters.Source{}
	}
	takeLines(config, written.YNode(), 0)
	t.restoreSpelling(config, written.YNode())
	return config, t.record.Origin(written).Source
}

// receive returns the items that documents stand for, and records what the kustomization and its bases have changed.
func (t *trace) receive(documents []*yaml.Node, kustomization filters.Source) []*yaml.RNode {
	items := make([]*yaml.RNode, len(documents))
	seen := make(map[*yaml.RNode]bool, len(documents))
	defer t.warnOfMissedVariants(items, len(t.record.Changes), kustomization)
	for i, document := range documents {
		item := t.unmark(document)
		if item == nil || seen[item] { // a plugin has made it
			items[i] = yaml.NewRNode(document)
			source := filters.Source{File: kustomization.File, Stream: builtStream}
			t.record.SetOrigin(items[i], filters.Origin{Source: source})
			continue
		}
		items[i], seen[item] = item, true
		before := item.YNode()
		takeLines(document, before, 0)
		if t.outlines[item] {
			delete(t.outlines, item)
			*before = *document
			continue
		}
		fields := history.FieldsBetween(withoutBookkeeping(before), withoutBookkeeping(document))
		for i := range fields {
			t.attribute(&fields[i], before)
		}
		*before = *document
		if len(fields) > 0 {
			t.record.Add(filters.Change{
				Stage: filters.Kustomize, Layer: path.Dir(kustomization.File), Action: filters.Changed,
				Source: kustomization, Item: item, Fields: fields,
			})
		}
	}
	return items
}

// finish receives the output of the build.
func (t *trace) finish(documents []*yaml.Node, kustomization filters.Source) ([]*yaml.RNode, error) {
	items := t.receive(documents, kustomization)
	var faults []error
	for _, item := range items {
		faults = append(faults, t.record.Locate(item, manifest.Check(item.YNode())))
	}
	return items, errors.Join(faults...)
}

func withoutBookkeeping(document *yaml.Node) *yaml.Node {
	document = manifest.WithOwnMetadata(document)
	host.DeleteAnnotations(yaml.NewRNode(document), host.IsBookkeeping)
	return document
}

// takeLines gives each node the line of its counterpart in an earlier version, or else that of the nearest one above.
func takeLines(n, earlier *yaml.Node, line int) {
	if earlier != nil {
		line = earlier.Line
	}
	n.Line = line
	if tree.IsMap(n) {
		keys, values := map[string]*yaml.Node{}, tree.Fields(earlier)
		for key := range tree.Pairs(earlier) {
			keys[key.Value] = key
		}
		for key, value := range tree.Pairs(n) {
			takeLines(key, keys[key.Value], line)
			takeLines(value, values[key.Value], line)
		}
	}
	earlierItems := tree.Items(earlier)
	for i, item := range tree.Items(n) {
		step := tree.Step{InList: true, Name: tree.Text(item, "name"), Index: i}
		if i < len(earlierItems) && tree.Text(earlierItems[i], "name") == step.Name {
			takeLines(item, earlierItems[i], line)
		} else {
			takeLines(item, step.From(earlier), line)
		}
	}
}

// adopt takes over the record of a function's run, which gave items or err. The function knew
// the items only as lines of its input, so what it said of them is moved to their files.
func (t *trace) adopt(run *filters.Record, items []*yaml.RNode, err error) error {
	templates := t.templateFiles()
	for i, change := range run.Changes {
		origin := t.record.Origin(change.From)
		if file, known := templates[change.Layer]; known && change.Stage == filters.Template && isInInput(change.Source) {
			origin = filters.Origin{Source: file.At(change.Source.Line)}
			run.Changes[i].Source = origin.Source
		}
		if change.Action == filters.Added && isInInput(run.Origin(change.Item).Source) {
			t.record.SetOrigin(change.Item, origin)
		}
	}
	for _, item := range items {
		if source := run.Origin(item).Source; !isInInput(source) {
			t.record.SetOrigin(item, filters.Origin{Source: source})
		}
	}
	files := map[filters.ID]filters.Source{}
	for _, item := range slices.Concat(t.items, items) {
		files[manifest.IDOf(item)] = t.record.Origin(item).Source
	}
	move := func(messages []filters.Message) {
		for i, message := range messages {
			if file, known := files[message.Resource]; known && isInInput(message.Source) {
				messages[i].Source = file.At(message.Source.Line)
			}
		}
	}
	faults := finding.Split(err)
	move(faults)
	move(run.Warnings)
	move(run.Accepted)
	t.record.Adopt(run, nil)
	var joined []error
	for _, fault := range faults {
		joined = append(joined, fault)
	}
	return errors.Join(joined...)
}

// templateFiles returns the place of each ManagedResource among the items, by its name.
func (t *trace) templateFiles() map[string]filters.Source {
	files := map[string]filters.Source{}
	for _, item := range t.items {
		if manifest.Kind(item) == host.ManagedKind {
			files[manifest.Name(item)] = t.record.Origin(item).Source
		}
	}
	return files
}

func isInInput(source filters.Source) bool { return source.Stream == "stdin" }
