package validate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

var crdKind = schema.GroupVersionKind{Group: apiextensions.GroupName, Version: "v1", Kind: "CustomResourceDefinition"}

// definition is a CRD, shared by all its copies in a run. It is validated, and
// each of its versions is compiled, when that is first needed.
type definition struct{ load func() loadedCRD }

type loadedCRD struct {
	crd    *apiextensions.CustomResourceDefinition
	unread []finding.Finding
	errs   field.ErrorList
	// fault says why no resource can be judged by the CRD, even with lenient field validation.
	fault string
	// served holds the versions that are served.
	served map[string]func() *custom
}

// inRelease is a key for what holds in one release only.
type inRelease[K comparable] struct {
	key     K
	release apis.Release
}

func (s Server) definitionOf(crd *yaml.Node) *definition {
	key := inRelease[*yaml.Node]{crd, s.release}
	found, known := s.validator.byNode.Load(key)
	if !known {
		found = s.definitionLike(crd)
		s.validator.byNode.Store(key, found)
	}
	return found.(*definition)
}

func (s Server) definitionLike(crd *yaml.Node) *definition {
	fresh := &definition{sync.OnceValue(func() loadedCRD { return loadCRD(newDocument(crd, s.release)) })}
	found, _ := s.validator.byContent.LoadOrStore(inRelease[tree.Digest]{tree.DigestOf(crd), s.release}, fresh)
	return found.(*definition)
}

func loadCRD(doc *document) loadedCRD {
	k, _ := builtinKind(crdKind)
	obj, unread := k.decode(doc)
	crd := obj.(*apiextensions.CustomResourceDefinition)
	errs := slices.DeleteFunc(createErrors(k, crdKind, crd), namesCostlyRule)
	loaded := loadedCRD{crd: crd, unread: unread, errs: errs, served: map[string]func() *custom{}}
	// The first by path, since lines differ between copies.
	for _, problem := range doc.problems(unread, loaded.errs) {
		fault := fmt.Sprintf("the API server would refuse its CRD %s: %s: %s", crd.Name, problem.Field, problem.Text)
		if problem.Code != finding.UnknownField && (loaded.fault == "" || fault < loaded.fault) {
			loaded.fault = fault
		}
	}
	for _, version := range crd.Spec.Versions {
		if version.Served {
			loaded.served[version.Name] = sync.OnceValue(func() *custom { return compile(crd, version.Name) })
		}
	}
	return loaded
}

// namesCostlyRule finds the hints that come with the refusal of a schema whose rules cost
// too much together. Of rules that cost the same, the server names some by chance.
func namesCostlyRule(err *field.Error) bool {
	return strings.HasPrefix(err.Detail, "contributed to estimated rule cost total")
}

// problemsAt returns the CRD's own problems, at their places in one of its copies.
func (d *definition) problemsAt(doc *document) []finding.Finding {
	loaded := d.load()
	var unread []finding.Finding
	if len(loaded.unread) > 0 {
		k, _ := builtinKind(crdKind)
		_, unread = k.decode(doc)
	}
	return doc.problems(unread, loaded.errs)
}

// kindFor returns the version of the CRD that judges doc or, if there is none, the verdict.
func (d *definition) kindFor(doc *document) (kind, Verdict) {
	loaded := d.load()
	if loaded.fault != "" {
		return nil, Verdict{Problems: []finding.Finding{doc.locate("kind").problem(finding.InvalidCRD, loaded.fault)}}
	}
	if compiled := loaded.served[doc.kind.Version]; compiled != nil {
		return compiled(), Verdict{}
	}
	text := fmt.Sprintf("the CRD %s does not serve version %q; %s",
		loaded.crd.Name, doc.kind.Version, structs.Suggest(doc.kind.Version, slices.Collect(maps.Keys(loaded.served))))
	unserved := doc.locate("apiVersion").problem(finding.UnservedAPI, text)
	return nil, Verdict{Checked: true, Problems: []finding.Finding{unserved}}
}
