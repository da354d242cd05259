// Package fleetapi reads Fleet's formats, fleet.yaml and the cluster inventory,
// and works out which options a bundle has on a cluster. It renders nothing.
package fleetapi

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
)

// IsConfigFile reports whether a file of this base name makes its directory a bundle.
func IsConfigFile(name string) bool { return name == "fleet.yaml" || name == "fleet.yml" }

// Config is a fleet.yaml. The zero value is that of a bundle which has none.
type Config struct {
	// Name replaces the bundle's name, from which the release name is made.
	Name string `json:"name,omitempty"`
	Options
	// TargetCustomizationMode is FirstMatch, the default, or AllMatches.
	TargetCustomizationMode string `json:"targetCustomizationMode,omitempty"`
	// Targets is the older name of TargetCustomizations. Its entries are tried first.
	Targets []Customization `json:"targets,omitempty"`
	// TargetCustomizations change the options for the clusters that they match.
	TargetCustomizations []Customization `json:"targetCustomizations,omitempty"`
	// OverrideTargets replaces the GitRepo's list of the clusters that get the bundle.
	OverrideTargets []Target `json:"overrideTargets,omitempty"`

	// Labels are put on Fleet's Bundle object, not on resources.
	Labels *yaml.Node `json:"labels,omitempty"`
	// Paused holds back Fleet's rollout, and does not change what is rendered.
	Paused *yaml.Node `json:"paused,omitempty"`
	// RolloutStrategy paces Fleet's rollout, and does not change what is rendered.
	RolloutStrategy *yaml.Node `json:"rolloutStrategy,omitempty"`
	// DependsOn orders Fleet's rollout, and does not change what is rendered.
	DependsOn *yaml.Node `json:"dependsOn,omitempty"`
	// ImageScans make Fleet commit new image tags, and do not change what is rendered.
	ImageScans *yaml.Node `json:"imageScans,omitempty"`

	appended int // how many Strata configs have added customizations
	repo     *GitRepo
	// optionsFile is the file that a GitRepo's spec.bundles names in place of fleet.yaml, or "".
	optionsFile string
	notes       []finding.Finding // from reading the file
}

// The values of TargetCustomizationMode.
const (
	FirstMatch = "FirstMatch"
	AllMatches = "AllMatches"
)

// Customization is an entry of targetCustomizations in Fleet's fleet.yaml. It changes a bundle's
// options for the clusters that meet all of its criteria. With no criteria it matches no cluster.
type Customization struct {
	Target
	Options
	// DoNotDeploy leaves the bundle out for the clusters that match.
	DoNotDeploy bool `json:"doNotDeploy,omitempty"`

	config Place
}

// Target picks clusters. All of its criteria must hold; with none, it matches no cluster.
type Target struct {
	// Name labels the entry in messages.
	Name string `json:"name,omitempty"`
	// ClusterName is the cluster's name, or its display name in Rancher.
	ClusterName string `json:"clusterName,omitempty"`
	// ClusterSelector tests the cluster's labels; {} matches every cluster.
	ClusterSelector *Selector `json:"clusterSelector,omitempty"`
	// ClusterGroup names a group that the cluster is in.
	ClusterGroup string `json:"clusterGroup,omitempty"`
	// ClusterGroupSelector tests the labels of a group that the cluster is in.
	ClusterGroupSelector *Selector `json:"clusterGroupSelector,omitempty"`

	Line int `json:"-"`
}

// Options say how a bundle is rendered.
type Options struct {
	// Namespace moves every resource into this namespace, and forbids cluster-scoped ones.
	Namespace string `json:"namespace,omitempty"`
	// DefaultNamespace is the namespace of the resources that name none.
	DefaultNamespace string `json:"defaultNamespace,omitempty"`
	// YAML holds the options of a bundle of plain manifests.
	YAML YAML `json:"yaml,omitzero"`
	// Kustomize holds the options of a bundle with a kustomization.
	Kustomize Kustomize `json:"kustomize,omitzero"`
	// Helm holds the options of a bundle with a chart.
	Helm *Helm `json:"helm,omitempty"`

	// ServiceAccount is who Fleet installs as. It does not change what is rendered.
	ServiceAccount *yaml.Node `json:"serviceAccount,omitempty"`
	// CreateNamespace lets Fleet create the namespace. It does not change what is rendered.
	CreateNamespace *yaml.Node `json:"createNamespace,omitempty"`
	// DeleteNamespace lets Fleet delete the namespace. It does not change what is rendered.
	DeleteNamespace *yaml.Node `json:"deleteNamespace,omitempty"`
	// NamespaceLabels are put on the namespace by Fleet. They do not change what is rendered.
	NamespaceLabels *yaml.Node `json:"namespaceLabels,omitempty"`
	// NamespaceAnnotations are put on the namespace by Fleet. They do not change what is rendered.
	NamespaceAnnotations *yaml.Node `json:"namespaceAnnotations,omitempty"`
	// ForceSyncGeneration makes Fleet install again. It does not change what is rendered.
	ForceSyncGeneration *yaml.Node `json:"forceSyncGeneration,omitempty"`
	// Diff lists drift that Fleet accepts. It does not change what is rendered.
	Diff *yaml.Node `json:"diff,omitempty"`
	// Ignore lists conditions that Fleet does not wait for. It does not change what is rendered.
	Ignore *yaml.Node `json:"ignore,omitempty"`
	// CorrectDrift makes Fleet undo changes on the cluster. It does not change what is rendered.
	CorrectDrift *yaml.Node `json:"correctDrift,omitempty"`
	// KeepResources stops Fleet from deleting resources. It does not change what is rendered.
	KeepResources *yaml.Node `json:"keepResources,omitempty"`
	// DeleteCRDResources lets Fleet delete CRDs. It does not change what is rendered.
	DeleteCRDResources *yaml.Node `json:"deleteCRDResources,omitempty"`
	// DownstreamResources are copied to the cluster by Fleet. They do not change what is rendered.
	DownstreamResources *yaml.Node `json:"downstreamResources,omitempty"`

	node *yaml.Node // where these were read from, for the lines of single values; may be nil
}

// YAML holds the options of a bundle of plain manifests.
type YAML struct {
	// Overlays names directories under overlays/, applied in order after those already selected.
	Overlays []string `json:"overlays,omitempty"`
}

// Kustomize holds the options of a bundle with a kustomization.
type Kustomize struct {
	// Dir is the directory of the kustomization to build, inside the bundle.
	Dir string `json:"dir,omitempty"`
}

// Helm holds the options of a bundle with a chart.
type Helm struct {
	// Chart is a directory in the bundle, a chart of Repo, an oci:// reference or the URL of an archive.
	Chart string `json:"chart,omitempty"`
	// Repo is the URL of a chart repository, or an oci:// reference.
	Repo string `json:"repo,omitempty"`
	// Version is a version of a remote chart, or a range of them.
	Version string `json:"version,omitempty"`
	// ReleaseName replaces the name that is made from the bundle's path.
	ReleaseName string `json:"releaseName,omitempty"`
	// Values are merged over the chart's defaults. They may hold ${ } templates.
	Values *yaml.Node `json:"values,omitempty"`
	// ValuesFiles are files in the bundle that are merged over Values, in order.
	ValuesFiles []string `json:"valuesFiles,omitempty"`
	// TemplateValues are ${ } templates, each of which gives one top-level value as YAML.
	TemplateValues map[string]string `json:"templateValues,omitempty"`
	// ValuesFrom names ConfigMaps and Secrets whose values are merged last.
	ValuesFrom []ValuesFrom `json:"valuesFrom,omitempty"`
	// DisablePreProcess leaves ${ } in values as it is written.
	DisablePreProcess bool `json:"disablePreProcess,omitempty"`
	// SkipSchemaValidation does not check values against the chart's schema.
	SkipSchemaValidation bool `json:"skipSchemaValidation,omitempty"`
	// DisableDependencyUpdate uses only the dependencies that are in the chart's charts/ directory.
	DisableDependencyUpdate bool `json:"disableDependencyUpdate,omitempty"`

	// DisableDNS turns off getHostByName in Fleet. In Strata it is always off.
	DisableDNS *yaml.Node `json:"disableDNS,omitempty"`
	// TimeoutSeconds bounds Fleet's install. It does not change what is rendered.
	TimeoutSeconds *yaml.Node `json:"timeoutSeconds,omitempty"`
	// Force lets Fleet replace resources. It does not change what is rendered.
	Force *yaml.Node `json:"force,omitempty"`
	// TakeOwnership lets Fleet adopt resources. It does not change what is rendered.
	TakeOwnership *yaml.Node `json:"takeOwnership,omitempty"`
	// MaxHistory bounds the releases that Fleet keeps. It does not change what is rendered.
	MaxHistory *yaml.Node `json:"maxHistory,omitempty"`
	// WaitForJobs makes Fleet wait for Jobs. It does not change what is rendered.
	WaitForJobs *yaml.Node `json:"waitForJobs,omitempty"`
	// Atomic makes Fleet roll back a failed install. It does not change what is rendered.
	Atomic *yaml.Node `json:"atomic,omitempty"`
}

// ValuesFrom names an object on the cluster that holds Helm values.
type ValuesFrom struct {
	// ConfigMapKeyRef names a key of a ConfigMap.
	ConfigMapKeyRef *KeyRef `json:"configMapKeyRef,omitempty"`
	// SecretKeyRef names a key of a Secret.
	SecretKeyRef *KeyRef `json:"secretKeyRef,omitempty"`
}

// KeyRef names a key of a ConfigMap or a Secret.
type KeyRef struct {
	// Name is the object's name.
	Name string `json:"name"`
	// Namespace is the object's namespace; by default, the release's.
	Namespace string `json:"namespace,omitempty"`
	// Key is the key that holds the values; by default, values.yaml.
	Key string `json:"key,omitempty"`

	Line int `json:"-"`
}
