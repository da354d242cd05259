package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/structs"
)

// The annotations by which a Cluster says what its API server is.
const (
	KubeVersionAnnotation = "strata.krm/kube-version"
	APIVersionsAnnotation = "strata.krm/api-versions"
)

// DisplayNameLabel holds the name that Rancher shows for a cluster.
const DisplayNameLabel = "management.cattle.io/cluster-display-name"

// Cluster is what is known of a cluster. The zero value has no name and no labels.
type Cluster struct {
	Name, Namespace string
	// Estate is set if the project file has estates, in each of which a cluster may have this name.
	Estate              string
	Labels, Annotations map[string]string
	Groups              []Group
	// TemplateValues is the Cluster's spec.templateValues, or nil.
	TemplateValues *yaml.Node

	// File and Line say where the Cluster is written, if it comes from a clusters file.
	File string
	Line int
}

// Group is a group of clusters, such as a ClusterGroup of Fleet, that a cluster is in.
type Group struct {
	Name   string
	Labels map[string]string
}

// String returns "estate/namespace/name", less the parts that it does not have.
func (c Cluster) String() string {
	return strings.TrimSuffix(Qualified(c.Estate, Qualified(c.Namespace, c.Name)), "/")
}

// Qualified returns "namespace/name", or the name alone.
func Qualified(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "/" + name
}

// DisplayName returns the name that Rancher shows for the cluster, or "".
func (c Cluster) DisplayName() string { return c.Labels[DisplayNameLabel] }

// KubeVersion returns the version of Kubernetes that the cluster's annotation gives, or "".
func (c Cluster) KubeVersion() string { return strings.TrimSpace(c.Annotations[KubeVersionAnnotation]) }

// APIVersions returns the APIs that the cluster's annotation lists. An empty annotation is an empty list that is given.
func (c Cluster) APIVersions() (list []string, given bool) {
	text, given := c.Annotations[APIVersionsAnnotation]
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }), given
}

var apiVersion = regexp.MustCompile(`^([a-z0-9][-a-z0-9.]*/)?[a-z][a-z0-9-]*(/[A-Za-z][A-Za-z0-9-]*)?$`)

// CheckAPIVersion refuses text that cannot be an entry of a list of APIs.
func CheckAPIVersion(text string) error {
	if !apiVersion.MatchString(text) {
		return fmt.Errorf("%q is not GROUP/VERSION or GROUP/VERSION/KIND", text)
	}
	return nil
}

// FindCluster returns the one of clusters that has this name or display name. Its estate and its namespace
// may stand before a name.
func FindCluster(clusters []Cluster, name string) (Cluster, error) {
	var named, displayed []Cluster
	var known []string
	for _, cluster := range clusters {
		known = append(known, cmp.Or(cluster.Name, cluster.Estate))
		if slices.Contains([]string{
			cluster.Name, cluster.String(), Qualified(cluster.Namespace, cluster.Name), Qualified(cluster.Estate, cluster.Name),
		}, name) {
			named = append(named, cluster)
		} else if name == cluster.DisplayName() {
			displayed = append(displayed, cluster)
		}
	}
	if len(named) == 0 {
		named = displayed
	}
	switch len(named) {
	case 0:
		return Cluster{}, fmt.Errorf("there is no cluster %q; %s", name, structs.Suggest(name, known))
	case 1:
		return named[0], nil
	default:
		return Cluster{}, fmt.Errorf("%d clusters are called %q; choose one, such as %s or %s", len(named), name,
			named[0], named[1])
	}
}
