package flux

import (
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// edits are the fields of a Kustomization or a post-renderer that go into a kustomization.
type edits struct {
	Namespace, NamePrefix, NameSuffix, BuildMetadata placed
	Patches, Components, Images                      []placed
	IgnoreMissingComponents, ReplacesImages          bool
}

func (c *cluster) editsOf(k object) edits {
	return edits{
		Namespace: k.place(k.get("targetNamespace")), BuildMetadata: k.place(k.get("buildMetadata")),
		NamePrefix: k.place(k.get("namePrefix")), NameSuffix: k.place(k.get("nameSuffix")),
		Patches: k.placeEach(k.get("patches")), Images: k.placeEach(k.get("images")),
		Components: k.placeEach(k.get("components")), IgnoreMissingComponents: k.isSet("ignoreMissingComponents"),
		ReplacesImages: c.controllers.replacesImages && k.get("images") != nil,
	}
}

func (e edits) apply(edited *kustomize.Edited, hasComponent func(string) bool) (err error) {
	edited.Set("namespace", e.Namespace.Node, e.Namespace.At)
	edited.Set("namePrefix", e.NamePrefix.Node, e.NamePrefix.At)
	edited.Set("nameSuffix", e.NameSuffix.Node, e.NameSuffix.At)
	if len(tree.Items(e.BuildMetadata.Node)) > 0 {
		edited.Set("buildMetadata", e.BuildMetadata.Node, e.BuildMetadata.At)
	}
	for _, patch := range e.Patches {
		edited.Append("patches", []*yaml.Node{only(patch.Node, "patch", "target")}, patch.At)
	}
	for _, component := range e.Components {
		switch name := component.Node.Value; {
		case path.IsAbs(name) || strings.Contains(name, "://") || strings.HasPrefix(name, "git@"):
			err = errors.Join(err, component.At.Messagef(finding.ID{}, "spec.components",
				"Flux takes only a path that is relative to spec.path"))
		case !e.IgnoreMissingComponents || hasComponent(name):
			edited.Append("components", []*yaml.Node{component.Node}, component.At)
		}
	}
	for _, image := range e.Images {
		e.mergeImage(edited, image)
	}
	return err
}

// only returns a map with just the keys that Flux hands on.
func only(m *yaml.Node, keys ...string) *yaml.Node {
	kept := tree.Map()
	kept.Line = m.Line
	for key, value := range tree.Pairs(m) {
		if slices.Contains(keys, key.Value) {
			kept.Content = append(kept.Content, key, value)
		}
	}
	return kept
}

// mergeImage changes the kustomization's own entry of the same name. A tag clears a digest, and a digest a tag.
func (e edits) mergeImage(edited *kustomize.Edited, image placed) {
	own := tree.Items(edited.Document, "images")
	at := slices.IndexFunc(own, func(entry *yaml.Node) bool {
		return tree.IsMap(entry) && tree.Text(entry, "name") == tree.Text(image.Node, "name")
	})
	if at < 0 {
		edited.Append("images", []*yaml.Node{only(image.Node, "name", "newName", "newTag", "digest")}, image.At)
		return
	}
	if e.ReplacesImages {
		tree.Delete(own[at], "newName")
	}
	if e.ReplacesImages || tree.Text(image.Node, "newTag")+tree.Text(image.Node, "digest") != "" {
		tree.Delete(own[at], "newTag")
		tree.Delete(own[at], "digest")
	}
	for _, key := range []string{"newName", "newTag", "digest"} {
		if tree.Text(image.Node, key) != "" {
			tree.Set(own[at], key, edited.Take(tree.Get(image.Node, key), image.At))
		}
	}
}
