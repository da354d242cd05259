package kustomize

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Entry is a patch with a target, or an image, of a kustomization. kustomize says nothing if one matches no resource.
type Entry struct {
	// Finding has its place and its field. If it is Idle, that is, matches nothing, the text says why.
	finding.Finding
	Idle bool
	// Shared is set if other builds may give it other resources, as they do a component.
	Shared bool
}

// lifetime has all that the resources of a build have been: as they were read, and as they came out.
// What they were in between is not seen, so whatever a kustomization or a patch writes counts as possible.
type lifetime struct {
	versions       []*yaml.Node
	kustomizations []*yaml.Node
	// written has the scalars of the patches, and what the kustomizations give as namespaces and images.
	written map[string]bool
	// renames is set if a kustomization adds a prefix or a suffix.
	renames bool
}

// entries judges those of all kustomizations that the build has read. Items are its result.
func (d *disk) entries(items []*yaml.RNode) (entries []Entry) {
	life := sync.OnceValue(func() lifetime { return d.trace.lifetime(items) })
	images := sync.OnceValue(func() finding.Names { return life().images() })
	for _, s := range d.trace.setters {
		add := func(field tree.Path, n *yaml.Node, idle *finding.Finding) {
			entry := Entry{Finding: *cmp.Or(idle, &finding.Finding{}), Idle: idle != nil}
			entry.Source, entry.Field = d.trace.record.Place(s.source, n), string(field)
			entry.Shared = tree.Text(s.kustomization, "kind") == "Component" || d.Edited != nil ||
				len(d.Resources) > 0
			entries = append(entries, entry)
		}
		for _, key := range []string{"patches", "patchesJson6902"} {
			for i, entry := range tree.Items(s.kustomization, key) {
				if target := tree.Get(entry, "target"); tree.IsMap(target) {
					add(tree.Path(key).Index(i).Key("target"), target, life().judgeTarget(target))
				}
			}
		}
		for i, entry := range tree.Items(s.kustomization, "images") {
			if name := tree.Get(entry, "name"); name != nil {
				add(tree.Path("images").Index(i).Key("name"), name, life().judgeImage(entry, images()))
			}
		}
	}
	return entries
}

func (t *trace) lifetime(items []*yaml.RNode) lifetime {
	life := lifetime{versions: slices.Clone(t.asRead), written: map[string]bool{}}
	for _, item := range items {
		life.versions = append(life.versions, item.YNode())
	}
	for _, patch := range t.patches {
		for _, operation := range tree.Items(patch.document) {
			life.written[tree.Text(operation, "value")] = true
		}
		visitImages(patch.document, func(image string) { life.written[image] = true })
	}
	for _, s := range t.setters {
		k := s.kustomization
		life.kustomizations = append(life.kustomizations, k)
		life.written[tree.Text(k, "namespace")] = true
		life.renames = life.renames || tree.Text(k, "namePrefix")+tree.Text(k, "nameSuffix") != ""
		for _, kind := range []string{"ConfigMap", "Secret"} { // a later layer may delete what is generated
			for _, generator := range tree.Items(k, strings.ToLower(kind[:1])+kind[1:]+"Generator") {
				made := tree.FromValue(map[string]any{"apiVersion": "v1", "kind": kind})
				tree.Set(made, "metadata", generator)
				life.versions = append(life.versions, made)
			}
		}
	}
	delete(life.written, "")
	return life
}

func visitImages(n *yaml.Node, visit func(string)) {
	tree.Walk(n, func(n *yaml.Node) {
		for key, value := range tree.Pairs(n) {
			if key.Value == "image" || key.Value == "reference" {
				visit(tree.Text(value))
			}
		}
	})
}

// images returns the names, without tags, that an entry of images may meet.
func (l lifetime) images() finding.Names {
	var names []string
	add := func(image string) { names = append(names, image, imageParts(image)["newName"]) }
	lists := func(key string) bool {
		return slices.ContainsFunc(l.kustomizations, func(k *yaml.Node) bool { return len(tree.Items(k, key)) > 0 })
	}
	// These can have kustomize look for images in any field, or copy one from there.
	anywhere := lists("configurations") || lists("replacements") || lists("vars")
	for _, version := range l.versions {
		visitImages(version, add)
		if anywhere {
			tree.Walk(version, func(n *yaml.Node) {
				if strings.Contains(n.Value, "/") && !strings.ContainsAny(n.Value, " \n") {
					add(n.Value)
				}
			})
		}
	}
	for text := range l.written {
		add(text)
	}
	return finding.NamesOf(names)
}

func (l lifetime) judgeImage(entry *yaml.Node, images finding.Names) *finding.Finding {
	name := tree.Text(entry, "name")
	for _, k := range l.kustomizations { // another layer may have given an image this name
		if slices.ContainsFunc(tree.Items(k, "images"), func(other *yaml.Node) bool {
			return other != entry && imageParts(tree.Text(other, "newName"))["newName"] == name
		}) {
			return nil
		}
	}
	// The name is a regular expression.
	if images.Has(name) || strings.ContainsAny(name, `*+?([|\$`) {
		return nil
	}
	idle := finding.Finding{Text: fmt.Sprintf("no resource has the image %q, so this entry does nothing", name), Cause: name}
	return new(idle.Suggesting(images.Typo(name)))
}

// judgeTarget takes a selector apart, since a resource may have met each part in another of its versions.
func (l lifetime) judgeTarget(target *yaml.Node) *finding.Finding {
	left := l.versions
	for _, key := range []string{"kind", "group", "version", "name", "namespace", "labelSelector", "annotationSelector"} {
		wanted := tree.Text(target, key)
		if wanted == "" {
			continue
		}
		matches := l.matcherOf(key, wanted)
		matching := slices.DeleteFunc(slices.Clone(left), func(n *yaml.Node) bool { return !matches(n) })
		if len(matching) == 0 {
			return new(l.explain(target, key, left))
		}
		switch key {
		case "kind", "group", "version":
			left = matching
		case "name": // the other versions of these resources may have other names
			left = slices.DeleteFunc(slices.Clone(left), func(n *yaml.Node) bool {
				return !matches(n) && !l.renames && !strings.HasPrefix(valueOf(n, key), wanted+"-")
			})
		}
	}
	return nil
}

func (l lifetime) explain(target *yaml.Node, key string, among []*yaml.Node) finding.Finding {
	wanted, what := tree.Text(target, key), "resource"
	if kind := tree.Text(target, "kind"); kind != "" && key != "kind" {
		what = kind
	}
	text := fmt.Sprintf("no %s has the %s %q", what, key, wanted)
	if name := tree.Text(target, "name"); strings.HasSuffix(key, "Selector") {
		text = fmt.Sprintf("no %s matches the %s %q", what, key, wanted)
	} else if name != "" && key == "namespace" {
		text = fmt.Sprintf("no %s %q has the namespace %q", what, name, wanted)
	}
	var known []string
	for _, n := range among {
		known = append(known, valueOf(n, key))
	}
	idle := finding.Finding{Text: text + ", so this patch does nothing", Cause: tree.JSON(target)}
	return idle.Suggesting(finding.NamesOf(known).Typo(wanted))
}

// matcherOf returns the test of one part of a selector. kustomize has refused a part that cannot be read.
func (l lifetime) matcherOf(key, wanted string) func(*yaml.Node) bool {
	if field, isSelector := strings.CutSuffix(key, "Selector"); isSelector {
		selector, err := labels.Parse(wanted)
		return func(n *yaml.Node) bool {
			set := labels.Set{}
			for key, value := range tree.Pairs(tree.Get(n, "metadata", field+"s")) {
				set[key.Value] = value.Value
			}
			return err != nil || selector.Matches(set) || strings.Contains(wanted, "config.kubernetes.io/")
		}
	}
	pattern, err := regexp.Compile("^(?:" + wanted + ")$")
	return func(n *yaml.Node) bool {
		value := valueOf(n, key)
		return err != nil || pattern.MatchString(value) || l.written[wanted] && (key == "name" || key == "namespace") ||
			key == "namespace" && value == "" && pattern.MatchString("default") ||
			// Between its layers, a name has only some of its prefixes and suffixes.
			key == "name" && l.renames && (strings.Contains(value, wanted) || regexp.QuoteMeta(wanted) != wanted)
	}
}

func valueOf(resource *yaml.Node, key string) string {
	group, version := manifest.GroupVersion(yaml.NewRNode(resource))
	switch key {
	case "kind":
		return tree.Text(resource, key)
	case "group":
		return group
	case "version":
		return version
	default:
		return tree.Text(resource, "metadata", key)
	}
}
