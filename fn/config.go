package fn

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/nodeoverride"
	"github.com/strata-krm/strata/filters/rename"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/yaml/structs"
)

// The type of a Config.
const (
	APIVersion = "strata.krm/v1alpha1"
	Kind       = "Strata"
)

// Config says how Strata changes the resources in its directory and below.
type Config struct {
	// APIVersion is strata.krm/v1alpha1.
	APIVersion string `json:"apiVersion"`
	// Kind is Strata.
	Kind string `json:"kind"`
	// Metadata names the config, and holds the annotations that hosts read.
	Metadata *yaml.Node `json:"metadata,omitempty"`
	// Spec holds the settings.
	Spec Spec `json:"spec,omitzero"`
}

// Spec holds the settings of a Config. Every field is optional.
type Spec struct {
	// GlobalScope makes the config reach every resource, wherever its file is.
	GlobalScope bool `json:"globalScope,omitempty"`
	// Cluster is the cluster that customizations are matched against. The --clusters flag overrides it.
	Cluster *Cluster `json:"cluster,omitempty"`
	// Source is a directory that the function renders and adds to its items. Only a functionConfig can set it.
	Source string `json:"source,omitempty"`
	// Files holds the text of files, such as an overlay's or fleet.yaml, by their paths in the bundle.
	Files map[string]string `json:"files,omitempty"`
	// TargetCustomizations are tried after those of fleet.yaml, and have the same form.
	TargetCustomizations []Customization `json:"targetCustomizations,omitempty"`
	// Overlays are applied after those that a customization selects.
	Overlays []string `json:"overlays,omitempty"`
	// Conf changes files in ConfigMaps and Secrets for every pod, by Kind/name/key or Kind/namespace/name/key.
	Conf *yaml.Node `json:"conf,omitempty"`
	// NodeOverrides holds the overrides of each DaemonSet, by its name or namespace/name.
	NodeOverrides map[string]nodeoverride.Overrides `json:"nodeOverrides,omitempty"`
	// Renames are applied all at once, and references follow them.
	Renames []rename.Rule `json:"renames,omitempty"`
	// NameReference adds fields that refer to resources by name, in kustomize's format.
	NameReference backref.NbrSlice `json:"nameReference,omitempty"`
	// DropInputs leaves configs and overlay files out of the function's answer. A host that writes in
	// place then deletes them.
	DropInputs bool `json:"dropInputs,omitempty"`
	// Warnings is default, strict (a warning fails the run) or lenient (a mistake that Fleet ignores is a warning).
	Warnings filters.Policy `json:"warnings,omitempty"`
	// Accept names the findings in the config's scope that are counted, not printed, and fail no run.
	Accept []filters.Acceptance `json:"accept,omitempty"`
	// Check makes the function say whether the API server would accept the result, as strata check does.
	Check bool `json:"check,omitempty"`
}

// MarshalJSON writes c as a Strata document.
func (c Config) MarshalJSON() ([]byte, error) { return structs.MarshalJSON(c) }

// UnmarshalJSON reads a Strata document. Unlike ParseConfig, it passes over unknown fields and validates nothing.
func (c *Config) UnmarshalJSON(text []byte) error { return structs.UnmarshalJSON(text, c) }

// MarshalJSON writes s as it stands in a Strata document.
func (s Spec) MarshalJSON() ([]byte, error) { return structs.MarshalJSON(s) }

// UnmarshalJSON reads s as it stands in a Strata document.
func (s *Spec) UnmarshalJSON(text []byte) error { return structs.UnmarshalJSON(text, s) }

// Cluster describes a cluster to customizations.
type Cluster struct {
	// Name is what clusterName matches.
	Name string `json:"name,omitempty"`
	// Labels are what clusterSelector matches.
	Labels map[string]string `json:"labels,omitempty"`
	// Groups are the cluster groups that the cluster is in.
	Groups []Group `json:"groups,omitempty"`
}

// Group is a group of clusters.
type Group struct {
	// Name is what clusterGroup matches.
	Name string `json:"name,omitempty"`
	// Labels are what clusterGroupSelector matches.
	Labels map[string]string `json:"labels,omitempty"`
}
