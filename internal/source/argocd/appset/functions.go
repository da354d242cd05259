package appset

import (
	"regexp"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"
)

// functions returns those of an ApplicationSet's Go templates.
func functions() template.FuncMap {
	all := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(all, name)
	}
	all["normalize"], all["slugify"] = normalize, slugify
	all["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	all["fromYaml"] = func(text string) (map[string]any, error) { return fromYAML(text, map[string]any{}) }
	all["fromYamlArray"] = func(text string) ([]any, error) { return fromYAML(text, []any{}) }
	return all
}

func fromYAML[T any](text string, value T) (T, error) {
	err := yaml.Unmarshal([]byte(text), &value)
	return value, err
}

var notInName, separators = regexp.MustCompile(`[^-a-z0-9.]`), regexp.MustCompile(`[-.]+`)

// normalize makes a DNS name of any text.
func normalize(text string) string {
	const longest = 253
	name := notInName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugify takes a greatest length, whether to cut between words, and the text. The first two are optional.
func slugify(args ...any) string {
	longest, betweenWords, text := 50, true, ""
	for i, arg := range args {
		switch i {
		case len(args) - 1:
			text = normalize(arg.(string)) // text/template makes a panic the error of the call
		case 0:
			longest = arg.(int)
		case 1:
			betweenWords = arg.(bool)
		}
	}
	if !betweenWords {
		text = text[:min(len(text), longest)]
	}
	slug := strings.Trim(separators.ReplaceAllString(text, "-"), "-")
	if longest <= 0 || len(slug) <= longest {
		return slug
	}
	if end := strings.LastIndex(slug[:longest+1], "-"); end >= 0 {
		return slug[:end]
	}
	return slug[:longest]
}
