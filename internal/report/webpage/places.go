package webpage

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/strata-krm/strata/internal/report/view"
)

// maxNamed is how many clusters a line names before it counts the rest.
const maxNamed = 3

// estate numbers the clusters and the bundles of a page, so that its script deals in numbers and never in names.
type estate struct {
	// Clusters and Bundles are the names to show, sorted.
	Clusters, Bundles []string

	clusterAt, bundleAt map[string]int
	// sets has each distinct list of clusters once, since thousands of entries share a few.
	sets  [][]int
	setAt map[string]int
}

// place is a bundle on a set of clusters. The bundle is -1 for what is no bundle's.
type place struct{ bundle, set int }

func estateOf(p Page) *estate {
	e := &estate{clusterAt: map[string]int{}, bundleAt: map[string]int{"": -1}, setAt: map[string]int{}}
	rows := rowNames(p)
	e.Bundles = slices.Compact(slices.Sorted(maps.Values(rows)))
	for bundle, name := range rows {
		e.bundleAt[bundle], _ = slices.BinarySearch(e.Bundles, name)
	}
	shown := func(name string) string { return cmp.Or(p.DisplayNames[name], name, "the cluster") }
	byShown := func(a, b string) int { return cmp.Or(cmp.Compare(shown(a), shown(b)), cmp.Compare(a, b)) }
	for i, cluster := range slices.SortedFunc(maps.Keys(p.Deployed), byShown) {
		e.clusterAt[cluster], e.Clusters = i, append(e.Clusters, shown(cluster))
	}
	return e
}

// rowNames returns what the grid and the filter call each bundle. Where each cluster has a directory of its own,
// as in web/overlays/east and web/overlays/west, those are one bundle to a reader, and so web/overlays/*.
func rowNames(p Page) map[string]string {
	names, families := map[string]string{}, map[string][]string{}
	for _, section := range append([]Section{p.Attention}, p.Sections...) {
		for _, entry := range section.Entries {
			for bundle := range entry.Places {
				names[bundle] = cmp.Or(p.RealBundles[bundle], bundle)
			}
		}
	}
	getters := map[string][]string{}
	for cluster, bundles := range p.Deployed {
		for _, bundle := range bundles {
			names[bundle], getters[bundle] = cmp.Or(p.RealBundles[bundle], bundle), append(getters[bundle], cluster)
		}
	}
	for bundle, clusters := range getters {
		segments := strings.Split(names[bundle], "/")
		if at := slices.Index(segments, path.Base(clusters[0])); at >= 0 && len(clusters) == 1 && clusters[0] != "" {
			segments[at] = "*"
			family := strings.Join(segments, "/")
			families[family] = append(families[family], bundle)
		}
	}
	for family, bundles := range families {
		for _, bundle := range bundles {
			if len(bundles) > 1 {
				names[bundle] = family
			}
		}
	}
	delete(names, "")
	return names
}

// setOf returns the number of a list of clusters. A finding of a run without clusters lists none, and is for the one.
func (e *estate) setOf(clusters []string) int {
	if len(clusters) == 0 {
		clusters = []string{""}
	}
	var members []int
	for _, cluster := range clusters {
		if at, known := e.clusterAt[cluster]; known {
			members = append(members, at)
		}
	}
	slices.Sort(members)
	members = slices.Compact(members)
	key := joinNumbers(members)
	if _, known := e.setAt[key]; !known {
		e.setAt[key], e.sets = len(e.sets), append(e.sets, members)
	}
	return e.setAt[key]
}

func joinNumbers(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.Itoa(number)
	}
	return strings.Join(texts, ",")
}

// Sets returns the sets for the script, such as "0,1,2 1".
func (e *estate) Sets() string {
	texts := make([]string, len(e.sets))
	for i, set := range e.sets {
		texts[i] = joinNumbers(set)
	}
	return strings.Join(texts, " ")
}

func (e *estate) has(set, cluster int) bool {
	_, found := slices.BinarySearch(e.sets[set], cluster)
	return found
}

// placesOf returns an entry's places in the order of their bundles, and the set of all their clusters.
func (e *estate) placesOf(entry Entry) (places []place, all int) {
	var clusters []string
	byRow := map[int][]string{}
	for bundle, own := range entry.Places {
		byRow[e.bundleAt[bundle]], clusters = append(byRow[e.bundleAt[bundle]], own...), append(clusters, own...)
	}
	for _, bundle := range slices.Sorted(maps.Keys(byRow)) {
		places = append(places, place{bundle, e.setOf(byRow[bundle])})
	}
	return places, e.setOf(clusters)
}

// naming is how a page names some clusters or bundles.
type naming struct {
	// Brief is empty if the page has only one.
	Brief string
	// Names has all of them, if Brief does not tell.
	Names []string
}

func (e *estate) audienceOf(set int) naming {
	names := make([]string, len(e.sets[set]))
	for i, cluster := range e.sets[set] {
		names[i] = e.Clusters[cluster]
	}
	switch {
	case len(e.Clusters) < 2 || len(names) == 0:
		return naming{}
	case len(names) == len(e.Clusters):
		return naming{Brief: "all " + view.Count(len(names), "cluster")}
	case len(names) <= maxNamed:
		return naming{Brief: strings.Join(names, ", ")}
	default:
		return naming{fmt.Sprintf("%d of %d clusters", len(names), len(e.Clusters)), names}
	}
}

// bundlesOf names the bundles of an entry, unless the page has only one.
func (e *estate) bundlesOf(entry Entry, places []place) naming {
	var names []string
	for _, p := range places {
		if p.bundle >= 0 && len(e.Bundles) > 1 {
			names = append(names, e.Bundles[p.bundle])
		}
	}
	switch own := slices.Collect(maps.Keys(entry.Places)); {
	case len(names) > 1:
		return naming{view.Count(len(names), "bundle"), names}
	case len(names) == 1 && len(own) == 1 && strings.Contains(names[0], "*"):
		return naming{Brief: own[0]}
	default:
		return naming{Brief: strings.Join(names, "")}
	}
}
