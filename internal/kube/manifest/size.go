package manifest

import (
	"encoding/base64"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// maxDataBytes is the most that the API server takes in the values of a Secret or a ConfigMap.
const maxDataBytes = 1 << 20

// CheckDataSize refuses a Secret or a ConfigMap whose values, decoded, are more than the API server takes.
func CheckDataSize(item *yaml.RNode) error {
	encoded, plain := "binaryData", "data"
	if IsSecret(item) {
		encoded, plain = "data", "stringData"
	} else if APIVersion(item) != "v1" || Kind(item) != "ConfigMap" {
		return nil
	}
	sizes := map[string]int{}
	for key, value := range tree.Pairs(tree.Get(item.YNode(), encoded)) {
		decoded, _ := base64.StdEncoding.DecodeString(tree.Text(value)) // the rest has no size
		sizes[key.Value] = len(decoded)
	}
	for key, value := range tree.Pairs(tree.Get(item.YNode(), plain)) {
		sizes[key.Value] = len(tree.Text(value))
	}
	total := 0
	for _, size := range sizes {
		total += size
	}
	if total > maxDataBytes {
		return tree.Errorf(item.YNode(), "", "the %s %s would hold %d bytes, and Kubernetes allows 1 MiB (%d)",
			Kind(item), Name(item), total, maxDataBytes)
	}
	return nil
}
