package build

import (
	"errors"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/build/kustomize"
	"github.com/strata-krm/strata/internal/krm/host"
)

// Kustomize is the step that builds a kustomization. The job's Items so far go first among its resources.
type Kustomize struct {
	// View is what kustomize may read. Its paths start at Top. It is nil for a post-renderer, which has only Edit.
	View View
	Top  string
	// File is the kustomization, by its path in the View. With Edit, it need not exist.
	File string
	// Edit, if it is set, gives the kustomization that is built in place of File.
	Edit Editor
	// Unrestricted lifts kustomize's load restriction, as the Options may too.
	Unrestricted bool
	// Plain refuses Strata configs as plugins, and helmCharts, as Flux would.
	Plain bool
	// AsFleet refuses helmCharts and remote bases, and keeps the load restriction.
	AsFleet bool
	// ClusterAPIs tells helmCharts all the APIs of the cluster, as Argo CD does, and not only those of the Options.
	ClusterAPIs bool
}

// Editor makes or changes a kustomization as a deployer does. Its fields are part of a key.
type Editor interface {
	// Edit is given nil files for a post-renderer.
	Edit(files kustomize.Files, file string) (*kustomize.Edited, error)
}

// Kustomized is what kustomize has met in a build.
type Kustomized struct {
	// Files are the paths of those that it has read, in no order.
	Files   []string
	Entries []kustomize.Entry
}

// View shows kustomize a part of the repository. Its fields are part of a key.
type View interface {
	Open(*Files) kustomize.Files
}

// Run replaces the job's Items with what kustomize prints.
func (k Kustomize) Run(job *Job) error {
	configs := slices.DeleteFunc(slices.Clone(job.Items), func(item *yaml.RNode) bool { return !host.IsConfig(item) })
	request, err := k.request(job)
	if err != nil {
		return err
	}
	output, err := kustomize.Build(request)
	job.Record.Changes, job.Record.Variants = nil, nil // the output's record continues these
	items := job.Record.Adopt(output.Record, output.Items)
	for _, item := range items { // for scope, all lie where the kustomization does
		origin := job.Record.Origin(item)
		if k.View != nil || origin.Path == "" {
			origin.Path = job.Claim(path.Join(k.Top, k.File))
		}
		job.Record.SetOrigin(item, origin)
	}
	job.Items, job.Kustomized = slices.Concat(configs, items), output.Used
	for name := range output.Used {
		job.kustomizations.Files = append(job.kustomizations.Files, path.Join(k.Top, name))
	}
	if err == nil {
		job.kustomizations.Entries = append(job.kustomizations.Entries, output.Entries...)
	}
	job.Functions = append(job.Functions, output.Configs...)
	return err
}

func (k Kustomize) request(job *Job) (request kustomize.Request, err error) {
	request = kustomize.Request{
		Kustomization: k.File, Budget: job.Budget,
		Resources: slices.DeleteFunc(slices.Clone(job.Items), host.IsConfig), Record: job.Record,
	}
	if k.View != nil {
		request.Files = k.View.Open(job.Files)
	}
	request.Remote = filesOnly{job.Charts}
	if !k.AsFleet {
		request.Remote, request.Unrestricted = job.Charts, k.Unrestricted || job.Unrestricted
	}
	if !k.Plain && !k.AsFleet {
		request.Helm = func(chart kustomize.HelmChart) ([]*yaml.RNode, error) { return k.runHelm(job, chart) }
	}
	if !k.Plain && job.RenderSource != nil {
		request.Function = func(call kustomize.Call) ([]*yaml.RNode, error) { return k.runFunction(job, call) }
	}
	if k.Edit != nil {
		request.Edited, err = k.Edit.Edit(request.Files, k.File)
	}
	return request, err
}

// DownloadsAsItBuilds reports whether only a build of inputs shows all that they take from elsewhere.
func (in *Inputs) DownloadsAsItBuilds() bool {
	return slices.ContainsFunc(in.Steps, func(step Step) bool {
		k, isKustomize := step.(Kustomize)
		return isKustomize && k.View != nil
	})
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
		items, random, err := job.RenderSource(dir, config, record)
		job.random = job.random || random
		return items, err
	}
	items, err := fn.Function{Check: job.Check, RenderSource: renderSource}.Process(call.Items, call.Config, call.Record)
	call.Record.Files = nil                                                  // their paths mean nothing outside this call
	if errors.Is(err, filters.ErrWarnings) && job.Policy == filters.Strict { // the run fails on them in the end
		err = nil
	}
	return items, err
}
