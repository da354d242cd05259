package delta

import (
	"path"
	"slices"
	"strings"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/conffile"
	"github.com/strata-krm/strata/internal/tree"
)

type secrecy int

const (
	public secrecy = iota
	holdsSecrets
	secret
)

// secretPaths lists the fields of a resource that may hold a Secret's values. A * stands for any key or element.
func secretPaths(resource Resource) [][]string {
	switch {
	case resource.IsSecret():
		return [][]string{
			{"data", "*"}, {"stringData", "*"},
			// These tools keep a copy of the whole resource.
			{"metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"},
			{"metadata", "annotations", "kapp.k14s.io/original"},
			{"metadata", "annotations", "objectset.rio.cattle.io/applied"},
		}
	case resource.Kind == "Strata":
		return [][]string{{"spec", "nodeOverrides", "*", "*", "*", "conf"}, {"spec", "files", "*"}, {"spec", "targetCustomizations", "*", "helm"}}
	case resource.Kind == "ManagedResource":
		return [][]string{{"spec", "template", "literal"}}
	default:
		return nil
	}
}

func secrecyOf(resource Resource, field filters.Field) secrecy {
	patterns := secretPaths(resource)
	if patterns == nil {
		return public
	}
	steps, err := tree.Path(field.Path).Steps()
	if err != nil {
		return secret
	}
	found := public
	for _, pattern := range patterns {
		shared := min(len(pattern), len(steps))
		switch {
		case !slices.EqualFunc(pattern[:shared], steps[:shared], func(key string, step tree.Step) bool { return key == "*" || key == step.Key }):
		case len(steps) >= len(pattern):
			return secret
		case !isEmpty(field):
			found = holdsSecrets
		}
	}
	return found
}

func isEmpty(field filters.Field) bool {
	return (tree.IsNull(field.Old) || tree.JSON(field.Old) == "{}") && (tree.IsNull(field.New) || tree.JSON(field.New) == "{}")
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
	settings, parsed := conffile.Settings(name, text)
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
