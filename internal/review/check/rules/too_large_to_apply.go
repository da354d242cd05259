package rules

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

func tooLargeToApply() Rule {
	return Rule{
		Code: "too-large-to-apply", Severity: finding.Error, Local: true,
		Doc: "A resource is over 256 KiB, and its deployer applies on the client, as Argo CD does by default. " +
			"The copy that this keeps in an annotation does not fit",
		Remedy: "Give the Application, or the resource, the sync option `ServerSideApply=true`",
		Run: func(p *Pass) {
			for _, r := range p.Resources {
				if !keepsAppliedCopy(p, r) {
					continue
				}
				if size := annotationsWhenApplied(r.Item.YNode()); size > validation.TotalAnnotationSizeLimitB {
					p.Report(p.At(r, r.Item.YNode(), "is too large for %s to apply on the client, which copies it "+
						"into an annotation of at most 256 KiB; add the sync option ServerSideApply=true",
						r.Bundle.Lifecycle.Deployer))
				}
			}
		},
	}
}

// keepsAppliedCopy reports whether the deployer sends a resource as `kubectl apply` does. Helm never does.
func keepsAppliedCopy(p *Pass, r *Resource) bool {
	l := r.Bundle.Lifecycle
	if !l.IsKnown() || l.Release != "" || l.ServerSide {
		return false
	}
	_, isSentOtherwise := l.Does(model.AppliedServerSide|model.Replaced|model.NotCreated, r.Item, p.Result.Role(r.Item))
	return !isSentOtherwise
}

func annotationsWhenApplied(document *yaml.Node) int {
	text, _ := json.Marshal(tree.Value(document)) // it holds only what JSON can
	size := len("kubectl.kubernetes.io/last-applied-configuration") + len(text)
	for key, value := range tree.Pairs(tree.Get(document, "metadata", "annotations")) {
		size += len(key.Value) + len(value.Value)
	}
	return size
}
