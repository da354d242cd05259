// Package validate gives the API server's verdict on a resource or an update,
// with no cluster, by running the server's own decoding, defaults and
// validation. It has no rules of its own, and is the only package that imports
// Kubernetes' server code.
//
// It holds the rules of one Kubernetes version, with its default feature gates.
// It does not see admission, or what depends on a cluster's settings and other objects.
package validate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Validator keeps the CRDs of a run, so that each is compiled once however many
// clusters have it. It is safe for concurrent use.
type Validator struct {
	byNode    sync.Map // *yaml.Node to *definition
	byContent sync.Map // digest to *definition
}

// New returns a Validator. Nothing is prepared before it is needed.
func New() *Validator { return &Validator{} }

// Server stands for the API server of one cluster. It never changes a resource.
type Server struct {
	validator *Validator
	crds      map[schema.GroupKind]*yaml.Node
}

// With returns a server that has the CRDs among items, which must not change afterwards.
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
	return Server{v, crds}
}

// Verdict is what the server would answer.
type Verdict struct {
	// Checked is false if there is no schema to judge by. Such a resource has not passed.
	Checked bool
	// Problems are sorted by line. The Node of each is its field's value or, if the field is absent,
	// the nearest value that would hold it.
	Problems []finding.Finding
}

// Schema identifies the CRD that judges a resource, by its content. Servers
// that give a resource equal Schemas give it the same verdict.
type Schema struct{ definition *definition }

// Schema returns the zero value for a kind that no CRD defines.
func (s Server) Schema(item *yaml.RNode) Schema {
	crd := s.crds[kindOf(item).GroupKind()]
	if crd == nil {
		return Schema{}
	}
	return Schema{s.validator.definitionOf(crd)}
}

// Create judges item as a new resource, with strict field validation.
func (s Server) Create(item *yaml.RNode) Verdict {
	return s.judge(item, func(k kind, doc *document) []finding.Finding {
		if kindOf(item) == crdKind {
			return s.validator.definitionLike(item.YNode()).problemsAt(doc)
		}
		return create(k, doc)
	})
}

// Update judges a server-side apply of item over the live resource that old made.
// A problem that item does not have by itself has the code finding.RefusedUpdate.
func (s Server) Update(old, item *yaml.RNode) Verdict {
	return s.judge(item, func(k kind, doc *document) []finding.Finding {
		oldDoc := newDocument(old.YNode())
		problems := update(k, oldDoc, doc)
		if len(problems) == 0 {
			return nil
		}
		own := s.Create(item).Problems
		// A custom resource may have been created under an earlier CRD.
		if _, isBuiltin := k.(builtin); isBuiltin && mends(s.Create(old).Problems, own) {
			return own // old never became live
		}
		if len(own) > 0 { // the rules for an update word some faults in another way
			own = append(own, update(k, doc, doc)...)
		}
		for i, problem := range problems {
			if slices.Contains(own, problem) {
				continue
			}
			problems[i].Code = finding.RefusedUpdate
			switch {
			case strings.HasPrefix(problem.Text, "forbidden") && !doc.has(problem.Field) && !oldDoc.has(problem.Field):
				problems[i].Text += "; the live resource has it by default, and server-side apply keeps it"
			case strings.HasSuffix(problem.Text, ", not null"):
				problems[i].Text += "; server-side apply keeps a null, so leave the field out"
			}
		}
		return problems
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

func (s Server) judge(item *yaml.RNode, request func(kind, *document) []finding.Finding) (verdict Verdict) {
	doc := newDocument(item.YNode())
	defer func() {
		if cause := recover(); cause != nil {
			text := "Kubernetes' validation failed on this resource"
			if !doc.isSecret() {
				text += fmt.Sprintf(": %v", cause)
			}
			verdict = Verdict{Problems: []finding.Finding{doc.root.problem(finding.ValidatorFault, text)}}
		}
	}()
	if k, found := builtinKind(kindOf(item)); found {
		return Verdict{Checked: true, Problems: request(k, doc)}
	}
	crd := s.Schema(item).definition
	if crd == nil {
		return Verdict{}
	}
	k, refusal := crd.kindFor(doc)
	if k == nil {
		return refusal
	}
	return Verdict{Checked: true, Problems: request(k, doc)}
}

func kindOf(item *yaml.RNode) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(manifest.APIVersion(item), manifest.Kind(item))
}
