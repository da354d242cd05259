package template

import (
	"fmt"
	"reflect"
	"text/template"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Input is what a template sees.
type Input struct {
	Namespace corev1.Namespace
	Data      map[string]any
}

// The results of all renderings together may take maxMemory, at about nodeCost bytes a node.
const maxMemory, nodeCost = 1 << 30, 160

// Renderer renders one template many times, from one goroutine. Once the template fails, it only repeats that.
type Renderer struct {
	template   *Template
	sandbox    *sandbox.Run
	memoryLeft int
	failure    error

	// These belong to the rendering in progress.
	fragments map[fragment]marking
	output    *output
	sawBinary bool // the latest function was given a string that is not UTF-8
	mayBeList bool
}

// NewRenderer returns a Renderer for t.
func (t *Template) NewRenderer() *Renderer {
	r := &Renderer{template: t, memoryLeft: maxMemory, sandbox: sandbox.NewStrictRun()}
	functions := template.FuncMap{
		printHook:   func(line int, value any) (string, error) { return "", r.print(line, value) },
		methodHook:  r.sandbox.Metered(methodHook, func(result any) any { return result }),
		compareHook: r.sandbox.Metered(compareHook, checkComparable),
		truthHook:   r.sandbox.Metered(truthHook, holds),
	}
	for name, f := range t.functions {
		f = r.metered(f)
		functions[name] = func(args ...any) (any, error) { return r.call(f, args) }
	}
	r.sandbox.Own(functions)
	r.sandbox.Sees = func(v reflect.Value) {
		r.sawBinary = r.sawBinary || v.Kind() == reflect.String && !utf8.ValidString(v.String())
	}
	r.sandbox.Define(t.text)
	return r
}

func (r *Renderer) metered(f function) function {
	return function{f.name, reflect.ValueOf(r.sandbox.Metered(f.name, f.body.Interface()))}
}

// Render returns the resources that the template prints, with the template's
// lines on their nodes. It does not change input.
func (r *Renderer) Render(input Input) ([]*yaml.RNode, error) {
	input.Data = r.private(input.Data)
	if r.execute(input); r.failure != nil {
		return nil, r.failure
	}
	documents, err := r.documents()
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		tree.Walk(document, func(n *yaml.Node) { r.memoryLeft -= nodeCost + len(n.Value) })
	}
	if r.memoryLeft < 0 {
		return nil, refusef(
			"the results for all namespaces are together past the limit of %s", yamlio.SpellSize(maxMemory))
	}
	return manifest.Unpack(documents)
}

func (r *Renderer) private(data map[string]any) map[string]any {
	if r.template.mutates {
		return deepCopy(data).(map[string]any)
	}
	return data
}

func (r *Renderer) execute(data any) {
	if r.failure != nil {
		return
	}
	r.fragments, r.output = map[fragment]marking{}, &output{textLines: r.template.textLines}
	r.sandbox.NextRow()
	if err := r.sandbox.Print(r.output, rootName, data); err != nil {
		r.failure = executionError(err)
	}
}

func (r *Renderer) print(line int, value any) error {
	if isAbsent(value) {
		return refusef("prints a missing key; %s", missingAdvice)
	}
	if marked, ok := value.(fragment); ok {
		mark := r.fragments[marked]
		if err := r.output.append(span{role: layoutText, line: line}, string(marked[:mark.lead])); err != nil {
			return err
		}
		return r.output.append(span{role: mark.role, line: line, mark: &mark}, string(marked[mark.lead:]))
	}
	if list := reflect.ValueOf(value); r.mayBeList && !r.output.isList && list.Kind() == reflect.Slice {
		return r.printList(line, list)
	}
	if _, spellsItself := value.(fmt.Stringer); !spellsItself {
		v := reflect.Indirect(reflect.ValueOf(value))
		if value = v.Interface(); isCollection(value) || v.Kind() == reflect.Struct {
			return refusef("prints %s bare; pipe it to toJSON, or to toYAML and nindent", typeName(v.Type()))
		}
	}
	_, isFloat := value.(float64)
	v := reflect.ValueOf(value)
	isLiteral := isFloat || v.CanInt() || v.CanUint() || v.Kind() == reflect.Bool
	return r.output.append(span{role: bareValue, line: line, number: isFloat, literal: isLiteral}, fmt.Sprint(value))
}

func (r *Renderer) printList(line int, list reflect.Value) error {
	r.output.isList = true
	for _, element := range list.Seq2() {
		value := element.Interface()
		if marked, isFragment := value.(fragment); isFragment {
			value = string(marked) // one span for each element
		}
		if err := r.print(line, value); err != nil {
			return err
		}
	}
	return nil
}

func checkComparable(value any) (any, error) {
	if isCollection(value) {
		return nil, refusef("Go's operators cannot compare %s; use deepEqual or empty", typeName(reflect.TypeOf(value)))
	}
	return value, nil
}
