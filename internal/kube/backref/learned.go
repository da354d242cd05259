package backref

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/backref/internal/crd"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// convention is a field name that means one thing in every custom resource.
type convention struct {
	// endings stand between spaces. They match a key whatever its first letter's case, and in the plural too.
	endings string
	to      *target
	// inMap is set if the name may stand in the field `name` of a map, and bare if it may be the value itself.
	inMap, bare bool
}

// These targets give way to a sibling field `kind`.
var (
	learnedSecret    = &target{kind: "Secret", kindKey: "kind", namespaceKey: "namespace"}
	learnedConfigMap = &target{kind: "ConfigMap", kindKey: "kind", namespaceKey: "namespace"}
	learnedAccount   = &target{kind: "ServiceAccount", kindKey: "kind", namespaceKey: "namespace"}
	learnedService   = &target{kind: "Service", kindKey: "kind", namespaceKey: "namespace"}
)

// No convention ends in a bare "Secret" or "Service": such a field is as often a password,
// or a name outside Kubernetes.
var conventions = []convention{
	{"SecretRef SecretKeyRef SecretReference SecretKeySelector ImagePullSecret", learnedSecret, true, true},
	{"SecretName", learnedSecret, false, true},
	{"ConfigMapRef ConfigMapKeyRef ConfigMapReference ConfigMapKeySelector", learnedConfigMap, true, true},
	{"ConfigMap", learnedConfigMap, true, false},
	{"ConfigMapName", learnedConfigMap, false, true},
	{"ServiceAccountRef", learnedAccount, true, false},
	{"ServiceAccountName", learnedAccount, false, true},
	{"StorageClassName", storageClass, false, true},
	{"IngressClassName", ingressClass, false, true},
	{"PriorityClassName", priorityClass, false, true},
}

// foreignPrefixes begin the keys that name something else, as in sealedSecretName and gcpServiceAccountName.
var foreignPrefixes = []string{
	"external", "push", "sealed", "remote", "vault", "keyVault", "aws", "gcp", "google", "azure", "iam",
}

// isCustom reports whether an API group is not one of Kubernetes' own.
func isCustom(group string) bool {
	switch own, _ := strings.CutSuffix(group, ".k8s.io"); own {
	case "admissionregistration", "apiextensions", "apiregistration", "certificates", "coordination", "discovery",
		"events", "flowcontrol.apiserver", "networking", "node", "rbac.authorization", "resource", "scheduling",
		"storage":
		return false
	}
	return strings.Contains(group, ".")
}

// managesCloud reports whether a group's resources stand for a cloud's,
// whose secrets and service accounts are not Kubernetes'.
func managesCloud(group string) bool {
	return slices.ContainsFunc([]string{".cnrm.cloud.google.com", ".upbound.io", ".services.k8s.aws", ".azure.com"},
		func(ending string) bool { return strings.HasSuffix(group, ending) })
}

// learn adds the fields at and below n whose names, shapes or schemas say that they are references.
func (w *walker) learn(n *yaml.Node, schema crd.Field) {
	if tree.IsList(n) {
		for i, element := range n.Content {
			w.at = append(w.at, step{index: i})
			w.learn(element, schema)
			w.at = w.at[:len(w.at)-1]
		}
		return
	}
	isManifest := tree.Get(n, "apiVersion") != nil && tree.Get(n, "kind") != nil && tree.Get(n, "metadata") != nil
	if isManifest && len(w.at) > 0 && !schema.Child("spec").Known() {
		return // it may be meant for another namespace or cluster
	}
	w.tier = ByFieldName
	if tree.IsList(tree.Get(n, "containers")) {
		w.fields(n, podSpec)
	}
	for key, value := range tree.Pairs(n) {
		switch key.Value {
		case "", "metadata", "status":
		case "values", "valuesObject", "helmValues": // what a chart makes of them, and where, is not known
		default:
			child := schema.Child(key.Value)
			w.learnField(key.Value, value, n, child)
			if value.Kind != yaml.ScalarNode {
				w.at = append(w.at, step{key: key.Value})
				w.learn(value, child)
				w.at = w.at[:len(w.at)-1]
			}
		}
	}
}

func (w *walker) learnField(key string, value, parent *yaml.Node, schema crd.Field) {
	meaning := w.meaningOf(schema)
	if meaning.Foreign {
		return
	}
	w.tier = ByFieldName
	switch c := conventionOf(camelCase(key)); {
	case c != nil:
		w.learnName(key, value, parent, c)
	case endsIn(key, "Volume"):
		w.down(step{key: key}, value, parent, "", &field{has: volume})
	case endsIn(key, "Ref"), endsIn(key, "Reference"):
		w.down(step{key: key}, value, parent, "name", &field{to: statedObject})
	}
	if to := learnedTarget(meaning.Kind); to != nil {
		w.tier = ByCRD
		w.learnName(key, value, parent, &convention{to: to, inMap: true, bare: !w.inCloud})
	}
}

// statedObject is a reference that states its kind, in any of Kubernetes' three ways of adding the group.
var statedObject = &target{group: anyGroup, groupKey: anyGroupKey, kindKey: "kind", namespaceKey: "namespace"}

func conventionOf(key string) *convention {
	for i := range conventions {
		for ending := range strings.FieldsSeq(conventions[i].endings) {
			if !endsIn(key, ending) {
				continue
			}
			prefix := key[:len(strings.TrimSuffix(key, "s"))-len(ending)]
			isOtherKind := prefix == "external" || prefix == "sealed"
			if isOtherKind || !conventions[i].inMap && slices.Contains(foreignPrefixes, prefix) {
				return nil
			}
			return &conventions[i]
		}
	}
	return nil
}

// camelCase turns ca_secret_ref into caSecretRef.
func camelCase(key string) string {
	if !strings.Contains(key, "_") {
		return key
	}
	words := strings.Split(key, "_")
	for i, word := range words[1:] {
		first := min(1, len(word))
		words[i+1] = strings.ToUpper(word[:first]) + word[first:]
	}
	return strings.Join(words, "")
}

// endsIn reports whether the last words of a key, which may be a plural, are those of ending.
func endsIn(key, ending string) bool {
	key = strings.TrimSuffix(key, "s")
	return len(key) >= len(ending) && strings.EqualFold(key[len(key)-len(ending):], ending) &&
		(len(key) == len(ending) || key[len(key)-len(ending)] == ending[0])
}

func learnedTarget(kind string) *target {
	for _, to := range [...]*target{learnedSecret, learnedConfigMap, learnedAccount, learnedService} {
		if to.kind == kind {
			return to
		}
	}
	return nil
}

func (w *walker) meaningOf(schema crd.Field) crd.Meaning {
	if !schema.Known() {
		return crd.Meaning{}
	}
	meaning, known := w.meanings[schema]
	if !known {
		meaning = schema.Meaning()
		w.meanings[schema] = meaning
	}
	return meaning
}

// learnName adds the name or names in the field key of parent.
func (w *walker) learnName(key string, value, parent *yaml.Node, c *convention) {
	sample := value
	if tree.IsList(value) && len(value.Content) > 0 {
		sample = value.Content[0]
	}
	switch {
	case tree.IsMap(sample) && c.inMap:
		// In a cloud's resources, only a reference with a key is surely to Kubernetes' kind.
		if !w.inCloud || tree.Get(sample, "key") != nil || w.tier == ByCRD {
			w.down(step{key: key}, value, parent, "name", &field{to: c.to})
		}
	case tree.IsScalar(sample) && c.bare && (!w.inCloud || c.to != learnedAccount):
		if to := w.besideName(key, parent, c.to); to != nil {
			w.down(step{key: key}, value, parent, "", &field{to: to})
		}
	}
}

// besideName returns the target of a bare name, whose namespace may stand beside it as secretNamespace does
// beside secretName. It returns nil if a field `namespace` there may or may not be about the name.
func (w *walker) besideName(key string, parent *yaml.Node, to *target) *target {
	if to.namespaceKey == "" {
		return to
	}
	namespaceKey := strings.TrimSuffix(key, "Name") + "Namespace"
	if stem, isSnakeCase := strings.CutSuffix(key, "_name"); isSnakeCase {
		namespaceKey = stem + "_namespace"
	}
	other := tree.Text(parent, "namespace")
	if tree.Get(parent, namespaceKey) == nil && other != "" && other != w.namespace {
		for sibling := range tree.Pairs(parent) {
			if sibling.Value != key && sibling.Value != "namespace" && !endsIn(sibling.Value, "Key") {
				return nil
			}
		}
		namespaceKey = "namespace"
	}
	named := &target{kind: to.kind, namespaceKey: namespaceKey}
	if key == "secrets" || key == "configMaps" { // operators copy these lists from the Prometheus operator
		named.caution = "if the operator mounts it in a directory of that name, paths into it must change too"
	}
	return named
}
