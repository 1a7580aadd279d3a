package build

import (
	"errors"
	"slices"
)

var errIrreducible = errors.New("too many irreducible loops")

// makeReducible puts the nodes in order, and copies some until each loop is entered at its header only. The
// register form has other entries where it has repeated a loop's test, and so has the code of other languages.
//
// A side entry gets a copy of the loop up to its header. If A goes to both B and C, which go to each other:
//
//	A -> B <-> C <- A      becomes      A -> B <-> C,  A -> C' -> B
func (g *graph) makeReducible(entry *node) error {
	g.search(entry)
	for limit := 3*len(g.order) + 10; len(g.order) <= limit; g.search(entry) {
		if !slices.ContainsFunc(g.order, g.splitSideEntries) {
			return nil
		}
	}
	return errIrreducible
}

// search numbers the nodes, and finds their predecessors.
func (g *graph) search(entry *node) {
	for _, n := range g.order {
		n.found, n.preds = 0, nil
	}
	g.order = g.order[:0]
	clock := 0
	var visit func(*node)
	visit = func(n *node) {
		clock++
		n.found = clock
		for _, s := range n.succs {
			s.preds = append(s.preds, n)
			if s.found == 0 {
				visit(s.node)
			}
		}
		n.left, g.order = clock, append(g.order, n)
	}
	visit(entry)
	slices.Reverse(g.order)
	for i, n := range g.order {
		n.number = i
	}
}

func (n *node) isAncestorOf(other *node) bool { return n.found <= other.found && other.found <= n.left }

// members says by number which nodes are in the loop that has a header. It is nil if there is no such loop.
func (g *graph) members(header *node) []bool {
	if !slices.ContainsFunc(header.preds, header.isAncestorOf) {
		return nil
	}
	members := make([]bool, len(g.order))
	members[header.number] = true
	for work := slices.Clone(header.preds); len(work) > 0; work = work[1:] {
		if n := work[0]; header.isAncestorOf(n) && !members[n.number] {
			members[n.number], work = true, append(work, n.preds...)
		}
	}
	return members
}

// splitSideEntries reports whether a node is the header of a loop that had other entries.
func (g *graph) splitSideEntries(header *node) bool {
	members := g.members(header)
	if members == nil {
		return false
	}
	copies := map[*node]*node{}
	var redirect func(*node)
	redirect = func(from *node) {
		for i, s := range from.succs {
			if s.node == header || !members[s.number] {
				continue
			}
			if copies[s.node] == nil {
				c := &node{place: s.place, end: s.end, succs: slices.Clone(s.succs), turns: 1, most: 1}
				copies[s.node] = c
				redirect(c)
			}
			from.succs[i].node = copies[s.node]
		}
	}
	for _, n := range g.order {
		if !members[n.number] {
			redirect(n)
		}
	}
	return len(copies) > 0
}
