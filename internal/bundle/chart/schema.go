package chart

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
)

const schemaFile = "values.schema.json"

// validate checks values against the schemas of a chart and its dependencies.
func validate(c *helmchart.Chart, values map[string]any, warn func(string)) error {
	var faults []error
	if c.Schema != nil {
		if err := validateOne(c, values, warn); err != nil {
			faults = append(faults, fmt.Errorf("%s/%s: %w", c.Name(), schemaFile, err))
		}
	}
	dependencies := slices.SortedFunc(slices.Values(c.Dependencies()), func(a, b *helmchart.Chart) int { return strings.Compare(a.Name(), b.Name()) })
	for _, dependency := range dependencies {
		if own, ok := values[dependency.Name()].(map[string]any); ok {
			faults = append(faults, validate(dependency, own, warn))
		}
	}
	return errors.Join(faults...)
}

func validateOne(c *helmchart.Chart, values map[string]any, warn func(string)) error {
	loader := &schemaLoader{chart: c}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(loader)
	schema, err := compiler.Compile("file:///" + schemaFile)
	if len(loader.missing) > 0 {
		warn(fmt.Sprintf("values are not checked against %s of %s, which refers to %s outside the chart; Fleet would load that", schemaFile, c.Name(), slices.Min(loader.missing)))
		return nil
	}
	if err != nil {
		return err
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(values))
	if !failed {
		return nil
	}
	return errors.New(strings.Join(slices.Compact(slices.Sorted(slices.Values(violations(failure)))), "; "))
}

// schemaLoader finds schemas among the chart's own files, and nowhere else.
type schemaLoader struct {
	chart   *helmchart.Chart
	missing []string
}

func (l *schemaLoader) Load(url string) (any, error) {
	for _, file := range l.chart.Raw {
		if url == "file:///"+file.Name {
			return jsonschema.UnmarshalJSON(bytes.NewReader(file.Data))
		}
	}
	if !strings.HasPrefix(url, "urn:") { // which Helm passes over too
		l.missing = append(l.missing, url)
	}
	return true, nil
}

// violations says where values break the schema and how, but never what they are.
func violations(failure *jsonschema.ValidationError) []string {
	var found []string
	for _, cause := range failure.Causes {
		found = append(found, violations(cause)...)
	}
	if len(found) > 0 {
		return found
	}
	var cause string
	switch broken := failure.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		cause = "has unknown keys: " + strings.Join(slices.Sorted(slices.Values(broken.Properties)), ", ")
	case *kind.Pattern:
		cause = "does not match " + broken.Want
	case *kind.Type, *kind.Required, *kind.Enum, *kind.Const, *kind.MinLength, *kind.MaxLength, *kind.MinItems, *kind.MaxItems, *kind.FalseSchema:
		cause = broken.LocalizedString(message.NewPrinter(language.English))
	default:
		cause = "breaks the rule " + strings.Join(broken.KeywordPath(), ".")
	}
	return []string{strings.Join(append([]string{"values"}, failure.InstanceLocation...), ".") + ": " + cause}
}
