package nodeoverride

import (
	"encoding/base64"
	"errors"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/conffile"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/tree"
)

// maxStoreBytes is the most that the API server takes in the values of a Secret or a ConfigMap.
const maxStoreBytes = 1 << 20

// store is a Secret or a ConfigMap, decoded once for all the variants that copy it.
type store struct {
	item           *yaml.RNode
	plain, encoded string // the names of its two maps
	files          []*file
	byKey          map[string]*file
	size           int
}

// file is one key of a store.
type file struct {
	store   *store
	key     string
	text    string
	encoded bool
	fault   error // why it has no text
	parsed  map[string]*conffile.File
}

func (r *run) storeOf(item *yaml.RNode) *store {
	if s := r.stores[item]; s != nil {
		return s
	}
	s := &store{item: item, plain: "data", encoded: "binaryData", byKey: map[string]*file{}}
	if manifest.IsSecret(item) {
		s.plain, s.encoded = "stringData", "data"
	}
	for _, field := range []string{s.plain, s.encoded} { // stringData wins over data
		for key, value := range tree.Pairs(tree.Get(item.YNode(), field)) {
			if s.byKey[key.Value] == nil {
				f := &file{store: s, key: key.Value, encoded: field == s.encoded, parsed: map[string]*conffile.File{}}
				f.text, f.fault = decode(value, f.encoded)
				s.files, s.byKey[f.key], s.size = append(s.files, f), f, s.size+len(f.text)
			}
		}
	}
	r.stores[item] = s
	return s
}

func decode(value *yaml.Node, encoded bool) (string, error) {
	switch {
	case tree.IsNull(value):
		return "", nil
	case !tree.IsScalar(value):
		return "", errors.New("it is " + tree.Shape(value) + ", not text")
	case !encoded:
		return conffile.Text(value), nil
	}
	text, err := base64.StdEncoding.DecodeString(value.Value)
	if err != nil {
		return "", errors.New("it is not valid base64")
	}
	return string(text), nil
}

// String returns the name by which a conf key always finds f: Kind/name/key.
func (f *file) String() string {
	return manifest.Kind(f.store.item) + "/" + manifest.Name(f.store.item) + "/" + f.key
}

// parse reads f as the format that its names and content tell.
func (f *file) parse(names []string) (*conffile.File, error) {
	if f.fault != nil {
		return nil, f.fault
	}
	key := strings.Join(names, "/")
	if f.parsed[key] == nil {
		parsed, err := conffile.Parse(f.text, names...)
		if err != nil {
			return nil, err
		}
		f.parsed[key] = parsed
	}
	return f.parsed[key], nil
}

// edit is what one conf key makes of a file.
type edit struct {
	*file
	newText string
	removed bool
	line    int
}

// writeTo makes the edit in a copy of the store.
func (e edit) writeTo(copied *yaml.Node) error {
	plain, encoded := tree.Get(copied, e.store.plain), tree.Get(copied, e.store.encoded)
	if e.removed {
		tree.Delete(plain, e.key)
		tree.Delete(encoded, e.key)
		return nil
	}
	if !e.encoded && utf8.ValidString(e.newText) {
		setText(plain, e.key, e.newText)
		return nil
	}
	tree.Delete(plain, e.key)
	encoded, err := tree.Ensure(copied, e.store.encoded)
	if err == nil {
		setText(encoded, e.key, base64.StdEncoding.EncodeToString([]byte(e.newText)))
	}
	return err
}

// setText sets a key of m, keeping the style and comments of a value that is there.
func setText(m *yaml.Node, key, text string) {
	if value := tree.Get(m, key); value != nil {
		tree.SetText(value, text)
	} else {
		tree.Set(m, key, tree.String(text))
	}
}
