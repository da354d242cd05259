package filters

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// WarnOfSyntax warns of valid YAML in documents, which were read from source, that may not mean what its author
// thinks. Admit does so for items; this is for other YAML, such as patches and values.
func (r *Record) WarnOfSyntax(source Source, resource ID, documents ...*yaml.Node) {
	for _, document := range documents {
		if document == nil {
			continue
		}
		for _, found := range slices.Concat(yamlio.DisputedKeys(document), yamlio.GluedKeys(document)) {
			found.Resource = resource
			r.Warn(source.Place(found))
		}
	}
}

// RefuseDisputed returns as faults the Warnings about input that tools read in different ways. Those wait among the
// Warnings until the configs are read, which may accept them.
func (r *Record) RefuseDisputed() error {
	var faults []error
	seen := map[[2]string]bool{} // an overlay's file is read once more as an item
	for _, warning := range r.Warnings {
		if key := [2]string{warning.Source.String(), warning.Text}; isDisputed(warning) && !seen[key] {
			warning.Severity, seen[key] = "", true
			faults = append(faults, warning)
		}
	}
	r.Warnings = r.Settled()
	return errors.Join(faults...)
}

// Settled returns the Warnings that RefuseDisputed would leave.
func (r *Record) Settled() []Message { return slices.DeleteFunc(slices.Clone(r.Warnings), isDisputed) }

func isDisputed(warning Message) bool {
	return warning.Code == finding.MergeKeyOrder && warning.Severity == finding.Error
}
