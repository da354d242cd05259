// Package host knows the annotations with which kustomize, kpt and helm keep track of resources.
package host

import (
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Annotations that other packages read or write.
const (
	LocalConfig = "config.kubernetes.io/local-config"
	Function    = "config.kubernetes.io/function"
	PackagePath = internal + "package-path"
	// UpstreamIdentifier is bookkeeping too, though kpt stores it in the package.
	UpstreamIdentifier = "internal.kpt.dev/upstream-identifier"

	// Applied holds what Strata did to an item under a host that writes in place.
	Applied = "strata.krm/applied"
)

const (
	internal = "internal.config.kubernetes.io/"
	legacy   = "config.kubernetes.io/"
)

// Annotation returns the value of an annotation, or "".
func Annotation(item *yaml.RNode, key string) string {
	return tree.Text(item.YNode(), "metadata", "annotations", key)
}

// SetAnnotation sets an annotation on an item that manifest.CheckShape accepts.
func SetAnnotation(item *yaml.RNode, key, value string) {
	annotations, err := tree.Ensure(item.YNode(), "metadata", "annotations")
	if err != nil {
		return
	}
	if current := tree.Get(annotations, key); current != nil {
		tree.SetText(current, value)
	} else {
		tree.Set(annotations, key, tree.String(value))
	}
}

// DeleteAnnotations removes the annotations whose keys match, and the maps that this leaves empty.
func DeleteAnnotations(item *yaml.RNode, matches func(key string) bool) {
	metadata := tree.Get(item.YNode(), "metadata")
	annotations := tree.Get(metadata, "annotations")
	if !tree.IsMap(annotations) || len(annotations.Content) == 0 {
		return
	}
	var kept []*yaml.Node
	for key, value := range tree.Pairs(annotations) {
		if !matches(key.Value) {
			kept = append(kept, key, value)
		}
	}
	if annotations.Content = kept; len(kept) == 0 {
		tree.Delete(metadata, "annotations")
	}
	if len(metadata.Content) == 0 {
		tree.Delete(item.YNode(), "metadata")
	}
}

// IsLocalConfig reports whether item is for tools and not for a cluster.
func IsLocalConfig(item *yaml.RNode) bool {
	if value := Annotation(item, LocalConfig); value != "" && value != "false" {
		return true
	}
	return IsKptFile(item) || strings.HasPrefix(manifest.APIVersion(item), "kustomize.config.k8s.io/")
}

// IsResource reports whether item is bound for a cluster. Filters leave other
// items alone: those marked local-config, and documents with no kind.
func IsResource(item *yaml.RNode) bool {
	return manifest.Kind(item) != "" && manifest.APIVersion(item) != "" && !IsLocalConfig(item)
}

// Path returns the path annotation of item, in either spelling.
func Path(item *yaml.RNode) string {
	if path := Annotation(item, internal+"path"); path != "" {
		return path
	}
	return Annotation(item, legacy+"path")
}

// Index returns the place of item in its file, or 0.
func Index(item *yaml.RNode) int {
	index, err := strconv.Atoi(Annotation(item, internal+"index"))
	if err != nil {
		index, _ = strconv.Atoi(Annotation(item, legacy+"index"))
	}
	return index
}

// SetPath places item in a file. kpt can fail when the two spellings disagree, so both are written.
func SetPath(item *yaml.RNode, path string, index int) {
	SetAnnotation(item, legacy+"path", path)
	SetAnnotation(item, legacy+"index", strconv.Itoa(index))
	SetAnnotation(item, internal+"path", path)
	SetAnnotation(item, internal+"index", strconv.Itoa(index))
}

// IsBookkeeping reports whether an annotation belongs to a host's run or to Strata's, and not to the resource.
func IsBookkeeping(key string) bool {
	switch key {
	case legacy + "path", legacy + "index", "config.k8s.io/id", kustomizeID, Applied:
		return true
	}
	return strings.HasPrefix(key, internal) || strings.HasPrefix(key, "internal.config.k8s.io/") // kpt has used both
}

// Content returns a copy of item without the annotations that hosts and Strata keep on it.
func Content(item *yaml.RNode) *yaml.Node {
	copied := yaml.NewRNode(tree.Clone(item.YNode()))
	DeleteAnnotations(copied, func(key string) bool { return IsBookkeeping(key) || key == UpstreamIdentifier })
	return copied.YNode()
}

// Overwrite gives item the content of replacement, and keeps the bookkeeping that item has.
func Overwrite(item, replacement *yaml.RNode) {
	for key, value := range tree.Pairs(tree.Get(item.YNode(), "metadata", "annotations")) {
		if IsBookkeeping(key.Value) {
			if annotations, err := tree.Ensure(replacement.YNode(), "metadata", "annotations"); err == nil {
				tree.Set(annotations, key.Value, tree.Clone(value))
			}
		}
	}
	*item.YNode() = *replacement.YNode()
}

// Copy returns a deep copy of item that hosts take for a new resource. It keeps
// what makes kustomize hash the copy and find references to it, and kpt's list style.
func Copy(item *yaml.RNode) *yaml.RNode {
	copied := yaml.NewRNode(tree.Clone(item.YNode()))
	tree.Walk(copied.YNode(), func(n *yaml.Node) { n.Anchor, n.Alias = "", nil })
	DeleteAnnotations(copied, func(key string) bool {
		switch key {
		case NeedsHashSuffix, Prefixes, Suffixes, internal + "seqindent":
			return false
		}
		return IsBookkeeping(key) || key == UpstreamIdentifier
	})
	for key := range tree.Pairs(copied.YNode()) {
		if strings.HasPrefix(key.LineComment, "# kpt-merge:") {
			key.LineComment = "" // the original's identity in kpt's merges
		}
	}
	return copied
}
