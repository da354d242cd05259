package fleet

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/krm/selection"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/folder"
	"github.com/strata-krm/strata/internal/sys/gzipped"
	"github.com/strata-krm/strata/internal/sys/memo"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// file is a file that a bundle loads.
type file struct {
	*folder.Entry
	// name is the path inside the bundle.
	name string
	// own is false for a file of a nested bundle.
	own bool
	// chartDir is the innermost directory with a Chart.yaml that holds the file, or "".
	chartDir string

	// repository.parse sets these. It has done so from the start for a base file with configs, or that may be one.
	parse          sync.Once
	holdsResources bool
	holdsToolInput bool // a document for kustomize or kpt
	mayBeConfig    bool // it cannot be parsed, and names a config's API group
	configs        []*yaml.RNode
	err            error

	// repository.readSettings sets these.
	inOverlays bool
	strata     []*selection.Config
	strataErr  error
	// isPlugin is set if only a function that kustomize runs may use the file.
	isPlugin bool

	gzippedSizes memo.Table[gzipped.Effort, int64]

	mutex     sync.Mutex
	resources []*yaml.RNode
	taken     bool
}

// isLoose reports whether f may hold resources or configs as they are written.
func (f *file) isLoose() bool {
	if !f.own || f.isPlugin || !isManifest(f.name) {
		return false
	}
	inChart, inside := folder.Inside(f.chartDir, f.name)
	first, _, _ := strings.Cut(inChart, "/")
	return f.chartDir == "" || !inside ||
		!slices.Contains([]string{chartFile, "values.yaml", templatesDir, "charts", "crds"}, first)
}

// isBase reports whether f is loose, and lies outside the bundle's overlays/.
func (f *file) isBase() bool { return f.isLoose() && !folder.IsBelow(overlaysDir, f.name) }

// baseConfigs returns the configs in a file, which may be nil, unless it is an overlay's.
func (f *file) baseConfigs() []*yaml.RNode {
	if f == nil || f.inOverlays {
		return nil
	}
	return f.configs
}

// parse finds the resources of a file, the first time that it is called.
func (r *repository) parse(f *file) {
	f.parse.Do(func() {
		text, err := r.Folder.Read(f.Entry)
		if err == nil {
			f.resources, f.holdsToolInput, err = parseResources(r.Build.Budget, text)
		}
		if err != nil {
			f.err = r.Folder.Source(f.Path).Locate(finding.ID{}, err)
		}
		if err != nil && mentionsConfig(text) { // other builds may be reading the field of a file that is parsed late
			f.mayBeConfig = true
		}
		f.holdsResources = len(f.resources) > 0
		for _, item := range f.resources {
			if host.IsConfig(item) || host.IsCarrier(item) {
				f.configs = append(f.configs, clone(item))
			}
		}
	})
}

func parseResources(budget *yamlio.Budget, text []byte) (resources []*yaml.RNode, hadToolInput bool, err error) {
	documents, err := budget.ParseManifests(text)
	if err != nil {
		return nil, false, err
	}
	kept := slices.DeleteFunc(slices.Clone(documents), isToolDocument)
	resources, err = manifest.Resources(kept)
	return resources, len(kept) < len(documents), err
}

func clone(item *yaml.RNode) *yaml.RNode { return yaml.NewRNode(tree.Clone(item.YNode())) }

// isToolDocument reports whether a document is kustomize's or kpt's own, which need have no name.
func isToolDocument(document *yaml.Node) bool {
	group, _ := manifest.GroupVersion(yaml.NewRNode(document))
	return group == "kustomize.config.k8s.io" || group == "kpt.dev" ||
		group == "" && tree.Text(document, "kind") == "Kustomization"
}

// mentionsConfig reports whether a file that cannot be parsed may be meant as a config.
func mentionsConfig(data []byte) bool {
	if text, err := yamlio.Text(data); err == nil {
		data = text
	}
	return bytes.Contains(data, []byte("strata.krm/v")) || bytes.Contains(data, []byte("automation.kubensync.com/v"))
}

// take returns the resources of a parsed file, for one build to change. Most runs
// build once, so the first gets the parsed trees themselves, which are large.
// The second parses the text again, and from then on builds get copies.
func (r *repository) take(f *file, record *filters.Record) []*yaml.RNode {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var items []*yaml.RNode
	if !f.taken {
		items, f.resources, f.taken = f.resources, nil, true
	} else if f.holdsResources && f.resources == nil {
		text, _ := r.Folder.Read(f.Entry) // both have worked before
		f.resources, _, _ = parseResources(new(yamlio.Budget), text)
	}
	for _, item := range f.resources {
		items = append(items, clone(item))
	}
	items = slices.DeleteFunc(items, host.IsCarrier)
	for _, item := range items {
		record.SetOrigin(item, filters.Origin{Source: r.Folder.Source(f.Path), Path: f.Path})
	}
	return items
}
