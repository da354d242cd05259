package rules

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// sizeMargin is how far the estimate of a release's size may be off.
const sizeMargin = corev1.MaxSecretSize / 20

func releaseSize() Rule {
	return Rule{
		Code: "release-size", Severity: finding.Error, Varies: "error; warning within 5% of the limit",
		Doc: "Helm stores a release in one Secret, with the chart's files, the values and the manifests, and that " +
			"would be over 1 MiB when it is compressed",
		Remedy: "List the files that no template reads in `.helmignore` or, under Fleet, `.fleetignore`; " +
			"or split the bundle",
		OfBundle: true,
		Run: func(p *Pass) {
			for _, b := range p.Bundles {
				if len(b.Items) > 0 && isRelease(b) {
					reportReleaseSize(p, b)
				}
			}
		},
	}
}

// isRelease reports whether Helm installs a bundle, as it does a chart that has no known deployer.
func isRelease(b *render.Bundle) bool {
	return b.Lifecycle.Release != "" || !b.Lifecycle.IsKnown() && b.Style == model.Helm
}

// releaseKey is all that the size of a release depends on.
type releaseKey struct {
	run       *build.HelmRun
	style     model.Style
	deployer  string
	manifests tree.Digest
}

func reportReleaseSize(p *Pass, b *render.Bundle) {
	var manifests []*yaml.RNode
	all, plainSize := tree.List(), 0
	for _, item := range b.Items {
		if p.Result.Role(item) != model.InCRDsDir {
			manifests, all.Content = append(manifests, item), append(all.Content, item.YNode())
		}
	}
	tree.Walk(all, func(n *yaml.Node) { plainSize += len(n.Value) + len(n.HeadComment) + 1 })
	if b.Helm != nil {
		plainSize += b.Helm.Chart.FileBytes()
	}
	// Even data that cannot be compressed, and is there as a value or a file too, grows less than this.
	if 3*plainSize < corev1.MaxSecretSize {
		return
	}
	key := releaseKey{b.Helm, b.Style, b.Lifecycle.Deployer, tree.DigestOf(all)}
	size, err := p.releaseSizes.Get(key, func() (int, error) { return storedSize(b, manifests) })
	if err != nil || size < corev1.MaxSecretSize-sizeMargin { // what cannot be written has failed the render
		return
	}
	found := finding.Finding{
		Source: b.Source, Bundle: b.ID, Cause: b.ID,
		Text: fmt.Sprintf("Helm would store about %.2f MiB for this release, and a Secret holds 1 MiB",
			float64(size)/corev1.MaxSecretSize),
	}
	if size < corev1.MaxSecretSize+sizeMargin {
		found.Severity = finding.Warning
	}
	p.Report(found)
}

func storedSize(b *render.Bundle, manifests []*yaml.RNode) (int, error) {
	text, err := yamlio.Stream(manifests)
	if err != nil {
		return 0, err
	}
	stored := chart.Stored{Manifest: string(text)}
	switch {
	case b.Style == model.Plain:
		stored.Chart = chart.Wrapping(text).Chart
	case b.Helm != nil && !b.Lifecycle.IsKnown():
		stored.Chart, stored.Values = b.Helm.Chart.Without(b.Helm.HelmIgnores).Chart, b.Helm.Values.Given
	case b.Helm != nil:
		stored.Chart, stored.Values = b.Helm.Chart.Chart, b.Helm.Values.Given
	}
	return stored.Size(corev1.MaxSecretSize - sizeMargin)
}
