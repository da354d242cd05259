package explain

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/render"
	"github.com/strata-krm/strata/internal/report/view"
	"github.com/strata-krm/strata/internal/review/fielddiff"
	"github.com/strata-krm/strata/internal/secret"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// ValuesReport has the merged values of each chart.
type ValuesReport struct {
	Charts []ChartValues `json:"charts"`
}

// ChartValues is one bundle's values, sorted by path.
type ChartValues struct {
	Bundle  string  `json:"bundle"`
	Chart   string  `json:"chart,omitempty"`
	Version string  `json:"version,omitempty"`
	Values  []Value `json:"values"`

	// prefix starts the paths of the bundle's files.
	prefix string
}

// Value is one merged value. A list is one value, since lists do not merge.
type Value struct {
	Path string `json:"path"`
	Written
	// Template is how it was written, if Fleet has filled it in.
	Template string `json:"template,omitempty"`
	// Beats has what other layers say of it, the strongest first.
	Beats []Written `json:"beats,omitempty"`
}

// Written is what one layer says of a value.
type Written struct {
	// Value is null if it is hidden.
	Value  any  `json:"value"`
	Hidden bool `json:"hidden,omitempty"`
	// Layer is empty for a value that no file spells out, such as one that a chart imports from a dependency.
	Layer values.Kind `json:"layer,omitempty"`
	// Owner is the customization, or the object of valuesFrom.
	Owner  string           `json:"owner,omitempty"`
	Source fielddiff.Source `json:"source,omitzero"`
}

// Values explains the values at or below path, which may be empty, of every bundle with templates.
func Values(result *render.Result, path string, showSecrets bool) (ValuesReport, error) {
	report := ValuesReport{Charts: []ChartValues{}}
	wanted, err := tree.Path(path).Steps()
	if err != nil {
		return report,
			fmt.Errorf(`%q is not the path of a value, such as image.tag or labels["example.com/team"]`, path)
	}
	var faults []error
	var known []string
	var secrets secret.Set
	if !showSecrets {
		secrets = result.Secrets()
	}
	for b, run := range helmRuns(result) {
		settings, err := run.Settings()
		if b.Err == nil { // or it is said already
			faults = append(faults, err)
		}
		chart := ChartValues{Bundle: b.ID, prefix: b.Home.File + "/"}
		if b.Style != model.Plain {
			chart.Chart, chart.Version = run.Chart.Name(), run.Chart.Metadata.Version
		}
		for _, setting := range settings {
			steps, _ := setting.Path.Steps() // Trace wrote the path
			shared := min(len(steps), len(wanted))
			if slices.Equal(steps[:shared], wanted[:shared]) && (shared == len(wanted) || wanted[shared].InList) {
				chart.Values = append(chart.Values, valueOf(setting, showSecrets).without(secrets))
			}
			known = append(known, keysOf(steps[:shared]))
		}
		if len(chart.Values) > 0 {
			report.Charts = append(report.Charts, chart)
		}
	}
	if path != "" && len(report.Charts) == 0 && result.Err == nil {
		faults = append(faults, fmt.Errorf("no chart has the value %s; %s", path, structs.Suggest(path, known)))
	}
	return report, errors.Join(faults...)
}

func helmRuns(result *render.Result) iter.Seq2[render.Bundle, *build.HelmRun] {
	return func(yield func(render.Bundle, *build.HelmRun) bool) {
		for _, b := range result.Bundles {
			for _, run := range slices.Backward(b.Helm.All()) {
				if !yield(b, run) {
					return
				}
			}
		}
	}
}

func keysOf(steps []tree.Step) string {
	var path tree.Path
	for _, step := range steps {
		path = path.Key(step.Key)
	}
	return string(path)
}

func valueOf(setting values.Setting, showSecrets bool) Value {
	value := Value{Path: string(setting.Path), Written: Written{Value: setting.Value}}
	for i, entry := range setting.Entries {
		w := Written{Value: setting.Value, Layer: entry.Layer.Kind,
			Owner: entry.Layer.Owner, Source: fielddiff.Source(entry.Source)}
		if i == 0 {
			value.Written = w
			if entry.IsTemplate() {
				value.Template = entry.Node.Value
			}
		} else {
			w.Value = tree.Value(entry.Node)
			value.Beats = append(value.Beats, w)
		}
	}
	if !showSecrets {
		value.hideSecrets()
	}
	return value
}

// hideSecrets hides the merged value if valuesFrom has any say in it, whichever layer Helm has let win.
func (v *Value) hideSecrets() {
	v.Hidden = v.Layer == values.From
	for i := range v.Beats {
		if beaten := &v.Beats[i]; beaten.Layer == values.From {
			beaten.Value, beaten.Hidden, v.Hidden = nil, true, true
		}
	}
	if v.Hidden {
		v.Value = nil
	}
}

// without hides the secrets that have reached a value in another way than by a layer of their own.
func (v Value) without(secrets secret.Set) Value {
	if secrets.IsEmpty() {
		return v
	}
	hide := func(w *Written) { w.Value = tree.Value(secrets.HideInNode(tree.FromValue(w.Value))) }
	v.Path, v.Template = secrets.HideInName(v.Path), secrets.Hide(v.Template)
	hide(&v.Written)
	for i := range v.Beats {
		hide(&v.Beats[i])
	}
	return v
}

// Print lays the report out: first the values that the repository sets, and then the defaults that it leaves.
func (r ValuesReport) Print(page *view.Page) {
	if len(r.Charts) == 0 {
		page.Heading("No bundle has a chart with values")
	}
	for _, chart := range r.Charts {
		isDefault := func(v Value) bool { return v.Layer == values.Defaults || v.Layer == "" }
		if given := slices.DeleteFunc(slices.Clone(chart.Values), isDefault); len(given) > 0 {
			page.Heading("Bundle %s gives %s", chart.Bundle, chart.name())
			chart.print(page, given)
		}
		defaults := slices.DeleteFunc(slices.Clone(chart.Values), func(v Value) bool { return !isDefault(v) })
		if len(defaults) > 0 {
			page.Heading("Bundle %s keeps the defaults of %s", chart.Bundle, chart.name())
			chart.print(page, defaults)
		}
	}
}

func (c ChartValues) name() string {
	if c.Chart == "" {
		return "templates/"
	}
	return c.Chart + " " + c.Version
}

func (c ChartValues) print(page *view.Page, list []Value) {
	for _, value := range list {
		c.printWritten(page, 1, view.Plain, value.Path+":", value.Written)
		if value.Template != "" {
			page.Line(2, view.Faint, "written as "+value.Template)
		}
		for _, beaten := range value.Beats {
			c.printWritten(page, 2, view.Faint, "beats", beaten)
		}
	}
}

// printWritten puts a value that is long below its place.
func (c ChartValues) printWritten(page *view.Page, depth int, mark view.Mark, lead string, w Written) {
	const maxInline = 60
	place := strings.TrimPrefix(w.Source.String(), c.prefix)
	switch {
	case w.Layer == "":
		place = "made by Helm"
	case w.Layer == values.From:
		place += fmt.Sprintf(" (%s %s)", w.Layer, w.Owner)
	case w.Owner != "":
		place += fmt.Sprintf(" (%s of customization %s)", w.Layer, w.Owner)
	default:
		place += fmt.Sprintf(" (%s)", w.Layer)
	}
	node := tree.FromValue(w.Value)
	text := tree.JSON(node)
	if w.Hidden {
		text = "(hidden)"
	}
	if len(text) <= maxInline {
		page.Line(depth, mark, lead+" "+text+"  "+place)
		return
	}
	page.Line(depth, mark, lead+"  "+place)
	page.Lines(depth+2, mark, blockOf(node))
}

func blockOf(node *yaml.Node) string {
	if tree.IsString(node) {
		return node.Value
	}
	text, err := yamlio.Encode(node)
	if err != nil {
		return tree.JSON(node)
	}
	return string(text)
}
