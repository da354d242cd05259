package fielddiff

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

type secrecy int

const (
	public secrecy = iota
	holdsSecrets
	isSecret
)

func secrecyOf(resource Resource, field filters.Field) secrecy {
	patterns := secretPaths(resource)
	if patterns == nil && !resource.IsSecret() {
		return public
	}
	steps, err := tree.Path(field.Path).Steps()
	switch {
	case err != nil:
		return isSecret
	case resource.IsSecret():
		return secrecyInSecret(steps, field)
	}
	found := public
	for _, pattern := range patterns {
		shared := min(len(pattern), len(steps))
		switch {
		case !slices.EqualFunc(pattern[:shared], steps[:shared], matchesStep):
		case len(steps) >= len(pattern):
			return isSecret
		case !isEmpty(field):
			found = holdsSecrets
		}
	}
	return found
}

// secretPaths lists the fields of a config that may hold a Secret's values. A * stands for any key or element.
func secretPaths(resource Resource) [][]string {
	switch resource.Kind {
	case "Strata":
		return [][]string{
			{"spec", "conf", "*"}, {"spec", "nodeOverrides", "*", "*", "*", "conf"},
			{"spec", "files", "*"}, {"spec", "targetCustomizations", "*", "helm"},
		}
	case "ManagedResource":
		return [][]string{{"spec", "template", "literal"}}
	default:
		return nil
	}
}

func matchesStep(key string, step tree.Step) bool { return key == "*" || key == step.Key }

// secrecyInSecret shows only what is known to be public, so that values stay
// hidden under a misspelt key, such as stringdata, or at the wrong depth.
func secrecyInSecret(steps []tree.Step, field filters.Field) secrecy {
	isAt := func(keys ...string) bool { return slices.EqualFunc(keys, steps, matchesStep) }
	single := !hasContent(field.Old) && !hasContent(field.New)
	switch {
	case len(steps) > 1 && steps[0].Key == "metadata" && isPublicMetadata(steps[1].Key):
		return public
	case isAt("metadata", "annotations", "*") && holdsCopy(steps[2].Key):
		return isSecret
	case isAt("apiVersion"), isAt("kind"), isAt("type"), isAt("immutable"),
		isAt("metadata", "labels", "*"), isAt("metadata", "annotations", "*"):
		if single {
			return public
		}
		return holdsSecrets
	case isAt("metadata", "labels") && isFlat(field.Old) && isFlat(field.New):
		return public
	case len(steps) > 1 && !isAt("metadata", "*"):
		return isSecret
	case isEmpty(field):
		return public
	default:
		return holdsSecrets
	}
}

func isPublicMetadata(key string) bool {
	return slices.Contains([]string{
		"name", "generateName", "namespace", "finalizers", "ownerReferences",
		"uid", "resourceVersion", "generation", "creationTimestamp",
	}, key)
}

// holdsCopy reports whether an annotation is one in which a tool keeps the whole resource.
func holdsCopy(key string) bool {
	return slices.Contains([]string{
		"kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original", "objectset.rio.cattle.io/applied",
	}, key)
}

func hasContent(n *yaml.Node) bool { return n != nil && len(n.Content) > 0 }

// isFlat reports whether n is null, or a map of single values.
func isFlat(n *yaml.Node) bool {
	return tree.IsNull(n) || tree.IsMap(n) && !slices.ContainsFunc(n.Content, hasContent)
}

func isEmpty(field filters.Field) bool {
	return (tree.IsNull(field.Old) || tree.JSON(field.Old) == "{}") &&
		(tree.IsNull(field.New) || tree.JSON(field.New) == "{}")
}

// hideSecrets hides the values that have come out of a Secret into a field. The field is compared first,
// so that a change from one secret to another is still a change.
func (d Describer) hideSecrets(f Field) Field {
	if d.ShowSecrets {
		return f
	}
	hide := func(text *string) *string {
		if text == nil {
			return nil
		}
		return new(d.Secrets.Hide(*text))
	}
	f.Path = d.Secrets.HideInName(f.Path)
	f.Old.node, f.New.node = d.Secrets.HideInNode(f.Old.node), d.Secrets.HideInNode(f.New.node)
	for i, line := range f.Lines {
		f.Lines[i].Text = d.Secrets.Hide(line.Text)
	}
	for i, s := range f.Settings {
		s.Path, s.Old, s.New = d.Secrets.HideInName(s.Path), hide(s.Old), hide(s.New)
		f.Settings[i] = s
	}
	return f
}

// namesOfSettings returns the changed settings of a secret file, without their values.
func namesOfSettings(name, before, after string) []Setting {
	if !isPlainlySettings(name, before) || !isPlainlySettings(name, after) {
		return nil
	}
	settings := changedSettings(name, before, after)
	for i := range settings {
		settings[i].Old, settings[i].New = nil, nil
	}
	return settings
}

// isPlainlySettings reports whether a text's keys are safe to name. A password
// such as "user:word", or base64 with its padding, reads as a setting too.
func isPlainlySettings(name, text string) bool {
	settings, parsed := settingsOf(name, text)
	nested := false
	for _, setting := range settings {
		steps, _ := setting.Path.Steps()
		if len(steps) == 1 && strings.Trim(setting.Value, "=") == "" && len(settings) == 1 || setting.Value == "=" {
			return false
		}
		nested = nested || len(steps) > 1 && !steps[1].InList || len(steps) > 2
	}
	extensions := []string{".ini", ".conf", ".cfg", ".cnf", ".config", ".yaml", ".yml", ".json", ".properties", ".env"}
	return parsed && (nested || slices.Contains(extensions, strings.ToLower(path.Ext(name))))
}
