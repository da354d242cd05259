package manifest

import (
	"regexp"

	"github.com/strata-krm/strata/internal/finding"
)

// hashSuffix ends the names that hash renames give, and those of kustomize's generators, which avoid vowels.
var hashSuffix = regexp.MustCompile(`-([0-9a-f]{10}|[24-9bcdfghkmt]{10})$`)

// WithoutHash returns what a ConfigMap or a Secret is called whatever its content.
func WithoutHash(id finding.ID) finding.ID {
	if IsStore(id) {
		id.Name = hashSuffix.ReplaceAllString(id.Name, "")
	}
	return id
}

// IsStore reports whether id is that of a ConfigMap or a Secret.
func IsStore(id finding.ID) bool {
	return id.Group == "" && IsStoreKind(id.Kind)
}

// IsStoreKind is IsStore for a kind whose group is not known, or does not matter.
func IsStoreKind(kind string) bool {
	return kind == "ConfigMap" || kind == "Secret"
}
