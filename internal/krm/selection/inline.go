package selection

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// addInlineFiles gives b the files in a config's spec.files. If b is nil, each goes to the bundle
// that its path leads into.
func (s *Selector) addInlineFiles(c *Config, b *Bundle) error {
	var faults []error
	for key := range tree.Pairs(tree.Get(c.node, "files")) {
		text, selected := c.spec.Files[key.Value]
		owner, name := b, key.Value
		if b == nil {
			if owner = s.Innermost(name); owner != nil {
				name = owner.Inside(name)
			}
		}
		switch {
		case !selected:
		case owner == nil:
			faults = append(faults, c.sourceOf(key).Messagef(filters.ID{}, "spec.files", "%s is in no bundle", name))
		default:
			faults = append(faults, owner.addInline(name, []byte(text), c.sourceOf(key)))
		}
	}
	return errors.Join(faults...)
}

func (s *Selector) hasCarrierBelow(dir string) bool {
	return slices.ContainsFunc(s.input.Carriers, func(c Carrier) bool { return isBelow(dir, c.Origin.Path) })
}

// addCarriedFiles gives the files of each carrier to the bundle that it lies in.
func (s *Selector) addCarriedFiles() error {
	var faults []error
	for _, carrier := range s.input.Carriers {
		at, id := carrier.Origin.Source, manifest.IDOf(carrier.Item)
		switch b := s.Innermost(carrier.Origin.Path); {
		case b == nil:
			faults = append(faults, at.Messagef(id, "", "no config reaches this carrier"))
		case s.OverlayOwner(carrier.Origin.Path) == nil:
			b.Err = errors.Join(b.Err, at.Locate(id, b.addCarried(carrier)))
		}
	}
	return errors.Join(faults...)
}

func (b *Bundle) addCarried(carrier Carrier) error {
	var faults []error
	for _, section := range []string{"data", "binaryData"} {
		for key, value := range tree.Pairs(tree.Get(carrier.Item.YNode(), section)) {
			text, err := []byte(tree.Text(value)), error(nil)
			if section == "binaryData" {
				text, err = base64.StdEncoding.DecodeString(value.Value)
			}
			if err != nil || value.Kind != yaml.ScalarNode {
				faults = append(faults, tree.Errorf(key, tree.Keys(section, key.Value),
					"must be the content of a file"))
				continue
			}
			faults = append(faults, b.addInline(key.Value, text, carrier.Origin.Source.At(key.Line)))
		}
	}
	return errors.Join(faults...)
}

func (b *Bundle) addInline(name string, text []byte, from filters.Source) error {
	inOverlays, isOverlays := strings.CutPrefix(name, overlaysDir+"/")
	file := overlay.File{Text: text, Source: filters.Source{File: from.File, Stream: name}}
	_, twice := b.Inline[name]
	switch isFleetFile := fleetapi.IsConfigFile(name); {
	case !fs.ValidPath(name):
		return from.Messagef(filters.ID{}, "",
			"%q must be a path inside the bundle, such as overlays/prod/app_patch.yaml", name)
	case twice || isOverlays && b.selector.overlayFiles[b.Dir][inOverlays] || isFleetFile && b.FleetFile != nil:
		return from.Messagef(filters.ID{}, "", "the file %s is given twice", name)
	case isFleetFile:
		b.FleetFile = &file
		return nil
	case isOverlays:
		b.noteOverlay(inOverlays)
	}
	b.Inline[name] = file
	return nil
}

// Inside returns the path inside b of one of its files.
func (b *Bundle) Inside(file string) string { return strings.TrimPrefix(file, b.Dir+"/") }
