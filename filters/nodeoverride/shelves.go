package nodeoverride

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"hash/crc32"
	"strconv"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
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
	// namesNodes is set if one of its keys does.
	namesNodes bool
}

// shelves holds each distinct text of each store once.
type shelves struct {
	all    []*shelf
	places map[storedText]shelfPlace
}

type storedText struct {
	store *yaml.RNode
	text  string
}

type shelfPlace struct {
	shelf *shelf
	key   string
}

// keyedText is a text with the key that it gets, and as a store spells it.
type keyedText struct {
	nodeFile
	newKey, field, spelled string
}

func (s *shelves) placeOf(f nodeFile) shelfPlace { return s.places[storedText{f.store.item, f.text}] }

// shelve adds the shelves of a group.
func (s sharing) shelve(id string) (*shelves, error) {
	for _, m := range s.members {
		for _, e := range m.edits {
			if m.own[e.file] {
				s.warnOfOriginal(e.file.store.item, "")
			}
		}
	}
	all := &shelves{places: map[storedText]shelfPlace{}}
	for _, texts := range s.distinctTexts() {
		for number := 1; len(texts) > 0; number++ {
			texts = all.fill(texts, number)
		}
	}
	var faults []error
	for _, shelf := range all.all {
		faults = append(faults, s.addShelf(shelf, id))
	}
	return all, errors.Join(faults...)
}

// distinctTexts returns those of each store. A file that differs is kept under the name of the first node that has it.
func (s sharing) distinctTexts() [][]keyedText {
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
	var all [][]keyedText
	position, known, taken := map[*yaml.RNode]int{}, map[storedText]bool{}, map[storedText]bool{}
	for i, files := range s.files {
		for _, f := range files {
			store, text := f.store.item, keyedText{f, f.key, f.store.plain, f.text}
			if known[storedText{store, f.text}] {
				continue
			}
			if differs[storedText{store, f.key}] {
				text.newKey = s.members[i].rule().host + "_" + f.key
			}
			const maxKey = validation.DNS1123SubdomainMaxLength
			for n := len(taken); len(text.newKey) > maxKey || taken[storedText{store, text.newKey}]; n++ {
				text.newKey = "file-" + strconv.Itoa(n)
			}
			if f.encoded || !utf8.ValidString(f.text) {
				text.field, text.spelled = f.store.encoded, base64.StdEncoding.EncodeToString([]byte(f.text))
			}
			if _, has := position[store]; !has {
				position[store], all = len(all), append(all, nil)
			}
			known[storedText{store, f.text}], taken[storedText{store, text.newKey}] = true, true
			all[position[store]] = append(all[position[store]], text)
		}
	}
	return all
}

// fill adds a shelf with the first of one store's texts, and returns the others.
func (s *shelves) fill(texts []keyedText, number int) []keyedText {
	original := texts[0].store
	into := &shelf{item: emptyCopy(original), original: original, position: len(s.all), number: number}
	end := endOfShelf(texts, maxObjectBytes-len(tree.JSON(into.item.YNode())))
	for _, text := range texts[:end] {
		data, _ := tree.Ensure(into.item.YNode(), text.field) // emptyCopy has none of another shape
		data.Content = append(data.Content, tree.String(text.newKey), tree.String(text.spelled))
		into.namesNodes = into.namesNodes || text.newKey != text.key
		s.places[storedText{original.item, text.text}] = shelfPlace{into, text.newKey}
	}
	s.all = append(s.all, into)
	return texts[end:]
}

// endOfShelf cuts texts before the key with the least checksum in the last third of those that fit. A new row then
// mostly leaves the cut where it was, and does not push a file on through every later shelf.
func endOfShelf(texts []keyedText, room int) int {
	for i, text := range texts {
		spelled, _ := json.Marshal(map[string]string{text.newKey: text.spelled}) // strings always can be
		if room -= len(spelled); room >= 0 || i == 0 {
			continue
		}
		end := i
		for at := i - i/3; at < i; at++ {
			if crc32.ChecksumIEEE([]byte(texts[at].newKey)) < crc32.ChecksumIEEE([]byte(texts[end].newKey)) {
				end = at
			}
		}
		return end
	}
	return len(texts)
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
	if faults := finding.Split(manifest.CheckDataSize(shelf.item)); len(faults) > 0 {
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
