package appset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// filler fills in templates of either style. Each string is a template of its own, so a parameter stays text.
type filler struct {
	// These are nil without goTemplate. They differ in that exacting refuses a missing key.
	usual, exacting *sandbox.Run
	language        *sandbox.Language
	parsed          map[string]*sandbox.Text
}

func newFiller(goTemplate bool, options []string) (*filler, error) {
	if !goTemplate {
		return &filler{}, nil
	}
	missingKey := "default"
	for _, option := range options {
		var known bool
		if missingKey, known = strings.CutPrefix(option, "missingkey="); !known ||
			!slices.Contains([]string{"default", "invalid", "zero", "error"}, missingKey) {
			return nil, fmt.Errorf("%q is not an option; use missingkey=error, zero or invalid", option)
		}
	}
	language := sandbox.NewLanguage(functions(), "", "", missingKey)
	return &filler{
		language: language, usual: language.NewRun(nil), parsed: map[string]*sandbox.Text{},
		exacting: sandbox.NewLanguage(functions(), "", "", "error").NewRun(nil),
	}, nil
}

// nextRow gives the templates the steps of one more Application.
func (f *filler) nextRow() {
	if f.usual != nil {
		f.usual.NextRow()
	}
}

// node returns a filled copy of n. As in Argo CD, keys are templates too, and a null in a map is dropped.
func (f *filler) node(n *yaml.Node, path tree.Path, r row) (*yaml.Node, error) {
	filled := *n
	filled.Content, filled.Anchor = nil, ""
	filled.HeadComment, filled.LineComment, filled.FootComment = "", "", ""
	for key, value := range tree.Pairs(n) {
		if tree.IsNull(value) {
			continue
		}
		name, keyErr := f.node(key, path, r)
		field, err := f.node(value, path.Key(key.Value), r)
		if err := errors.Join(keyErr, err); err != nil {
			return nil, err
		}
		if name.Value != key.Value {
			tree.Delete(&filled, name.Value)
		}
		filled.Content = append(filled.Content, name, field)
	}
	for i, item := range tree.Items(n) {
		element, err := f.node(item, path.Index(i), r)
		if err != nil {
			return nil, err
		}
		filled.Content = append(filled.Content, element)
	}
	if strings.Contains(n.Value, "{{") {
		text, err := f.text(n.Value, r)
		if err != nil {
			return nil, tree.Errorf(n, path, "%v", err)
		}
		tree.SetText(&filled, text)
	}
	return &filled, nil
}

func (f *filler) text(template string, r row) (string, error) { return f.run(f.usual, template, r) }

// textIfKnown returns the template as it is if the row lacks something that it asks for.
func (f *filler) textIfKnown(template string, r row) string {
	if text, err := f.run(f.exacting, template, r); err == nil {
		return text
	}
	return template
}

var templatePlace = regexp.MustCompile(`^template: text:[\d:]* (executing "text" )?`)

func (f *filler) run(run *sandbox.Run, template string, r row) (text string, err error) {
	switch {
	case !strings.Contains(template, "{{"):
		return template, nil
	case run == nil:
		return substitute(template, r)
	case f.parsed[template] == nil:
		f.parsed[template], err = f.language.Parse("text", template)
	}
	if err == nil {
		text, err = run.Execute(f.parsed[template], r)
	}
	if err != nil {
		return "", errors.New(templatePlace.ReplaceAllString(err.Error(), ""))
	}
	return text, nil
}

var placeholderLine = regexp.MustCompile(`\{\{.*\}\}`)

// substitute is the style without goTemplate. A placeholder that names no string stays as it is written.
func substitute(template string, r row) (string, error) {
	if !placeholderLine.MatchString(template) {
		return template, nil
	}
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{{")
		if text.WriteString(before); !found {
			return text.String(), nil
		}
		name, after, closed := strings.Cut(rest, "}}")
		if !closed {
			return "", errors.New("a {{ is not closed")
		}
		value, known := r[strings.TrimSpace(name)].(string)
		if !known {
			value = "{{" + name + "}}"
		}
		if text.WriteString(value); text.Len() > sandbox.MaxBytes {
			return "", errors.New("the result is past the limit of 16 MiB")
		}
		template = after
	}
}
