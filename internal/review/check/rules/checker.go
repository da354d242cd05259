package rules

import (
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/sys/memo"
)

// Options say what holds for every cluster. All are optional.
type Options struct {
	// KubeVersion and APIVersions hold for the clusters that do not state their own.
	KubeVersion string
	APIVersions []string
	// Namespace is that of the resources which state none. Without it they may be in any.
	Namespace string
	// Existing are the objects that the clusters have already, CRDs among them. They are not checked.
	Existing []*yaml.RNode
	// Partial is set if the user has picked some of the clusters, bundles or overlays.
	Partial bool
	// Catalogues have schemas for the kinds that have no CRD.
	Catalogues []validate.Catalogue
	// RequireSchemas makes an error of a resource that has no schema.
	RequireSchemas bool
}

// Checker is what the clusters of a run share. It remembers each verdict, so that a resource
// which several clusters get is judged once. It is safe for concurrent use.
type Checker struct {
	Options Options
	Rules   Registry

	validator    *validate.Validator
	verdicts     memo.Table[verdictKey, validate.Verdict]
	releaseSizes memo.Fallible[releaseKey, int]
	// memory is for remembered.
	memory sync.Map
}

// NewChecker returns a Checker with all rules. Nothing is prepared before it is needed.
func NewChecker(options Options) *Checker {
	return &Checker{Options: options, Rules: All(), validator: validate.New(options.Catalogues...)}
}
