package template

import (
	"fmt"
	"reflect"
	"sync/atomic"
	"text/template"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Input is what a template sees.
type Input struct {
	Namespace corev1.Namespace
	Data      map[string]any
}

// Renderer renders one template many times, from one goroutine.
type Renderer struct {
	template   *Template
	executable *template.Template
	limits     Limits
	timeLeft   time.Duration
	memory     int
	run        *run
	failure    error
}

// run is the state of one rendering.
type run struct {
	limits    Limits
	textLines map[*byte]int
	stopped   atomic.Bool
	calls     int // of templates, in progress
	work      int
	fragments map[fragment]marking
	output    output
}

// NewRenderer returns a Renderer for t.
func (t *Template) NewRenderer(limits Limits) *Renderer {
	r := &Renderer{template: t, limits: limits, timeLeft: limits.Time}
	functions := template.FuncMap{
		printHook:   func(line int, value any) (string, error) { return "", r.run.print(line, value) },
		enterHook:   func() (string, error) { return "", r.run.enter() },
		leaveHook:   func() string { r.run.calls--; return "" },
		methodHook:  func(result any) (any, error) { return result, r.run.spend("a method", result) },
		compareHook: checkComparable,
	}
	for name, f := range t.functions {
		functions[name] = func(args ...any) (any, error) { return r.run.call(f, args) }
	}
	r.executable = template.New(rootName).Funcs(functions)
	for name, parsed := range t.trees {
		_, _ = r.executable.AddParseTree(name, parsed) // it has no way to fail
	}
	return r
}

// Render returns the resources that the template prints, with the template's
// lines on their nodes. It does not change input. After one failure it only repeats it.
func (r *Renderer) Render(input Input) ([]*yaml.RNode, error) {
	if r.failure != nil {
		return nil, r.failure
	}
	r.run = &run{limits: r.limits, textLines: r.template.textLines, fragments: map[fragment]marking{}}
	r.timeLeft = min(r.limits.Time, r.timeLeft+timePerRendering)
	started, timer := time.Now(), time.NewTimer(r.timeLeft)
	defer timer.Stop()

	// A call into a library cannot be interrupted, so the wait for it is what ends.
	type outcome struct {
		results []*yaml.RNode
		err     error
	}
	done := make(chan outcome, 1)
	go func() {
		results, err := r.render(input)
		done <- outcome{results, err}
	}()
	select {
	case <-timer.C:
		r.run.stopped.Store(true)
		r.failure = r.limits.timeUp()
		return nil, r.failure
	case got := <-done:
		r.timeLeft -= time.Since(started)
		r.failure = got.err
		return got.results, got.err
	}
}

func (r *Renderer) render(input Input) ([]*yaml.RNode, error) {
	if r.template.mutates {
		input.Data, _ = deepCopy(input.Data).(map[string]any)
	}
	if err := r.executable.Execute(r.run, input); err != nil {
		return nil, executionError(err)
	}
	documents, err := r.run.documents()
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		tree.Walk(document, func(n *yaml.Node) { r.memory += nodeCost + len(n.Value) })
	}
	if r.memory > r.limits.Memory {
		return nil, refusef(
			"the results for all namespaces are together past the limit of %s", yamlio.SpellSize(r.limits.Memory))
	}
	return manifest.Unpack(documents)
}

// Write takes the template's own text. What an action prints comes through print.
func (r *run) Write(text []byte) (int, error) {
	if r.stopped.Load() {
		return 0, r.limits.timeUp()
	}
	if len(text) == 0 {
		return 0, nil
	}
	return len(text), r.append(span{role: templateText, line: r.textLines[&text[0]]}, string(text))
}

func (r *run) append(s span, text string) error {
	if r.output.text.Len()+len(text) > r.limits.Bytes || len(r.output.spans) > r.limits.maxElements() {
		return r.limits.tooMany(s.line)
	}
	s.start = r.output.text.Len()
	s.end = s.start + len(text)
	r.output.text.WriteString(text)
	r.output.spans = append(r.output.spans, s)
	return nil
}

func (r *run) print(line int, value any) error {
	if isAbsent(value) {
		return refusef("prints a missing key; %s", missingAdvice)
	}
	if marked, ok := value.(fragment); ok {
		mark := r.fragments[marked]
		if err := r.append(span{role: layoutText, line: line}, string(marked[:mark.lead])); err != nil {
			return err
		}
		return r.append(span{role: mark.role, line: line, mark: &mark}, string(marked[mark.lead:]))
	}
	if _, spellsItself := value.(fmt.Stringer); !spellsItself {
		v := reflect.Indirect(reflect.ValueOf(value))
		if value = v.Interface(); isCollection(value) || v.Kind() == reflect.Struct {
			return refusef("prints %s bare; pipe it to toJSON, or to toYAML and nindent", typeName(v.Type()))
		}
	}
	_, isFloat := value.(float64)
	return r.append(span{role: bareValue, line: line, number: isFloat}, fmt.Sprint(value))
}

func (r *run) enter() error {
	if r.calls++; r.calls > maxCalls {
		return refusef("templates call each other past the limit of %d levels", maxCalls)
	}
	return nil
}

func checkComparable(value any) (any, error) {
	if isCollection(value) {
		return nil, refusef("eq and ne cannot compare %s; use deepEqual or empty", typeName(reflect.TypeOf(value)))
	}
	return value, nil
}
