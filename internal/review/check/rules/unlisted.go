package rules

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// isFilledLater reports whether a controller adds keys to a ConfigMap or a Secret.
func isFilledLater(object *yaml.RNode) bool {
	metadata := tree.Get(object.YNode(), "metadata")
	marks := keysIn(metadata, "annotations", "labels")
	return marks["kubernetes.io/service-account.name"] || marks["service.beta.openshift.io/inject-cabundle"] ||
		marks["config.openshift.io/inject-trusted-cabundle"] || marks["reflector.v1.k8s.emberstack.com/reflects"] ||
		marks["replicator.v1.mittwald.de/replicate-from"] || marks["secret-generator.v1.mittwald.de/autogenerate"]
}

func madeByKubernetes(id filters.ID) bool {
	is := func(names ...string) bool { return slices.Contains(names, id.Name) }
	inSystem := id.Namespace == "kube-system"
	switch id.Kind {
	case "Node":
		return true
	case "Namespace":
		return is("default", "kube-system", "kube-public", "kube-node-lease")
	case "ServiceAccount": // each of Kubernetes' controllers has one
		return is("default") || inSystem && (strings.HasSuffix(id.Name, "-controller") ||
			is("horizontal-pod-autoscaler", "generic-garbage-collector", "coredns", "kube-dns", "kube-proxy"))
	case "ConfigMap":
		return is("kube-root-ca.crt") || inSystem && is("extension-apiserver-authentication", "coredns", "kube-proxy")
	case "Service":
		return is("kubernetes") && (id.Namespace == "default" || id.Namespace == "") || inSystem && is("kube-dns")
	case "ClusterRole":
		return is("cluster-admin", "admin", "edit", "view") || strings.HasPrefix(id.Name, "system:")
	case "Role":
		return is("extension-apiserver-authentication-reader") || strings.HasPrefix(id.Name, "system:")
	case "PriorityClass":
		return is("system-cluster-critical", "system-node-critical")
	case "PriorityLevelConfiguration":
		return is("exempt", "catch-all", "system", "node-high", "leader-election",
			"workload-high", "workload-low", "global-default")
	}
	return false
}

// scripted says which Secrets and ConfigMaps a chart's own Job or pod seems to create. Some role may create
// the kind, and either that role or a Job's arguments name the object, or an argument gives its prefix.
type scripted struct {
	// No ID has a namespace or a group.
	names, prefixes map[filters.ID]bool
}

func scriptedAmong(objects []*yaml.RNode) scripted {
	var words []string
	for _, object := range objects {
		if manifest.Kind(object) == "Job" {
			words = append(words, argumentsOf(object)...)
		}
	}
	s := scripted{map[filters.ID]bool{}, map[filters.ID]bool{}}
	for kind, resource := range map[string]string{"Secret": "secrets", "ConfigMap": "configmaps"} {
		names, mayCreate := creatable(objects, resource)
		if !mayCreate {
			continue
		}
		for _, name := range slices.Concat(names, words) {
			s.names[filters.ID{Kind: kind, Name: name}] = true
		}
		for i := 1; i < len(words); i++ {
			if strings.HasSuffix(words[i-1], "-prefix") {
				s.prefixes[filters.ID{Kind: kind, Name: strings.TrimSuffix(words[i], "-")}] = true
			}
		}
	}
	return s
}

func (s scripted) has(id filters.ID) bool {
	id = filters.ID{Kind: id.Kind, Name: id.Name}
	return s.names[id] || startsWithAny(id, s.prefixes)
}

// creatable reports whether some role may create a resource, such as secrets, and returns the names that it lists.
func creatable(objects []*yaml.RNode, resource string) (names []string, mayCreate bool) {
	for _, object := range objects {
		if kind := manifest.Kind(object); kind != "Role" && kind != "ClusterRole" {
			continue
		}
		var listed []string
		creates := false
		for _, rule := range tree.Items(object.YNode(), "rules") {
			if lists(rule, "resources", resource) {
				listed = append(listed, textsIn(rule, "resourceNames")...)
				creates = creates || lists(rule, "verbs", "create")
			}
		}
		if creates {
			names, mayCreate = append(names, listed...), true
		}
	}
	return names, mayCreate
}

func argumentsOf(job *yaml.RNode) []string {
	endsWord := func(r rune) bool { return strings.ContainsRune("= \t\n\"'", r) }
	var words []string
	pod := tree.Get(job.YNode(), "spec", "template", "spec")
	for _, container := range slices.Concat(tree.Items(pod, "initContainers"), tree.Items(pod, "containers")) {
		for _, argument := range slices.Concat(textsIn(container, "command"), textsIn(container, "args")) {
			words = append(words, strings.FieldsFunc(argument, endsWord)...)
		}
	}
	return words
}

func lists(rule *yaml.Node, key, value string) bool {
	return slices.ContainsFunc(textsIn(rule, key), func(text string) bool { return text == value || text == "*" })
}

func textsIn(n *yaml.Node, key string) []string {
	var texts []string
	for _, element := range tree.Items(n, key) {
		texts = append(texts, element.Value)
	}
	return texts
}
