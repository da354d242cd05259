package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// WarnOfSyntax warns of valid YAML in documents, which were read from source, that may not mean what its author
// thinks. Admit does so for items; this is for other YAML, such as patches and values.
func (r *Record) WarnOfSyntax(source Source, resource ID, documents ...*yaml.Node) {
	warn := func(code string, warnings []finding.Finding) {
		for _, warning := range warnings {
			r.Warn(source.At(warning.Source.Line).Messagef(resource, "", "%s", warning.Text).WithCode(code))
		}
	}
	for _, document := range documents {
		if document != nil {
			warn(finding.MergeKeyOrder, yamlio.DisputedKeys(document))
			warn(finding.NoBreakSpace, yamlio.GluedKeys(document))
		}
	}
}
