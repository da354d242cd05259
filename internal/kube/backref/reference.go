package backref

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Reference is one field that holds the name of another resource.
type Reference struct {
	// Group and Kind are the target's. Group is "*" if any will do. Kind is
	// empty where only an Index can tell it, as in an RBAC rule's resourceNames.
	Group, Kind string
	// Namespace is the one that the reference states, or else the referrer's.
	// It means nothing if the target is cluster-scoped.
	Namespace string
	Name      string
	// Path is written like spec.volumes[0].secret.secretName.
	Path string
	// Node is the scalar in the referrer. It may hold more than Name, as in "namespace/name".
	Node *yaml.Node
	// Tier says how the field is known to be a reference.
	Tier Tier

	target         *target
	use            use
	parent         *yaml.Node // the map that holds the field
	version        string
	stated         bool        // Namespace is written in the reference
	prefix, suffix string      // what Node holds around Name
	alternatives   []resid.Gvk // more kinds that extra rules give for this field
	steps          []step
}

// Tier is a source of knowledge about references.
type Tier string

// The tiers. The first two beat the others, which hold for custom resources only.
const (
	ByTable     Tier = "table"
	ByRule      Tier = "nameReference"
	ByFieldName Tier = "field name"
	ByCRD       Tier = "CRD"
)

func (t Tier) isLearned() bool { return t == ByFieldName || t == ByCRD }

// TextFor returns what the field must hold to refer to a resource of that name.
func (r Reference) TextFor(name string) string { return r.prefix + name + r.suffix }

// read interprets the scalar n, a field of parent, in a referrer of that namespace.
func (t *target) read(n, parent *yaml.Node, namespace string) Reference {
	ref := Reference{Namespace: namespace, Name: n.Value, Node: n, target: t, parent: parent}
	ref.Group, ref.Kind = t.groupKind(parent)
	stated := sibling(parent, t.namespaceKey)
	switch t.form {
	case qualifiedName:
		if before, name, found := strings.Cut(n.Value, "/"); found {
			stated, ref.Name, ref.prefix = before, name, n.Value[:len(before)+1]
		}
	case hostName:
		name, domain, _ := strings.Cut(n.Value, ".")
		if within, zone, _ := strings.Cut(domain, "."); zone == "" || zone == "svc" || strings.HasPrefix(zone, "svc.") {
			stated, ref.Name, ref.suffix = within, name, n.Value[len(name):]
		}
	}
	// Istio writes "." for the referrer's namespace, and a StorageClass may leave it to each claim.
	if stated != "" && stated != "." && !strings.Contains(stated, "${") {
		ref.Namespace, ref.stated = stated, true
	}
	return ref
}

func (t *target) groupKind(parent *yaml.Node) (group, kind string) {
	group, kind = t.group, t.kind
	if stated := sibling(parent, t.kindKey); stated != "" {
		kind = stated
	}
	if t.when.key != "" && sibling(parent, t.when.key) == t.when.value {
		kind = t.when.kind
	}
	groupKey := t.groupKey
	if groupKey == anyGroupKey {
		for _, groupKey = range [...]string{"apiGroup", "group", "apiVersion"} {
			if sibling(parent, groupKey) != "" {
				break
			}
		}
	}
	switch stated := sibling(parent, groupKey); {
	case stated == "" && kind == "Service", stated == "core":
		return "", kind
	case stated == "":
		return group, kind
	case groupKey == "apiVersion":
		return groupOf(stated), kind
	default:
		return stated, kind
	}
}

func sibling(parent *yaml.Node, key string) string {
	if key == "" {
		return ""
	}
	return tree.Text(parent, key)
}

func groupOf(apiVersion string) string {
	if group, _, found := strings.Cut(apiVersion, "/"); found {
		return group
	}
	return ""
}

// step is a key of a map or, if that is empty, an index into a list.
type step struct {
	key   string
	index int
}

func pathOf(steps []step) string {
	var buffer [128]byte
	text := buffer[:0]
	for _, step := range steps {
		var part tree.Path
		if step.key == "" {
			part = part.Index(step.index)
		} else if part = part.Key(step.key); len(text) > 0 && part[0] != '[' {
			text = append(text, '.')
		}
		text = append(text, part...)
	}
	return string(text)
}

func keysOf(steps []step) []string {
	var keys []string
	for _, step := range steps {
		if step.key != "" {
			keys = append(keys, step.key)
		}
	}
	return keys
}
