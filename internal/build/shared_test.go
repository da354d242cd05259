package build_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

type readFile struct {
	runs *atomic.Int32 `key:"-"`
}

func (s readFile) Run(job *build.Job) error {
	s.runs.Add(1)
	text, err := job.Files.Read(job.Files.Find("app.yaml"))
	job.Items = []*yaml.RNode{yaml.MustParse(string(text))}
	return err
}

type addSuffix struct {
	First  readFile
	Suffix string
}

func (s addSuffix) Run(job *build.Job) error {
	if err := job.RunShared(s.First); err != nil {
		return err
	}
	return job.Items[0].SetName(job.Items[0].GetName() + s.Suffix)
}

func TestBuildsShareAFirstStepWhileItsFilesAreTheSame(t *testing.T) {
	builderOf := func(name string) *build.Builder {
		files := fstest.MapFS{"app.yaml": {Data: []byte("{kind: ConfigMap, metadata: {name: " + name + "}}")}}
		return build.NewBuilder(folder.Open(files, "", &yamlio.Budget{}, nil), build.Options{})
	}
	first := readFile{&atomic.Int32{}}
	expect := func(builder *build.Builder, name string, runs int32) {
		var builds sync.WaitGroup
		for i := range 200 { // more than may run at a time
			builds.Go(func() {
				step := addSuffix{first, fmt.Sprint("-", i)}
				output := builder.Build(&build.Inputs{Steps: []build.Step{step}}, build.Surroundings{})
				if output.Err != nil || output.Items[0].GetName() != name+step.Suffix {
					t.Errorf("want %s%s, got %v, %v", name, step.Suffix, output.Items, output.Err)
				}
			})
		}
		if builds.Wait(); first.runs.Load() != runs {
			t.Errorf("the first step has run %d times, want %d", first.runs.Load(), runs)
		}
	}
	old, changed := builderOf("old"), builderOf("new")
	changed.ShareCache(old)
	expect(old, "old", 1)
	expect(changed, "new", 2)
}
