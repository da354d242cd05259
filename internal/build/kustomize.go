package build

import (
	"errors"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Kustomize is the step that builds a kustomization. The job's Items so far go first among its resources.
type Kustomize struct {
	// View is what kustomize may read. Its paths start at Top.
	View View
	Top  string
	// File is the kustomization, by its path in the View.
	File string
}

// View shows kustomize a part of the repository. Its fields are part of a key.
type View interface {
	Open(*Files) kustomize.Files
}

// Run replaces the job's Items with what kustomize prints.
func (k Kustomize) Run(job *Job) error {
	configs := slices.DeleteFunc(slices.Clone(job.Items), func(item *yaml.RNode) bool { return !host.IsConfig(item) })
	manifests, err := yamlio.Stream(slices.DeleteFunc(job.Items, host.IsConfig))
	if err != nil {
		return job.Files.Source(path.Join(k.Top, k.File)).Locate(finding.ID{}, err)
	}
	request := kustomize.Request{
		Files: k.View.Open(job.Files), Kustomization: k.File, Manifests: manifests, Nested: job.RenderSource == nil,
	}
	if !request.Nested {
		request.Function = func(call kustomize.Call) ([]*yaml.RNode, error) { return k.runFunction(job, call) }
	}
	output, err := kustomize.Build(request)
	items := job.Record.Adopt(output.Record, output.Items)
	for _, item := range items { // for scope, all lie where the kustomization does
		origin := job.Record.Origin(item)
		origin.Path = job.Claim(path.Join(k.Top, k.File))
		job.Record.SetOrigin(item, origin)
	}
	job.Items, job.Kustomized = append(configs, items...), output.Used
	job.Functions = append(job.Functions, output.Configs...)
	return err
}

// runFunction is Strata as a transformer or a generator.
func (k Kustomize) runFunction(job *Job, call kustomize.Call) ([]*yaml.RNode, error) {
	call.Record.Policy = job.Policy
	call.Record.Accept(job.Accept...)
	renderSource := func(source string, config fn.Config, record *filters.Record) ([]*yaml.RNode, error) {
		dir, err := call.Locate(source)
		if err != nil {
			return nil, call.Record.Messagef(call.Config, "spec.source", "%v", err)
		}
		dir = path.Join(k.Top, dir)
		job.Files.UseAll(job.Files.Find(dir))
		return job.RenderSource(dir, config, record)
	}
	items, err := fn.Function{Check: job.Check, RenderSource: renderSource}.Process(call.Items, call.Config, call.Record)
	if errors.Is(err, filters.ErrWarnings) && job.Policy == filters.Strict { // the run fails on them in the end
		err = nil
	}
	return items, err
}
