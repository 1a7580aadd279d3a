package build

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSplittingKeepsEveryPathAndLeavesOneEntry(t *testing.T) {
	split := 0
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		nodes, targets := make([]node, 6), make([][]int, 6)
		for i := range nodes {
			nodes[i].index = i
			for range 1 + r.IntN(2) {
				to := r.IntN(len(nodes))
				nodes[i].succs, targets[i] = append(nodes[i].succs, successor{node: &nodes[to]}), append(targets[i], to)
			}
		}
		var g graph
		if err := g.makeReducible(&nodes[0]); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, n := range g.order {
			if n != &nodes[n.index] {
				split++
			}
			if !slices.EqualFunc(n.succs, targets[n.index], func(s successor, index int) bool { return s.index == index }) {
				t.Fatalf("seed %d: a copy of node %d has other successors", seed, n.index)
			}
			members := g.members(n)
			for i, isMember := range members {
				if isMember && i != n.number && slices.ContainsFunc(g.order[i].preds, func(p *node) bool { return !members[p.number] }) {
					t.Fatalf("seed %d: the loop at node %d has a side entry", seed, n.index)
				}
			}
		}
	}
	if split == 0 {
		t.Error("no graph was irreducible")
	}
}
