package fn

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/fleet"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/strict"
	"github.com/strata-krm/strata/internal/tree"
)

// IsConfig reports whether Strata consumes item: a Strata, or a ManagedResource that is not meant for the operator.
func IsConfig(item *yaml.RNode) bool { return host.IsConfig(item) }

// ParseConfig reads a Strata document and reports all its faults, at the item's origin in record.
func ParseConfig(item *yaml.RNode, record *filters.Record) (Config, error) {
	if err := record.Admit([]*yaml.RNode{item}); err != nil {
		return Config{}, err
	}
	if manifest.APIVersion(item) != APIVersion || manifest.Kind(item) != Kind {
		return Config{}, record.Messagef(item, "", "this Strata knows only apiVersion %s with kind %s", APIVersion, Kind)
	}
	var parsed Config
	if err := strict.Decode(item.YNode(), "", &parsed); err != nil {
		return Config{}, record.Locate(item, err)
	}
	c := config{item: item, spec: parsed.Spec, source: record.Origin(item).Source}
	err := errors.Join(
		record.Locate(item, checkSpec(parsed.Spec, tree.Get(item.YNode(), "spec"))),
		c.nodeOverrides(record).Validate(),
		c.renames(record).Validate(),
	)
	if err != nil {
		return Config{}, err
	}
	return parsed, nil
}

func checkSpec(spec Spec, node *yaml.Node) error {
	faults := []error{fleet.Validate(spec.TargetCustomizations, "spec.targetCustomizations")}
	if !slices.Contains([]filters.Policy{"", filters.Default, filters.Strict, filters.Lenient}, spec.Warnings) {
		faults = append(faults, tree.Errorf(tree.Get(node, "warnings"), "spec.warnings", "must be default, strict or lenient"))
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Files)) {
		if !fs.ValidPath(name) {
			faults = append(faults, tree.Errorf(tree.Get(node, "files", name), tree.Keys("spec", "files", name),
				"must be a path inside the bundle, such as overlays/prod/app_patch.yaml"))
		}
	}
	return errors.Join(faults...)
}

func isConfigMap(item *yaml.RNode) bool {
	return manifest.APIVersion(item) == "v1" && manifest.Kind(item) == "ConfigMap"
}

// parseArguments reads the ConfigMap that kpt makes of KEY=VALUE arguments.
func parseArguments(item *yaml.RNode) (Spec, error) {
	var arguments struct {
		Overlays   string         `json:"overlays"`
		Cluster    string         `json:"cluster"`
		Labels     string         `json:"labels"`
		Source     string         `json:"source"`
		DropInputs string         `json:"dropInputs"`
		Warnings   filters.Policy `json:"warnings"`
	}
	data := tree.Get(item.YNode(), "data")
	faults := []error{strict.Decode(data, "data", &arguments)}
	spec := Spec{
		Overlays: splitList(arguments.Overlays), Source: arguments.Source,
		DropInputs: arguments.DropInputs == "true", Warnings: arguments.Warnings,
	}
	if !slices.Contains([]string{"", "true", "false"}, arguments.DropInputs) {
		faults = append(faults, tree.Errorf(tree.Get(data, "dropInputs"), "data.dropInputs", "must be true or false"))
	}
	if arguments.Cluster != "" || arguments.Labels != "" {
		spec.Cluster = &Cluster{Name: arguments.Cluster, Labels: map[string]string{}}
	}
	for _, label := range splitList(arguments.Labels) {
		key, value, isPair := strings.Cut(label, "=")
		if spec.Cluster.Labels[key] = value; !isPair {
			faults = append(faults, tree.Errorf(tree.Get(data, "labels"), "data.labels", "%q must be KEY=VALUE", label))
		}
	}
	return spec, errors.Join(append(faults, checkSpec(spec, data))...)
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}
