package fn

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/krm/fleetapi"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// ParseConfig reads a Strata document and reports all its faults, at the item's origin in record, which may be nil.
func ParseConfig(item *yaml.RNode, record *filters.Record) (Config, error) {
	record = cmp.Or(record, &filters.Record{})
	if err := record.Admit([]*yaml.RNode{item}); err != nil {
		return Config{}, err
	}
	if manifest.APIVersion(item) != APIVersion || manifest.Kind(item) != Kind {
		return Config{}, record.Messagef(item, "",
			"this Strata knows only apiVersion %s with kind %s", APIVersion, Kind)
	}
	var parsed Config
	source := record.Origin(item).Source
	if err := structs.Decode(item.YNode(), "", &parsed); err != nil {
		return Config{}, record.LocateIn(source, manifest.IDOf(item), err)
	}
	c := config{item: item, spec: parsed.Spec, source: source}
	err := errors.Join(
		record.LocateIn(source, manifest.IDOf(item), checkSpec(parsed.Spec, tree.Get(item.YNode(), "spec"))),
		c.conf(record).Validate(),
		c.nodeOverrides(record).Validate(),
		c.renames(record).Validate(),
	)
	if err != nil {
		return Config{}, err
	}
	return parsed, nil
}

func checkSpec(spec Spec, node *yaml.Node) error {
	faults := []error{fleetapi.Validate(spec.TargetCustomizations, "spec.targetCustomizations")}
	for i, acceptance := range spec.Accept {
		if err := acceptance.Validate(); err != nil {
			faults = append(faults,
				tree.Errorf(tree.Items(node, "accept")[i], tree.Path("spec.accept").Index(i), "%v", err))
		}
	}
	if !slices.Contains([]filters.Policy{"", filters.Default, filters.Strict, filters.Lenient}, spec.Warnings) {
		faults = append(faults, tree.Errorf(tree.Get(node, "warnings"), "spec.warnings",
			"must be default, strict or lenient"))
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Files)) {
		if !fs.ValidPath(name) {
			faults = append(faults, tree.Errorf(tree.Get(node, "files", name), tree.Keys("spec", "files", name),
				"must be a path inside the bundle, such as overlays/prod/app_patch.yaml"))
		}
	}
	return errors.Join(faults...)
}

// parseArguments reads the ConfigMap that kpt makes of KEY=VALUE arguments.
func parseArguments(item *yaml.RNode) (Spec, error) {
	var arguments struct {
		Overlays   string         `json:"overlays"`
		Cluster    string         `json:"cluster"`
		Labels     string         `json:"labels"`
		Source     string         `json:"source"`
		Check      string         `json:"check"`
		DropInputs string         `json:"dropInputs"`
		Warnings   filters.Policy `json:"warnings"`
	}
	data := tree.Get(item.YNode(), "data")
	faults := []error{structs.Decode(data, "data", &arguments)}
	spec := Spec{
		Overlays: splitList(arguments.Overlays), Source: arguments.Source,
		DropInputs: arguments.DropInputs == "true", Check: arguments.Check == "true", Warnings: arguments.Warnings,
	}
	for _, key := range []string{"dropInputs", "check"} {
		if !slices.Contains([]string{"", "true", "false"}, tree.Text(data, key)) {
			faults = append(faults, tree.Errorf(tree.Get(data, key), tree.Keys("data", key), "must be true or false"))
		}
	}
	if arguments.Cluster != "" || arguments.Labels != "" {
		spec.Cluster = &Cluster{Name: arguments.Cluster, Labels: map[string]string{}}
	}
	for _, label := range splitList(arguments.Labels) {
		key, value, isPair := strings.Cut(label, "=")
		spec.Cluster.Labels[key] = value
		if !isPair {
			faults = append(faults, tree.Errorf(tree.Get(data, "labels"), "data.labels", "%q must be KEY=VALUE", label))
		}
	}
	return spec, errors.Join(append(faults, checkSpec(spec, data))...)
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}
