// Package selection decides, for the function and for a directory alike, what
// each bundle gets on a cluster: whether it is deployed, its overlays and its namespace.
package selection

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/filters/overlay"
	"github.com/strata-krm/strata/internal/yaml/tree"
	"github.com/strata-krm/strata/internal/yaml/yamlio"
)

// Input is what a selection is made from. Paths start at the root of the run.
type Input struct {
	// Bundles need only their Dir, Source and FleetFile. New completes them.
	Bundles []*Bundle
	// Files has the path of each file.
	Files []string
	// Configs lie among the files, and Given came beside them.
	Configs, Given []*Config
	Carriers       []Carrier
	// Overlays are applied last, in the bundles that have them.
	Overlays []overlay.Name
	// Label stands before a path in messages.
	Label string
	// Policy beats that of the configs.
	Policy filters.Policy
	// Budget counts the text of each fleet.yaml. It may be nil.
	Budget *yamlio.Budget
}

// Carrier is a ConfigMap that holds files of a bundle.
type Carrier struct {
	Item   *yaml.RNode
	Origin filters.Origin
}

// Selector holds the bundles of a run with their configs. It is safe for concurrent use.
type Selector struct {
	input   Input
	configs []*Config
	policy  filters.Policy
	byDir   map[string]*Bundle // parts too
	// overlayFiles has, for each directory with an overlays/, the paths inside that.
	overlayFiles map[string]map[string]bool
	overlayNames map[string]bool // of all bundles
	// withCluster has the configs that describe a cluster, by the directory that they hold for. See nearestCluster.
	withCluster map[string][]*Config
}

// New gives each bundle its configs and its inline files, and reads its
// fleet.yaml. A fault of one bundle is left in its Err.
func New(input Input) (*Selector, error) {
	s := &Selector{
		input: input, byDir: map[string]*Bundle{}, overlayNames: map[string]bool{},
		overlayFiles: map[string]map[string]bool{}, withCluster: map[string][]*Config{},
	}
	s.input.Budget = cmp.Or(input.Budget, &yamlio.Budget{})
	for _, file := range input.Files {
		for dir, inside := range overlaysAbove(file) {
			if s.overlayFiles[dir] == nil {
				s.overlayFiles[dir] = map[string]bool{}
			}
			s.overlayFiles[dir][inside] = true
		}
	}
	for _, b := range input.Bundles {
		s.register(b)
	}
	everywhere := s.placeConfigs()
	record := filters.Record{Policy: input.Policy}
	s.Settle(&record)
	s.policy = record.Policy

	faults := []error{s.addCarriedFiles()}
	for _, c := range everywhere {
		faults = append(faults, s.addInlineFiles(c, nil))
	}
	for _, dir := range slices.Sorted(maps.Keys(s.byDir)) {
		s.byDir[dir].complete(everywhere)
	}
	return s, errors.Join(faults...)
}

// Policy returns that of the Input, or else the strictest of the configs.
func (s *Selector) Policy() filters.Policy { return s.policy }

// Settle gives record the policy of the run, unless it has one, and the findings that the configs accept.
func (s *Selector) Settle(record *filters.Record) {
	for _, c := range s.configs {
		record.Request(c.spec.Warnings)
		record.Accept(Scoped(c.spec.Accept, c.Scope(), c.Origin)...)
	}
}

// placeConfigs gives each config in a file to the bundle that it selects for. It returns those that select for all.
func (s *Selector) placeConfigs() (everywhere []*Config) {
	configs := slices.Concat(s.input.Configs, s.input.Given)
	// From the top down, since a config's overlays/ may hold other configs.
	slices.SortStableFunc(configs, func(a, b *Config) int {
		return cmp.Or(a.Scope().Depth()-b.Scope().Depth(), cmp.Compare(a.Origin.Path, b.Origin.Path))
	})
	for _, c := range configs {
		given := slices.Contains(s.input.Given, c)
		if !given && s.OverlayOwner(c.Origin.Path) != nil {
			continue
		}
		// A host may send a given config among the files too. A config with a source selects in that directory.
		isTwin := func(other *Config) bool { return !given && tree.Equal(other.node, c.node) }
		if c.spec.Source != "" || slices.ContainsFunc(s.input.Given, isTwin) {
			c = c.selectingNothing()
		}
		s.configs = append(s.configs, c)
		s.noteCluster(c, given)
		if c.isEverywhere() {
			everywhere = append(everywhere, c)
		} else if b := s.bundleFor(c); b != nil {
			b.configs = append(b.configs, c)
			b.Err = errors.Join(b.Err, s.addInlineFiles(c, b))
		}
	}
	return everywhere
}

// bundleFor returns what a config selects for, or nil. Below the top of a
// bundle that is its own directory, as a part, unless it can only mean the bundle's overlays.
func (s *Selector) bundleFor(c *Config) *Bundle {
	outer, dir := s.Innermost(c.Origin.Path), c.dir()
	switch hasOverlays := s.overlayFiles[dir] != nil; {
	case outer == nil || !isBelow(outer.Dir, dir):
		return outer
	case hasOverlays:
	case c.spec.GlobalScope:
		return outer
	case !c.Selects():
		return nil
	case c.namesOverlays() && len(c.spec.Files) == 0 && !s.hasCarrierBelow(dir):
		return outer
	}
	part := &Bundle{Dir: dir, Source: c.Origin.Source, outer: outer}
	s.register(part)
	top := part.top()
	top.parts = append(top.parts, part)
	return part
}

func (s *Selector) register(b *Bundle) {
	b.selector, b.Inline, b.overlayNames = s, map[string]overlay.File{}, map[string]bool{}
	for name := range s.overlayFiles[b.Dir] {
		b.noteOverlay(name)
	}
	s.byDir[b.Dir] = b
}

// Innermost returns the bundle or the part that holds a file, or nil. An item with no path lies at the root.
func (s *Selector) Innermost(file string) *Bundle {
	for dir := range dirsAbove(file) {
		if b := s.byDir[dir]; b != nil {
			return b
		}
	}
	return nil
}

// OverlayOwner returns the bundle or the part in whose overlays/ a file lies, or nil.
func (s *Selector) OverlayOwner(file string) *Bundle {
	if b := s.Innermost(file); b != nil && isBelow(path.Join(b.Dir, overlaysDir), file) {
		return b
	}
	return nil
}
