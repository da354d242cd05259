package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"text/template"
)

// Run is a set of templates, all of which count against the same limits. It is for one goroutine.
type Run struct {
	// Sees, if it is set, is told of each struct or pointer that a template prints, encodes or copies.
	Sees func(value any)

	language *Language
	meter    meter
	set      *template.Template
	// given has the names of the functions that set has.
	given map[string]bool
}

// NewRun starts a run. Its own functions beat those of the language, and are not counted.
func (l *Language) NewRun(own template.FuncMap) *Run {
	r := &Run{language: l, given: map[string]bool{}}
	r.set = template.New("").Option("missingkey=" + l.missingKey).Funcs(own).Funcs(template.FuncMap{
		enterFunction: r.meter.enter, leaveFunction: r.meter.leave, outputFunction: r.printable,
	})
	for name := range own {
		r.given[name] = true
	}
	return r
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
			functions[name], r.given[name] = r.metered(name, original), true
		}
	}
	r.set.Funcs(functions)
}

// Include runs a template that is defined.
func (r *Run) Include(name string, data any) (string, error) {
	defined := r.set.Lookup(name)
	if defined == nil {
		return "", fmt.Errorf("no template %q is defined", name)
	}
	return r.execute(defined, data)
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
	return r.execute(alone, data)
}

func (r *Run) execute(t *template.Template, data any) (text string, err error) {
	outerCalls := r.meter.calls
	defer func() {
		r.meter.calls = outerCalls
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the templates failed on this input: %v", cause)
		}
	}()
	printed := output{meter: &r.meter}
	if _, err = r.meter.enter(); err == nil {
		err = t.Execute(&printed, data)
	}
	if errors.Is(err, errCalls) && outerCalls > 0 {
		return "", errCalls // or each of the levels would add its place
	}
	return printed.text.String(), err
}

// Read counts a text that a template hands over to be parsed, and whose tree is kept.
func (r *Run) Read(text string) error {
	const bytesPerStep, stepsPerAction = 64, 10
	actions := strings.Count(text, cmp.Or(r.language.left, "{{"))
	return r.meter.spend(float64(len(text)/bytesPerStep+stepsPerAction*(1+actions)), float64(len(text)))
}
