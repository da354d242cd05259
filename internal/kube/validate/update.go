package validate

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/conversion"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/apps"
	"k8s.io/kubernetes/pkg/apis/core"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Method is how a client sends an update.
type Method int

// The methods.
const (
	// ServerSide is server-side apply.
	ServerSide Method = iota
	// Merge is a patch that the client makes of the old manifest, the new one and the live resource.
	Merge
	// Replace sends the manifest in place of the live resource.
	Replace
)

// By returns the server as it judges the updates that are sent by a method.
func (s Server) By(method Method) Server {
	s.method = method
	return s
}

// sent returns the fields of a live resource of a built-in kind after doc is sent in place of old.
func sent(old, doc *document, live map[string]any) any {
	fields := tree.Value(doc.root.node)
	switch doc.method {
	case ServerSide:
		keepUnowned(fields, tree.Value(old.root.node), live)
	case Merge:
		if merged, err := mergeByClient(old, doc, live); err == nil { // otherwise the manifest has faults of its own
			return merged
		}
	case Replace:
	}
	return fields
}

func mergeByClient(old, doc *document, live map[string]any) (merged any, err error) {
	versioned := must(legacyscheme.Scheme.New(doc.kind))
	schema, liveText := must(strategicpatch.NewPatchMetaFromStruct(versioned)), must(json.Marshal(live))
	patch, err := strategicpatch.CreateThreeWayMergePatch(
		[]byte(tree.JSON(old.root.node)), []byte(tree.JSON(doc.root.node)), liveText, schema, true)
	if err != nil {
		return nil, err
	}
	text, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(liveText, patch, schema)
	if err != nil {
		return nil, err
	}
	node, err := yaml.Parse(string(text))
	if err != nil {
		return nil, err
	}
	return tree.Value(node.YNode()), nil
}

// bind gives a live claim the name of its volume, which an update that replaces the claim would clear.
// A name that the update states is taken to be the right one.
func bind(live, sent runtime.Object) {
	was, isClaim := live.(*core.PersistentVolumeClaim)
	claim, staysClaim := sent.(*core.PersistentVolumeClaim)
	if isClaim && staysClaim && was.Spec.VolumeName+claim.Spec.VolumeName == "" {
		was.Spec.VolumeName = "bound"
	}
}

// Effect is what an accepted update does, where the two manifests do not show it.
type Effect struct {
	// KeepsRevision is set if a workload's controller sees the same pod template as before.
	KeepsRevision bool
	// Kept are the fields that the manifest drops, and that keep their values all the same.
	Kept []KeptField
}

// KeptField is a field with its value.
type KeptField struct{ Path, Value string }

// EffectOf returns the effect of sending item over the live resource that old made.
func (s Server) EffectOf(old, item *yaml.RNode) (effect Effect) {
	oldDoc, doc := newDocument(old.YNode(), s.release), s.sending(item)
	if kind := doc.kind.GroupKind(); kind.Group != apps.GroupName && kind.String() != "Service" {
		return Effect{}
	}
	s.judge(item, doc, func(k kind) Verdict {
		live, obj, unread := k.apply(oldDoc, doc)
		if live == nil || len(unread) > 0 { // what cannot be read may differ
			return Verdict{}
		}
		prepareUpdate(k, doc.kind, obj, live)
		effect.KeepsRevision = sameRevision(live, obj)
		for _, field := range stickyFields(obj) {
			if oldDoc.has(field.Path) && !doc.has(field.Path) &&
				slices.Contains(stickyFields(live), field) {
				effect.Kept = append(effect.Kept, field)
			}
		}
		return Verdict{}
	})
	return effect
}

func (s Server) sending(item *yaml.RNode) *document {
	doc := newDocument(item.YNode(), s.release)
	doc.method = s.method
	return doc
}

func templateOf(obj object) *core.PodTemplateSpec {
	switch obj := obj.(type) {
	case *apps.Deployment:
		return &obj.Spec.Template
	case *apps.StatefulSet:
		return &obj.Spec.Template
	case *apps.DaemonSet:
		return &obj.Spec.Template
	default:
		return nil
	}
}

var bySpelling = conversion.EqualitiesOrDie(
	func(a, b resource.Quantity) bool { return a.String() == b.String() },
	func(a, b metav1.Time) bool { return a.Equal(&b) },
)

// sameRevision compares as the controllers do. That of Deployments goes by the meaning of a
// quantity, and the others by its stored spelling, in which 1Gi is not 1073741824.
func sameRevision(live, obj object) bool {
	before, after := templateOf(live), templateOf(obj)
	if before == nil || !equality.Semantic.DeepEqual(before, after) {
		return false
	}
	_, isDeployment := obj.(*apps.Deployment)
	return isDeployment || bySpelling.DeepEqual(before, after)
}

// stickyFields returns the fields that the server takes from the live resource if an update lacks them,
// unless they have the value that a new resource would get.
func stickyFields(obj object) (fields []KeptField) {
	if service, ok := obj.(*core.Service); ok {
		if service.Spec.ClusterIP == core.ClusterIPNone {
			fields = append(fields, KeptField{"spec.clusterIP", core.ClusterIPNone})
		}
		if policy := service.Spec.IPFamilyPolicy; policy != nil && *policy != core.IPFamilyPolicySingleStack {
			fields = append(fields, KeptField{"spec.ipFamilyPolicy", string(*policy)})
		}
	}
	// The deprecated serviceAccount mirrors the name, and nobody removes that.
	if template := templateOf(obj); template != nil && template.Spec.ServiceAccountName != "" &&
		template.Spec.ServiceAccountName != "default" {
		fields = append(fields, KeptField{"spec.template.spec.serviceAccountName", template.Spec.ServiceAccountName})
	}
	return fields
}
