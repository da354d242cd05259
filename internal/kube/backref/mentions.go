package backref

import "slices"

// mentions knows which referrers hold each name, so that a round of renames need not read the others.
// It may list too many: a referrer stays listed under a name that it has given up.
type mentions struct {
	extra  *Finder // the extra rules of all rounds
	byName map[mentionKey][]mention
}

type mentionKey struct{ name, namespace string }

// allMentions stands in a mentionKey for every mention of the name, while
// anyNamespace stands for those that can mean a resource of any namespace.
const allMentions = "**"

type mention struct {
	referrer  *entry
	namespace string
}

func newMentions(x *Index, finders []*Finder) *mentions {
	m := &mentions{extra: union(finders), byName: map[mentionKey][]mention{}}
	w := x.walker()
	for _, e := range x.entries {
		m.note(w, e)
	}
	return m
}

// note lists e under each name that it refers to, by any of the rounds' rules.
func (m *mentions) note(w *walker, e *entry) {
	(&Finder{}).find(w, e.item)
	for rule := range m.extra.rulesFor(gvkOf(e.item)) {
		w.reach(e.item.YNode(), rule)
	}
	for i := range w.found {
		ref := &w.found[i]
		found := mention{e, ref.Namespace}
		if e.class.clusterScoped && !ref.stated || ref.target.usualNamespace != "" {
			found.namespace = anyNamespace
		}
		for _, namespace := range [...]string{found.namespace, allMentions} {
			key := mentionKey{ref.Name, namespace}
			if listed := m.byName[key]; len(listed) == 0 || listed[len(listed)-1] != found {
				m.byName[key] = append(listed, found)
			}
		}
	}
}

// of returns the referrers that may refer to one of moved, in the order of the input.
func (m *mentions) of(moved []*entry, r *follower) []*entry {
	var referrers []*entry
	taken := map[mentionKey]bool{} // lists that are among referrers in full
	for _, e := range moved {
		namespaces := []string{e.id.Namespace, "", anyNamespace}
		if e.class.clusterScoped || e.id.Namespace == "" {
			namespaces = []string{allMentions}
		}
		// Where many directories each have a resource of one identity, the others' referrers keep to their own.
		twinOutside := slices.ContainsFunc(r.index.named(e, e.id.Name), func(twin *entry) bool {
			return twin.id == e.id && twin.move == nil && !r.reaches(twin)
		})
		for _, namespace := range namespaces {
			key := mentionKey{e.id.Name, namespace}
			if taken[key] {
				continue
			}
			taken[key] = !twinOutside
			for _, found := range m.byName[key] {
				meansTwin := twinOutside && (e.class.clusterScoped || found.namespace == e.id.Namespace) &&
					!r.reaches(found.referrer)
				if !meansTwin {
					referrers = append(referrers, found.referrer)
				}
			}
		}
	}
	return inInputOrder(referrers)
}
