package backref

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/kube/manifest"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// Finder finds references by the built-in table, by extra rules, and in custom
// resources by the names of fields. It is safe for concurrent use.
type Finder struct {
	extra map[string][]extraRule // by the referrer's kind; "" for any
}

type extraRule struct {
	referrer, target resid.Gvk
	path             string
}

// NoKind is the kind of an extra rule whose fields are no references, whatever else would take them for one.
const NoKind = "none"

// configField is where extra rules stand in a config.
const configField tree.Path = "spec.nameReference"

// NewFinder returns a Finder with the built-in table and the extra rules, which it checks.
func NewFinder(extra NbrSlice) (*Finder, error) {
	if len(extra) == 0 {
		return &Finder{}, nil
	}
	merged, err := extra.MergeAll(nil)
	var faults []error
	for _, conflict := range finding.Split(err) {
		faults = append(faults, tree.Errorf(nil, configField, "%s", conflict.Text))
	}
	for i, rule := range extra {
		faults = append(faults, check(rule, configField.Index(i)))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	finder := &Finder{extra: map[string][]extraRule{}}
	for _, rule := range merged {
		target := resid.Gvk{Group: cmp.Or(rule.Group, anyGroup), Version: rule.Version, Kind: rule.Kind}
		for _, spec := range rule.Referrers {
			finder.extra[spec.Kind] = append(finder.extra[spec.Kind],
				extraRule{spec.Gvk, target, canonicalPath(spec.Path)})
		}
	}
	return finder, nil
}

// union returns a Finder with the extra rules of all finders, each once.
func union(finders []*Finder) *Finder {
	all := &Finder{extra: map[string][]extraRule{}}
	seen := map[extraRule]bool{}
	for _, finder := range finders {
		for kind, rules := range finder.extra {
			for _, rule := range rules {
				if !seen[rule] {
					seen[rule], all.extra[kind] = true, append(all.extra[kind], rule)
				}
			}
		}
	}
	return all
}

func check(rule NameBackReferences, at tree.Path) error {
	var faults []error
	if rule.Kind == "" {
		faults = append(faults, tree.Errorf(nil, at, "kind is missing: say what kind of resource the fields refer to"))
	}
	for i, spec := range rule.Referrers {
		keys, err := parsePath(spec.Path)
		if slices.Equal(keys, []string{"metadata", "name"}) || slices.Equal(keys, []string{"metadata"}) {
			err = errors.New("a resource's own name is not a reference; give it a rename of its own")
		}
		if err != nil && spec.Path != "" {
			err = fmt.Errorf("%q: %w", spec.Path, err)
		}
		if err != nil {
			faults = append(faults, tree.Errorf(nil, at.Key("fieldSpecs").Index(i), "%v", err))
		}
	}
	return errors.Join(faults...)
}

// References returns the references in referrer, whose aliases must have been
// expanded (see filters.Record.Admit). A field that extra rules give several
// kinds appears once for each.
func (f *Finder) References(referrer *yaml.RNode) []Reference {
	return f.references(&walker{}, referrer)
}

func (f *Finder) references(w *walker, referrer *yaml.RNode) []Reference {
	var references []Reference
	for _, ref := range f.find(w, referrer) {
		alternatives := ref.alternatives
		ref.Path, ref.steps, ref.alternatives = pathOf(ref.steps), nil, nil
		if ref.Kind != "" || ref.target.kindFrom != fromTable {
			references = append(references, ref)
		}
		for _, gvk := range alternatives {
			ref.Tier = ByRule
			references = append(references, ref.to(gvk))
		}
	}
	return references
}

func (r Reference) to(gvk resid.Gvk) Reference {
	r.Group, r.version, r.Kind = gvk.Group, gvk.Version, gvk.Kind
	return r
}

// find returns one Reference for each field. The result holds until w is used again.
func (f *Finder) find(w *walker, referrer *yaml.RNode) []Reference {
	gvk := gvkOf(referrer)
	w.reset(manifest.Namespace(referrer))
	w.fields(referrer.YNode(), builtIn(gvk.Group, gvk.Kind))

	for rule := range f.rulesFor(gvk) {
		w.extra(referrer.YNode(), rule)
	}
	if isCustom(gvk.Group) && !w.onlyTable {
		w.guardAgainstRepeats()
		w.inCloud = managesCloud(gvk.Group)
		w.learn(referrer.YNode(), w.schemas.Of(gvk.Group, gvk.Version, gvk.Kind))
	}
	return w.found
}

// rulesFor yields the extra rules that apply to a kind of referrer.
func (f *Finder) rulesFor(referrer resid.Gvk) iter.Seq[extraRule] {
	return func(yield func(extraRule) bool) {
		for _, kind := range slices.Compact([]string{referrer.Kind, ""}) {
			for _, rule := range f.extra[kind] {
				if referrer.IsSelected(&rule.referrer) && !yield(rule) {
					return
				}
			}
		}
	}
}

func gvkOf(item *yaml.RNode) resid.Gvk {
	group, version := manifest.GroupVersion(item)
	return resid.Gvk{Group: group, Version: version, Kind: manifest.Kind(item)}
}

// extra adds what rule finds. A field that is known already keeps its
// namespace and form, and at most gains another kind of target.
func (w *walker) extra(referrer *yaml.Node, rule extraRule) {
	w.guardAgainstRepeats()
	start := len(w.found)
	w.reach(referrer, rule)
	kept := w.found[:start]
	for _, ref := range w.found[start:] {
		at, isKnown := w.known[ref.Node]
		switch {
		case rule.target.Kind == NoKind && isKnown:
			kept[at] = ref.silenced()
		case rule.target.Kind == NoKind:
			w.known[ref.Node], kept = len(kept), append(kept, ref.silenced())
		case isKnown && kept[at].admits(rule.target):
			kept[at].alternatives = append(kept[at].alternatives, rule.target)
		case !isKnown && !ref.statesOtherKind(rule.target.Kind):
			w.known[ref.Node], kept = len(kept), append(kept, ref.to(rule.target))
		}
	}
	w.found = kept
}

// reach adds every field at the path of rule, known or not, and with no kind.
func (w *walker) reach(referrer *yaml.Node, rule extraRule) {
	w.tier = ByRule
	w.follow(referrer, nil, rule.path, &field{to: extraName})
}

func (r Reference) silenced() Reference {
	r.target = silenced
	return r
}

// admits reports whether an extra rule may add gvk to what the field can refer to.
func (r *Reference) admits(gvk resid.Gvk) bool {
	switch t := r.target; {
	case t == silenced || slices.Contains(r.alternatives, gvk):
		return false
	case t == extraName || t == extraObject:
		return gvk != resid.Gvk{Group: r.Group, Version: r.version, Kind: r.Kind} && !r.statesOtherKind(gvk.Kind)
	case t.kindKey != "" || t.when.key != "" || t.kindFrom != fromTable:
		// The field says what it means. Only a stand-in, such as a SealedSecret, can add to that.
		return manifest.IsStoreKind(r.Kind) && !manifest.IsStoreKind(gvk.Kind)
	default:
		return gvk.Kind != r.Kind
	}
}

// statesOtherKind reports whether an extra rule's field stands beside the name of some other kind.
func (r *Reference) statesOtherKind(kind string) bool {
	stated := tree.Text(r.parent, "kind")
	return r.target == extraObject && stated != "" && 'A' <= stated[0] && stated[0] <= 'Z' && stated != kind
}
