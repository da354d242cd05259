package template

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/yaml/tree"
)

// layout is the white space that a template arranges its output with.
const layout = " \n"

// lineBreaks are all that a YAML parser ends a line at.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// fragment is the result of quote, toYAML, indent or their like. To a template
// it is a string; its type tells print to look up its marking, wherever it has been since.
type fragment string

// marking says what a fragment stands for.
type marking struct {
	role  role
	value string // of a quotedString or jsonValue: the string, or the JSON before any indenting
	lead  int    // bytes of layout at its start
	pad   int    // spaces that indent has put before each later line
	// indented is set once it has been through indent or nindent.
	indented bool
}

func (f function) encodes() bool {
	return f.is("quote", "squote", "toJSON", "toRawJSON", "toPrettyJSON", "toYAML", "toIndentYAML")
}

// mark returns the result of a call, as a fragment if it is one.
func (r *Renderer) mark(f function, given []any, result any) (any, error) {
	text, isText := result.(string)
	if !isText || len(given) == 0 {
		return result, nil
	}
	last := given[len(given)-1]
	inner, wasFragment := last.(fragment)
	mark := marking{role: indentedText}
	if wasFragment {
		mark = r.fragments[inner]
	}
	switch {
	case f.is("quote") && len(given) == 1:
		mark = marking{role: quotedString, value: fmt.Sprint(last)}
	// which may be escaped already, or not
	case f.is("squote") && len(given) == 1 && !strings.Contains(fmt.Sprint(last), "''"):
		mark = marking{role: quotedString, value: fmt.Sprint(last)}
	case f.is("printf") && len(given) == 2 && given[0] == "%q" && isString(last):
		return r.call(r.metered(function{"quote", reflect.ValueOf(strconv.Quote)}), given[1:])
	case f.is("toJSON", "toRawJSON", "toPrettyJSON") && (strings.ContainsAny(text[:1], `"[{`) || text == "null"),
		f.is("toYAML", "toIndentYAML") && (text == "{}" || text == "[]"):
		mark = marking{role: jsonValue, value: text}
	case f.is("toYAML", "toIndentYAML") && isString(last):
		mark = marking{role: quotedString, value: fmt.Sprint(last)}
	case f.is("toYAML", "toIndentYAML") &&
		(isCollection(last) || reflect.Indirect(reflect.ValueOf(last)).Kind() == reflect.Struct):
		// withSafeStrings cannot reach into a struct, such as the Namespace.
		if strings.ContainsAny(text, lineBreaks[1:]) {
			return nil, refusef("%s cannot write a string of this object safely; use toJSON", f.name)
		}
		mark = marking{role: yamlBlock}
	case f.is("indent", "nindent"):
		spaces := int(reflect.ValueOf(given[0]).Convert(reflect.TypeFor[int]()).Int())
		mark.lead += spaces * (1 + strings.Count(string(inner[:mark.lead]), "\n"))
		mark.pad, mark.indented = mark.pad+spaces, true
		if f.is("nindent") {
			mark.lead++
		}
	case f.is("trim", "trimAll", "trimPrefix", "trimSuffix") && wasFragment &&
		strings.Trim(text, layout) == strings.Trim(string(inner), layout):
		mark.lead = max(0, mark.lead-(leadOf(string(inner))-leadOf(text)))
	default:
		return result, nil
	}
	r.fragments[fragment(text)] = mark
	return fragment(text), nil
}

func isString(value any) bool { return reflect.ValueOf(value).Kind() == reflect.String }

func leadOf(text string) int { return len(text) - len(strings.TrimLeft(text, layout)) }

// doubleQuoted is a string that toYAML must write on one line.
type doubleQuoted string

// MarshalYAML implements yaml.Marshaler.
func (s doubleQuoted) MarshalYAML() (any, error) {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: string(s)}, nil
}

// withSafeStrings returns value with quotes forced on the strings that the
// encoder writes wrongly, or in a way that indent or the text around it would change.
func withSafeStrings(value any) any {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.String:
		text := v.String()
		if text == "<<" || tree.StartsInvisibly(text) || strings.ContainsAny(text, lineBreaks[1:]) ||
			strings.Contains(text, "\n") && (text[0] <= ' ' || strings.HasSuffix(text, "\n\n")) {
			return doubleQuoted(text)
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() != reflect.Uint8 {
			items := make([]any, v.Len())
			for i := range items {
				items[i] = withSafeStrings(v.Index(i).Interface())
			}
			return items
		}
	case reflect.Map:
		fields := make(map[any]any, v.Len())
		for key, field := range v.Seq2() {
			fields[withSafeStrings(key.Interface())] = withSafeStrings(field.Interface())
		}
		return fields
	}
	return value
}
