package kustomize

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// setter is a kustomization, as far as it sets fields without a patch: by images, replicas, namespace and the like.
type setter struct {
	kustomization *yaml.Node
	source        filters.Source
}

func (t *trace) addSetters(kustomization *yaml.Node, source filters.Source) {
	t.setters = append(t.setters, setter{kustomization, source})
}

// attributeToSetter places a changed field at the entry that gives it its value. An overlay is read before its
// bases and applied after them, so the first that does has the last word.
func (t *trace) attributeToSetter(field *filters.Field, steps []tree.Step, resource *yaml.Node) {
	for _, s := range t.setters {
		if written := s.nodeFor(field, steps, resource); written != nil {
			field.Source = t.record.Place(s.source, written)
			field.Line = field.Source.Line
			return
		}
	}
}

// nodeFor returns the node of the kustomization that gives a field of the resource its new value, or nil.
func (s setter) nodeFor(field *filters.Field, steps []tree.Step, resource *yaml.Node) *yaml.Node {
	last, value := steps[len(steps)-1], tree.Text(field.New)
	var candidates []*yaml.Node
	switch {
	case value == "" || last.InList:
	case len(steps) > 1 && steps[len(steps)-2].Key == "annotations":
		candidates = append(candidates, tree.Get(s.kustomization, "commonAnnotations", last.Key))
	case last.Key == "image":
		return s.imageFor(tree.Text(field.Old), value)
	case last.Key == "namespace":
		candidates = append(candidates, tree.Get(s.kustomization, "namespace"))
	case field.Path == "spec.replicas":
		for _, entry := range tree.Items(s.kustomization, "replicas") {
			if strings.Contains(tree.Text(entry, "name"), tree.Text(resource, "metadata", "name")) { // with any prefix
				candidates = append(candidates, tree.Get(entry, "count"))
			}
		}
	default:
		candidates = append(candidates, tree.Get(s.kustomization, "commonLabels", last.Key))
		for _, entry := range tree.Items(s.kustomization, "labels") {
			candidates = append(candidates, tree.Get(entry, "pairs", last.Key))
		}
	}
	for _, candidate := range candidates {
		if candidate != nil && tree.Text(candidate) == value {
			return candidate
		}
	}
	return nil
}

// imageFor returns the part of an entry of images that has turned one image into another, or nil.
func (s setter) imageFor(before, after string) *yaml.Node {
	was, is := imageParts(before), imageParts(after)
	for _, entry := range tree.Items(s.kustomization, "images") {
		if cmp.Or(tree.Text(entry, "newName"), tree.Text(entry, "name")) != is["newName"] {
			continue
		}
		var changing *yaml.Node
		agrees := true
		for _, part := range []string{"newName", "newTag", "digest"} {
			if value := tree.Text(entry, part); value != "" {
				agrees = agrees && value == is[part]
				if value != was[part] {
					changing = tree.Get(entry, part)
				}
			}
		}
		if agrees && changing != nil {
			return changing
		}
	}
	return nil
}

// imageParts splits an image's name, by the keys that set each part.
func imageParts(image string) map[string]string {
	name, digest, _ := strings.Cut(image, "@")
	parts := map[string]string{"newName": name, "digest": digest}
	if at := strings.LastIndex(name, ":"); at > strings.LastIndex(name, "/") {
		parts["newName"], parts["newTag"] = name[:at], name[at+1:]
	}
	return parts
}
