package render

import (
	"cmp"
	"errors"
	"io"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/fn"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Stream runs all stages over a plain stream, as one bundle. A cluster, if given, overrides those of the configs.
func Stream(input io.Reader, cluster *model.Cluster, options Options) *Result {
	record := &filters.Record{Policy: options.Policy}
	record.Accept(options.Accept...)
	pipeline, rendered := options.pipeline(record), plainRoot()
	if cluster != nil {
		pipeline.Cluster = &fn.Cluster{Name: cluster.Name, Labels: cluster.Labels}
		for _, group := range cluster.Groups {
			pipeline.Cluster.Groups = append(pipeline.Cluster.Groups, fn.Group(group))
		}
	}
	items, err := readStream(input, cmp.Or(options.Budget, &yamlio.Budget{}), record)
	if errors.Is(err, errEmpty) && options.AllowEmpty {
		err = nil
	} else if err == nil {
		pipeline.Namespace = cmp.Or(pipeline.Namespace, backref.SoleNamespace(items))
		items, err = runStages(items, record, pipeline.Filter)
	}
	if rendered.Err = err; err == nil {
		rendered.Items = items
	}
	return &Result{Bundles: []Bundle{rendered}, Record: record, Later: record.Changes, Err: cmp.Or(err, record.Verdict())}
}

// errEmpty most often means that the program before has failed.
var errEmpty = filters.Message{Source: filters.Source{Stream: "stdin"}, Text: "the input is empty"}

func readStream(input io.Reader, budget *yamlio.Budget, record *filters.Record) ([]*yaml.RNode, error) {
	source := filters.Source{Stream: "stdin"}
	text, err := budget.ReadAll(input)
	var documents []*yaml.Node
	if err == nil {
		documents, err = budget.ParseManifests(text)
	}
	var items []*yaml.RNode
	if err == nil {
		items, err = manifest.Unpack(documents)
	}
	if err == nil && len(documents) == 0 {
		return nil, errEmpty
	}
	for _, item := range items {
		source.File = cmp.Or(host.Path(item), host.Annotation(item, "postrenderer.helm.sh/postrender-filename"))
		record.SetOrigin(item, filters.Origin{Source: source, Path: host.Path(item)})
	}
	return items, filters.Source{Stream: "stdin"}.Locate(filters.ID{}, err)
}
