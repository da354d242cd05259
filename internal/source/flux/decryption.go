package flux

import (
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// refuseEncrypted is the step of a Kustomization that has no spec.decryption.
type refuseEncrypted struct{ Kustomization finding.ID }

func (s refuseEncrypted) Run(job *build.Job) error {
	for _, item := range job.Items {
		if manifest.IsSecret(item) && tree.Get(item.YNode(), "sops") != nil &&
			tree.Text(item.YNode(), "metadata", "annotations", kustomizeGroup+"/decrypt") != "disabled" {
			job.Record.Warn(source.Rejection(job.Record.Messagef(item, "",
				"is encrypted with SOPS, and %s has no spec.decryption, so Flux refuses all of it", s.Kustomization),
				finding.NoDecryption))
		}
	}
	return nil
}
