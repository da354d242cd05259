package nodeoverride

import (
	"cmp"
	"encoding/base64"
	"errors"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/conffile"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// store is a Secret or a ConfigMap, decoded once for all the variants that copy it.
type store struct {
	item           *yaml.RNode
	plain, encoded string // the names of its two maps
	files          []*file
	byKey          map[string]*file
	respelled      bool // kustomize has rewritten the numbers in its changes
}

// file is one key of a store.
type file struct {
	store    *store
	key      string
	encoded  bool
	original *content // nil for a key that $create adds
}

// content is the text that a file has at some point.
type content struct {
	text   string
	fault  error                     // why there is none
	parsed map[string]*conffile.File // by the names under which it was read
}

func storeOf(item *yaml.RNode, respelled bool) *store {
	s := &store{item: item, plain: "data", encoded: "binaryData", byKey: map[string]*file{}, respelled: respelled}
	if manifest.IsSecret(item) {
		s.plain, s.encoded = "stringData", "data"
	}
	for _, field := range []string{s.plain, s.encoded} { // stringData wins over data
		for key, value := range tree.Pairs(tree.Get(item.YNode(), field)) {
			if s.byKey[key.Value] == nil {
				f := &file{store: s, key: key.Value, encoded: field == s.encoded, original: &content{}}
				f.original.text, f.original.fault = decode(value, f.encoded)
				s.files, s.byKey[f.key] = append(s.files, f), f
			}
		}
	}
	return s
}

// newFile returns a key that the store lacks. A Secret gets it under data, unless it uses stringData.
func (s *store) newFile(key string) *file {
	return &file{store: s, key: key, encoded: manifest.IsSecret(s.item) && isEmpty(tree.Get(s.item.YNode(), s.plain))}
}

// with returns a store that has one more key.
func (s *store) with(key string) *store {
	extended, f := *s, s.newFile(key)
	extended.files, extended.byKey = append(slices.Clip(s.files), f), maps.Clone(s.byKey)
	extended.byKey[key] = f
	return &extended
}

// isKnown reports whether the input has the texts that a volume with these items will get. A store
// that lacks them is filled in by a controller, or is decrypted on its way to the cluster.
func (s *store) isKnown(items []*yaml.Node, optional bool) bool {
	isLacking := func(item *yaml.Node) bool { return s.byKey[tree.Text(item, "key")] == nil }
	return len(s.files) > 0 && tree.Get(s.item.YNode(), "sops") == nil &&
		!slices.ContainsFunc(s.files, func(f *file) bool { return f.original != nil && f.original.fault != nil }) &&
		(optional || !slices.ContainsFunc(items, isLacking))
}

// names returns what may stand before a key of the store: Kind/name and Kind/namespace/name.
func (s *store) names() []string {
	var names []string
	kind, namespace := manifest.Kind(s.item), cmp.Or(manifest.Namespace(s.item), "default")
	for _, name := range host.Names(s.item) {
		names = append(names, kind+"/"+name, kind+"/"+namespace+"/"+name)
	}
	return names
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

// setText sets a key of m, keeping the style and comments of a value that is there.
func setText(m *yaml.Node, key, text string) {
	if value := tree.Get(m, key); value != nil {
		tree.SetText(value, text)
	} else {
		tree.Set(m, key, tree.String(text))
	}
}
