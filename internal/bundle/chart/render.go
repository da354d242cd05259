package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/strata-krm/strata/internal/bundle/bounded"
	"github.com/strata-krm/strata/internal/bundle/redact"
)

// DefaultKubeVersion is the version that Fleet's own dry run assumes.
const DefaultKubeVersion = "v1.25.0"

// wordsKept is how much of each end of a long error is shown.
const wordsKept = 60

// Release is what a chart is rendered with.
type Release struct {
	Name, Namespace string
	// KubeVersion is DefaultKubeVersion if it is empty.
	KubeVersion string
	Values      map[string]any
	SkipSchema  bool
}

// File is a rendered template or a file of crds/, by its path inside the chart.
type File struct {
	Path string
	Text []byte
}

// Output is a rendered chart. Its files are sorted by path.
type Output struct {
	CRDs, Templates []File
	Warnings        []string
}

// CheckKubeVersion refuses text that is not a version of Kubernetes.
func CheckKubeVersion(version string) error {
	_, err := capabilities(version)
	return err
}

func capabilities(version string) (*common.Capabilities, error) {
	if strings.Count(version, ".") == 1 {
		version += ".0"
	}
	parsed, err := common.ParseKubeVersion(cmp.Or(version, DefaultKubeVersion))
	if err != nil {
		return nil, errors.New("not a version of Kubernetes, such as 1.33.0")
	}
	offline := common.DefaultCapabilities.Copy()
	offline.KubeVersion = *parsed
	offline.APIVersions = slices.Sorted(slices.Values(offline.APIVersions)) // Helm's are in the order of a map
	return offline, nil
}

// Render does what a first install would, up to the manifests.
func (c Chart) Render(release Release) (Output, error) {
	secrets := redact.Leaves(release.Values) // before the templates can change them
	output, err := bounded.Run(func(guard *bounded.Guard) (Output, error) { return c.render(release, guard) })
	if err == nil {
		return output, nil
	}
	if errors.Is(err, bounded.ErrRunaway) {
		return Output{}, err
	}
	// Text that the chart itself spells out is part of the message, not a secret.
	text := redact.Text(withoutValues(err.Error()), append(secrets, defaultsOf(c.Chart)...), func(text string) bool { return mentions(c.Chart, text) })
	words := strings.Fields(text)
	if len(words) > 2*wordsKept { // such as a thousand levels of include
		words = slices.Concat(words[:wordsKept], []string{"..."}, words[len(words)-wordsKept:])
	}
	return Output{}, c.placed(strings.Join(words, " "))
}

// Error is a fault at a line of a template.
type Error struct {
	// Path is the template's, inside the chart.
	Path  string
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Cause) }

var templatePlace = regexp.MustCompile(`^(?:template: |\w+ error at \()?([^\s:]+):(\d+)(?::\d+)?\)?:? (?:executing "[^"]*" )?(.*)$`)

func (c Chart) placed(text string) error {
	parts := templatePlace.FindStringSubmatch(text)
	if parts == nil || !strings.HasPrefix(parts[1], c.Name()+"/") {
		return errors.New(text)
	}
	line, _ := strconv.Atoi(parts[2])
	return &Error{Path: c.inside(parts[1]), Line: line, Cause: parts[3]}
}

func (c Chart) render(release Release, guard *bounded.Guard) (output Output, err error) {
	values, err := c.renderValues(release)
	if err != nil {
		return Output{}, err
	}
	warn := func(warning string) {
		if !slices.Contains(output.Warnings, warning) {
			output.Warnings = append(output.Warnings, warning)
		}
	}
	if !release.SkipSchema {
		coalesced, _ := values.Table("Values")
		if err := validate(c.Chart, coalesced, warn); err != nil {
			return Output{}, err
		}
	}
	functions := guard.Functions()
	functions["lookup"] = func(_, kind, _, _ string) (map[string]any, error) {
		warn(fmt.Sprintf("the chart looks up a %s, and finds none offline; Fleet would ask the cluster", kind))
		return map[string]any{}, nil
	}
	functions["getHostByName"] = func(string) string {
		warn("the chart calls getHostByName, which gives nothing offline; Fleet would ask DNS")
		return ""
	}
	rendered, err := engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), c.Chart, values)
	if err != nil {
		return Output{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		if len(rendered[name]) > bounded.MaxBytes {
			return Output{}, fmt.Errorf("%s: %w", name, bounded.ErrTooLarge)
		}
		if !strings.HasSuffix(name, "NOTES.txt") {
			output.Templates = append(output.Templates, File{c.inside(name), []byte(rendered[name])})
		}
	}
	for _, crd := range c.CRDObjects() {
		output.CRDs = append(output.CRDs, File{c.inside(crd.Filename), crd.File.Data})
	}
	slices.SortFunc(output.CRDs, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return output, nil
}

func (c Chart) inside(name string) string {
	return strings.TrimPrefix(path.Clean(strings.ReplaceAll(name, `\`, "/")), c.Name()+"/")
}

func (c Chart) renderValues(release Release) (common.Values, error) {
	offline, err := capabilities(release.KubeVersion)
	if err != nil {
		return nil, err
	}
	if c.Metadata.Type == "library" {
		return nil, errors.New("a library chart cannot be installed")
	}
	if wanted := c.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, offline.KubeVersion.String()) {
		return nil, fmt.Errorf("the chart needs Kubernetes %s, not %s; give the cluster's version with --kube-version", wanted, offline.KubeVersion.Version)
	}
	if err := chartutil.ValidateReleaseName(release.Name); err != nil {
		return nil, fmt.Errorf("%q: %w", release.Name, err)
	}
	if err := chartutil.ProcessDependencies(c.Chart, release.Values); err != nil {
		return nil, err
	}
	install := common.ReleaseOptions{Name: release.Name, Namespace: release.Namespace, Revision: 1, IsInstall: true}
	const skipSchema = true // Helm's check follows $ref to the network and to any file
	return commonutil.ToRenderValuesWithSchemaValidation(c.Chart, release.Values, install, offline, skipSchema)
}

// quotedValue matches where Helm and its YAML parser put a value into an error.
var quotedValue = regexp.MustCompile(`(cannot parse template|tpl function execution for) "(?:[^"\\]|\\.)*"|(unknown anchor) '[^']*'|(invalid map key|cannot decode).*`)

func withoutValues(text string) string { return quotedValue.ReplaceAllString(text, "$1$2$3") }

func defaultsOf(c *helmchart.Chart) []string {
	leaves := redact.Leaves(c.Values)
	for _, dependency := range c.Dependencies() {
		leaves = append(leaves, defaultsOf(dependency)...)
	}
	return leaves
}

func mentions(c *helmchart.Chart, text string) bool {
	return strings.Contains(c.Name()+c.Metadata.KubeVersion+string(c.Schema), text) ||
		slices.ContainsFunc(c.Templates, func(file *common.File) bool {
			return strings.Contains(file.Name, text) || strings.Contains(string(file.Data), text)
		}) ||
		slices.ContainsFunc(c.Dependencies(), func(dependency *helmchart.Chart) bool { return mentions(dependency, text) })
}
