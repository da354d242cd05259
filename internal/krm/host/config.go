package host

import (
	"regexp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// The identity of kubensync's ManagedResource, and the annotation that leaves one for the operator.
const (
	ManagedGroup     = "automation.kubensync.com"
	ManagedKind      = "ManagedResource"
	RenderAnnotation = "strata.krm/render"
)

var strataProgram = regexp.MustCompile(`(^|/)strata(\.exe|[:@][^/]*)?$`)

// IsStrataProgram reports whether program is the path of Strata's binary, or the name of its image.
func IsStrataProgram(program string) bool { return strataProgram.MatchString(program) }

// IsStrata reports whether item is in Strata's own API group, of whatever kind and version.
func IsStrata(item *yaml.RNode) bool {
	group, _ := manifest.GroupVersion(item)
	return group == "strata.krm"
}

// IsManagedResource reports whether item is kubensync's ManagedResource.
func IsManagedResource(item *yaml.RNode) bool {
	group, _ := manifest.GroupVersion(item)
	return group == ManagedGroup && manifest.Kind(item) == ManagedKind
}

// IsConfig reports whether Strata consumes item: a Strata, or a ManagedResource that is not meant for the operator.
func IsConfig(item *yaml.RNode) bool {
	return IsStrata(item) || IsManagedResource(item) && Annotation(item, RenderAnnotation) != "false"
}

// HasGlobalScope reads spec.globalScope of a config that has not been parsed, or cannot be.
func HasGlobalScope(item *yaml.RNode) bool {
	return tree.IsTrue(item.YNode(), "spec", "globalScope")
}

// AsWritten strips an overlay's document or a fleet.yaml of what a host or an
// earlier run added to it. On a workload, the local-config mark would get it pruned.
func AsWritten(document *yaml.Node) *yaml.Node {
	if list := tree.Get(document, yaml.BareSeqNodeWrappingKey); tree.IsList(list) {
		return list
	}
	DeleteAnnotations(yaml.NewRNode(document), func(key string) bool {
		return IsBookkeeping(key) || key == LocalConfig
	})
	return document
}

// IsCarrier reports whether item is a ConfigMap that carries a bundle's files.
func IsCarrier(item *yaml.RNode) bool {
	return Annotation(item, "strata.krm/files") == "true" && manifest.Kind(item) == "ConfigMap"
}

// IsConfigMap reports whether item is a ConfigMap, which is how kpt passes KEY=VALUE arguments.
func IsConfigMap(item *yaml.RNode) bool {
	return manifest.APIVersion(item) == "v1" && manifest.Kind(item) == "ConfigMap"
}
