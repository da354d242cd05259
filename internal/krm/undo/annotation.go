package undo

import (
	"encoding/json"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The strata.krm/applied annotation is a stored format: docs/guides/in-place.md describes it.

// Entry is what one config did to an item in one stage. An item's entries are in the order in which they were made.
type Entry struct {
	// By names the config as FILE#NAME, with FILE relative to the item's package, or "-" for a config with no file.
	By string `json:"by"`
	// Via names the functionConfig of the run in the same way, if that was a Strata or a ManagedResource.
	Via string `json:"via,omitempty"`

	// Generated is set on an item that the config made.
	Generated bool `json:"generated,omitempty"`
	// Replaced is set on an item that a template replaced. Was holds what it was, unless that is a Secret or too long.
	Replaced bool   `json:"replaced,omitempty"`
	Was      string `json:"was,omitempty"`
	// Result is the digest of what replaced Was. Once the item is edited, Was is out of date.
	Result string `json:"result,omitempty"`
	// Edits are the fields that the config changed.
	Edits []Edit `json:"edits,omitempty"`
	// Conf is the digest of the part of spec.conf that changed the item. Without Edits that cannot be taken back.
	Conf string `json:"conf,omitempty"`
	// Files stands in for the Edits of a Conf: it has the digest of each file as that left it, by key.
	Files map[string]string `json:"files,omitempty"`
	// Overlays is set if overlays or a bundle's namespace made or changed the item. A change cannot be taken back.
	Overlays *Overlays `json:"overlays,omitempty"`
}

// Overlays identifies the overlays of one bundle as they were applied.
type Overlays struct {
	// Bundle is the bundle's directory, relative to the item's package.
	Bundle string   `json:"bundle"`
	Names  []string `json:"names,omitempty"`
	// Digest covers the names, their files and the bundle's namespace.
	Digest string `json:"digest"`
	// Removed is set on a config that they removed, which stays in its file and must not run.
	Removed bool `json:"removed,omitempty"`
	// OldName is the name that the item had before a patch changed it.
	OldName string `json:"oldName,omitempty"`
	// Fields and Layout are the digests of the footprint of their patches, as they left the item.
	Fields string `json:"fields,omitempty"`
	Layout string `json:"layout,omitempty"`
}

const field = tree.Path(`metadata.annotations["` + host.Applied + `"]`)

// takeEntries removes the annotation from item and returns its entries.
func takeEntries(item *yaml.RNode) ([]Entry, error) {
	text := host.Annotation(item, host.Applied)
	if text == "" {
		return nil, nil
	}
	var entries []Entry
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&entries) != nil {
		return nil, tree.Errorf(nil, field,
			"was edited, or written by a newer Strata; restore it, or start again from the package's source")
	}
	host.DeleteAnnotations(item, func(key string) bool { return key == host.Applied })
	return entries, nil
}

// putEntries gives item the annotation for entries, if there are any.
func putEntries(item *yaml.RNode, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	text, err := json.Marshal(entries)
	if err == nil {
		host.SetAnnotation(item, host.Applied, string(text))
	}
	return err
}
