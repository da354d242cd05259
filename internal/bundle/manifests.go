package bundle

import (
	"bytes"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/manifest"
	"github.com/strata-krm/strata/internal/parallel"
	"github.com/strata-krm/strata/internal/tree"
	"github.com/strata-krm/strata/internal/yamlio"
)

// readManifests parses every bundle's loose files, on all cores. Only a limit
// stops it: any other fault counts when a bundle turns out to need the file.
func (r *Repository) readManifests() error {
	var files []*file
	for _, b := range r.bundles {
		for _, f := range b.ordered {
			if f.isLoose() && !isBelow(overlaysDir, f.name) {
				files = append(files, f)
			}
		}
	}
	// Reading in order makes it always the same file that passes the limit.
	texts, read := make([][]byte, len(files)), make(chan *file, len(files))
	var overLimit error
	go func() {
		defer close(read)
		for i, f := range files {
			var err error
			if texts[i], err = r.folder.Read(f.Entry); isPastLimit(err, "the input is") {
				overLimit = err
				return
			}
			read <- f
		}
	}()
	parallel.Each(len(files), func(int) {
		if f, ok := <-read; ok {
			r.parse(f)
		}
	})
	if overLimit != nil {
		return overLimit
	}
	if !slices.ContainsFunc(files, func(f *file) bool { return isPastLimit(f.err, "aliases expand") }) {
		return nil
	}
	var inOrder yamlio.Budget
	for i, f := range files {
		if _, err := inOrder.Parse(texts[i]); isPastLimit(err, "aliases expand") {
			return r.folder.Source(f.Path).Locate(filters.ID{}, err)
		}
	}
	return nil
}

func isPastLimit(err error, what string) bool {
	return err != nil && strings.Contains(err.Error(), what+" past the limit")
}

// parse finds the resources of a file, the first time that it is called.
func (r *Repository) parse(f *file) {
	f.parse.Do(func() {
		text, err := r.folder.Read(f.Entry)
		if err != nil {
			f.err = err
			return
		}
		documents, err := r.options.Budget.Parse(text)
		if err == nil {
			resources := slices.DeleteFunc(slices.Clone(documents), isToolDocument)
			f.kptOrKust = len(resources) < len(documents)
			f.resources, err = manifest.Resources(resources)
		}
		if err != nil {
			f.err, f.mayConfig = r.folder.Source(f.Path).Locate(filters.ID{}, err), mentionsConfig(text)
		}
	})
}

// isToolDocument reports whether a document is kustomize's or kpt's own, which need have no name.
func isToolDocument(document *yaml.Node) bool {
	group, _ := manifest.GroupVersion(yaml.NewRNode(document))
	return group == "kustomize.config.k8s.io" || group == "kpt.dev" || group == "" && tree.Text(document, "kind") == "Kustomization"
}

// mentionsConfig reports whether a file that cannot be parsed may be meant as a config.
func mentionsConfig(data []byte) bool {
	if text, err := yamlio.Text(data); err == nil {
		data = text
	}
	return bytes.Contains(data, []byte("strata.krm/v")) || bytes.Contains(data, []byte("automation.kubensync.com/v"))
}

// copyInto returns copies of a file's resources, for one build to change.
func (r *Repository) copyInto(record *filters.Record, f *file, keep func(*yaml.RNode) bool) []*yaml.RNode {
	var copies []*yaml.RNode
	for _, resource := range f.resources {
		if keep(resource) {
			copied := yaml.NewRNode(tree.Clone(resource.YNode()))
			record.SetOrigin(copied, filters.Origin{Source: r.folder.Source(f.Path), Path: f.Path})
			copies = append(copies, copied)
		}
	}
	return copies
}
