package flux

import (
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/kinds"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// slips names what keeps a Kustomization from being applied, and what no schema at hand would show.
func (c *cluster) slips() (findings []finding.Finding) {
	scopes := c.scopes()
	for _, n := range c.nodes {
		if n.object.is(helmGroup, "HelmRelease") { // Helm fills in the release's namespace
			continue
		}
		b := c.built[n.ID]
		for _, item := range b.Items {
			id := manifest.IDOf(item)
			if id.Namespace == "" && host.IsResource(item) && scopes.NeedsNamespace(id.Group, id.Kind) {
				findings = append(findings, c.objectOf(b, item).messagef(nil,
					"has no namespace, and its Kustomization no targetNamespace, so Flux cannot apply it").WithCode(finding.NoNamespace))
			}
			if strings.HasSuffix(id.Group, ".toolkit.fluxcd.io") && !scopes.Defines(id.Group, id.Kind) {
				findings = append(findings, misspeltFields(c.objectOf(b, item))...)
			}
		}
	}
	return findings
}

func (c *cluster) scopes() kinds.Scopes {
	definitions := slices.Clone(c.Build.Definitions)
	for _, n := range c.nodes {
		definitions = append(definitions, manifest.CRDsAmong(c.built[n.ID].Items)...)
	}
	return kinds.ScopesOf(definitions)
}

// misspeltFields is for a cluster whose installer keeps Flux's CRDs out of git. A later Flux may have more fields,
// so a key counts only if it is near one that the object lacks.
func misspeltFields(o object) (findings []finding.Finding) {
	for _, section := range sectionsOf(o.ID.Kind) {
		parent, fields := o.get(strings.Fields(section.keys)...), strings.Fields(section.fields)
		for key, value := range tree.Pairs(parent) {
			if slices.Contains(fields, key.Value) {
				continue
			}
			if meant := finding.NamesOf(fields).Nearest(key.Value); meant != "" && tree.Get(parent, meant) == nil {
				findings = append(findings, o.messagef(value, "unknown field").Suggesting(meant).WithCode(finding.UnknownField))
			}
		}
	}
	return findings
}

// section has the fields of a map, and the keys that lead to it from the spec. Spaces part both.
type section struct{ keys, fields string }

// sectionsOf returns the maps in which a misspelt key would change what Strata renders.
func sectionsOf(kind string) []section {
	const (
		common    = "interval suspend timeout "
		deploying = common + "commonMetadata dependsOn healthCheckExprs kubeConfig serviceAccountName targetNamespace "
		fetching  = common + "provider secretRef url "
		reference = "apiVersion kind name namespace"
	)
	switch kind {
	case "Kustomization":
		return []section{
			{"", deploying + "buildMetadata components decryption deletionPolicy force healthChecks ignore " +
				"ignoreMissingComponents images namePrefix nameSuffix patches path postBuild prune retryInterval sourceRef wait"},
			{"postBuild", "substitute substituteFrom substituteStrategy"},
			{"sourceRef", reference},
		}
	case "HelmRelease":
		return []section{
			{"", deploying + "chart chartRef driftDetection install maxHistory persistentClient postRenderStrategy " +
				"postRenderers releaseName rollback storageNamespace test uninstall upgrade values valuesFrom waitStrategy"},
			{"chart spec", "chart ignoreMissingValuesFiles interval reconcileStrategy sourceRef valuesFile valuesFiles verify version"},
			{"chart spec sourceRef", reference},
			{"chartRef", reference},
		}
	case "GitRepository":
		return []section{
			{"", fetching + "ignore include proxySecretRef recurseSubmodules ref serviceAccountName sparseCheckout verify"},
			{"ref", "branch commit name semver tag"},
		}
	case "OCIRepository":
		return []section{
			{"", fetching + "certSecretRef ignore insecure layerSelector proxySecretRef ref serviceAccountName verify"},
			{"ref", "digest semver semverFilter tag"},
		}
	case "HelmRepository":
		return []section{{"", fetching + "accessFrom certSecretRef insecure passCredentials type"}}
	default:
		return nil
	}
}
