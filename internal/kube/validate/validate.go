// Package validate gives the API server's verdict on a resource or an update,
// with no cluster, by running the server's own decoding, defaults and
// validation. It has no rules of its own, and is the only package that imports
// Kubernetes' server code.
//
// It holds the code of one Kubernetes version, and gives an older one's verdict by that version's
// default feature gates and fields. It does not see webhooks, or what depends on a cluster's settings.
package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/sys/memo"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Validator keeps the CRDs and policies of a run, so that each is compiled once however many
// clusters have it. It is safe for concurrent use.
type Validator struct {
	catalogues []Catalogue
	byNode     sync.Map // a CRD's node in a release, to *definition
	byContent  sync.Map // a CRD's digest in a release, to *definition
	byKind     sync.Map // a kind to its *definition in the catalogues
	inForce    memo.Table[inRelease[tree.Digest], runtime.Object]
	policies   memo.Table[policyKey, *compiledPolicy]
	reviews    memo.Table[reviewKey, *review]
}

// New returns a Validator, which looks in catalogues for the kinds that have no CRD.
// Nothing is prepared before it is needed.
func New(catalogues ...Catalogue) *Validator { return &Validator{catalogues: catalogues} }

// Server stands for the API server of one cluster. It never changes a resource.
type Server struct {
	validator *Validator
	release   apis.Release
	method    Method
	crds      map[schema.GroupKind]*yaml.Node
}

// With returns a server of the newest release that has the CRDs among items, which must not change afterwards.
// Of several for one kind, the last counts.
func (v *Validator) With(items []*yaml.RNode) Server {
	crds := map[schema.GroupKind]*yaml.Node{}
	for _, item := range items {
		if kindOf(item) == crdKind {
			crd := item.YNode()
			group, kind := tree.Text(crd, "spec", "group"), tree.Text(crd, "spec", "names", "kind")
			crds[schema.GroupKind{Group: group, Kind: kind}] = crd
		}
	}
	return Server{validator: v, release: apis.Newest, crds: crds}
}

// At returns the server as another release of Kubernetes. Release 0 leaves it as it is.
func (s Server) At(release apis.Release) Server {
	s.release = cmp.Or(release, s.release)
	return s
}

// Verdict is what the server would answer.
type Verdict struct {
	// Checked is false if there is no schema to judge by. Such a resource has not passed.
	Checked bool
	// Problems are sorted by line. The Node of each is its field's value or, if the field is absent,
	// the nearest value that would hold it.
	Problems []finding.Finding
	// Warnings are the fields of a new resource that the server does not store, or that a catalogue does not know.
	Warnings []finding.Finding
	// Unapplied are the problems that a new resource has only if it is sent by server-side apply.
	Unapplied []finding.Finding
	// Unknown counts the values that are not known, on which no problem rests.
	Unknown int
}

// Schema identifies the release and the CRD that judge a resource. Servers
// that give a resource equal Schemas give it the same verdict.
type Schema struct {
	release    apis.Release
	definition *definition
}

// Schema returns what judges item.
func (s Server) Schema(item *yaml.RNode) Schema {
	if crd := s.crds[kindOf(item).GroupKind()]; crd != nil {
		return Schema{s.release, s.definitionOf(crd)}
	}
	return Schema{s.release, s.validator.catalogued(kindOf(item))}
}

// HasCRD reports whether one of the server's CRDs defines item's kind.
func (s Server) HasCRD(item *yaml.RNode) bool { return s.crds[kindOf(item).GroupKind()] != nil }

// isCatalogued reports whether item's schema comes from a catalogue, which does not say if a kind is cluster-scoped.
func (s Server) isCatalogued(item *yaml.RNode) bool {
	return !s.HasCRD(item) && s.validator.catalogued(kindOf(item)) != nil
}

// Create judges item as a new resource, with strict field validation.
func (s Server) Create(item *yaml.RNode) Verdict {
	doc := newDocument(item.YNode(), s.release)
	verdict := s.judge(item, doc, func(k kind) Verdict {
		if doc.kind == crdKind {
			problems := s.definitionLike(item.YNode()).problemsAt(doc)
			return Verdict{Checked: true, Problems: problems, Unapplied: repeatedRules(doc)}
		}
		return create(k, doc)
	})
	verdict.Unapplied = append(unappliedMetadata(doc), verdict.Unapplied...)
	verdict.Unknown = unknown.Count(item.YNode())
	return verdict
}

// Update judges sending item over the live resource that old made, by server-side apply unless By has said otherwise.
// A problem that item does not have by itself has the code finding.RefusedUpdate.
func (s Server) Update(old, item *yaml.RNode) Verdict {
	oldDoc, doc := newDocument(old.YNode(), s.release), s.sending(item)
	return s.judge(item, doc, func(k kind) Verdict {
		problems := update(k, oldDoc, doc)
		if len(problems) == 0 {
			return Verdict{Checked: true}
		}
		own := s.Create(item).Problems
		// A custom resource may have been created under an earlier CRD.
		if _, isBuiltin := k.(builtin); isBuiltin && mends(s.Create(old).Problems, own) {
			return Verdict{Checked: true, Problems: own} // old never became live
		}
		if len(own) > 0 { // the rules for an update word some faults in another way
			own = append(own, update(k, doc, newDocument(item.YNode(), s.release))...)
		}
		for i, problem := range problems {
			if slices.Contains(own, problem) {
				continue
			}
			problems[i].Code = finding.RefusedUpdate
			switch {
			case s.method != ServerSide || strings.Contains(problem.Text, "is immutable"):
			case strings.HasPrefix(problem.Text, "forbidden") && !doc.has(problem.Field) && !oldDoc.has(problem.Field):
				problems[i].Text += "; the live resource has it by default, and server-side apply keeps it"
			case strings.HasSuffix(problem.Text, ", not null"):
				problems[i].Text += "; server-side apply keeps a null, so leave the field out"
			}
		}
		return Verdict{Checked: true, Problems: problems}
	})
}

// mends reports whether a field that kept a resource from being created is right afterwards.
// Most clients let the server drop an unknown field, and a later tool may fill in a value that holds ${.
func mends(before, after []finding.Finding) bool {
	return slices.ContainsFunc(before, func(fault finding.Finding) bool {
		return fault.Code != finding.UnknownField && !strings.Contains(fault.Node.Value, "${") &&
			!slices.ContainsFunc(after, func(p finding.Finding) bool { return p.Field == fault.Field })
	})
}

// judge runs request under the release's feature gates, if there is a schema for item.
func (s Server) judge(item *yaml.RNode, doc *document, request func(kind) Verdict) (verdict Verdict) {
	defer gates.hold(s.release)()
	defer func() {
		if cause := recover(); cause != nil {
			verdict = Verdict{Problems: []finding.Finding{doc.failure(cause)}}
		}
	}()
	k, refusal := s.kindFor(item, doc)
	if k == nil {
		return refusal
	}
	return request(k)
}

// kindFor returns the kind that judges item or, if there is none, the verdict.
func (s Server) kindFor(item *yaml.RNode, doc *document) (kind, Verdict) {
	if k, found := builtinKind(doc.kind); found {
		return k, Verdict{}
	}
	if crd := s.Schema(item).definition; crd != nil {
		return crd.kindFor(doc)
	}
	return nil, Verdict{}
}

// failure is the problem that stands for a panic.
func (d *document) failure(cause any) finding.Finding {
	text := "Kubernetes' validation failed on this resource"
	if !d.isSecret() {
		text += fmt.Sprintf(": %v", cause)
	}
	return d.root.problem(finding.ValidatorFault, text)
}

func kindOf(item *yaml.RNode) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(manifest.APIVersion(item), manifest.Kind(item))
}
