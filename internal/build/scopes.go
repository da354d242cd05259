package build

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
)

// Definitions are CustomResourceDefinitions, read once for many builds.
type Definitions struct {
	items  []*yaml.RNode
	scopes kinds.Scopes
}

// DefinitionsOf reads crds.
func DefinitionsOf(crds []*yaml.RNode) Definitions { return Definitions{crds, kinds.ScopesOf(crds)} }

type groupKind struct{ group, kind string }

// scopeAnswers says, for each kind that a build has and does not define, whether it was taken as cluster-scoped.
type scopeAnswers map[groupKind]bool

func (d Definitions) answersFor(output *Output) scopeAnswers {
	answers, own := scopeAnswers{}, kinds.ScopesOf(output.Definitions)
	for _, item := range output.Items {
		if group, _ := manifest.GroupVersion(item); !own.Defines(group, manifest.Kind(item)) {
			answers[groupKind{group, manifest.Kind(item)}] = d.scopes.ClusterScoped(group, manifest.Kind(item))
		}
	}
	return answers
}

func (a scopeAnswers) holdWith(d Definitions) bool {
	for kind, clusterScoped := range a {
		if d.scopes.ClusterScoped(kind.group, kind.kind) != clusterScoped {
			return false
		}
	}
	return true
}
