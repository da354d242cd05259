package flux

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/history"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/source"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

const substitutionLayer = "postBuild"

func isSubstitution(change filters.Change) bool { return change.Layer == substitutionLayer }

// substitution is the step that fills in a Kustomization's variables.
type substitution struct {
	Kustomization finding.ID
	At            finding.Position
	Known         map[string]variable
	// Lacks says which object is made outside the repository, and so may give any other variable. MayLack
	// does for one that is optional, which is taken to give only those that have no default.
	Lacks, MayLack  string
	Always, Lenient bool
	Faults          []finding.Finding
}

// isInUse reports whether Flux substitutes at all. With no variable, it leaves even those that have defaults.
func (s substitution) isInUse() bool {
	return len(s.Known) > 0 || s.Always || s.Lacks+s.MayLack != "" || len(s.Faults) > 0
}

func (s substitution) names() finding.Names {
	return finding.NamesOf(slices.Collect(maps.Keys(s.Known)))
}

func (s substitution) Run(job *build.Job) error {
	for _, v := range s.Known {
		if v.IsSecret && v.Unknown == "" {
			job.Record.NoteSecrets(v.Value)
		}
	}
	faults, written := []error{finding.Errors(s.Faults)}, history.Of(job.Record)
	for _, item := range job.Items {
		mayChange := false
		tree.Walk(item.YNode(), func(n *yaml.Node) { // a lone $ stays, as in the patterns of a large CRD
			mayChange = mayChange || strings.Contains(n.Value, "${") || strings.Contains(n.Value, "$$")
		})
		if mayChange && !isExempt(item) {
			faults = append(faults, filling{s, job.Record, item, written.LocatorOf(item)}.fill())
		}
	}
	return errors.Join(faults...)
}

func isExempt(item *yaml.RNode) bool {
	metadata := tree.Get(item.YNode(), "metadata")
	return tree.Text(metadata, "labels", kustomizeGroup+"/substitute") == "disabled" ||
		tree.Text(metadata, "annotations", kustomizeGroup+"/substitute") == "disabled"
}

// filling is the substitution of one resource.
type filling struct {
	substitution
	record  *filters.Record
	item    *yaml.RNode
	locator *history.Locator
}

// fill works as Flux does, on the printed resource, whose quotes are not those of its file. So "${N}" can become
// a number. It then changes only the nodes that differ, and the others keep their lines.
func (f filling) fill() error {
	printed, err := kubeyaml.JSONToYAML([]byte(tree.JSON(f.item.YNode())))
	if err != nil {
		return f.record.Locate(f.item, err)
	}
	text, err := f.evaluate(string(printed))
	if err != nil {
		return f.faultAt(func(text string) bool { _, err := envsubst.Parse(text); return err != nil },
			"Flux cannot substitute this: %v; write $${ to keep the text", err)
	}
	var filled []*yaml.Node
	if printed, err = kubeyaml.YAMLToJSON([]byte(text)); err == nil {
		filled, err = yamlio.Parse(printed)
	}
	if err != nil || len(filled) != 1 || !tree.IsMap(filled[0]) { // the parser's words may quote a secret
		return f.faultAt(f.breaksYAML, "is not valid YAML once the variables of %s are filled in", f.Kustomization)
	}

	change := filters.Change{
		Stage: filters.Kustomize, Layer: substitutionLayer, Action: filters.Changed, Source: f.At, Item: f.item,
		Fields: history.FieldsBetween(f.item.YNode(), filled[0]),
	}
	for i, field := range change.Fields {
		change.Fields[i].Source, _ = f.locator.Find(history.StepsOf(field.Path))
		if v, isKnown := f.Known[soleVariable(field.Old)]; isKnown {
			change.Fields[i].Source = v.At
		}
	}
	if overwrite(f.item.YNode(), filled[0]); len(change.Fields) > 0 {
		f.record.Add(change)
	}
	return nil
}

// evaluate fills in text, and says which variables are unknown or unset.
func (f filling) evaluate(text string) (string, error) {
	template, err := envsubst.Parse(f.withOpenDefaults(text))
	if err != nil {
		return "", err
	}
	// The library tells of a variable with no default only by failing at it.
	needed, last := map[string]bool{}, ""
	for {
		filled, err := template.Execute(func(name string) (string, bool) {
			last = name
			return f.valueOf(name, needed[name])
		})
		if err == nil || needed[last] {
			return filled, err
		}
		needed[last] = true
	}
}

func (f filling) valueOf(name string, isNeeded bool) (value string, isSet bool) {
	v, isKnown := f.Known[name]
	why := v.Unknown
	if !isKnown {
		if why = f.Lacks; isNeeded {
			why = cmp.Or(why, f.MayLack)
		}
	}
	uses := func(text string) bool { return slices.Contains(variablesIn(text), name) }
	switch {
	case why != "":
		f.record.Warn(f.faultAt(uses, "the variable %s is unknown, since %s; give that in a --clusters file",
			name, why).WithCode(finding.UnknownValue))
		if !isKnown {
			f.warnIfMisspelt(name, uses)
		}
		return unknown.StandIn(name), true
	case !isKnown && isNeeded && f.Lenient && manifest.IsCRD(f.item): // only a description loses a word
	case !isKnown && isNeeded:
		unset := f.faultAt(uses, "%s has no variable %s, so Flux refuses all of it", f.Kustomization, name)
		if unset = source.Rejection(unset, finding.UnsetVariable); f.Lenient {
			unset = f.faultAt(uses, "%s has no variable %s, so Flux makes it empty", f.Kustomization, name).WithCode(unset.Code)
		}
		unset.Cause = name
		f.record.Warn(unset.Suggesting(f.names().Nearest(name)))
	}
	return v.Value, isKnown || isNeeded
}

func (f filling) warnIfMisspelt(name string, uses func(text string) bool) {
	if meant := f.names().Slip(name); meant != "" {
		slip := f.faultAt(uses, "%s has no variable %s, unless it is made outside the repository", f.Kustomization, name)
		slip.Cause = name
		f.record.Warn(slip.Suggesting(meant).WithCode(finding.MisspeltVariable))
	}
}

func (f filling) breaksYAML(text string) bool {
	return slices.ContainsFunc(variablesIn(text), func(name string) bool {
		return strings.ContainsAny(f.Known[name].Value, `:#"'{}[]&*!|>%@,`)
	})
}

// faultAt returns a finding at the first text of the resource that passes a test, or else at the resource.
func (f filling) faultAt(test func(string) bool, format string, args ...any) finding.Finding {
	var first *yaml.Node
	tree.Walk(f.item.YNode(), func(n *yaml.Node) {
		if first == nil && strings.Contains(n.Value, "$") && test(n.Value) {
			first = n
		}
	})
	if first == nil {
		return f.record.Messagef(f.item, "", format, args...)
	}
	steps := f.locator.StepsTo(first)
	at, _ := f.locator.Find(steps)
	return at.Messagef(manifest.IDOf(f.item), string(f.locator.Path(steps)), format, args...)
}

var (
	variableUse         = regexp.MustCompile(`\$\$|\$\{#?(\w+)`)
	variableWithDefault = regexp.MustCompile(`\$\$|\$\{(\w+):?[-=]([^{}]*)\}`)
	wholeVariable       = regexp.MustCompile(`^\$\{(\w+)(:?[-=][^{}]*)?\}$`)
)

func variablesIn(text string) (names []string) {
	for _, match := range variableUse.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

// withOpenDefaults puts the default of a variable that may or may not be set behind its stand-in, so that a diff
// shows a change of that default.
func (s substitution) withOpenDefaults(template string) string {
	return variableWithDefault.ReplaceAllStringFunc(template, func(use string) string {
		match := variableWithDefault.FindStringSubmatch(use)
		if _, isKnown := s.Known[match[1]]; isKnown || s.Lacks == "" || use == "$$" {
			return use
		}
		return "${" + match[1] + "}" + unknown.Suffix(match[2])
	})
}

// soleVariable returns the name of the variable that is the whole of a value, or "".
func soleVariable(n *yaml.Node) string {
	if match := wholeVariable.FindStringSubmatch(tree.Text(n)); match != nil {
		return match[1]
	}
	return ""
}

// overwrite gives n the value of another node, and keeps what is the same in both.
func overwrite(n, value *yaml.Node) {
	switch {
	case tree.IsMap(n) && tree.IsMap(value):
		fields := tree.Fields(value)
		var kept []*yaml.Node
		for key, old := range tree.Pairs(n) {
			if fields[key.Value] != nil {
				overwrite(old, fields[key.Value])
				kept = append(kept, key, old)
				delete(fields, key.Value)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			kept = append(kept, tree.String(key), tree.FromValue(tree.Value(fields[key])))
		}
		n.Content = kept
	case tree.IsList(n) && tree.IsList(value) && len(n.Content) == len(value.Content):
		for i, element := range n.Content {
			overwrite(element, value.Content[i])
		}
	case !tree.Equal(n, value):
		line := n.Line
		*n = *tree.FromValue(tree.Value(value))
		n.Line = line
	}
}

// ownPath returns a Kustomization's path with its own variables filled in, as they are when it builds itself.
func (o object) ownPath() string {
	filled, _ := envsubst.Eval(o.text("path"), func(name string) (string, bool) {
		return o.text("postBuild", "substitute", name), true
	})
	return cmp.Or(filled, o.text("path"))
}
