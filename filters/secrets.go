package filters

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/secret"
)

// NoteSecrets records values that were taken out of a Secret, and so may turn up in any resource or message.
func (r *Record) NoteSecrets(values ...string) { r.secrets = append(r.secrets, values...) }

// Secrets returns the noted values, and those keys of the Secrets among items that may be pieces of a value.
func (r *Record) Secrets(items []*yaml.RNode) []string {
	values := slices.Clone(r.secrets)
	for _, item := range items {
		values = append(values, secret.StrayKeysOf(item)...)
	}
	return values
}

// HideSecrets takes the Secrets of items out of the record's messages, and returns err without them.
func (r *Record) HideSecrets(items []*yaml.RNode, err error) error {
	secrets := secret.Of(r.Secrets(items)...)
	for _, messages := range [][]Message{r.Warnings, r.Accepted, r.Notes} {
		for i, message := range messages {
			messages[i] = secrets.HideInFinding(message)
		}
	}
	return secrets.HideInError(err)
}
