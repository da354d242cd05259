package build

import (
	"errors"
	"slices"

	"github.com/strata-krm/strata/internal/build/remotecache"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/sys/folder"
)

// Fetched returns another repository, or an artifact, from the cache. At is the place that names it.
func (b *Builder) Fetched(source remotecache.Source, at finding.Position) (*folder.Folder, error) {
	files, err := b.fetched.Get(source, func() (*folder.Folder, error) {
		tree, err := b.options.Charts.Files(source)
		if err != nil {
			return nil, err
		}
		return folder.Open(tree, tree.Label(), b.options.Budget.Fresh(), nil), nil
	})
	return files, locateLoadFault(at, err)
}

// Fetched is Builder.Fetched for a step. Both sides of a change have one cache, so what is read there needs no note.
func (j *Job) Fetched(source remotecache.Source, at finding.Position) (*Files, error) {
	files, err := j.builder.Fetched(source, at)
	return newFiles(files), err
}

// InRemote is the step that runs others on the files of another repository.
type InRemote struct {
	Source remotecache.Source
	// At is the place that names it.
	At    finding.Position
	Steps []Step
}

// Run stops at the first fault.
func (r InRemote) Run(job *Job) error {
	return r.within(job, func() error { return job.Run(r.Steps...) })
}

// RunsTemplates is for Inputs.HasChart.
func (r InRemote) RunsTemplates() bool { return slices.ContainsFunc(r.Steps, RunsTemplates) }

func (r InRemote) download(job *Job) error {
	return r.within(job, func() error { return job.download(r.Steps) })
}

func (r InRemote) within(job *Job, work func() error) error {
	files, err := job.Fetched(r.Source, r.At)
	if err != nil {
		return err
	}
	own := job.Files
	defer func() { job.Files = own }()
	job.Files = files
	return work()
}

func (j *Job) download(steps []Step) (err error) {
	for _, step := range steps {
		if step, downloads := step.(interface{ download(*Job) error }); downloads {
			err = errors.Join(err, step.download(j))
		}
	}
	return err
}
