package rules

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// suspects leaves out the resources that are valid because one of the same shape is.
func (in *Inspection) suspects(resources []*Resource) []*Resource {
	forHost := map[*yaml.RNode]bool{}
	for _, variant := range in.Result.Record.Variants {
		forHost[variant.Item] = variant.Host != ""
	}
	var samples []*yaml.RNode
	sampleOf := make([]int, len(resources))
	known := map[shape]int{}
	for i, r := range resources {
		s := in.shapeOf(r.Item, forHost[r.Item])
		if _, seen := known[s]; !seen {
			known[s], samples = len(samples), append(samples, r.Item)
		}
		sampleOf[i] = known[s]
	}
	verdicts := in.judgeAll(samples)
	var suspects []*Resource
	for i, r := range resources {
		if len(in.problemsOf(r, verdicts[sampleOf[i]])) > 0 {
			suspects = append(suspects, r)
		}
	}
	return suspects
}

// shape is equal for copies that differ only in what the node override stage writes and checks
// itself: names, a host's affinity, and the text and size of files.
type shape struct {
	original *yaml.RNode
	edits    tree.Digest
}

func (in *Inspection) shapeOf(item *yaml.RNode, forHost bool) shape {
	kind, secretType := manifest.Kind(item), tree.Text(item.YNode(), "type")
	holdsAnyText := kind == "ConfigMap" || kind == "Secret" && (secretType == "" || secretType == "Opaque")
	original := in.History.OriginalOf(item)
	if original == nil || !forHost && !holdsAnyText {
		return shape{original: item}
	}
	edits := tree.List()
	for _, field := range in.History.Recent(item)[0].Fields {
		if field.Line > 0 {
			edits.Content = append(edits.Content, tree.String(field.Path))
		}
		if field.Line > 0 && forHost {
			edits.Content = append(edits.Content, field.New)
		}
	}
	return shape{original, tree.DigestOf(edits)}
}
