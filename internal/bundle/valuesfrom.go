package bundle

import (
	"cmp"
	"encoding/base64"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// valuesText is what an entry of helm.valuesFrom reads.
type valuesText struct {
	object    filters.ID
	key, text string
	source    filters.Source
	// These are zero if all is well.
	fault, warning filters.Message
}

// valuesObject is a ConfigMap or a Secret.
type valuesObject struct {
	item   *yaml.RNode
	source filters.Source
	// bundle is the index of the one that renders it.
	bundle int
}

// valuesObjects has those that a cluster's bundles render, by where they are installed.
type valuesObjects map[filters.ID][]valuesObject

// add takes an item of a bundle. One that states no namespace goes to that of its release.
func (o valuesObjects) add(bundle int, namespace string, item *yaml.RNode, record *filters.Record) {
	id := filters.IDOf(item)
	if id.Group == "" && (id.Kind == "ConfigMap" || id.Kind == "Secret") && filters.IsResource(item) {
		id.Namespace = cmp.Or(id.Namespace, namespace)
		o[id] = append(o[id], valuesObject{item, record.Messagef(item, "", "").Source, bundle})
	}
}

// valuesFrom reads a recipe's helm.valuesFrom, from the first of sets that has each object, or else the clusters file.
// The bundle's own objects, which have the index self, do not count: Fleet reads the values before it installs.
func (r *recipe) valuesFrom(self int, sets ...valuesObjects) []valuesText {
	var texts []valuesText
	for _, entry := range r.choice.Resolution.Helm.ValuesFrom {
		id := filters.ID{
			Kind: entry.Kind, Namespace: cmp.Or(entry.Namespace, releaseNamespace(r.Key)), Name: entry.Name,
		}
		var found []valuesText
		for _, set := range sets {
			if at := slices.IndexFunc(set[id], func(o valuesObject) bool { return o.bundle != self }); at >= 0 {
				found = append(found, r.bundle.readValues(entry, id, set[id][at]))
				break
			}
		}
		if listed, ok := r.bundle.repo.listedObject(id); ok {
			found = append(found, r.bundle.readValues(entry, id, listed))
		}
		switch {
		case len(found) == 0:
			found = []valuesText{{fault: r.bundle.messagef(entry.Place, "helm.valuesFrom",
				"%s is on the cluster, and rendering is offline; add it to the --clusters file, or to another bundle",
				id)}}
		case len(found) == 2 && found[0].text != found[1].text:
			found[0].warning = found[1].source.Messagef(id, "",
				"is not used for helm.valuesFrom, since %s replaces it with other values",
				found[0].source).WithCode(finding.StaleValuesFrom)
		}
		texts = append(texts, found[0])
	}
	return texts
}

// listedObject finds an object in the clusters file, where it need not state its namespace.
func (r *Repository) listedObject(id filters.ID) (valuesObject, bool) {
	inventory := &r.options.Inventory
	for _, wanted := range []filters.ID{id, {Kind: id.Kind, Name: id.Name}} {
		for _, item := range inventory.Objects {
			if filters.IDOf(item) == wanted {
				return valuesObject{item: item,
					source: filters.Source{File: inventory.FileOf(item), Line: item.YNode().Line}}, true
			}
		}
	}
	return valuesObject{}, false
}

func (b *bundle) readValues(entry fleetapi.ValuesObject, id filters.ID, object valuesObject) valuesText {
	read := valuesText{object: id, key: cmp.Or(entry.Key, "values.yaml"), source: object.source}
	item := object.item.YNode()
	plain, encoded := tree.Get(item, "data", read.key), tree.Get(item, "binaryData", read.key)
	if manifest.IsSecret(object.item) {
		plain, encoded = tree.Get(item, "stringData", read.key), plain
	}
	switch {
	case plain != nil:
		read.text = tree.Text(plain)
	case encoded == nil:
		read.fault = read.source.Messagef(id, "",
			"has no key %q, which helm.valuesFrom in %s reads", read.key, b.selected.SourceOf(entry.Place))
	default:
		text, err := base64.StdEncoding.DecodeString(tree.Text(encoded))
		if read.text = string(text); err != nil {
			read.fault = read.faultOf(err)
		}
	}
	return read
}

func (v valuesText) faultOf(err error) filters.Message {
	return v.source.Messagef(v.object, string(tree.Keys("data", v.key)), "%v", err)
}

func (v valuesText) parse() (layer values.Layer, warnings []filters.Message, err error) {
	if v.fault != (filters.Message{}) {
		return layer, nil, v.fault
	}
	node, err := parseValues(new(yamlio.Budget), []byte(v.text))
	if err != nil {
		return layer, nil, v.faultOf(err)
	}
	layer, warnings = values.Layer{Node: node, Source: v.source, Kind: values.From,
		Owner: v.object.String()}.Respelled()
	if v.warning != (filters.Message{}) {
		warnings = append(warnings, v.warning)
	}
	return layer, warnings, nil
}

func sameValues(a, b []valuesText) bool {
	return slices.EqualFunc(a, b, func(a, b valuesText) bool { return a.object == b.object && a.text == b.text })
}
