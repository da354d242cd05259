package fn

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Function is Strata as a KRM function. The zero value is ready to use.
type Function struct {
	// MaxInput is the limit on the input in bytes. Zero means 64 MiB.
	MaxInput int64
	// Config is the text of the config for a ResourceList that has no functionConfig.
	Config string
	// RenderSource serves spec.source. If it is nil, that field is refused.
	RenderSource SourceRenderer
	// Check judges the result. If it is nil nothing is checked, and spec.check is refused.
	Check Checker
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
	var list resourceList
	if err == nil {
		list, err = readResourceList(input)
	}
	var answer [][]byte
	if err = stream.Locate(filters.ID{}, err); err == nil {
		answer, err = f.answer(list, record)
	}
	for _, warning := range record.Warnings {
		fmt.Fprintf(stderr, "warning: %v\n", warning)
	}
	for _, note := range record.Notes {
		fmt.Fprintf(stderr, "note: %v\n", note)
	}
	fmt.Fprint(stderr, finding.AcceptedLine(len(record.Accepted)))
	if err != nil {
		answer = [][]byte{refusal(input, resultsOf(list, err, record))}
	}
	return errors.Join(err, writeAll(stdout, answer))
}

func (f Function) answer(list resourceList, record *filters.Record) (_ [][]byte, err error) {
	if list.items, err = f.Process(list.items, list.config, record); err != nil {
		return nil, err
	}
	return list.encode(resultsOf(list, nil, record))
}

// Process is Run for a ResourceList that is parsed already. The functionConfig and
// the record may be nil. An item whose origin the record knows keeps that.
func (f Function) Process(
	items []*yaml.RNode, functionConfig *yaml.RNode, record *filters.Record,
) (_ []*yaml.RNode, err error) {
	j := newJob(Pipeline{Check: f.Check, Record: record})
	j.renderSource = f.RenderSource
	if functionConfig != nil {
		j.Configs = []*yaml.RNode{functionConfig}
	}
	underKustomize := isUnderKustomize(items, functionConfig)
	setOrigins(j.Record, slices.Concat(items, j.Configs), underKustomize)
	if functionConfig == nil && f.Config != "" {
		if j.Configs, err = readEnvironmentConfig(f.Config, j.Record); err != nil {
			return nil, err
		}
	}
	j.onlyGivenStrata = slices.ContainsFunc(j.Configs, host.IsStrata)
	if underKustomize {
		return j.run(items, j.prepare, j.applyOverlays, j.addSource, j.transform, j.dropInputs)
	}
	return j.run(items, j.prepare, j.undo, j.applyOverlays, j.addSource, j.transform, j.returnInputs, j.placeItems,
		j.markHistory)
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
