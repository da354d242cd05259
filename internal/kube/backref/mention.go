package backref

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/krm/host"
	"github.com/strata-krm/strata/internal/kube/backref/internal/clue"
)

// Mentions returns the paths of the texts in referrer, such as flags, that look like references to target
// and are none that f knows.
func (x *Index) Mentions(f *Finder, referrer, target *yaml.RNode) []string {
	e, names := x.byItem[target], host.Names(target)
	if e == nil {
		return nil
	}
	var paths []string
	isSought := func(name string) bool { return slices.Contains(names, name) }
	for _, c := range clue.Find(referrer, clue.BuiltIn, isSought) {
		meansTarget := c.Subject.Fits(e.id.Kind) || c.Subject.Open && !x.isNameOfOtherKind(c.Name, e.class)
		isKnown := func(ref Reference) bool { return ref.Node == c.Node }
		if meansTarget && (c.Namespace == "" || c.Namespace == e.id.Namespace || e.id.Namespace == "" && !c.Doubtful) &&
			!slices.ContainsFunc(f.references(x.walker(), referrer), isKnown) {
			paths = append(paths, string(c.Path))
		}
	}
	return slices.Compact(paths)
}

func (x *Index) isNameOfOtherKind(name string, than *class) bool {
	return slices.ContainsFunc(x.classes, func(c *class) bool {
		return c != than && x.last[address{class: c, namespace: anyNamespace, name: name}] > 0
	})
}
