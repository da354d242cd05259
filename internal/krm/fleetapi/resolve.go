package fleetapi

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Place is a line of fleet.yaml or of a Strata config.
type Place struct {
	// Config is 0 for fleet.yaml, and n for the config of the nth call of Append.
	Config int
	Line   int
	// in is the text of the Strata config.
	in finding.Position
}

// FromStrata reports whether the place is in a Strata config, which Fleet does not read.
func (p Place) FromStrata() bool { return p.Config > 0 }

// warning returns one at p. The caller places those in fleet.yaml.
func (p Place) warning(field tree.Path, text, code string) finding.Finding {
	return p.in.At(p.Line).Messagef(finding.ID{}, string(field), "%s", text).WithCode(code)
}

// at returns another line of the same text.
func (p Place) at(line int) Place {
	p.Line = line
	return p
}

// Setting is an option's value and the place that gave it.
type Setting struct {
	Value string
	Place
}

// Overlay is a selected overlay and the place that selected it.
type Overlay struct {
	Name string
	Place
}

// Resolution is what a bundle's options come to on one cluster.
type Resolution struct {
	// Deploy is false if the cluster does not get the bundle, and Reason then says why.
	Deploy bool
	Reason string

	Namespace, DefaultNamespace Setting
	Overlays                    []Overlay
	KustomizeDir                Setting
	Helm                        HelmOptions

	// Applied numbers the customizations that were merged, as in Verdicts.
	// Clusters for which Deploy and Applied are the same have the same options.
	Applied []int
	// Warnings say where Fleet would come to other options.
	Warnings []finding.Finding

	config  Config
	cluster model.Cluster
}

// HelmOptions are the merged options of a chart.
type HelmOptions struct {
	Chart, Repo, Version, ReleaseName Setting
	// Values has the bundle's own values first, and then those of each applied customization.
	Values         []Values
	TemplateValues map[string]Setting
	ValuesFrom     []ValuesObject

	DisablePreProcess, SkipSchemaValidation, DisableDependencyUpdate bool
}

// Values are one layer of Helm values: inline ones, which may be nil, and the files that are merged over them.
type Values struct {
	Inline *yaml.Node
	Files  []Setting
	Place
}

// ValuesObject is a key of a ConfigMap or a Secret that holds Helm values. Namespace and Key may be empty.
type ValuesObject struct {
	Kind, Namespace, Name, Key string
	Place
}

// Verdict says how one customization fared on a cluster.
type Verdict struct {
	// Name is the customization's name, or else its place in its list, such as "#2".
	Name string
	Place
	// Matched says whether its criteria hold, and Applied whether its options were used.
	Matched, Applied bool
	// Reason says why it was not applied.
	Reason string
}

// Resolve merges the options that cluster gets.
func (c Config) Resolve(cluster model.Cluster) Resolution {
	r := Resolution{config: c, cluster: cluster}
	r.Reason = c.exclusion(&cluster)
	r.merge(&c.Options, Place{})
	for i := 0; i < c.count() && r.Reason == ""; i++ {
		customization := c.customization(i)
		if !customization.matches(&cluster) {
			continue
		}
		r.Applied = append(r.Applied, i)
		r.merge(&customization.Options, customization.place())
		if customization.DoNotDeploy {
			r.Reason = fmt.Sprintf("the customization %s sets doNotDeploy", c.nameOf(i))
		}
		if !c.mergesAll() {
			break
		}
	}
	if c.repo != nil && c.repo.TargetNamespace != "" {
		r.Namespace = Setting{Value: c.repo.TargetNamespace}
	}
	r.Deploy = r.Reason == ""
	return r
}

// GitRepo returns the GitRepo that deploys the bundle, or nil.
func (r Resolution) GitRepo() *GitRepo { return r.config.repo }

// Verdicts returns the outcome of each customization, in the order in which they are tried.
func (r Resolution) Verdicts() []Verdict {
	verdicts := make([]Verdict, r.config.count())
	for i := range verdicts {
		customization := r.config.customization(i)
		verdict := Verdict{Name: r.config.nameOf(i), Place: customization.place()}
		verdict.Reason = customization.objection(&r.cluster)
		verdict.Matched, verdict.Applied = verdict.Reason == "", slices.Contains(r.Applied, i)
		switch {
		case verdict.Applied || !verdict.Matched:
		case len(r.Applied) == 0 || r.config.mergesAll():
			verdict.Reason = r.Reason
		default:
			verdict.Reason = fmt.Sprintf("%s matched first", r.config.nameOf(r.Applied[0]))
		}
		verdicts[i] = verdict
	}
	return verdicts
}

// ValuesFiles returns the Helm values files that c names for any cluster.
func (c Config) ValuesFiles() []string {
	var names []string
	top := []Customization{{Options: c.Options}}
	for _, customization := range slices.Concat(top, c.Targets, c.TargetCustomizations) {
		if customization.Helm != nil {
			names = append(names, customization.Helm.ValuesFiles...)
		}
	}
	return names
}

// NamesKustomization reports whether c sets kustomize.dir for any cluster.
func (c Config) NamesKustomization() bool {
	names := func(customization Customization) bool { return customization.Kustomize.Dir != "" }
	return c.Kustomize.Dir != "" || slices.ContainsFunc(slices.Concat(c.Targets, c.TargetCustomizations), names)
}

func (c *Config) count() int { return len(c.Targets) + len(c.TargetCustomizations) }

func (c *Config) customization(i int) *Customization {
	if i < len(c.Targets) {
		return &c.Targets[i]
	}
	return &c.TargetCustomizations[i-len(c.Targets)]
}

func (c *Config) nameOf(i int) string {
	if name := c.customization(i).Name; name != "" {
		return name
	}
	return fmt.Sprintf("#%d", i+1)
}

func (c *Customization) place() Place { return c.config.at(c.Line) }

// customizationsAreTargets reports whether overrideTargets is an empty list, which makes Fleet take them so.
func (c *Config) customizationsAreTargets() bool {
	return c.OverrideTargets != nil && len(c.OverrideTargets) == 0
}

func (c *Config) mergesAll() bool {
	return c.TargetCustomizationMode == AllMatches && !c.customizationsAreTargets()
}

// exclusion says why cluster is not among the bundle's targets, or returns "".
func (c *Config) exclusion(cluster *model.Cluster) string {
	if c.repo != nil && !c.repo.Reaches(cluster) {
		return fmt.Sprintf("the cluster is not in the GitRepo's namespace, %s", c.repo.Namespace)
	}
	var targets []Target
	var listed string
	switch {
	case c.customizationsAreTargets():
		listed = "the customizations, which an empty overrideTargets makes the targets"
		for i := range c.count() {
			targets = append(targets, c.customization(i).Target)
		}
	case c.OverrideTargets != nil:
		targets, listed = c.OverrideTargets, "overrideTargets"
	case c.repo != nil:
		targets, listed = c.repo.Targets, "the GitRepo's targets"
	default:
		return ""
	}
	if matchesAny(targets, cluster) {
		return ""
	}
	if len(targets) == 0 {
		targets, listed = []Target{{ClusterGroup: defaultGroup}}, "the default targets"
	}
	if len(targets) == 1 {
		listed += ": " + targets[0].objection(cluster)
	}
	return "the cluster matches none of " + listed
}
