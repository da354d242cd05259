package argocd

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/source"
)

// nameOf tells an Application or a set from all others of the repository.
func (w *walk) nameOf(o object) string {
	if o.host == w.registry.home {
		return o.id.String()
	}
	return o.id.String() + " on " + o.host
}

// ownershipByParent ties an Application or a set to the Application that deploys it. A parent that does not prune
// by itself is taken to do so one day, unless another has the object by then.
func ownershipByParent(o object) source.Ownership {
	parent, item := o.from, yaml.NewRNode(o.document)
	if parent.ID == rootID {
		return source.Ownership{}
	}
	_, waits := parent.Lifecycle.Does(model.KeptIfDropped, item, model.Ordinary)
	tie := source.Ownership{Owner: parent.Object, Prunes: !waits}
	if why, stays := parent.Lifecycle.Does(model.KeptIfRemoved, item, model.Ordinary); stays {
		tie.OutlivesOwner = fmt.Sprintf("%s outlives %s (%s)", o.id, parent.Object, why)
	}
	return tie
}

// ownershipOf ties an Application to its set, or else to its parent.
func (w *walk) ownershipOf(a *application) source.Ownership {
	if a.set == nil {
		return ownershipByParent(a.object)
	}
	tie := source.Ownership{Owner: w.nameOf(a.set.object), Prunes: true}
	if a.set.keepsApplications {
		tie.OutlivesDrop = "its ApplicationSet does not delete Applications"
		// Kubernetes collects them with the set, unless the finalizer gives the controller time to disown them.
		if a.set.hasFinalizer() {
			tie.OutlivesOwner = tie.OutlivesDrop
		}
	}
	return tie
}
