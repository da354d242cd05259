// Package build takes a bundle from its inputs to its resources. A source describes the inputs as steps,
// and equal inputs share one build. Only this package and those below it link Helm and kustomize.
package build

import (
	"path"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/build/chart"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/apis"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// Inputs is all that a build is given. It must not change once it is in use.
type Inputs struct {
	// Steps run in order, until one fails.
	Steps []Step
	// Dir is the directory in which the resources count as lying, for the scope of configs.
	// Nested are those below it that belong to other bundles.
	Dir    string
	Nested []string
	// Files are those of the repository that the source has looked into for the steps.
	Files []string
	// Policy says whether a mistake is a fault.
	Policy filters.Policy
	// Warnings and Faults are what the source has found already. With a fault, no step runs.
	Warnings, Faults []finding.Finding

	key  Key       `key:"-"`
	once sync.Once `key:"-"`
}

// Step is a part of a build. Its fields are its key, so it takes all else from the Job.
type Step interface {
	Run(*Job) error
}

// HasChart reports whether a step runs templates, which ask what else their cluster has.
func (in *Inputs) HasChart() bool { return slices.ContainsFunc(in.Steps, RunsTemplates) }

// RunsTemplates asks a step, which says so by a method of this name.
func RunsTemplates(step Step) bool {
	asked, canTell := step.(interface{ RunsTemplates() bool })
	return canTell && asked.RunsTemplates()
}

// Job is one build under way.
type Job struct {
	Options
	// Files is the repository.
	Files  *Files
	Record *filters.Record
	// Items are the resources so far. CRDsDir has those of charts' crds/, to which no later step applies.
	Items, CRDsDir []*yaml.RNode
	// Aside is where a bundle with several sources keeps the resources of one from the steps of the next.
	Aside []*yaml.RNode
	// Helm is nil until templates have run.
	Helm *HelmRun
	// Kustomized has the files that kustomize has read, and Functions the Strata configs that it has run.
	Kustomized map[string]bool
	Functions  []finding.Position

	builder    *Builder
	inputs     *Inputs
	around     Surroundings
	usedScopes bool
	// random is set if a nested render has called for randomness.
	random         bool
	kustomizations Kustomized
}

// Surroundings is what a build may ask of its cluster, and so of the cluster's other bundles.
type Surroundings struct {
	Cluster chart.Cluster
	// Definitions are the CRDs that the cluster's bundles bring.
	Definitions Definitions
}

// Output is a finished build. Clusters share it, so each takes copies of its items.
type Output struct {
	// Items is empty after a fault. The first InCRDsDir of them come from charts' crds/.
	Items     []*yaml.RNode
	InCRDsDir int
	Record    *filters.Record
	Err       error
	// Helm is nil if no template has run.
	Helm *HelmRun
	// Random is set if a template has called for randomness or the clock. The build then holds only in its draw.
	Random bool
	// Definitions are the CRDs among Items, and APIs has those that they add, sorted.
	Definitions []*yaml.RNode
	APIs        []string
	Kustomized  Kustomized

	// These say what the build has asked, and so where else it holds.
	key    Key
	files  *Files
	scopes scopeAnswers
	draw   chart.Draw
}

func (b *Builder) run(inputs *Inputs, around Surroundings) *Output {
	b.running <- struct{}{}
	defer func() { <-b.running }()
	job := b.newJob(inputs, around)
	for _, warning := range inputs.Warnings {
		job.Record.Warn(warning)
	}
	err := finding.Errors(inputs.Faults)
	if err == nil {
		err = job.Run(inputs.Steps...)
	}

	output := &Output{Record: job.Record, Err: err, Helm: job.Helm, key: inputs.Key(), files: job.Files}
	output.Kustomized = job.kustomizations
	output.Random, output.draw = job.random || job.Helm.IsRandom(), around.Cluster.Draw
	if err == nil {
		output.Items, output.InCRDsDir = slices.Concat(job.CRDsDir, job.Items), len(job.CRDsDir)
		output.Definitions = manifest.CRDsAmong(output.Items)
		output.APIs = apis.OfCRDs(output.Definitions)
	} else if job.Helm != nil { // Helm installs crds/ before it runs the templates
		output.APIs = job.Helm.apis
	}
	if job.usedScopes {
		output.scopes = around.Definitions.answersFor(output)
	}
	return output
}

func (b *Builder) newJob(inputs *Inputs, around Surroundings) *Job {
	job := &Job{
		Options: b.options, Files: newFiles(b.folder), Record: &filters.Record{Policy: inputs.Policy},
		builder: b, inputs: inputs, around: around,
	}
	for _, name := range inputs.Files {
		job.Files.note(name, false)
	}
	return job
}

// Run runs steps in order, until one fails.
func (j *Job) Run(steps ...Step) (err error) {
	for i := 0; err == nil && i < len(steps); i++ {
		err = steps[i].Run(j)
	}
	return err
}

// KnownDefinitions returns the CRDs from outside the build, which tell the kinds that have no namespace.
func (j *Job) KnownDefinitions() []*yaml.RNode {
	j.usedScopes = true
	return slices.Concat(j.Definitions, j.around.Definitions.items, j.CRDsDir)
}

// Claim returns a path for generated resources that lies in this bundle, and in no other.
func (j *Job) Claim(name string) string {
	holds := func(dir string) bool { return folder.IsBelow(dir, name) }
	if holds(j.inputs.Dir) && !slices.ContainsFunc(j.inputs.Nested, holds) {
		return name
	}
	return path.Join(j.inputs.Dir, path.Base(name))
}
