package flux

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// controllers says where a cluster's Flux departs from the newest. Only its Deployments can show that.
type controllers struct {
	// lenient makes an unset variable empty.
	lenient bool
	// replacesImages puts an entry of spec.images in the place of the kustomization's own, and does not merge the two.
	replacesImages bool
	// helm3 applies on the client, and keeps hooks from post-renderers.
	helm3 bool
}

func controllersAmong(objects map[finding.ID][]source.Object) (found controllers) {
	container := func(name string) *yaml.Node {
		id := finding.ID{Group: "apps", Kind: "Deployment", Namespace: bootstrapName, Name: name}
		for _, deployment := range objects[id] {
			for _, first := range tree.Items(deployment.Item.YNode(), "spec", "template", "spec", "containers") {
				return first
			}
		}
		return nil
	}
	kustomize, helm := container("kustomize-controller"), container("helm-controller")
	found.lenient = hasGate(kustomize, "StrictPostBuildSubstitutions=false") ||
		isBefore(kustomize, "1.9.0") && !hasGate(kustomize, "StrictPostBuildSubstitutions=true")
	found.replacesImages = isBefore(kustomize, "1.9.4")
	found.helm3 = hasGate(helm, "UseHelm3Defaults=true") || isBefore(helm, "1.5.0")
	return found
}

func hasGate(container *yaml.Node, gate string) bool {
	return slices.ContainsFunc(tree.Items(container, "args"), func(arg *yaml.Node) bool {
		gates, isGates := strings.CutPrefix(arg.Value, "--feature-gates=")
		return isGates && slices.Contains(strings.Split(gates, ","), gate)
	})
}

func isBefore(container *yaml.Node, version string) bool {
	image, _, _ := strings.Cut(tree.Text(container, "image"), "@")
	tag, err := semver.NewVersion(image[strings.LastIndex(image, ":")+1:])
	return err == nil && tag.LessThan(semver.MustParse(version))
}

// implyControllers lets references name the Services of Flux itself, which an installer may keep out of git.
func (c *cluster) implyControllers(root *node) {
	shared := *root.Bundle // a root's is in the plans of all rounds
	root.Bundle, shared.Implied = &shared, slices.Clip(shared.Implied)
	for _, name := range []string{"notification-controller", "source-controller", "webhook-receiver"} {
		c.imply(root, finding.ID{Kind: "Service", Namespace: bootstrapName, Name: name})
	}
}
