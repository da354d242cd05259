package fn

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/fleet"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/scope"
)

// findOverlayFiles marks the items that are a bundle's files and not resources:
// fleet.yaml, carriers, and all below an overlays/ directory that lies beside
// fleet.yaml or at the top of a config's scope.
func (j *job) findOverlayFiles(items []*yaml.RNode) {
	reach := j.reach(items)
	j.bundleDirs = map[string]bool{}
	for _, s := range reach {
		j.bundleDirs[s.Dir()] = true
	}
	inReach := slices.DeleteFunc(slices.Clone(items), func(item *yaml.RNode) bool {
		return !slices.ContainsFunc(reach, func(s scope.Scope) bool { return s.Contains(j.Record.Origin(item).Path) })
	})
	for _, item := range inReach {
		if file := j.Record.Origin(item).Path; fleet.IsConfigFile(path.Base(file)) {
			j.bundleDirs[path.Dir(file)] = true
		}
	}
	for _, item := range inReach {
		file := j.Record.Origin(item).Path
		if _, inOverlay := j.overlaysDirOf(file); inOverlay && !host.IsKptFile(item) || host.IsCarrier(item) || fleet.IsConfigFile(path.Base(file)) {
			j.inputs[item] = overlayFile
		}
	}
}

// reach returns the scopes of the Strata configs before they are read, since one may turn out to be an overlay's file.
func (j *job) reach(items []*yaml.RNode) []scope.Scope {
	var scopes []scope.Scope
	for i, item := range slices.Concat(j.Configs, items) {
		if given := i < len(j.Configs); given && !host.IsManagedResource(item) || host.IsStrata(item) && !j.onlyGivenStrata {
			s := scope.Of(j.Record.Origin(item).Path)
			if host.HasGlobalScope(item) {
				s = s.Global()
			}
			scopes = append(scopes, s)
		}
	}
	if len(scopes) == 0 || len(j.Overlays) > 0 {
		scopes = append(scopes, scope.Scope{})
	}
	return scopes
}

// overlaysDirOf returns the outermost bundle in whose overlays/ directory file lies.
func (j *job) overlaysDirOf(file string) (dir string, found bool) {
	rooted := "/" + file
	for at := 0; ; at++ {
		next := strings.Index(rooted[at:], "/overlays/")
		if next < 0 {
			return "", false
		}
		at += next
		if dir = path.Clean("." + rooted[:at]); j.bundleDirs[dir] {
			return dir, true
		}
	}
}

// addFile gives a bundle a file, which must not come from two places.
func (b *bundle) addFile(name string, file overlay.File) error {
	if other, given := b.files[name]; given {
		return file.Source.Messagef(filters.ID{}, "", "the file %s is given twice, also by %s", name, other.Source)
	}
	b.files[name] = file
	return nil
}

// addDocument gives a bundle an item that is one document of a file.
func (b *bundle) addDocument(item *yaml.RNode, origin filters.Origin) {
	name := strings.TrimPrefix(origin.Path, b.dir+"/")
	b.files[name] = overlay.File{Documents: append(b.files[name].Documents, item), Source: filters.Source{File: origin.Source.File, Stream: origin.Source.Stream}}
}

// addInline gives a bundle the files in a config's spec.files.
func (b *bundle) addInline(c *config) error {
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(c.spec.Files)) {
		faults = append(faults, b.addFile(name, overlay.File{Text: []byte(c.spec.Files[name]), Source: filters.Source{File: "spec.files " + name}}))
	}
	return errors.Join(faults...)
}

// addCarried gives a bundle the files in a carrier ConfigMap.
func (b *bundle) addCarried(carrier *yaml.RNode) error {
	var faults []error
	for _, section := range []string{"data", "binaryData"} {
		for key, value := range tree.Pairs(tree.Get(carrier.YNode(), section)) {
			text, err := []byte(tree.Text(value)), error(nil)
			if section == "binaryData" {
				text, err = base64.StdEncoding.DecodeString(value.Value)
			}
			if err != nil || value.Kind != yaml.ScalarNode || !fs.ValidPath(key.Value) {
				faults = append(faults, tree.Errorf(key, tree.Keys(section, key.Value), "must be a path inside the bundle, with the file's content"))
				continue
			}
			faults = append(faults, b.addFile(key.Value, overlay.File{Text: text, Source: filters.Source{File: key.Value}}))
		}
	}
	return errors.Join(faults...)
}
