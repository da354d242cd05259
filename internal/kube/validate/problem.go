package validate

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Problem is one reason why the server would refuse a request.
type Problem struct {
	// Code is one of internal/finding.
	Code string
	// Field names the elements of lists where it can, as in spec.containers[name=app].image.
	Field tree.Path
	// Node is the field's value or, if the field is absent, the nearest value that would hold it.
	Node *yaml.Node
	// Line is that of Node's key.
	Line int
	// Text never holds a Secret's value.
	Text string
}

// problems joins what could not be read with what validation refused, and says each fault once.
func (d *document) problems(unread []Problem, errs field.ErrorList) []Problem {
	problems := slices.Clone(unread)
	var ofAbsent []Problem
	said, mistyped := map[string]bool{}, map[*yaml.Node]bool{}
	for _, problem := range unread {
		mistyped[problem.Node] = mistyped[problem.Node] || problem.Code == finding.WrongType
	}
	for _, err := range errs {
		at := d.narrow(err)
		problem := d.problemOf(at, err)
		switch {
		case mistyped[at.node]: // it is a result of that
		case at.absent && err.Type == field.ErrorTypeInvalid:
			ofAbsent = append(ofAbsent, problem)
		default:
			problems, said[problem.Text] = append(problems, problem), true
		}
	}
	// A default may be the copy of a bad value, as a Service's targetPort is of its port.
	problems = append(problems, slices.DeleteFunc(ofAbsent, func(p Problem) bool { return said[p.Text] })...)
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Text, b.Text))
	})
	return slices.Compact(problems)
}

// refusedScalar returns the value that err refuses, unless that is a map or a list.
func refusedScalar(err *field.Error) (value reflect.Value, ok bool) {
	value = reflect.Indirect(reflect.ValueOf(err.BadValue))
	return value, value.Kind() == reflect.String || value.Kind() == reflect.Bool || value.CanInt() || value.CanFloat()
}

var (
	// noise is the regular expression that follows the words for a rule, and the diff that follows a first line.
	noise = regexp.MustCompile(`, regex used for validation is '[^']*'|(?s)\n.*`)
	// schemaMismatch is how a CRD's schema refuses a value of another type.
	schemaMismatch = regexp.MustCompile(
		`^(must be of type [a-z,]+): "(string|integer|number|boolean|object|array|null)"$`)
	quotedWord = regexp.MustCompile(`"([^"]*)"`)
)

func (d *document) problemOf(at place, err *field.Error) Problem {
	// A schema's text starts with the path by index, which would differ after a list is reordered.
	detail := noise.ReplaceAllString(strings.TrimPrefix(err.Detail, err.Field+" in body "), "")
	if match := schemaMismatch.FindStringSubmatch(detail); match != nil {
		return at.problem(finding.WrongType, match[1]+", not "+match[2])
	}
	if err.Type == field.ErrorTypeInternal && err.Field == wholeResource {
		return at.problem(finding.ValidatorFault, detail)
	}
	text, suggestion := strings.ToLower(err.Type.String()), ""
	switch value, scalar := refusedScalar(err); {
	case d.isSecret() && !strings.HasPrefix(string(at.path), "metadata"):
		if err.BadValue == "<secret contents redacted>" {
			detail = "it is not what a Secret of this type holds" // the parser's error quotes its input
		}
	case scalar && quotesValue(err.Type):
		text += quoted(value)
		suggestion = nearest(fmt.Sprint(value), d.choices(err))
	}
	if detail = strings.TrimPrefix(detail, text+": "); detail != "" {
		text += ": " + detail
	}
	return at.problem(finding.InvalidField, text+suggestion)
}

// quotesValue reports whether an error of this type holds the value that was refused.
func quotesValue(t field.ErrorType) bool {
	return t == field.ErrorTypeInvalid || t == field.ErrorTypeNotSupported || t == field.ErrorTypeDuplicate ||
		t == field.ErrorTypeNotFound
}

// maxQuoted is the length of the longest value that a problem quotes.
const maxQuoted = 80

func quoted(value reflect.Value) string {
	switch {
	case value.Kind() != reflect.String:
		return fmt.Sprintf(" %v", value)
	case value.Len() > maxQuoted:
		return ""
	default:
		return fmt.Sprintf(" %q", value.String())
	}
}

// choices returns the values that would be right where err refuses one, if they are known.
func (d *document) choices(err *field.Error) (values []string) {
	if err.Type == field.ErrorTypeNotSupported {
		for _, match := range quotedWord.FindAllStringSubmatch(err.Detail, -1) {
			values = append(values, match[1])
		}
	}
	if mount := volumeMount.FindStringSubmatch(err.Field); mount != nil && err.Type == field.ErrorTypeNotFound {
		for _, volume := range tree.Items(d.locate(mount[1]).node, "volumes") {
			values = append(values, tree.Text(volume, "name"))
		}
	}
	return values
}

// volumeMount matches the name of a mount, and captures the path of its pod's spec.
var volumeMount = regexp.MustCompile(`^(.*)\.\w+\[\d+\]\.volume(?:Mounts|Devices)\[\d+\]\.name$`)

// nearest ends a text with the choice that value is a misspelling of, if there is one.
func nearest(value string, choices []string) string {
	suggestion := structs.Suggest(value, choices)
	if value == "" || slices.Contains(choices, value) || !strings.HasSuffix(suggestion, "?") {
		return ""
	}
	return "; " + suggestion
}

func unknownField(at place, name string, known []string) Problem {
	if len(known) == 0 {
		return at.problem(finding.UnknownField, "unknown field")
	}
	return at.problem(finding.UnknownField, "unknown field; "+structs.Suggest(name, known))
}
