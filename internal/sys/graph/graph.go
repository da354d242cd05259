// Package graph finds cycles.
package graph

import "slices"

// Edge leads from one node to another.
type Edge[Node comparable, Label any] struct {
	From, To Node
	Label    Label
}

// Cycles returns at most one cycle that starts at each node, in the order of edges. It visits each edge once.
func Cycles[Node comparable, Label any](edges []Edge[Node, Label]) (cycles [][]Edge[Node, Label]) {
	leaving := map[Node][]Edge[Node, Label]{}
	for _, edge := range edges {
		leaving[edge.From] = append(leaving[edge.From], edge)
	}
	// entered has the place on the way at which each open node starts.
	entered, done, startsCycle := map[Node]int{}, map[Node]bool{}, map[Node]bool{}
	var visit func(n Node, way []Edge[Node, Label])
	visit = func(n Node, way []Edge[Node, Label]) {
		start, isOpen := entered[n]
		switch {
		case done[n] || isOpen && startsCycle[n]:
		case isOpen:
			cycles, startsCycle[n] = append(cycles, slices.Clone(way[start:])), true
		default:
			entered[n] = len(way)
			for _, edge := range leaving[n] {
				visit(edge.To, append(way, edge))
			}
			done[n] = true
		}
	}
	for _, edge := range edges {
		visit(edge.From, nil)
	}
	return cycles
}
