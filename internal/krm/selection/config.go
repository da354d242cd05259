package selection

import (
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/scope"
)

// Config is the part of a Strata document that must be known before overlays are applied.
type Config struct {
	// Item is the document, or nil.
	Item *yaml.RNode
	// Origin has no Path if the config is in no file. It then selects for all bundles.
	Origin filters.Origin

	spec spec
	node *yaml.Node
}

// spec has the fields of fn.Spec that selection reads.
type spec struct {
	GlobalScope bool `json:"globalScope"`
	Cluster     *struct {
		Name   string            `json:"name"`
		Labels map[string]string `json:"labels"`
		Groups []struct {
			Name   string            `json:"name"`
			Labels map[string]string `json:"labels"`
		} `json:"groups"`
	} `json:"cluster"`
	Source               string                   `json:"source"`
	Files                map[string]string        `json:"files"`
	TargetCustomizations []fleetapi.Customization `json:"targetCustomizations"`
	Overlays             []string                 `json:"overlays"`
	NameReference        backref.NbrSlice         `json:"nameReference"`
	Warnings             filters.Policy           `json:"warnings"`
	Accept               []filters.Acceptance     `json:"accept"`
}

// ReadConfig reads node, the spec of item. Both may be nil. With an error it returns what it
// could read. It passes over unknown fields: fn.ParseConfig reports all faults.
func ReadConfig(item *yaml.RNode, node *yaml.Node, origin filters.Origin) (*Config, error) {
	c := &Config{Item: item, Origin: origin, node: node}
	_, err := structs.DecodeLoosely(node, "spec", &c.spec)
	return c, errors.Join(err, fleetapi.Validate(c.spec.TargetCustomizations, "spec.targetCustomizations"))
}

// Scope returns what the config reaches.
func (c *Config) Scope() scope.Scope {
	if c.spec.GlobalScope {
		return scope.Of(c.Origin.Path).Global()
	}
	return scope.Of(c.Origin.Path)
}

// Scoped returns the acceptances of a config, limited to the findings in its scope.
func Scoped(acceptances []filters.Acceptance, within scope.Scope, config filters.Origin) []filters.Acceptance {
	acceptances = slices.Clone(acceptances)
	for i := range acceptances {
		acceptances[i].Config = config.Source
	}
	if dir := within.Dir(); dir != "." {
		// Messages may name files with a prefix, such as the directory on the command line.
		prefix, _ := strings.CutSuffix(config.Source.File, config.Path)
		for i := range acceptances {
			acceptances[i].Within = path.Join(prefix, dir)
		}
	}
	return acceptances
}

func (c *Config) isEverywhere() bool { return c.Origin.Path == "" }

// dir returns the directory that the config lies in, whatever it reaches.
func (c *Config) dir() string { return scope.Of(c.Origin.Path).Dir() }

// Selects reports whether the config has overlays, files or customizations.
func (c *Config) Selects() bool {
	return len(c.spec.Files)+len(c.spec.TargetCustomizations)+len(c.spec.Overlays) > 0
}

func (c *Config) namesOverlays() bool {
	return len(c.spec.Overlays) > 0 ||
		slices.ContainsFunc(c.spec.TargetCustomizations,
			func(c fleetapi.Customization) bool { return len(c.YAML.Overlays) > 0 })
}

// selectingNothing returns a copy of c that has no overlays, files or customizations.
func (c *Config) selectingNothing() *Config {
	copied := *c
	copied.spec.Files, copied.spec.TargetCustomizations, copied.spec.Overlays = nil, nil, nil
	return &copied
}

// sourceOf returns the place of a node of the spec. A spec that was not read from text has no lines.
func (c *Config) sourceOf(n *yaml.Node) filters.Source {
	if n == nil {
		return c.Origin.Source
	}
	return c.Origin.Source.At(n.Line)
}

func (c *Config) cluster() model.Cluster {
	cluster := model.Cluster{Name: c.spec.Cluster.Name, Labels: c.spec.Cluster.Labels}
	for _, group := range c.spec.Cluster.Groups {
		cluster.Groups = append(cluster.Groups, model.Group(group))
	}
	return cluster
}

func (c *Config) hasSameCluster(other *Config) bool {
	return tree.Equal(tree.Get(c.node, "cluster"), tree.Get(other.node, "cluster"))
}
