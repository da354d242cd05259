package backref

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/kube/backref/internal/clue"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/sys/parallel"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// leftovers looks for what renames have left behind, once all references have followed.
type leftovers struct {
	index   *Index // its names may be old or new
	record  *filters.Record
	finders []*Finder
	faults  []error

	oldNames map[string]bool
	// hasNamesakes is set if a renamed resource has objects that are made under its name.
	hasNamesakes bool
	firstIDs     map[*yaml.RNode]filters.ID
	// Most runs find no clue, and need none of these.
	formers     func() directory[*former]
	holders     directory[*entry] // the resources that have one of the old names now
	namespaces  map[string]bool
	rules       *Finder // all of finders as one
	ruled       map[string]bool
	accountless map[string]bool
	stableJobs  map[*entry]bool
	patched     map[*yaml.Node]filters.Source
}

func newLeftovers(x *Index, formers []former, finders []*Finder, record *filters.Record) *leftovers {
	l := &leftovers{
		index: x, record: record, finders: finders, stableJobs: map[*entry]bool{},
		oldNames: make(map[string]bool, len(formers)), firstIDs: make(map[*yaml.RNode]filters.ID, len(formers)),
	}
	for _, f := range slices.Backward(formers) {
		l.firstIDs[f.entry.item] = f.id
	}
	formers = withNamesakes(formers)
	for _, f := range formers {
		l.oldNames[f.id.Name], l.hasNamesakes = true, l.hasNamesakes || f.made != nil
	}
	l.formers = sync.OnceValue(func() directory[*former] {
		byName := directory[*former]{}
		for i, f := range formers {
			byName.add(f.id.Name, f.id.Namespace, &formers[i])
		}
		return byName
	})
	return l
}

// firstID returns what a resource was called before any round.
func (l *leftovers) firstID(e *entry) filters.ID { return cmp.Or(l.firstIDs[e.item], e.placedID()) }

// warnOfOldNames reads every resource once, and warns of each old name that still looks like a reference.
func (l *leftovers) warnOfOldNames() {
	entries := l.index.entries
	clues := make([][]clue.Clue, len(entries))
	parallel.Each(len(entries), func(i int) {
		clues[i] = clue.Find(entries[i].item, familiarity(entries[i].id), func(name string) bool {
			return l.oldNames[name]
		})
	})
	bases := map[*yaml.RNode]*yaml.RNode{}
	for _, variant := range l.record.Variants {
		bases[variant.Item] = variant.Base
	}
	type place struct {
		item   *yaml.RNode // a node variant counts as its base, whose text it repeats
		path   tree.Path
		target *former
	}
	warned := map[place]bool{}
	w := l.index.walker()
	for i, e := range entries {
		if len(clues[i]) == 0 && !l.hasNamesakes {
			continue
		}
		for _, c := range l.unclaimed(w, e, clues[i]) {
			target := l.meantBy(e, c)
			at := place{cmp.Or(bases[e.item], e.item), c.Path, target}
			if c.Metric != "" {
				at.path = "" // dozens of queries have it
			}
			if target != nil && !warned[at] {
				warned[at] = true
				l.warn(e, c, target)
			}
		}
	}
}

func familiarity(id filters.ID) clue.Familiarity {
	switch {
	case !isCustom(id.Group):
		return clue.BuiltIn
	case builtIn(id.Group, id.Kind) != nil || id.Group == monitoringGroup:
		return clue.Listed
	}
	return clue.Unknown
}

// unclaimed drops the clues in fields that are known references, since those have followed if they should.
// It adds the references to objects that controllers will now make under other names, which cannot follow.
func (l *leftovers) unclaimed(w *walker, e *entry, clues []clue.Clue) []clue.Clue {
	l.prepare()
	references := l.rules.find(w, e.item)
	known := make(map[*yaml.Node]*Reference, len(references))
	for i := range references {
		known[references[i].Node] = &references[i]
	}
	clues = slices.DeleteFunc(clues, func(c clue.Clue) bool {
		ref := known[c.Node]
		return ref != nil && (ref.Name == c.Name || ref.target == silenced)
	})
	for _, ref := range references {
		isMade := func(f *former) bool { return f.made != nil && f.id.Kind == ref.Kind }
		if l.oldNames[ref.Name] && ref.target != silenced &&
			slices.ContainsFunc(l.formers().in(ref.Name, ref.Namespace), isMade) {
			clues = append(clues, clue.Clue{
				Name: ref.Name, Text: ref.Name, Namespace: ref.Namespace, Subject: clue.OfKind(ref.Kind),
				Node: ref.Node, Line: ref.Node.Line, Path: tree.Path(pathOf(ref.steps)), Keys: keysOf(ref.steps),
			})
		}
	}
	return clues
}

func (l *leftovers) prepare() {
	if l.rules != nil {
		return
	}
	l.rules, l.holders, l.namespaces = union(l.finders), directory[*entry]{}, map[string]bool{}
	for _, e := range l.index.entries {
		if name := manifest.Name(e.item); l.oldNames[name] {
			l.holders.add(name, e.placedID().Namespace, e)
		}
		l.namespaces[e.id.Namespace] = true
	}
}

// meantBy returns the renamed resource that a clue in referrer points to, or nil.
func (l *leftovers) meantBy(referrer *entry, c clue.Clue) *former {
	namespace := cmp.Or(c.Namespace, referrer.placedID().Namespace)
	if c.Metric != "" {
		namespace = "" // a query sees them all
	}
	path := l.record.Origin(referrer.item).Path
	var best *former
	bestRank := 0
	for _, f := range l.formers().in(c.Name, namespace) {
		fits := c.Subject.Fits(f.id.Kind) || c.Subject.Abbreviates(f.id.Kind, isFamily(referrer.id.Group, f.id.Group))
		rank := rankOf(f, fits, f.within.Contains(path))
		switch {
		case rank <= bestRank, f.newName() == c.Name:
		case c.Doubtful && effective(f.id.Namespace) != c.Namespace:
		case !fits && (!c.Subject.Open || f.entry.item == referrer.item || isSeldomNamed(f.id.Kind)):
		case !fits && c.Namespace == "" && l.namespaces[c.Name]:
		case c.Metric == "job" && l.hasStableJob(f.entry):
		case !l.isStillHeld(f, namespace, path, fits):
			best, bestRank = f, rank
		}
	}
	return best
}

// isFamily reports whether two API groups of custom kinds differ at most in their first label,
// as sql.cnrm.cloud.google.com and iam.cnrm.cloud.google.com do.
func isFamily(a, b string) bool {
	_, restOfA, _ := strings.Cut(a, ".")
	_, restOfB, _ := strings.Cut(b, ".")
	return isCustom(b) && (a == b || restOfA == restOfB && strings.Contains(restOfA, "."))
}

// rankOf orders the resources that had one name by how likely a clue is to mean them.
func rankOf(f *former, fits, inScope bool) int {
	rank := 1
	for _, good := range [...]bool{fits, inScope, manifest.IsStoreKind(f.id.Kind) || f.id.Kind == "Service"} {
		if rank *= 2; good {
			rank++
		}
	}
	return rank
}

// isSeldomNamed reports whether resources of a kind do their work without anything naming them.
func isSeldomNamed(kind string) bool {
	return slices.ContainsFunc([]string{"Role", "Binding", "Monitor", "Rule", "NetworkPolicy", "Budget", "Autoscaler"},
		func(ending string) bool { return strings.HasSuffix(kind, ending) })
}

// isStillHeld reports whether another resource answers to the old name of f, as seen from a file and a namespace.
func (l *leftovers) isStillHeld(f *former, namespace, path string, kindIsKnown bool) bool {
	return slices.ContainsFunc(l.holders.in(f.id.Name, namespace), func(holder *entry) bool {
		if kindIsKnown && holder.id.Kind != f.id.Kind {
			return false
		}
		// Where directories each have a resource of one identity, a referrer means that of its own.
		isTwin := l.firstID(holder) == f.id && !f.within.Contains(l.record.Origin(holder.item).Path)
		return !isTwin || !f.within.Contains(path)
	})
}

// hasStableJob reports whether a ServiceMonitor takes a Service's job from one of its labels, and not from its name.
func (l *leftovers) hasStableJob(service *entry) bool {
	stable, known := l.stableJobs[service]
	if !known {
		labels := tree.Get(service.item.YNode(), "metadata", "labels")
		stable = slices.ContainsFunc(l.index.entries, func(e *entry) bool {
			if e.id.Kind != "ServiceMonitor" {
				return false
			}
			spec := tree.Get(e.item.YNode(), "spec")
			for key, value := range tree.Pairs(tree.Get(spec, "selector", "matchLabels")) {
				if tree.Text(labels, key.Value) != value.Value {
					return false
				}
			}
			return tree.Text(labels, tree.Text(spec, "jobLabel")) != ""
		})
		l.stableJobs[service] = stable
	}
	return stable
}
