package selection

import (
	"io/fs"
	"maps"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// offerFiles lets later stages read the files that a bundle was handed, and tells them its overlays.
func (s Stage) offerFiles(b *Bundle, filter overlay.Filter) {
	if len(b.Inline)+len(filter.Overlays) == 0 {
		return
	}
	known := maps.Clone(filter.Files)
	maps.Copy(known, b.Inline)
	offered := filters.Files{Dir: b.Dir, Read: func(name string) ([]byte, filters.Source, error) {
		if file, found := known[name]; found && file.Documents == nil {
			return file.Text, file.Source, nil
		}
		return TextOf(known[name].Documents, s.Record)
	}}
	for _, chosen := range filter.Overlays {
		offered.Overlays = append(offered.Overlays, chosen.Name)
	}
	s.Record.Files = append(s.Record.Files, offered)
}

// TextOf returns the file that a host has parsed into documents. With none, there is no such file.
func TextOf(documents []*yaml.RNode, record *filters.Record) ([]byte, filters.Source, error) {
	if len(documents) == 0 {
		return nil, filters.Source{}, fs.ErrNotExist
	}
	written := make([]*yaml.RNode, len(documents))
	for i, document := range documents {
		written[i] = yaml.NewRNode(asWritten(document))
	}
	text, err := yamlio.Stream(written)
	return text, filters.Source{File: record.Origin(documents[0]).Source.File}, err
}
