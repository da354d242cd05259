package chart

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/strata-krm/strata/internal/kube/apis"
)

// Cluster is what a chart can learn of where it is installed. The zero value has the newest version and no add-ons.
type Cluster struct {
	KubeVersion string
	// APIs has those that Kubernetes itself does not serve, such as example.com/v1 and example.com/v1/Widget.
	APIs []string
	// Lookup is nil for a deployer that does not let charts look anything up.
	Lookup Lookup
	Draw   Draw
}

// CheckKubeVersion refuses text that is not a version of Kubernetes.
func CheckKubeVersion(version string) error {
	_, err := Cluster{KubeVersion: version}.capabilities(nil)
	return err
}

// capabilities adds own, the APIs of a chart's crds/, which Helm installs before it asks the cluster.
func (c Cluster) capabilities(own []string) (*common.Capabilities, error) {
	version := cmp.Or(c.KubeVersion, "v"+apis.Newest.String())
	if strings.Count(version, ".") == 1 {
		version += ".0"
	}
	parsed, err := common.ParseKubeVersion(version)
	release, releaseErr := apis.ParseRelease(version)
	if err != nil || releaseErr != nil {
		return nil, errors.New("not a version of Kubernetes, such as 1.33.0")
	}
	all := slices.Concat(release.Served(), c.APIs, own)
	slices.Sort(all)
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion, capabilities.APIVersions = *parsed, slices.Compact(all)
	return capabilities, nil
}

// HoldOn reports whether a cluster would give the same answers, and so the same render.
func (r Reads) HoldOn(cluster Cluster) bool {
	if cluster.KubeVersion != r.kubeVersion || r.random && cluster.Draw != r.draw {
		return false
	}
	for wanted, found := range r.lookups {
		if !sameObjects(found, cluster.Lookup.find(wanted)) {
			return false
		}
	}
	if r.wholeList {
		other, _ := cluster.capabilities(r.own) // the version has served before
		return slices.Equal(other.APIVersions, r.apis)
	}
	for api := range r.asked {
		has := slices.Contains(r.builtIn, api) || slices.Contains(r.own, api) || slices.Contains(cluster.APIs, api)
		if has != slices.Contains(r.apis, api) {
			return false
		}
	}
	return true
}

// MissingAddOns lists the APIs that the chart asked for and did not get, less those of Kubernetes
// itself, whose absence is known, and those by which charts tell what platform they are on.
func (r Reads) MissingAddOns() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.asked)), func(api string) bool {
		group, _, _ := strings.Cut(api, "/")
		inGroup := func(other string) bool { return strings.HasPrefix(other, group+"/") }
		below := func(domain string) bool { return strings.HasSuffix("."+group, "."+domain) }
		return slices.Contains(r.apis, api) || !strings.Contains(group, ".") ||
			slices.ContainsFunc(common.DefaultVersionSet, inGroup) ||
			slices.ContainsFunc(apis.Newest.Served(), inGroup) ||
			slices.ContainsFunc([]string{"openshift.io", "gke.io", "cloud.google.com"}, below)
	})
}
