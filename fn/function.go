package fn

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/host"
	"github.com/strata-krm/strata/internal/yamlio"
)

// Function is Strata as a KRM function. The zero value is ready to use.
type Function struct {
	// MaxInput is the limit on the input in bytes. Zero means 64 MiB.
	MaxInput int64
	// Config is the text of the config for a ResourceList that has no functionConfig.
	Config string
	// RenderSource serves spec.source. If it is nil, that field is refused.
	RenderSource SourceRenderer
}

// SourceRenderer returns the resources of a directory, with the overlays that config selects.
type SourceRenderer func(dir string, config Config, record *filters.Record) ([]*yaml.RNode, error)

// Run reads a ResourceList and writes one. Warnings go to stderr and into its
// results. On failure it writes the items as they came, with the faults in the
// results, and returns them for the caller to print.
func (f Function) Run(stdin io.Reader, stdout, stderr io.Writer) error {
	budget := yamlio.Budget{MaxBytes: f.MaxInput}
	record := &filters.Record{}
	input, err := budget.ReadAll(stdin)
	var answer [][]byte
	if err = stream.Locate(filters.ID{}, err); err == nil {
		answer, err = f.answer(input, record)
	}
	for _, warning := range record.Warnings {
		fmt.Fprintf(stderr, "warning: %v\n", warning)
	}
	if err != nil {
		answer = [][]byte{refusal(input, resultsOf(err, record))}
	}
	return errors.Join(err, writeAll(stdout, answer))
}

func (f Function) answer(input []byte, record *filters.Record) ([][]byte, error) {
	list, err := readResourceList(input)
	if err != nil {
		return nil, stream.Locate(filters.ID{}, err)
	}
	j := newJob(Pipeline{Record: record})
	j.renderSource = f.RenderSource
	if list.config != nil {
		j.Configs = []*yaml.RNode{list.config}
	}
	underKustomize := isUnderKustomize(list)
	setOrigins(record, slices.Concat(list.items, j.Configs), underKustomize)
	if list.config == nil && f.Config != "" {
		if j.Configs, err = readEnvironmentConfig(f.Config, record); err != nil {
			return nil, err
		}
	}
	j.onlyGivenStrata = slices.ContainsFunc(j.Configs, host.IsStrata)

	if underKustomize {
		list.items, err = j.run(list.items, j.prepare, j.applyOverlays, j.addSource, j.transform, j.dropInputs)
	} else {
		list.items, err = j.run(list.items, j.prepare, j.undo, j.applyOverlays, j.addSource, j.transform, j.returnInputs, j.placeItems, j.mark)
	}
	if err != nil {
		return nil, err
	}
	return list.encode(resultsOf(nil, record))
}

func readEnvironmentConfig(text string, record *filters.Record) ([]*yaml.RNode, error) {
	source := filters.Source{Stream: "API_CONFIG"}
	documents, err := yamlio.Parse([]byte(text))
	if err != nil {
		return nil, source.Locate(filters.ID{}, err)
	}
	if len(documents) != 1 {
		return nil, source.Messagef(filters.ID{}, "", "must hold one document, not %d", len(documents))
	}
	config := yaml.NewRNode(documents[0])
	source.File = host.Path(config)
	record.SetOrigin(config, filters.Origin{Source: source, Path: source.File})
	return []*yaml.RNode{config}, nil
}
