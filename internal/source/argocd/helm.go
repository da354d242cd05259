package argocd

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

type helmOptions struct {
	ReleaseName string   `json:"releaseName"`
	Namespace   string   `json:"namespace"`
	KubeVersion string   `json:"kubeVersion"`
	APIVersions []string `json:"apiVersions"`

	ValueFiles   []string   `json:"valueFiles"`
	Values       *yaml.Node `json:"values"`
	ValuesObject *yaml.Node `json:"valuesObject"`
	Parameters   []struct {
		Name        string     `json:"name"`
		Value       *yaml.Node `json:"value"`
		ForceString bool       `json:"forceString"`
	} `json:"parameters"`
	FileParameters []struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"fileParameters"`

	IgnoreMissingValueFiles bool `json:"ignoreMissingValueFiles"`
	SkipCRDs                bool `json:"skipCrds"`
	SkipTests               bool `json:"skipTests"`
	SkipSchemaValidation    bool `json:"skipSchemaValidation"`

	Version         *yaml.Node `json:"version"`
	PassCredentials *yaml.Node `json:"passCredentials"`
}

// The kinds of values, by the keys that bring them.
const (
	valueFiles     values.Kind = "helm.valueFiles"
	inlineValues   values.Kind = "helm.values"
	valuesObject   values.Kind = "helm.valuesObject"
	parameters     values.Kind = "helm.parameters"
	fileParameters values.Kind = "helm.fileParameters"
)

// helmTemplate is the step that renders a chart with Argo CD's values, which are merged only once the chart is loaded.
type helmTemplate struct {
	build.Chart
	// Files are the value files and then the inline values, weakest first. Settings beat them all.
	Files    []valuesFile
	Settings []setting
}

// setting is an argument of --set, --set-string or --set-file.
type setting struct {
	Name, Value string
	Kind        values.Kind
	IsString    bool
	// InChart is the file that has the Value, if that is inside a chart of a Helm repository.
	InChart string
	Source  finding.Position
}

func (p *part) helmStep() (build.Step, error) {
	o, field := cmp.Or(p.Helm, &helmOptions{}), p.field.Key("helm")
	step := helmTemplate{Chart: build.Chart{Release: build.Release{
		Source: p.app.at(p.field), Name: cmp.Or(o.ReleaseName, p.app.id.Name), SkipSchema: o.SkipSchemaValidation,
		Namespace: cmp.Or(o.Namespace, p.app.Destination.Namespace, "default"),
		Template: &build.Template{
			KubeVersion: o.KubeVersion, APIs: o.APIVersions, ClusterAPIs: len(o.APIVersions) == 0,
		},
	}}}
	if p.Chart != "" {
		address := p.RepoURL
		if !strings.Contains(address, "://") {
			address = "oci://" + address
		}
		step.Location.Remote = remotecache.NewReference(address, p.Chart, strings.TrimPrefix(p.TargetRevision, "*"))
	} else if step.Location.Path = p.dir.Path; p.files.FirstFile(p.dir, build.ChartFile) == nil {
		return nil, missing(p.files.Folder, field, "file", path.Join(p.dir.Path, build.ChartFile))
	}
	var filesErr, settingsErr error
	step.Files, filesErr = p.valueFiles(o, field.Key("valueFiles"))
	inline, inlineErr := p.inlineValues(o, field)
	step.Files = append(step.Files, inline)
	step.Settings, settingsErr = p.parameters(o, field)
	// These count once the chart is loaded, so that fetch gets it anyway.
	step.Values.Faults = finding.Split(p.app.place(errors.Join(filesErr, inlineErr, settingsErr)))
	return step, nil
}

// inlineValues returns valuesObject, which replaces values whole, or else values.
func (p *part) inlineValues(o *helmOptions, field tree.Path) (valuesFile, error) {
	if o.ValuesObject != nil {
		if !tree.IsMap(o.ValuesObject) {
			return valuesFile{}, tree.Errorf(nil, field.Key("valuesObject"), "must be a map, not %s",
				tree.Shape(o.ValuesObject))
		}
		layer := values.Layer{Node: o.ValuesObject, Source: p.optionsAt("helm"), Kind: valuesObject}
		return valuesFile{Layers: []values.Layer{layer}}, nil
	}
	if o.Values == nil {
		return valuesFile{}, nil
	} else if !tree.IsScalar(o.Values) {
		return valuesFile{}, tree.Errorf(nil, field.Key("values"), "must be a string; for a map, use valuesObject")
	}
	parsed := parseValues([]byte(o.Values.Value), finding.Position{}, inlineValues)
	if parsed.err != nil {
		return valuesFile{}, tree.Errorf(nil, field.Key("values"), "%v", parsed.err)
	}
	for i, layer := range parsed.Layers {
		parsed.Layers[i].Source = p.optionsAt("helm")
		tree.Walk(layer.Node, func(n *yaml.Node) {
			if o.Values.Style != yaml.LiteralStyle || o.Values.Line == 0 {
				n.Line = 0
			}
			n.Line += o.Values.Line
		})
	}
	return valuesFile{Layers: parsed.Layers}, nil
}

// parameters returns them in the order in which Helm applies them.
func (p *part) parameters(o *helmOptions, field tree.Path) (all []setting, err error) {
	env := p.environment()
	for _, asStrings := range []bool{false, true} {
		for i, parameter := range o.Parameters {
			if at := field.Key("parameters").Index(i); parameter.ForceString == asStrings {
				err = errors.Join(err, mustBeText(parameter.Value, at.Key("value")))
				all = append(all, setting{
					Name: parameter.Name, Value: escapeCommas(env.expand(tree.Text(parameter.Value))),
					Kind: parameters, IsString: asStrings, Source: cmp.Or(p.overriddenAt, p.app.lineOf(at)),
				})
			}
		}
	}
	for i, parameter := range o.FileParameters {
		at := field.Key("fileParameters").Index(i)
		s := setting{Name: parameter.Name, Kind: fileParameters, Source: cmp.Or(p.overriddenAt, p.app.lineOf(at))}
		files, name, fault := p.locate(parameter.Path, at)
		switch {
		case fault != nil:
		case files == nil:
			s.InChart = name
		case files.Find(name) == nil:
			fault = missing(files, at, "file", name)
		default:
			var text []byte
			text, fault = files.Read(files.Find(name))
			s.Value = string(text)
		}
		all, err = append(all, s), errors.Join(err, fault)
	}
	return all, err
}

// escapeCommas keeps --set from splitting a value, unless that is a list in braces.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return strings.NewReplacer(`\,`, `\,`, `,`, `\,`).Replace(value)
}

// Run merges the values, and renders the chart.
func (h helmTemplate) Run(job *build.Job) error {
	own, err := h.OwnFiles(job)
	if err != nil {
		return err
	}
	v := &h.Values
	v.Given, v.Faults = values.Map{}, slices.Clip(v.Faults)
	for _, file := range h.Files {
		layers, err := file.layersIn(own)
		v.Warnings, v.Faults = append(v.Warnings, file.Warnings...), append(v.Faults, finding.Split(err)...)
		for _, layer := range layers {
			layer, warnings := layer.Respelled()
			v.Given, v.Layers = values.Merge(v.Given, values.Decode(layer.Node)), append(v.Layers, layer)
			v.Warnings = append(v.Warnings, warnings...)
		}
	}
	for _, s := range h.Settings {
		alone := values.Map{}
		if err := cmp.Or(s.apply(v.Given, own), s.apply(alone, own)); err != nil {
			v.Faults = append(v.Faults, s.Source.Messagef(finding.ID{}, string(s.Kind), "%s: %v", s.Name, err))
		}
		v.Layers = append(v.Layers, values.Layer{Node: tree.FromValue(alone), Source: s.Source, Kind: s.Kind})
	}
	v.Written = v.Given
	return h.Chart.Run(job)
}

func (s setting) apply(into values.Map, chartFiles map[string][]byte) error {
	set := values.Set
	if s.IsString {
		set = values.SetString
	} else if s.Kind == fileParameters {
		set = values.SetLiteral
	}
	if s.InChart != "" {
		text, found := chartFiles[s.InChart]
		if s.Value = string(text); !found {
			return errors.New("the chart has no file " + s.InChart)
		}
	}
	if set(into, s.Name+"="+s.Value) != nil { // Helm's words quote the value
		return errors.New("cannot be set, as `helm --set` would read it")
	}
	return nil
}
