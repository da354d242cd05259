package validate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// review follows one resource, and what controllers make of it, through admission.
type review struct {
	cluster   *settings
	namespace namespaceRules
	source    *yaml.Node
	// unreadable is set if an unknown value has left a number, a switch or the like at zero.
	unreadable bool
	// decision has all but the policies' findings, which byPolicy works out in the order of the cluster's policies.
	decision decision
	byPolicy []func() policyOutcome
	// charged is what the resource takes of each quota for as long as it exists, by the quota's name.
	charged map[string]corev1.ResourceList
}

// submission is one request to create an object: the resource itself, or one that a controller makes for it.
type submission struct {
	obj      object
	kind     schema.GroupVersionKind
	resource schema.GroupVersionResource
	// crd is nil for a built-in kind, and for one that has no schema.
	crd *apiextensions.CustomResourceDefinition
	// isGuess is set if the kind has no schema, so that its defaults are not known.
	isGuess bool
	// template is where the resource says what obj looks like, as in spec.template. It ends in a dot, or is "".
	template string
	// what names obj in a message about the resource: "it", or "its pods".
	what string
	// copies is how many like it there are at once. With 0, the controller is told to make none for now.
	copies int64
	// ends is set if obj runs to its end or is deleted soon, and so frees its share of a quota.
	ends bool
}

func (s Server) review(item *yaml.RNode, cluster *settings, namespace *namespaceSettings) *review {
	defer gates.hold(s.release)()
	r := &review{cluster: cluster, source: item.YNode(), charged: map[string]corev1.ResourceList{}}
	var all []submission
	r.guard(&r.decision, func(doc *document) {
		r.namespace = namespace.read()
		all = r.submit(doc, r.firstSubmission(item, doc))
	})
	for _, policy := range cluster.policies {
		r.byPolicy = append(r.byPolicy, sync.OnceValue(func() (outcome policyOutcome) {
			defer gates.hold(s.release)()
			r.guard(&outcome.decision, func(doc *document) { outcome = policy.decide(r, doc, all) })
			return outcome
		}))
	}
	return r
}

// guard gives work a document of its own, and makes a finding of a panic.
func (r *review) guard(d *decision, work func(*document)) {
	doc := newDocument(r.source, r.cluster.server.release)
	defer func() {
		if cause := recover(); cause != nil {
			d.add(finding.Error, doc.failure(cause))
		}
	}()
	work(doc)
}

func (r *review) firstSubmission(item *yaml.RNode, doc *document) submission {
	first := submission{kind: doc.kind, what: "it", copies: 1}
	first.resource, _ = meta.UnsafeGuessKindToResource(doc.kind)
	first.ends = tree.Get(item.YNode(), "metadata", "annotations", "helm.sh/hook") != nil
	k, _ := r.cluster.server.kindFor(item, doc)
	if k == nil {
		first.obj, first.isGuess = &unstructured.Unstructured{Object: doc.fields()}, true
		return first
	}
	obj, unread := k.decode(doc)
	first.obj, r.unreadable = obj, !isReadable(unread)
	if obj.GetNamespace() == "" {
		obj.SetNamespace(r.namespace.object.Name)
	}
	if pod, isPod := obj.(*core.Pod); isPod {
		first.ends = first.ends || pod.Spec.RestartPolicy != core.RestartPolicyAlways
		return first // it is prepared once admission has given it its defaults
	}
	prepareNew(k, doc.kind, obj)
	if _, isCustom := k.(*custom); isCustom {
		first.crd = r.cluster.server.Schema(item).definition.load().crd
		first.resource.Resource = first.crd.Spec.Names.Plural
		if r.cluster.server.isCatalogued(item) {
			obj.SetNamespace(manifest.Namespace(item))
		}
	}
	return first
}

// isReadable reports whether each value of a known field was read.
func isReadable(unread []finding.Finding) bool {
	return !slices.ContainsFunc(unread, func(p finding.Finding) bool { return p.Code != finding.UnknownField })
}

// submit takes the server's steps in its order, less the policies, and returns s with all that is made of it.
func (r *review) submit(doc *document, s submission) []submission {
	pod, isPod := s.obj.(*core.Pod)
	if isPod {
		r.completePod(pod, s)
	}
	if (isPod || s.what != "it") && !r.validate(doc, s) {
		return nil
	}
	if s.obj.GetNamespace() != "" {
		r.checkLimits(doc, s)
		if isPod {
			r.checkPodSecurity(doc, s, pod)
		}
		r.checkQuotas(doc, s)
	}
	all := []submission{s}
	for _, made := range madeOf(s) {
		all = append(all, r.submit(doc, made)...)
	}
	return all
}

// validate reports whether the server finds an object valid that the resource's own verdict has not covered.
func (r *review) validate(doc *document, s submission) bool {
	k, _ := builtinKind(s.kind)
	hasDefaults := s.obj.GetAnnotations()[limitRangerNote] != ""
	if isAsWritten := s.kind == podKind && !hasDefaults && doc.kind != statefulSetKind; isAsWritten ||
		s.kind == replicaSetKind { // the rules for the template have covered these
		prepareNew(k, s.kind, s.obj)
		return true
	}
	errs := createErrors(k, s.kind, s.obj)
	if problem, tooLong := nameTooLong(doc, s, errs); tooLong {
		r.report(&r.decision, doc, s, finding.Error, problem)
		return false
	}
	for _, err := range errs {
		err.Field = s.template + err.Field
	}
	problems := doc.problems(nil, errs)
	if len(problems) == 0 && len(errs) > 0 {
		r.decision.add(finding.Note, doc.root.problem(finding.InvalidPod, readsUnknown))
	}
	for _, problem := range problems {
		by := "the API server"
		problem.Code = finding.InvalidPod
		if hasDefaults && strings.Contains(problem.Field, "resources") {
			problem.Code, by = finding.LimitRange, "with the defaults of a LimitRange, the API server"
		}
		problem.Text = fmt.Sprintf("%s refuses %s: %s", by, s.what, problem.Text)
		r.report(&r.decision, doc, s, finding.Error, problem)
	}
	return len(errs) == 0
}

const readsUnknown = "admission would read a value that is not known"

// report adds a problem with s to a decision, with no greater severity than what is known bears out.
func (r *review) report(d *decision, doc *document, s submission, severity finding.Severity, problem finding.Finding) {
	if r.unreadable || unknown.Underlies(r.source, "", problem.Text) {
		severity, problem = finding.Note, doc.root.problem(problem.Code, readsUnknown)
	}
	if severity == finding.Error {
		if doubt := r.doubt(s, problem); doubt != "" {
			severity, problem.Text = finding.Warning, problem.Text+"; "+doubt
		}
	}
	d.add(severity, problem)
}

// doubt says what could keep a refusal from happening, or returns "".
func (r *review) doubt(s submission, problem finding.Finding) string {
	if s.copies == 0 {
		return "it makes none for now"
	}
	if problem.Field == "metadata.name" {
		return ""
	}
	for _, m := range r.cluster.mutators() {
		if m.mayChange(r, s) {
			return fmt.Sprintf("%s %s may mend that", manifest.Kind(m.item), manifest.Name(m.item))
		}
	}
	needsDefaults := problem.Code == finding.ResourceQuota && strings.Contains(problem.Text, "must specify")
	if needsDefaults && (r.cluster.incomplete || r.namespace.lacksDefaults) {
		return "a LimitRange that could not be read may mend that"
	}
	return ""
}

func (s submission) attributes() admission.Attributes { return s.attributesWith(s.obj) }

func (s submission) attributesWith(obj runtime.Object) admission.Attributes {
	return admission.NewAttributesRecord(obj, nil, s.kind, s.obj.GetNamespace(), s.obj.GetName(), s.resource, "",
		admission.Create, &metav1.CreateOptions{}, false, nil)
}

// versioned returns obj as the server's clients see it. The two share their memory.
func versioned(obj runtime.Object, kind schema.GroupVersionKind) runtime.Object {
	if fields, isCustom := obj.(*unstructured.Unstructured); isCustom {
		fields = &unstructured.Unstructured{Object: maps.Clone(fields.Object)}
		fields.SetGroupVersionKind(kind)
		return fields
	}
	return must(legacyscheme.Scheme.UnsafeConvertToVersion(obj, kind.GroupVersion()))
}
