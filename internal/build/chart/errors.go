package chart

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/strata-krm/strata/internal/secret"
)

// wordsKept is how much of each end of a long error is shown.
const wordsKept = 60

// Error is a fault in a template.
type Error struct {
	// Path is the template's, inside the chart.
	Path string
	// Line is 0 if it is not known.
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Cause) }

// templateError is an error of text/template, with the full name of the file that was being parsed or run.
type templateError struct {
	name string
	error
}

var (
	templatePlace = regexp.MustCompile(`^template: (.+?):(\d+)(?::\d+)?: (?:executing "[^"]*" )?`)
	// notedArgument matches what parseSource has put around an argument that has no parentheses itself.
	notedArgument = regexp.MustCompile(`\(` + noteFunction + ` "\w+" ([^()]*?)(?: [.$]\w* "\.[\w.]+")*\)|` +
		noteFunction + ` "\w+" `)
	// quotedValue matches where Helm's YAML parser puts a value into an error.
	quotedValue = regexp.MustCompile(`(unknown anchor) '[^']*'|(invalid map key|cannot decode).*`)
)

// forUser places an error, and takes out of it the values, which may be secret.
func (c Chart) forUser(err error, values map[string]any) error {
	if err == nil {
		return nil
	}
	inTemplate, ok := errors.AsType[*templateError](err)
	if !ok {
		return errors.New(c.withoutSecrets(err.Error(), values))
	}
	fault := &Error{Path: c.inside(inTemplate.name), Cause: err.Error()}
	if place := templatePlace.FindStringSubmatch(fault.Cause); place != nil {
		fault.Line, _ = strconv.Atoi(place[2])
		fault.Path, fault.Cause = c.inside(place[1]), fault.Cause[len(place[0]):]
	}
	if own, ok := errors.AsType[refusal](inTemplate.error); ok {
		fault.Cause = string(own)
	}
	fault.Cause = c.withoutSecrets(notedArgument.ReplaceAllString(fault.Cause, "$1"), values)
	return fault
}

func (c Chart) withoutSecrets(text string, values map[string]any) string {
	// Text that the chart itself spells out is part of the message, not a secret.
	public := func(text string) bool { return mentions(c.Chart, text) }
	words := strings.Fields(secret.Text(withoutValues(text),
		append(secret.Leaves(values), defaultsOf(c.Chart)...), public))
	if len(words) > 2*wordsKept { // such as a hundred levels of include
		words = slices.Concat(words[:wordsKept], []string{"..."}, words[len(words)-wordsKept:])
	}
	return strings.Join(words, " ")
}

func withoutValues(text string) string { return quotedValue.ReplaceAllString(text, "$1$2") }

func defaultsOf(c *helmchart.Chart) []string {
	leaves := secret.Leaves(c.Values)
	for _, dependency := range c.Dependencies() {
		leaves = append(leaves, defaultsOf(dependency)...)
	}
	return leaves
}

func mentions(c *helmchart.Chart, text string) bool {
	return strings.Contains(c.Name()+c.Metadata.KubeVersion+string(c.Schema), text) ||
		slices.ContainsFunc(c.Templates, func(file *common.File) bool {
			return strings.Contains(file.Name, text) || strings.Contains(string(file.Data), text)
		}) ||
		slices.ContainsFunc(c.Dependencies(),
			func(dependency *helmchart.Chart) bool { return mentions(dependency, text) })
}
