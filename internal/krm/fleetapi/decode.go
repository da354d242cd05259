package fleetapi

import (
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Document returns the one document of a fleet.yaml or a values file, or nil if it is empty.
func Document(budget *yamlio.Budget, text []byte) (*yaml.Node, error) {
	return onlyDocument(budget.Parse(text))
}

func onlyDocument(documents []*yaml.Node, err error) (*yaml.Node, error) {
	switch {
	case err != nil || len(documents) == 0:
		return nil, err
	case len(documents) > 1:
		return nil, tree.Errorf(documents[1], "",
			"this is a second document, and Fleet would read only the first; join them")
	default:
		return documents[0], nil
	}
}

// Read reads the text of a fleet.yaml. If lenient is set, it takes what Fleet takes, and Notes says what that was.
func Read(budget *yamlio.Budget, text []byte, lenient bool) (Config, error) {
	var documents []*yaml.Node
	var lost []finding.Finding
	var err error
	if lenient {
		documents, lost, err = budget.ParseLastWins(text)
	} else {
		documents, err = budget.Parse(text)
	}
	document, err := onlyDocument(documents, err)
	if err != nil {
		return Config{}, err
	}
	merged := yamlio.TakeMerged(document)
	config, err := ReadNode(document, lenient)
	config.notes = slices.Concat(notesOf(lost, finding.RepeatedKey), merged, config.notes)
	return config, err
}

// ReadNode is Read for a fleet.yaml that is parsed already.
func ReadNode(node *yaml.Node, lenient bool) (Config, error) {
	decode := Decode
	if lenient {
		decode = DecodeLeniently
	}
	config, unknown, err := decode(node)
	config.notes = append(notesOf(unknown, finding.UnknownFleetKey), config.notes...)
	return config, err
}

// Decode reads a fleet.yaml, whose aliases are expanded. An unknown key is a
// warning, except in a selector, which would match more clusters without it.
func Decode(node *yaml.Node) (Config, []finding.Finding, error) {
	config, unknown, err := DecodeLeniently(node)
	faults := []error{err}
	var warnings []finding.Finding
	for _, key := range unknown {
		if isInSelector(tree.Path(key.Field)) {
			faults = append(faults, key)
		} else {
			warnings = append(warnings, key)
		}
	}
	return config, warnings, errors.Join(faults...)
}

// DecodeLeniently is Decode, but an unknown key in a selector is a warning too, and is ignored as in Fleet.
func DecodeLeniently(node *yaml.Node) (Config, []finding.Finding, error) {
	node = tree.Clone(node)
	var config Config
	var types typeCheck
	unknown, err := types.decode(node, "", &config)
	config.notes = types.notes
	unknown = slices.DeleteFunc(unknown, func(key finding.Finding) bool { return holdsAnchors(node, tree.Path(key.Field)) })
	explainUnknown(unknown)
	config.node = node
	config.Targets = placed(config.Targets, tree.Get(node, "targets"), Place{})
	config.TargetCustomizations = placed(config.TargetCustomizations, tree.Get(node, "targetCustomizations"), Place{})
	return config, unknown, errors.Join(err, config.validate())
}

func explainUnknown(keys []finding.Finding) {
	for i := range keys {
		switch key := &keys[i]; {
		case key.Field == "doNotDeploy":
			key.Text = "counts only in a customization, so the bundle is deployed, as in Fleet"
		case strings.HasSuffix("."+key.Field, ".targetNamespace"): // Fleet's own name for the option
			*key = tree.Errorf(key.Node, tree.Path(key.Field), "unknown field").Suggesting("namespace")
		case isInSelector(tree.Path(key.Field)):
			key.Text += " (Fleet would ignore it, and match more clusters)"
		case key.Suggestion == "":
			key.Text = "unknown field; it is ignored, as in Fleet"
		}
	}
}

// holdsAnchors reports whether an unknown top-level key is there only to be referred to.
func holdsAnchors(root *yaml.Node, field tree.Path) (found bool) {
	if parent, name := parentOf(root, field); parent == root && tree.Get(root, name) != nil {
		value := tree.Get(root, name)
		found = strings.HasPrefix(name, "x-") || strings.HasPrefix(name, ".") || value.Anchor != ""
	}
	return found
}

func parentOf(root *yaml.Node, field tree.Path) (parent *yaml.Node, key string) {
	steps, err := field.Steps()
	if err != nil || len(steps) == 0 {
		return nil, ""
	}
	parent, _ = tree.Follow(root, steps)
	return parent, steps[len(steps)-1].Key
}

func isInSelector(field tree.Path) bool {
	steps, _ := field.Steps()
	return len(steps) > 0 && slices.ContainsFunc(steps[:len(steps)-1], func(step tree.Step) bool {
		return step.Key == "clusterSelector" || step.Key == "clusterGroupSelector"
	})
}

func (c Config) validate() error {
	faults := []error{
		c.Options.validate(""), Validate(c.Targets, "targets"),
		Validate(c.TargetCustomizations, "targetCustomizations"),
	}
	for i, target := range c.OverrideTargets {
		faults = append(faults, target.validate(tree.Path("overrideTargets").Index(i)))
	}
	if mode := c.TargetCustomizationMode; mode != "" && mode != FirstMatch && mode != AllMatches {
		const key = "targetCustomizationMode"
		faults = append(faults, tree.Errorf(tree.Get(c.node, key), key,
			"%q is not a mode; %s", mode, structs.Suggest(mode, []string{FirstMatch, AllMatches})))
	}
	return errors.Join(faults...)
}

// Validate checks customizations that stand at path. Its errors are of type finding.Finding.
func Validate(customizations []Customization, path tree.Path) error {
	var faults []error
	for i, customization := range customizations {
		faults = append(faults, customization.Target.validate(path.Index(i)),
			customization.Options.validate(path.Index(i)))
	}
	return errors.Join(faults...)
}

func (o Options) validate(path tree.Path) error {
	if o.Helm != nil && o.Helm.Values != nil && !tree.IsMap(o.Helm.Values) {
		return tree.Errorf(o.Helm.Values, path.Key("helm").Key("values"),
			"must be a map, not %s", tree.Shape(o.Helm.Values))
	}
	return nil
}

// Append returns c with the customizations of a Strata config after its own.
// They were decoded from list in source, which gives exact lines and may be nil. Every
// call counts, even with none: the first config is number 1 in a Place.
func (c Config) Append(customizations []Customization, list *yaml.Node, source finding.Position) Config {
	c.appended++
	config := Place{Config: c.appended, in: source}
	c.TargetCustomizations = slices.Concat(c.TargetCustomizations, placed(customizations, list, config))
	return c
}

// In returns c as a bundle of repo, which may be nil.
func (c Config) In(repo *GitRepo) Config {
	c.repo = repo
	return c
}

// From returns c as read from a file that a GitRepo's spec.bundles names, which adds to the bundle's name.
func (c Config) From(optionsFile string) Config {
	c.optionsFile = optionsFile
	return c
}

func placed(customizations []Customization, list *yaml.Node, config Place) []Customization {
	customizations = slices.Clone(customizations)
	nodes := tree.Items(list)
	for i := range customizations {
		customizations[i].config = config
		if i < len(nodes) {
			customizations[i].node = nodes[i]
		}
	}
	return customizations
}
