package webpage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// Past maxAlone clusters, those that have all the same entries and bundles share a column.
	maxAlone = 40
	// Past these, the grid keeps the most urgent columns and rows. The filters reach the others.
	maxColumns, maxRows = 60, 150
	// maxUpright is how many letters the heads of all columns may have before they are turned on their side.
	maxUpright = 80
	// Up to maxQuiet bundles with no entry stand among the others. More are folded away.
	maxQuiet = 8
)

// grid shows which bundles have entries on which clusters.
type grid struct {
	Table, Quiet table
	// Legend has the tones of its cells.
	Legend []Tone
	// MoreClusters and MoreBundles count those for which it has no room.
	MoreClusters, MoreBundles int
}

type table struct {
	Columns  []column
	Sideways bool
	Rows     []gridRow
}

type column struct {
	Name    string
	Cluster int
	// Others counts the clusters that share the column.
	Others int
}

type gridRow struct {
	Name   string
	Bundle int
	Cells  []cell
}

// cell is a bundle on a cluster. Tone, Count and First are of its most urgent entries.
type cell struct {
	Deployed     bool
	Cluster      int
	Tone         Tone
	Count, First int
	// Says counts all its entries by their labels.
	Says string
}

// mention is an entry of a bundle, with the set of clusters that it has for that bundle.
type mention struct {
	*entry
	set int
}

func gridOf(e *estate, deployed map[string][]string, entries []*entry) (g grid) {
	if len(e.Clusters)*len(e.Bundles) < 2 {
		return g
	}
	gets := make([][]int, len(e.Clusters))
	for cluster, bundles := range deployed {
		for _, bundle := range bundles {
			gets[e.clusterAt[cluster]] = append(gets[e.clusterAt[cluster]], e.bundleAt[bundle])
		}
	}
	mentions, setTones := map[int][]mention{}, map[int]Tone{}
	for _, entry := range entries {
		if entry.offGrid {
			continue
		}
		for _, p := range entry.places {
			mentions[p.bundle] = append(mentions[p.bundle], mention{entry, p.set})
			if worst, known := setTones[p.set]; !known || entry.Tone < worst {
				setTones[p.set] = entry.Tone
			}
		}
	}
	g.Table.Columns, g.MoreClusters = e.columns(gets, setTones)
	letters, isDeployed := 0, map[[2]int]bool{} // by row and column
	for i, c := range g.Table.Columns {
		letters += len(c.Name) + 2
		for _, bundle := range gets[c.Cluster] {
			isDeployed[[2]int{bundle, i}] = true
		}
	}
	g.Table.Sideways = letters > maxUpright
	g.Quiet = g.Table
	bundles := e.byUrgency(mentions)
	g.MoreBundles = max(len(bundles)-maxRows, 0)
	for _, bundle := range bundles[:len(bundles)-g.MoreBundles] {
		r := gridRow{Name: e.Bundles[bundle], Bundle: bundle}
		for i, c := range g.Table.Columns {
			found := e.cellOf(mentions[bundle], c.Cluster)
			if found.Deployed = isDeployed[[2]int{bundle, i}]; found.Count > 0 {
				g.Legend = append(g.Legend, found.Tone)
			}
			r.Cells = append(r.Cells, found)
		}
		if len(mentions[bundle]) > 0 {
			g.Table.Rows = append(g.Table.Rows, r)
		} else {
			g.Quiet.Rows = append(g.Quiet.Rows, r)
		}
	}
	if len(g.Quiet.Rows) <= maxQuiet || len(g.Table.Rows) == 0 {
		g.Table.Rows, g.Quiet.Rows = append(g.Table.Rows, g.Quiet.Rows...), nil
	}
	slices.Sort(g.Legend)
	g.Legend = slices.Compact(g.Legend)
	return g
}

// columns returns the columns in the order of their names, and the number of clusters that get none.
func (e *estate) columns(gets [][]int, setTones map[int]Tone) (columns []column, more int) {
	inSets, worst := make([][]int, len(e.Clusters)), slices.Repeat([]Tone{tones}, len(e.Clusters))
	for set, clusters := range e.sets {
		for _, cluster := range clusters {
			if tone, used := setTones[set]; used {
				inSets[cluster], worst[cluster] = append(inSets[cluster], set), min(worst[cluster], tone)
			}
		}
	}
	alike := map[string]int{}
	for cluster, name := range e.Clusters {
		key := fmt.Sprint(inSets[cluster], gets[cluster])
		if at, found := alike[key]; found && len(e.Clusters) > maxAlone {
			columns[at].Others++
		} else {
			alike[key], columns = len(columns), append(columns, column{Name: name, Cluster: cluster})
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int { return cmp.Compare(worst[a.Cluster], worst[b.Cluster]) })
	kept := min(len(columns), maxColumns)
	for _, c := range columns[kept:] {
		more += 1 + c.Others
	}
	slices.SortFunc(columns[:kept], func(a, b column) int { return cmp.Compare(a.Cluster, b.Cluster) })
	return columns[:kept], more
}

// byUrgency returns the bundles in the order of their most urgent entries, and else of their names.
func (e *estate) byUrgency(mentions map[int][]mention) []int {
	bundles, worst := make([]int, len(e.Bundles)), slices.Repeat([]Tone{tones}, len(e.Bundles))
	for bundle := range bundles {
		bundles[bundle] = bundle
		for _, m := range mentions[bundle] {
			worst[bundle] = min(worst[bundle], m.Tone)
		}
	}
	slices.SortStableFunc(bundles, func(a, b int) int { return cmp.Compare(worst[a], worst[b]) })
	return bundles
}

func (e *estate) cellOf(mentions []mention, cluster int) cell {
	c := cell{Cluster: cluster, Tone: tones}
	var entries []*entry
	for _, m := range mentions {
		if !e.has(m.set, cluster) {
			continue
		}
		if entries = append(entries, m.entry); m.Tone < c.Tone {
			c.Tone, c.Count, c.First = m.Tone, 0, m.ID
		}
		if m.Tone == c.Tone {
			c.Count++
		}
	}
	var counts []string
	for _, l := range countBy(entries, labelOf) {
		counts = append(counts, fmt.Sprintf("%s %d", l.Name, l.Count))
	}
	c.Says = e.Clusters[cluster] + ": " + strings.Join(counts, ", ")
	return c
}
