package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"strings"
	"text/template"
)

// Run is a set of templates, all of which count against the same limits. It is for one goroutine.
type Run struct {
	// Sees, if it is set, is told of every part of each value that a template prints, encodes or copies.
	Sees func(reflect.Value)
	// Calls, if it is set, is told of each call of a function that is counted, by its name in lower case.
	Calls func(name string)

	language *Language
	meter    meter
	strict   bool
	set      *template.Template
	// given has the names of the functions that set has.
	given map[string]bool
}

// NewRun starts a run, with some functions of its Own.
func (l *Language) NewRun(own template.FuncMap) *Run {
	r := &Run{language: l, given: map[string]bool{}}
	// Helm lets each template include itself 1,000 times.
	r.meter.depth = depthLimit{2000, "templates call each other past the limit of 2,000 levels"}
	r.set = template.New("").Option("missingkey=" + l.missingKey).Funcs(template.FuncMap{
		enterFunction: r.meter.enter, leaveFunction: r.meter.leave, outputFunction: r.printable,
	})
	r.Own(own)
	return r
}

// Own gives the run functions that beat those of the language. They are not counted, unless they are Metered.
func (r *Run) Own(functions template.FuncMap) {
	r.set.Funcs(functions)
	for name := range functions {
		r.given[name] = true
	}
}

// NewStrictRun starts a run without the allowances that Helm's charts need. Its templates call each other
// less deeply, no dict may hold itself, and what goes into a list or a dict is weighed whole.
func NewStrictRun() *Run {
	r := NewLanguage(nil, "", "", "default").NewRun(nil)
	r.strict, r.meter.depth = true, depthLimit{200, "templates call each other past the limit of 200 levels"}
	return r
}

// NextRow is for a run that goes through many rows, such as namespaces. It forgets what the rows before have made,
// and allows a few more steps, so that many rows fit and many slow rows do not.
func (r *Run) NextRow() {
	r.meter.made, r.meter.steps = 0, max(0, r.meter.steps-stepsPerRow)
}

// Define adds a text and its templates. They replace earlier ones of the same names, unless they are empty.
func (r *Run) Define(text *Text) {
	r.provide(text)
	for name, tree := range text.Trees {
		_, _ = r.set.AddParseTree(name, tree) // it has no way to fail
	}
}

// provide wraps only the functions that a text calls, since most call few of some 250.
func (r *Run) provide(text *Text) {
	functions := template.FuncMap{}
	for _, name := range text.calls {
		if original := r.language.functions[name]; !r.given[name] && reflect.TypeOf(original).Kind() == reflect.Func {
			functions[name], r.given[name] = r.Metered(name, original), true
		}
	}
	r.set.Funcs(functions)
}

// Include runs a template that is defined.
func (r *Run) Include(name string, data any) (string, error) {
	var printed strings.Builder
	err := r.Print(&printed, name, data)
	return printed.String(), err
}

// Print is Include with a writer, which gets each stretch of plain text as the very bytes of its node.
func (r *Run) Print(to io.Writer, name string, data any) error {
	defined := r.set.Lookup(name)
	if defined == nil {
		return fmt.Errorf("no template %q is defined", name)
	}
	return r.execute(to, defined, data)
}

// Execute runs a text. The templates that it defines last until it ends.
func (r *Run) Execute(text *Text, data any) (string, error) {
	if len(text.Trees) > 1 {
		// A copy of the set is costly, and few texts need one.
		outer, given := r.set, r.given
		defer func() { r.set, r.given = outer, given }()
		if err := r.meter.spend(float64(len(given)+len(outer.Templates())), 0); err != nil {
			return "", err
		}
		r.set, _ = outer.Clone() // it has no way to fail
		r.given = maps.Clone(given)
		r.Define(text)
	}
	r.provide(text)
	alone := r.set.New(text.Name)
	alone.Tree = text.Trees[text.Name]
	var printed strings.Builder
	err := r.execute(&printed, alone, data)
	return printed.String(), err
}

func (r *Run) execute(to io.Writer, t *template.Template, data any) (err error) {
	outerCalls := r.meter.calls
	defer func() {
		r.meter.calls = outerCalls
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the templates failed on this input: %v", cause)
		}
	}()
	if _, err = r.meter.enter(); err == nil {
		err = t.Execute(&output{meter: &r.meter, to: to}, data)
	}
	if errors.Is(err, r.meter.depth.err) && outerCalls > 0 {
		return r.meter.depth.err // or each of the levels would add its place
	}
	return err
}

// Read counts a text that a template hands over to be parsed, and whose tree is kept.
func (r *Run) Read(text string) error {
	const bytesPerStep, stepsPerAction = 64, 10
	actions := strings.Count(text, cmp.Or(r.language.left, "{{"))
	return r.meter.spend(float64(len(text)/bytesPerStep+stepsPerAction*(1+actions)), float64(len(text)))
}
