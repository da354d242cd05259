package manifest

import (
	"crypto/sha256"
	"encoding/hex"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

const accountAnnotation = "kubernetes.io/service-account.name"

// ContentHash returns the hash in a generated name. Users' clusters hold these
// names, so what it reads and how must never change: see docs/guides/renames.md.
func ContentHash(item *yaml.RNode) string {
	content := tree.Map()
	for key, value := range tree.Pairs(item.YNode()) {
		if key.Value != "apiVersion" && key.Value != "metadata" && key.Value != "status" {
			content.Content = append(content.Content, key, value)
		}
	}
	// This annotation is all the content that a token's Secret has.
	account := tree.Text(item.YNode(), "metadata", "annotations", accountAnnotation)
	if account != "" && IsSecret(item) {
		tree.Set(content, accountAnnotation, tree.String(account))
	}
	sum := sha256.Sum256([]byte(tree.JSON(content)))
	return hex.EncodeToString(sum[:5])
}

// IsImmutable reports whether item is a ConfigMap or a Secret whose content cannot change under its name.
func IsImmutable(item *yaml.RNode) bool {
	return tree.IsTrue(item.YNode(), "immutable")
}
