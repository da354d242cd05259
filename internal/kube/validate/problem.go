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
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// problems joins what could not be read with what validation refused, and says each fault once.
func (d *document) problems(unread []finding.Finding, errs field.ErrorList) []finding.Finding {
	problems := slices.DeleteFunc(slices.Clone(unread), isWarning)
	var ofAbsent []finding.Finding
	said, mistyped := map[string]bool{}, map[*yaml.Node]bool{}
	quantities := map[*yaml.Node][]string{}
	for _, problem := range unread {
		mistyped[problem.Node] = mistyped[problem.Node] || problem.Code == finding.WrongType
		if problem.Text == notAQuantity {
			steps, _ := tree.Path(problem.Field).Steps()
			block := d.above(tree.Path(problem.Field), 2)
			quantities[block] = append(quantities[block], steps[len(steps)-1].Key)
		}
	}
	for _, err := range errs {
		at := d.narrow(err)
		problem := d.problemOf(at, err)
		switch {
		case mistyped[at.node] || d.comparesQuantity(at, err, quantities): // it is a result of that
		case d.mayRestOnUnknown(at, err):
		case at.absent && err.Type == field.ErrorTypeInvalid:
			ofAbsent = append(ofAbsent, problem)
		default:
			problems, said[problem.Text] = append(problems, problem), true
		}
	}
	// A default may be the copy of a bad value, as a Service's targetPort is of its port.
	problems = append(problems, slices.DeleteFunc(ofAbsent, func(p finding.Finding) bool { return said[p.Text] })...)
	return sorted(slices.DeleteFunc(problems, func(p finding.Finding) bool {
		return p.Code == finding.WrongType && d.unknown.Is(p.Node) || d.unknown.InText(p.Field)
	}))
}

func isWarning(f finding.Finding) bool { return f.Severity == finding.Warning }

// sorted puts problems in the order of their lines, and has each once.
func sorted(problems []finding.Finding) []finding.Finding {
	slices.SortFunc(problems, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.Source.Line, b.Source.Line), cmp.Compare(a.Field, b.Field),
			cmp.Compare(a.Text, b.Text))
	})
	return slices.Compact(problems)
}

// comparesQuantity reports whether err is about the zero that stands for a quantity which could not be read.
// Unread has the keys of those, such as memory, by the block that holds them, such as a container's resources.
func (d *document) comparesQuantity(at place, err *field.Error, unread map[*yaml.Node][]string) bool {
	if len(unread) == 0 {
		return false
	}
	steps, _ := at.path.Steps()
	isNamed := func(key string) bool { return strings.Contains(err.Field+" "+err.Detail, key) }
	for levels := range len(steps) {
		if slices.ContainsFunc(unread[d.above(at.path, levels)], isNamed) {
			return true
		}
	}
	return false
}

// mayRestOnUnknown reports whether an unknown value could be one that makes err go away.
func (d *document) mayRestOnUnknown(at place, err *field.Error) bool {
	switch {
	case slices.Contains(d.ofKnownChange, err):
		return false
	case d.unknown.InText(err.Detail) || !at.absent && d.unknown.In(at.node):
		return true
	case d.isSecret(): // its keys are known
		return false
	case at.absent: // a field beside it often says whether it is needed
		return slices.ContainsFunc(at.node.Content, d.unknown.Is)
	case err.Type == field.ErrorTypeForbidden:
		return slices.ContainsFunc(d.above(at.path, 1).Content, d.unknown.Is)
	case err.Type == field.ErrorTypeNotFound:
		return slices.ContainsFunc(d.choices(err), d.unknown.InText)
	default:
		return false
	}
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

func (d *document) problemOf(at place, err *field.Error) finding.Finding {
	// A schema's text starts with the path by index, which would differ after a list is reordered.
	detail := noise.ReplaceAllString(strings.TrimPrefix(err.Detail, err.Field+" in body "), "")
	if match := schemaMismatch.FindStringSubmatch(detail); match != nil {
		return at.problem(finding.WrongType, match[1]+", not "+match[2])
	}
	if err.Type == field.ErrorTypeInternal && err.Field == wholeResource {
		return at.problem(finding.ValidatorFault, detail)
	}
	verdict := strings.ToLower(err.Type.String())
	text, code, suggestion := verdict, finding.InvalidField, ""
	switch value, scalar := refusedScalar(err); {
	case d.isSecret() && !strings.HasPrefix(string(at.path), "metadata"):
		if err.BadValue == "<secret contents redacted>" {
			detail = "it is not what a Secret of this type holds" // the parser's error quotes its input
		}
	case scalar && quotesValue(err.Type):
		text += quoted(value)
		refused, choices := fmt.Sprint(value), finding.NamesOf(d.choices(err))
		if refused != "" && !choices.Has(refused) {
			suggestion = choices.Nearest(refused)
		}
		if strings.Contains(refused, "${") {
			code = finding.Placeholder
		}
	}
	if detail = strings.TrimPrefix(detail, text+": "); detail != "" {
		text += ": " + detail
	}
	problem := at.problem(code, text).Suggesting(suggestion)
	problem.Cause = verdict + ": " + detail
	return problem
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

func unknownField(at place, name string, known []string) finding.Finding {
	problem := at.problem(finding.UnknownField, "unknown field")
	if len(known) == 0 {
		return problem
	}
	return problem.Hinting(name, finding.NamesOf(known))
}
