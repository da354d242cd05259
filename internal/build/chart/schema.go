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
func (p *parts) validate(c *helmchart.Chart, values map[string]any, warn func(string)) error {
	var faults []error
	if c.Schema != nil {
		if err := p.validateOne(c, values, warn); err != nil {
			faults = append(faults, fmt.Errorf("%s/%s: %w", c.Name(), schemaFile, err))
		}
	}
	dependencies := slices.SortedFunc(slices.Values(c.Dependencies()), func(a, b *helmchart.Chart) int {
		return strings.Compare(a.Name(), b.Name())
	})
	for _, dependency := range dependencies {
		if own, ok := values[dependency.Name()].(map[string]any); ok {
			faults = append(faults, p.validate(dependency, own, warn))
		}
	}
	return errors.Join(faults...)
}

// valuesSchema is a chart's compiled schema, and those outside the chart that it refers to.
type valuesSchema struct {
	root    *jsonschema.Schema
	missing []string
	err     error
}

func (p *parts) schemaOf(c *helmchart.Chart) valuesSchema {
	// Copies of a chart share its files, so any of those stands for it.
	return p.schemas.Get(c.Raw[0], func() valuesSchema {
		loader := &schemaLoader{chart: c}
		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(loader)
		root, err := compiler.Compile("file:///" + schemaFile)
		return valuesSchema{root, loader.missing, err}
	})
}

func (p *parts) validateOne(c *helmchart.Chart, values map[string]any, warn func(string)) error {
	schema := p.schemaOf(c)
	if len(schema.missing) > 0 {
		warn(fmt.Sprintf("values are not checked against %s of %s, which refers to %s outside the chart; "+
			"Helm would load that", schemaFile, c.Name(), slices.Min(schema.missing)))
		return nil
	}
	if schema.err != nil {
		return schema.err
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](schema.root.Validate(values))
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
	case *kind.Type, *kind.Required, *kind.Enum, *kind.Const, *kind.MinLength, *kind.MaxLength,
		*kind.MinItems, *kind.MaxItems, *kind.FalseSchema:
		cause = broken.LocalizedString(message.NewPrinter(language.English))
	default:
		cause = "breaks the rule " + strings.Join(broken.KeywordPath(), ".")
	}
	return []string{strings.Join(append([]string{"values"}, failure.InstanceLocation...), ".") + ": " + cause}
}
