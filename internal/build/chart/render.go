package chart

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/strata-krm/strata/internal/finding"
)

// Release is what a chart is rendered with.
type Release struct {
	Name, Namespace string
	Cluster         Cluster
	// Values are only read.
	Values     map[string]any
	SkipSchema bool
	// InstallsNoCRDs hides the APIs of crds/ from the templates, as `helm template` does.
	InstallsNoCRDs bool
}

// Output is a rendered chart. Its files are sorted by path. After an error it has no Templates.
type Output struct {
	CRDs, Templates []File
	// APIs has those that the CRDs add.
	APIs     []string
	Warnings []string
	Reads    Reads
}

// Render does what a first install would, up to the manifests.
func (c Chart) Render(release Release) (output Output, err error) {
	output.Reads.kubeVersion = release.Cluster.KubeVersion
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the templates failed on this input: %v", cause)
		}
		err = c.forUser(err, release.Values)
	}()
	enabled, err := c.enabled(release)
	if err != nil {
		return output, err
	}
	crds := c.crdsOf(enabled)
	ownAPIs := sync.OnceValue(func() []string { return apisOf(crds) })

	if release.InstallsNoCRDs {
		output, err = c.render(enabled, release, nil)
		output.CRDs = crds
		return output, err
	}
	// The first render does not wait for crds/, which can be megabytes. If it asks for what is in there, it runs again.
	var own []string
	if c.parts.rendered.Swap(true) {
		own = ownAPIs()
	} else {
		go ownAPIs()
	}
	output, err = c.render(enabled, release, own)
	if output.Reads.own = ownAPIs(); !output.Reads.HoldOn(release.Cluster) {
		output, err = c.render(enabled, release, ownAPIs())
	}
	output.CRDs, output.APIs = crds, ownAPIs()
	return output, err
}

// enabled returns a copy of the chart with the dependencies that the values switch on, under their aliases.
func (c Chart) enabled(release Release) (*helmchart.Chart, error) {
	capabilities, err := release.Cluster.capabilities(nil)
	if err != nil {
		return nil, err
	}
	if c.Metadata.Type == "library" {
		return nil, errors.New("a library chart cannot be installed")
	}
	wanted, version := c.Metadata.KubeVersion, capabilities.KubeVersion
	if wanted != "" && !chartutil.IsCompatibleRange(wanted, version.String()) {
		return nil, fmt.Errorf("the chart needs Kubernetes %s, not %s; give the cluster's version with --kube-version",
			wanted, version.Version)
	}
	if err := chartutil.ValidateReleaseName(release.Name); err != nil {
		return nil, fmt.Errorf("%q: %w", release.Name, err)
	}
	enabled := copyOf(c.Chart)
	return enabled, chartutil.ProcessDependencies(enabled, release.Values)
}

func (c Chart) render(enabled *helmchart.Chart, release Release, ownAPIs []string) (output Output, err error) {
	capabilities, _ := release.Cluster.capabilities(ownAPIs) // enabled has checked the version
	bare, _ := Cluster{KubeVersion: release.Cluster.KubeVersion}.capabilities(nil)
	output.Reads = Reads{
		kubeVersion: release.Cluster.KubeVersion,
		apis:        slices.Clone(capabilities.APIVersions), builtIn: bare.APIVersions, own: ownAPIs,
		asked: map[string]bool{}, files: map[string]bool{}, globs: map[string]bool{},
		lookups: map[finding.ID][]Object{}, draw: release.Cluster.Draw,
	}
	warn := func(warning string) {
		if !slices.Contains(output.Warnings, warning) {
			output.Warnings = append(output.Warnings, warning)
		}
	}
	templates := inHelmOrder(allTemplates(enabled))
	sources := sync.OnceValue(func() []*source { return c.parts.parseAll(templates) })
	go sources() // while the values are merged, and held to their schema
	install := common.ReleaseOptions{Name: release.Name, Namespace: release.Namespace, Revision: 1, IsInstall: true}
	const skipSchema = true // Helm's check follows $ref to the network and to any file
	values, err := commonutil.ToRenderValuesWithSchemaValidation(enabled,
		release.Values, install, capabilities, skipSchema)
	if err == nil && !release.SkipSchema {
		coalesced, _ := values.Table("Values")
		err = c.parts.validate(enabled, coalesced, warn)
	}
	if err != nil {
		return output, err
	}
	contexts, err := contextsOf(enabled, values)
	if err != nil {
		return output, err
	}
	run := newExecution(release.Cluster, &output.Reads, warn)
	rendered, err := run.execute(templates, sources(), contexts)
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		if !strings.HasSuffix(name, "NOTES.txt") {
			output.Templates = append(output.Templates, File{Path: c.inside(name), Text: asHelmSplits(rendered[name])})
		}
	}
	return output, err
}

func (c Chart) crdsOf(enabled *helmchart.Chart) []File {
	var files []File
	for _, crd := range enabled.CRDObjects() {
		files = append(files, File{Path: c.inside(crd.Filename), Text: crd.File.Data,
			shared: c.parts.sharedDocuments(crd.File)})
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

func (c Chart) inside(name string) string {
	return strings.TrimPrefix(path.Clean(strings.ReplaceAll(name, `\`, "/")), c.Name()+"/")
}
