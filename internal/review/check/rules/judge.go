package rules

import (
	"cmp"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/kube/validate"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// verdictKey is all that the server's verdict depends on.
type verdictKey struct {
	content tree.Digest
	schema  validate.Schema
}

// judge returns the server's verdict on item. Its problems have no node and no line, since equal resources share them.
func (in *Inspection) judge(item *yaml.RNode) validate.Verdict {
	if !in.Server.HasCRD(item) { // a CRD says for itself which versions it serves
		if why := in.served.refusal(item); why != "" {
			unserved := finding.Finding{Code: finding.UnservedAPI, Field: "apiVersion", Text: why, Cause: why}
			if unknown.Of(item.YNode()).InText(why) {
				return validate.Verdict{Unknown: unknown.Count(item.YNode())}
			}
			return validate.Verdict{Problems: []finding.Finding{unserved}}
		}
	}
	key := verdictKey{tree.DigestOf(item.YNode()), in.Server.Schema(item)}
	return in.verdicts.Get(key, func() validate.Verdict {
		verdict := in.Server.Create(item)
		for _, list := range [][]finding.Finding{verdict.Problems, verdict.Warnings, verdict.Unapplied} {
			for i := range list {
				list[i].Node, list[i].Source.Line = nil, 0
			}
		}
		return verdict
	})
}

func (in *Inspection) judgeAll(items []*yaml.RNode) []validate.Verdict {
	verdicts := make([]validate.Verdict, len(items))
	parallel.Each(len(items), func(i int) { verdicts[i] = in.judge(items[i]) })
	return verdicts
}

// servedAPIs says which of Kubernetes' own APIs a cluster serves.
type servedAPIs struct {
	// release is 0 if the cluster's version is not given.
	release apis.Release
	// extra has those that the user has named, such as a beta that the cluster turns on.
	extra []string
}

// ServerOf returns a text that is the same for two clusters only if their API servers judge alike.
func (c *Checker) ServerOf(cluster model.Cluster) string { return fmt.Sprint(c.servedBy(cluster)) }

func (c *Checker) servedBy(cluster model.Cluster) servedAPIs {
	served := servedAPIs{extra: c.Options.APIVersions}
	if own, given := cluster.APIVersions(); given {
		served.extra = own
	}
	// A version that cannot be read is refused where it is given.
	served.release, _ = apis.ParseRelease(cmp.Or(cluster.KubeVersion(), c.Options.KubeVersion))
	return served
}

// refusal says why item's API is not served, or returns "".
func (s servedAPIs) refusal(item *yaml.RNode) string {
	apiVersion, kind := manifest.APIVersion(item), manifest.Kind(item)
	switch {
	case slices.Contains(s.extra, apiVersion+"/"+kind):
		return ""
	case s.release == 0 || slices.Contains(s.extra, apiVersion):
		return apis.Unknown(apiVersion, kind)
	default:
		return s.release.Unserved(apiVersion, kind)
	}
}
