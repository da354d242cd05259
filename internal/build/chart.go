package build

import (
	"cmp"
	"errors"
	"path"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/build/values"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// RenderedStream is the Stream of a position whose line counts in the output of a Helm template.
const RenderedStream = "rendered"

// Chart is the step that renders a Helm chart. It adds crds/ to the job's CRDsDir, and the rest to its Items.
type Chart struct {
	Location ChartLocation
	// Access has the credentials for a download.
	Access remotecache.Access
	Release
}

// Release is what templates are given.
type Release struct {
	// Source is the place that names the chart.
	Source          finding.Position
	Name, Namespace string
	Values          Values
	SkipSchema      bool
	// Template is nil for a release that Helm installs.
	Template *Template
}

// Template says that a deployer runs `helm template`, where lookup finds nothing and crds/ adds no API.
type Template struct {
	// KubeVersion, unless it is "", stands in for the cluster's.
	KubeVersion string
	// APIs stand in for the cluster's add-ons, unless ClusterAPIs is set.
	APIs        []string
	ClusterAPIs bool
}

// viewOf returns what the release's templates are told of a cluster.
func (r Release) viewOf(cluster chart.Cluster) chart.Cluster {
	if t := r.Template; t != nil {
		cluster.KubeVersion, cluster.Lookup = cmp.Or(t.KubeVersion, cluster.KubeVersion), nil
		if !t.ClusterAPIs {
			cluster.APIs = t.APIs
		}
	}
	return cluster
}

// Values are merged over a chart's own.
type Values struct {
	Given values.Map
	// Layers say where each is written, in rising order. Written is Given less the layers of the kind values.From.
	Layers  []values.Layer
	Written values.Map
	// Secrets are those of the values that come out of a Secret.
	Secrets []string
	// Warnings and Faults come from reading them. They count once the chart is loaded, so that fetch gets it anyway.
	Warnings, Faults []finding.Finding
}

// RunsTemplates is for Inputs.HasChart.
func (Chart) RunsTemplates() bool { return true }

// Run does what a first install would, up to the manifests.
func (c Chart) Run(job *Job) error {
	loaded, err := c.load(job)
	if err != nil {
		return err
	}
	dir := c.Location.Path
	if dir == "" {
		dir = path.Join(job.inputs.Dir, path.Base(loaded.Name()))
	}
	sourceOf := func(name string) finding.Position { return job.Files.Source(path.Join(dir, name)) }
	output, err := c.Render(job, loaded, sourceOf)
	if err != nil {
		return err
	}

	crds, crdsErr := job.resourcesOf(job.Files, dir, output.CRDs, "")
	for i, crd := range crds {
		if !manifest.IsCRD(crd) { // it may be given a namespace, and other builds share it
			crds[i] = yaml.NewRNode(tree.Clone(crd.YNode()))
			job.Record.SetOrigin(crds[i], job.Record.Origin(crd))
		}
	}
	items, err := job.resourcesOf(job.Files, dir, output.Templates, RenderedStream)
	chart.SortForInstall(items)
	job.CRDsDir, job.Items = append(job.CRDsDir, crds...), append(job.Items, items...)
	return errors.Join(crdsErr, err)
}

// Render runs the templates of a loaded chart, and sets the job's Helm. SourceOf names one of the chart's files.
func (r Release) Render(job *Job, loaded chart.Chart, sourceOf func(string) finding.Position) (chart.Output, error) {
	job.Record.NoteSecrets(r.Values.Secrets...)
	for _, warning := range r.Values.Warnings {
		job.Record.Warn(warning)
	}
	if len(r.Values.Faults) > 0 {
		return chart.Output{}, finding.Errors(r.Values.Faults)
	}
	release := chart.Release{
		Name: r.Name, Namespace: r.Namespace, Cluster: r.viewOf(job.around.Cluster), Values: r.Values.Given,
		SkipSchema: r.SkipSchema, InstallsNoCRDs: r.Template != nil,
	}
	output, err := loaded.Render(release)
	run := &HelmRun{Release: r, Chart: loaded, sourceOf: sourceOf, reads: output.Reads, apis: output.APIs}
	run.earlier, job.Helm = job.Helm, run
	run.Unread, run.MissingAddOns = sync.OnceValue(run.findUnread), output.Reads.MissingAddOns
	if err == nil && len(output.Reads.MissingAddOns()) > 0 {
		run.MissingAddOns = sync.OnceValue(func() []string { return loaded.AddOnsThatMatter(release, output) })
	}
	for _, warning := range output.Warnings {
		job.Record.Warn(r.Source.Messagef(finding.ID{}, "", "%s", warning).WithCode(finding.ChartNotice))
	}
	if fault, ok := errors.AsType[*chart.Error](err); ok {
		err = sourceOf(fault.Path).At(fault.Line).Messagef(finding.ID{}, "", "%s", fault.Cause)
	}
	return output, r.Source.Locate(finding.ID{}, err)
}

// resourcesOf parses a chart's files. Stream names what their lines count in, if not the file itself.
func (j *Job) resourcesOf(among *Files, dir string, files []chart.File, stream string) ([]*yaml.RNode, error) {
	var items []*yaml.RNode
	var faults []error
	budget := j.Budget.Fresh()
	for _, f := range files {
		name := path.Join(dir, f.Path)
		origin := filters.Origin{Source: among.Source(name), Path: j.Claim(name)}
		origin.Source.Stream = stream
		resources, err := j.ResourcesIn(f, origin, budget)
		items, faults = append(items, resources...), append(faults, err)
	}
	return items, errors.Join(faults...)
}

// ResourcesIn parses one file of a chart's output.
func (j *Job) ResourcesIn(f chart.File, origin filters.Origin, budget *yamlio.Budget) ([]*yaml.RNode, error) {
	documents, warnings, err := f.Documents(budget)
	for _, warning := range warnings {
		j.Record.Warn(origin.Source.Place(warning))
	}
	var resources []*yaml.RNode
	if err == nil {
		resources, err = manifest.Unpack(documents)
	}
	for _, item := range resources {
		j.Record.SetOrigin(item, origin)
	}
	return resources, origin.Source.Locate(finding.ID{}, err)
}
