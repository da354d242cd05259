package argocd

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/source/argocd/appset"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

const secretTypeLabel = "argocd.argoproj.io/secret-type"

// registration is a cluster Secret, less its credentials.
type registration struct {
	appset.Cluster
	id finding.ID
	at finding.Position
}

// registrationOf reports whether an object is a cluster Secret that can be read. An encrypted one cannot.
func registrationOf(o source.Object) (registration, bool) {
	metadata := tree.Get(o.Item.YNode(), "metadata")
	if o.ID.Group != "" || o.ID.Kind != "Secret" || tree.Text(metadata, "labels", secretTypeLabel) != "cluster" {
		return registration{}, false
	}
	name, _, nameErr := o.Entry("name")
	server, _, serverErr := o.Entry("server")
	project, _, _ := o.Entry("project")
	r := registration{id: o.ID, at: o.Source, Cluster: appset.Cluster{
		Name: name, Server: server, Project: project,
		Labels: textsOf(tree.Get(metadata, "labels")), Annotations: textsOf(tree.Get(metadata, "annotations")),
	}}
	delete(r.Annotations, "kubectl.kubernetes.io/last-applied-configuration") // it holds the credentials
	return r, nameErr == nil && serverErr == nil && server != "" && !strings.HasPrefix(server, "ENC[")
}

func textsOf(n *yaml.Node) map[string]string {
	texts := map[string]string{}
	for key, value := range tree.Pairs(n) {
		texts[key.Value] = tree.Text(value)
	}
	return texts
}

// clusterName is what Strata calls the cluster. Argo CD lets a Secret lack a name.
func (r registration) clusterName() string { return cmp.Or(r.Name, r.id.Name) }

func (r registration) isLocal() bool { return isLocal(r.Server) }

func isLocal(server string) bool { return strings.TrimRight(server, "/") == appset.InClusterServer }

// registry has the clusters that Argo CD knows.
type registry struct {
	// all is sorted by name, and has each name once.
	all              []registration
	byName, byServer map[string]*registration
	// home names the cluster that Argo CD runs in.
	home string
}

// newRegistry keeps the first of the registrations that have one name.
func newRegistry(found []registration) registry {
	r := registry{byName: map[string]*registration{}, byServer: map[string]*registration{}, home: appset.InClusterName}
	r.all = slices.Clone(found)
	slices.SortStableFunc(r.all, func(a, b registration) int { return cmp.Compare(a.clusterName(), b.clusterName()) })
	r.all = slices.CompactFunc(r.all, func(a, b registration) bool { return a.clusterName() == b.clusterName() })
	for i, c := range slices.Backward(r.all) {
		r.byName[c.clusterName()], r.byServer[strings.TrimRight(c.Server, "/")] = &r.all[i], &r.all[i]
		if c.isLocal() {
			r.home = c.clusterName()
		}
	}
	return r
}

// seenFrom returns the clusters for the generators of a set. Argo CD reads the Secrets of its own namespace,
// which is taken to be the set's if any Secret is there.
func (r registry) seenFrom(namespace string) (clusters []appset.Cluster) {
	isOwn := slices.ContainsFunc(r.all, func(c registration) bool { return c.id.Namespace == namespace })
	for _, c := range r.all {
		if !isOwn || c.id.Namespace == namespace || c.id.Namespace == "" {
			clusters = append(clusters, c.Cluster)
		}
	}
	return clusters
}

// resolve returns the name of a destination's cluster. Host is the cluster whose Argo CD reads the destination.
func (r registry) resolve(d destination, host string) (string, error) {
	const advice = "no cluster Secret in the output or in --clusters has "
	byName, byServer := r.byName[d.Name], r.byServer[strings.TrimRight(d.Server, "/")]
	var unknown finding.Finding
	switch {
	case (d.Name == "") == (d.Server == ""):
		return "", tree.Errorf(nil, "spec.destination", "needs a server or a name, and not both")
	case isLocal(d.Server), d.Name == appset.InClusterName && byName == nil:
		return host, nil
	case byName != nil || byServer != nil:
		return cmp.Or(byName, byServer).clusterName(), nil
	case d.Name != "":
		names := append(slices.Sorted(maps.Keys(r.byName)), appset.InClusterName)
		unknown = tree.Errorf(nil, "spec.destination.name", advice+"the name %q", d.Name).
			Suggesting(finding.NamesOf(names).Nearest(d.Name))
	default:
		unknown = tree.Errorf(nil, "spec.destination.server", advice+"the server %q", secret.HideLogins(d.Server))
	}
	return "", unknown.WithCode(finding.UnknownDestination)
}

// cluster describes a cluster by its Secret, whose annotations may give its version.
func (r registry) cluster(name string) model.Cluster {
	c := r.byName[name]
	if c == nil {
		return model.Cluster{Name: name}
	}
	described := model.Cluster{Name: name, Labels: maps.Clone(c.Labels), File: c.at.File, Line: c.at.Line}
	delete(described.Labels, secretTypeLabel)
	described.Annotations = maps.Clone(c.Annotations)
	maps.DeleteFunc(described.Annotations, func(key, _ string) bool { return !strings.HasPrefix(key, "strata.krm/") })
	return described
}
