package values

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/edit/sandbox"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// fleetLanguage is that of the templates in values.
var fleetLanguage = sync.OnceValue(func() *sandbox.Language {
	functions := sprig.TxtFuncMap()
	maps.DeleteFunc(functions, func(name string, _ any) bool {
		return name == "env" || name == "expandenv" || name == "getHostByName"
	})
	return sandbox.NewLanguage(functions, "${", "}", "error")
})

// run is the templates of one cluster.
type run struct {
	templates *sandbox.Run
	context   Map
}

// The lines in a template's errors count in text that the user has never seen.
var templatePlace = regexp.MustCompile(`template: values:[\d:]* (executing "values" )?| started at values:\d+`)

func (r run) execute(text string) (string, error) {
	parsed, err := fleetLanguage().Parse("values", text)
	if err != nil {
		// What follows ${ with no space may be the rest of a password.
		return "", withoutSecrets(err, []string{text}, func(piece string) bool { return strings.Contains(text, " "+piece) })
	}
	output, err := r.templates.Execute(parsed, r.context)
	if err != nil {
		return "", withoutSecrets(err, secret.Leaves(r.context["ClusterValues"]),
			func(piece string) bool { return strings.Contains(text, piece) })
	}
	return output, nil
}

func withoutSecrets(err error, secrets []string, public func(string) bool) error {
	return errors.New(secret.Text(templatePlace.ReplaceAllString(err.Error(), ""), secrets, public))
}

func (r run) fill(filled Filled) (Filled, error) {
	t := filled.template
	text, err := r.execute(filled.text)
	if err != nil {
		return Filled{}, r.blame(t, err)
	}
	filled.text, filled.quoted, filled.expressions = text, r.quotedValues(t), map[string]string{}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(t.expressions)) {
		if filled.expressions[key], err = r.execute(t.expressions[key].Text); err != nil {
			faults = append(faults, t.expressions[key].Source.Messagef(filters.ID{},
				string(tree.Keys("helm", "templateValues", key)), "%v", err))
		}
	}
	filled.Key = fmt.Sprintf("%q %q", filled.text, filled.expressions)
	for _, quoted := range filled.quoted {
		filled.Key += fmt.Sprintf(" %v %q %d", quoted.steps, quoted.text, quoted.source.Line)
	}
	return filled, errors.Join(faults...)
}

// blame finds the value that fails in the same way on its own, for its file and line.
func (r run) blame(t *Template, err error) error {
	const hint = `; where ${ is meant as text, write ${ "${" } or set helm.disablePreProcess`
	cause := err.Error()
	if !strings.HasPrefix(cause, "at <") && !strings.Contains(cause, "past the limit") {
		cause += hint
	}
	var found *filters.Message
	r.templates = fleetLanguage().NewRun(nil) // the failure may have used up the limits
	for _, layer := range t.layers {
		walk(layer.Node, nil, "${", func(scalar *yaml.Node, steps []tree.Step) {
			if _, alone := r.execute(scalar.Value); alone != nil && alone.Error() == err.Error() {
				r.templates = fleetLanguage().NewRun(nil)
				found = new(layer.Source.At(scalar.Line).Messagef(filters.ID{}, FieldOf(steps), "%s", cause))
			}
		})
	}
	return *cmp.Or(found, new(t.source.Messagef(filters.ID{}, "helm.values", "%s", cause)))
}
