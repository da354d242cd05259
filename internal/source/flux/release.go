package flux

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/unknown"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// followRelease lists the steps of helm-controller: the chart, the post-renderers, and the metadata.
func (c *cluster) followRelease(n *node) {
	r := n.object
	n.Style, n.Namespace = model.Helm, cmp.Or(r.text("targetNamespace"), r.ID.Namespace)
	release := build.Release{Name: releaseName(r), Namespace: n.Namespace}
	release.SkipSchema = r.isSet("install", "disableSchemaValidation") || r.isSet("upgrade", "disableSchemaValidation")
	step, err := c.chartOf(n)
	release.Source = step.Source
	release.Values, step.MayFail = c.valuesOf(n)
	step.Release = release

	n.Lifecycle, n.Options = c.releaseLifecycle(r, n.Namespace+"/"+release.Name), optionsOf(r, releaseOptions())
	if r.isSet("install", "createNamespace") && r.get("targetNamespace") != nil {
		c.imply(n, finding.ID{Kind: "Namespace", Name: n.Namespace})
	}
	why := whyOf(n, "chart.spec.sourceRef", "chart.spec.chart", "chart.spec.version",
		"chartRef", "releaseName", "targetNamespace")
	n.Explain = func(model.Cluster) model.Why { return why }

	n.Inputs.Dir = n.ID
	n.Inputs.Steps = []build.Step{step.inItsRepository(), build.HelmHooks{}, c.installationOf(r, n.Namespace)}
	if err != nil {
		n.Inputs.Steps = nil
		n.fail(finding.Split(err)...)
	}
}

func releaseName(r object) string {
	const maxLength, keptLength, digits = 53, 40, 12
	name := r.ID.Name
	if r.get("targetNamespace") != nil {
		name = r.text("targetNamespace") + "-" + name
	}
	if name = cmp.Or(r.text("releaseName"), name); len(name) > maxLength {
		return name[:keptLength] + "-" + fmt.Sprintf("%x", sha256.Sum256([]byte(name)))[:digits]
	}
	return name
}

// chartOf returns where a HelmRelease's chart is.
func (c *cluster) chartOf(n *node) (step chartStep, err error) {
	r := n.object
	ref := r.get("chartRef")
	switch {
	case (ref == nil) == (r.get("chart") == nil):
		return step, r.messagef(nil, "needs one of spec.chart and spec.chartRef")
	case ref == nil:
		return c.chartOfSpec(n, r, r.get("chart", "spec"))
	case tree.Text(ref, "kind") == "ExternalArtifact":
		return c.chartInFiles(n, r, ref, ref, ".")
	}
	o, _, err := c.sourceOf(n, r, ref)
	switch {
	case err != nil:
		return step, err
	case o.ID.Kind == "HelmChart":
		return c.chartOfSpec(n, o, o.get())
	case o.Item == nil:
		return step, r.notFollowed("its chart is the bootstrap's artifact")
	}
	address, version := o.text("url"), cmp.Or(o.text("ref", "semver"), o.text("ref", "tag"))
	if digest := o.text("ref", "digest"); digest != "" {
		address, version = address+"@"+digest, ""
	}
	step.Source = o.at(o.get("url"))
	step.Location.Remote = remotecache.NewReference("", address, strings.ReplaceAll(version, "_", "+"))
	return step, nil
}

// chartOfSpec reads the spec of a HelmChart, which a HelmRelease may hold.
func (c *cluster) chartOfSpec(n *node, owner object, spec *yaml.Node) (step chartStep, err error) {
	ref, chart := tree.Get(spec, "sourceRef"), tree.Get(spec, "chart")
	switch {
	case unknown.Of(owner.Item.YNode()).In(spec):
		return step, n.object.notFollowed("its chart has a name or a version that is unknown")
	case tree.Text(chart) == "" || ref == nil:
		return step, owner.messagef(spec, "needs chart and sourceRef")
	case tree.Text(ref, "kind") == "HelmRepository":
		repo, _, fault := c.sourceOf(n, owner, ref)
		if err = fault; err == nil {
			version := strings.TrimPrefix(tree.Text(spec, "version"), "*")
			step.Source, step.Location.Remote = owner.at(chart), remotecache.NewReference(repo.text("url"), chart.Value, version)
		}
	default:
		step, err = c.chartInFiles(n, owner, ref, chart, pathInSource(chart.Value))
	}
	for _, file := range tree.Items(spec, "valuesFiles") {
		step.Location.ValuesFiles = append(step.Location.ValuesFiles, pathInSource(file.Value))
	}
	step.Location.ValuesFilesMayLack = tree.IsTrue(spec, "ignoreMissingValuesFiles")
	return step, err
}

// chartInFiles finds a chart at a path of a source. Asker is the node that names it.
func (c *cluster) chartInFiles(n *node, owner object, ref, asker *yaml.Node, dir string) (step chartStep, err error) {
	mounts, err := c.mountsOf(n, owner, ref, 0)
	if err != nil {
		return step, err
	}
	holders := moved(mounts, dir, ".")
	if len(holders) > 0 && holders[len(holders)-1].Copy.IsPlaced() && len(holders) > 1 || len(holders) == 0 {
		return step, n.object.notFollowed("its chart is put together from several copies")
	}
	m := holders[len(holders)-1]
	if m.To != "." && strings.Contains(m.To, "/") {
		return step, n.object.notFollowed("its chart is not at the top of its artifact")
	}
	step.Mount, step.Asker = m, owner.messagef(asker, "")
	step.Mount.From, step.Mount.To = ".", "."
	step.Source, step.Location.Path = step.Asker.Source, m.From
	return step, nil
}

// chartStep renders a HelmRelease's chart.
type chartStep struct {
	build.Chart
	// Mount and Asker are set for a chart in a source's files. Asker has the place and the field that name it.
	Mount mount
	Asker finding.Finding
	// MayFail is what a failure of the templates means if some values are unknown. It is zero if none is.
	MayFail finding.Finding
}

func (s chartStep) inItsRepository() build.Step {
	remote, at := s.Mount.Remote, s.Mount.At
	if remote == (remotecache.Source{}) {
		return s
	}
	s.Mount.Remote = remotecache.Source{}
	return build.InRemote{Source: remote, At: at, Steps: []build.Step{s}}
}

func (s chartStep) Run(job *build.Job) error {
	if dir := s.Location.Path; dir != "" {
		files, err := openArchive(job, []mount{s.Mount})
		if err != nil {
			return err
		}
		if chartFile := path.Join(dir, build.ChartFile); !files.IsFile(dir) && !files.IsFile(chartFile) {
			s.Asker.Text = chartFile + " " + files.Lacks(chartFile)
			return s.Asker.WithCode(finding.MissingPath)
		}
	}
	err := s.Chart.Run(job)
	if err != nil && job.Helm != nil && s.MayFail.Code != "" {
		return s.MayFail
	}
	return err
}
