package template

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// refusef returns a fault that holds no value, and so may be shown.
func refusef(format string, args ...any) finding.Finding {
	return tree.ErrorAt(0, "", fmt.Sprintf(format, args...))
}

func refuseAt(line int, message string) finding.Finding { return tree.ErrorAt(line, "", message) }

// splitPlace takes text/template's "template: name:line[:column]: " off an error.
func splitPlace(err error) (line int, rest string) {
	parts := regexp.MustCompile(`(?s)^template: ` + rootName + `:(\d+)(?::\d+)?: (.*)`).FindStringSubmatch(err.Error())
	if parts == nil {
		return 0, strings.TrimPrefix(err.Error(), "template: ")
	}
	line, _ = strconv.Atoi(parts[1])
	return line, parts[2]
}

// parseError may quote the parser, which has seen no data.
func parseError(err error) error {
	line, cause := splitPlace(err)
	return refuseAt(line, strings.ReplaceAll(cause, " at "+rootName+":", " at template line "))
}

// executionCauses pairs text/template's errors with what is said in their place.
// Only names of fields, functions and types are carried over.
var executionCauses = [][2]string{
	{`can't evaluate field (\w+) in type v1\.Namespace$`,
		"a Namespace has no field .$1; it has .Name, .Labels, .Annotations and the other fields of Kubernetes' Go " +
			"type"},
	{`can't evaluate field (\w+) in type template\.Input$`, "there is no .$1; a template sees .Namespace and .Data"},
	{`can't evaluate field (\w+) in type template\.rowInput$`, "there is no .$1; a cell is .Host.NAME"},
	{`can't evaluate field (\w+) in type [^:]*$`, "the value before .$1 has no such field"},
	{`nil pointer evaluating [^:]*\.(\w+)$`, "the key before .$1 is missing"},
	{`error calling index: index of (untyped )?nil( pointer)?$`, "index is given a missing key to look into"},
	{`error calling index: .*out of range`, "index is past the end of the list"},
	{`error calling (eq|ne|lt|le|gt|ge): `, "$1 cannot compare values of these types"},
	{`error calling (\w+): `, "$1 fails on the value that it is given"},
	{`wrong number of args for (\w+): `, "$1 is given the wrong number of arguments"},
	{`range can't iterate over |can't use .* to iterate over`, "range needs a list, a map or a whole number"},
	{`can't give argument to non-function|has arguments but cannot be invoked|is not a method but has arguments`,
		"only a function takes arguments or a piped value"},
}

// executionError never quotes text/template, which prints values into its errors.
func executionError(err error) error {
	line, text := splitPlace(err)
	if refusal, ok := errors.AsType[finding.Finding](err); ok {
		return refuseAt(max(line, refusal.Source.Line), refusal.Text)
	}
	if limit, ok := errors.AsType[sandbox.LimitError](err); ok {
		return refuseAt(line, limit.Error())
	}
	_, text, _ = strings.Cut(text, ">: ")
	for _, cause := range executionCauses {
		pattern := regexp.MustCompile(`(?s)^(?:\w+ )??(?:` + cause[0] + `)`)
		if match := pattern.FindStringSubmatchIndex(text); match != nil {
			return refuseAt(line, string(pattern.ExpandString(nil, cause[1], text, match)))
		}
	}
	return refuseAt(line, "this action cannot be evaluated: a value has the wrong type")
}

// yamlError moves yamlio's faults to the template's lines, and drops the one thing that they quote: a key.
func yamlError(err error, templateLine func(int) int) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var faults []error
		for _, inner := range joined.Unwrap() {
			faults = append(faults, yamlError(inner, templateLine))
		}
		return errors.Join(faults...)
	}
	fault := refusef("invalid YAML")
	if errors.As(err, &fault) && strings.HasPrefix(fault.Text, "the key ") {
		return refuseAt(templateLine(fault.Source.Line), "a key is given twice")
	}
	return refuseAt(templateLine(fault.Source.Line), fault.Text)
}
