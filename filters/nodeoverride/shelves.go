package nodeoverride

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"strconv"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// maxObjectBytes bounds the JSON of a shared DaemonSet and of a shelf, less room for what later tools add.
// kubectl apply and Argo CD keep that JSON in an annotation, and the API server takes 256 KiB of those.
const maxObjectBytes = 240 << 10

// shelf is a ConfigMap or a Secret that holds files for the rows of a group.
//
// It is immutable and named by its content, and holds the unchanged files of a mounted directory too. When the
// content of a volume changes, the kubelet deletes the old directories, which a running pod's subPath is bound to.
type shelf struct {
	item     *yaml.RNode
	name     string
	original *store
	position int // among the group's shelves
	number   int // among those of its original, from 1
	size     int
	// namesNodes is set if one of its keys does.
	namesNodes bool
}

// shelves holds each distinct text of each store once.
type shelves struct {
	all    []*shelf
	last   map[*yaml.RNode]*shelf // by their original
	places map[storedText]shelfPlace
	keys   map[storedText]bool
}

type storedText struct {
	store *yaml.RNode
	text  string
}

type shelfPlace struct {
	shelf *shelf
	key   string
}

func (s *shelves) placeOf(f nodeFile) shelfPlace { return s.places[storedText{f.store.item, f.text}] }

// shelve adds the shelves of a group. A file that differs is kept under the name of the first node that has it.
func (s sharing) shelve(id string) (*shelves, error) {
	first, differs := map[storedText]string{}, map[storedText]bool{} // by the file's key
	for _, files := range s.files {
		for _, f := range files {
			key := storedText{f.store.item, f.key}
			if text, known := first[key]; !known {
				first[key] = f.text
			} else if text != f.text {
				differs[key] = true
			}
		}
	}
	all := &shelves{last: map[*yaml.RNode]*shelf{}, places: map[storedText]shelfPlace{}, keys: map[storedText]bool{}}
	for i, files := range s.files {
		for _, f := range files {
			key := f.key
			if differs[storedText{f.store.item, f.key}] {
				key = s.members[i].rule().host + "_" + key
			}
			all.put(f, key)
		}
	}
	for _, m := range s.members {
		for _, e := range m.edits {
			if m.own[e.file] {
				s.warnOfOriginal(e.file.store.item, "")
			}
		}
	}
	var faults []error
	for _, shelf := range all.all {
		faults = append(faults, s.addShelf(shelf, id))
	}
	return all, errors.Join(faults...)
}

func (s *shelves) put(f nodeFile, key string) {
	original := f.store.item
	if s.placeOf(f).shelf != nil {
		return
	}
	for n := len(s.places); len(key) > validation.DNS1123SubdomainMaxLength || s.keys[storedText{original, key}]; n++ {
		key = "file-" + strconv.Itoa(n)
	}
	field, text := f.store.plain, f.text
	if f.encoded || !utf8.ValidString(text) {
		field, text = f.store.encoded, base64.StdEncoding.EncodeToString([]byte(text))
	}
	spelled, _ := json.Marshal(map[string]string{key: text}) // strings always can be
	into := s.last[original]
	if into == nil || into.size+len(spelled) > maxObjectBytes {
		next := &shelf{item: emptyCopy(f.store), original: f.store, position: len(s.all), number: 1}
		if next.size = len(tree.JSON(next.item.YNode())); into != nil {
			next.number = into.number + 1
		}
		into, s.last[original], s.all = next, next, append(s.all, next)
	}
	data, _ := tree.Ensure(into.item.YNode(), field) // emptyCopy has none of another shape
	data.Content = append(data.Content, tree.String(key), tree.String(text))
	into.size, into.namesNodes = into.size+len(spelled), into.namesNodes || key != f.key
	s.places[storedText{original, f.text}], s.keys[storedText{original, key}] = shelfPlace{into, key}, true
}

// emptyCopy has no type, since a Secret's type asks for certain keys.
func emptyCopy(s *store) *yaml.RNode {
	outline := tree.Map()
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		tree.Set(outline, key, tree.Get(s.item.YNode(), key))
	}
	tree.Set(outline, "immutable", tree.FromValue(true))
	return host.Copy(yaml.NewRNode(outline))
}

// addShelf names a shelf and adds it. One that names no node may be another group's too.
func (s sharing) addShelf(shelf *shelf, id string) error {
	each, original := s.members[0].rule().row.each, shelf.original.item
	if !shelf.namesNodes {
		id = inventoryID
	}
	if shelf.number > 1 {
		id += "-" + strconv.Itoa(shelf.number)
	}
	shelf.name = s.copyName(original, id) + "-" + manifest.ContentHash(shelf.item)
	if s.shelved[shelf.name] {
		return nil
	}
	s.shelved[shelf.name] = true
	if err := s.add(shelf.item, original, shelf.name, each); err != nil {
		return err
	}
	if faults := filters.Messages(manifest.CheckDataSize(shelf.item)); len(faults) > 0 {
		return each.errorAt("conf", "%s", faults[0].Text)
	}
	change := filters.Change{
		Stage: filters.NodeOverride, Layer: s.inventoryLayer(), Action: filters.Added, Source: s.placeOf(each),
		Item: shelf.item, From: original,
	}
	for _, field := range []string{shelf.original.plain, shelf.original.encoded} {
		for key, value := range tree.Pairs(tree.Get(shelf.item.YNode(), field)) {
			change.Fields = append(change.Fields, filters.Field{
				Path: string(tree.Keys(field, key.Value)), New: tree.Clone(value),
				Line: change.Source.Line, Source: change.Source,
			})
		}
	}
	s.record.Add(change)
	return nil
}
