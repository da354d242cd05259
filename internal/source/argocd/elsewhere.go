package argocd

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// OnlyBootstraps reports whether a guess has kustomizations for roots, whose Applications are all for other
// repositories. The Applications that deploy this one are then kept there.
func OnlyBootstraps(scan *source.Scan, guess source.Guess) bool {
	isOther := func(root string) bool { return scan.Kustomizations[root] == nil }
	if len(guess.URLs) > 0 || slices.ContainsFunc(guess.Globs, isOther) {
		return false
	}
	var namesAny, mayNameThis bool
	for _, found := range scan.Find(group) {
		tree.Walk(found.Item.YNode(), func(n *yaml.Node) {
			if url := tree.Text(n, "repoURL"); url != "" {
				namesAny, mayNameThis = true, mayNameThis || scan.IsThis(url) || strings.Contains(url, "{{")
			}
		})
	}
	return namesAny && !mayNameThis
}

// missesOverlays reports whether no Application names most of the overlays. Of a set, or of a holder that fails,
// only a render could tell.
func missesOverlays(scan *source.Scan, holders []holder) bool {
	isSet := func(id finding.ID) bool { return id.Kind == "ApplicationSet" }
	if slices.ContainsFunc(holders, func(h holder) bool { return h.fails() || slices.ContainsFunc(h.ids, isSet) }) {
		return false
	}
	var named, missed int
	for dir := range scan.Kustomizations {
		switch {
		case scan.IsIncluded(dir) || source.ClusterSegments(dir) == nil:
		case slices.ContainsFunc(holders, func(h holder) bool { return h.Path == dir || h.deploysDir(dir) }):
			named++
		default:
			missed++
		}
	}
	return missed > 2*max(named, 1)
}
