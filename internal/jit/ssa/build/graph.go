package build

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/ir"
	"gojava/internal/jit/ssa"
)

// A graph is the flow graph of a method, from one entry, with the profile as it was when the graph was made.
//
// An entry inside nested loops would make those around it irreducible. So the graph has layers, each a copy
// of the method. It starts in layer 0, and the way to the header of the nth loop around the entry leads to layer n:
//
//	for (i...) { A; for (j...) { B }  C }    entered at B:    B* C, and then (A B* C)*
type graph struct {
	code     *class.Code
	profile  *ir.Profile
	liveness *ir.Sets
	leaders  []bool
	handled  []bool // By instruction: it starts a handler that is compiled.
	headers  []int  // Of the loops around the entry, innermost first.
	nodes    map[place]*node
	order    []*node // Reverse postorder.
	hotSize  int     // The instructions that the profile says are run.
	keepsAll bool    // No way of a branch is left out.
}

type place struct{ layer, index int }

// A node is a basic block of the register form.
type node struct {
	place
	end         int
	number      int // In graph.order.
	found, left int // When a depth-first search came to it, and when that was done with it.
	succs       []successor
	preds       []*node

	written ir.Set  // By the loop that it is the header of, or else nil.
	turns   float64 // Of that loop, each time that it is entered.
	most    float64 // How often it can run for each call, given the turns of the loops around it.
}

type successor struct {
	*node
	probability float64
}

func newGraph(code *class.Code, entry int, keepsAll bool) (*graph, error) {
	g := &graph{code: code, profile: code.Profile(), liveness: code.Live(), nodes: map[place]*node{}, keepsAll: keepsAll}
	g.findLeaders(entry)
	if entry != 0 {
		for header, end := range slices.Backward(code.LoopEnds()[:entry]) {
			if int(end) > entry {
				g.headers = append(g.headers, header)
			}
		}
	}
	if err := g.makeReducible(g.visit(place{0, entry})); err != nil {
		return nil, err
	}
	for _, n := range slices.Backward(g.order) {
		g.findLoop(n)
	}
	for i, frequency := range g.frequencies(g.order[0], nil) {
		if frequency > 0 {
			g.hotSize += code.SizeOf(g.order[i].index, g.order[i].end)
		}
	}
	return g, nil
}

func (g *graph) findLeaders(entry int) {
	code := g.code
	g.leaders, g.handled = make([]bool, len(code.Insns)+1), make([]bool, len(code.Insns))
	g.leaders[entry] = true
	for i, info := range code.Info {
		if info.Op.IsBranch() {
			g.leaders[code.Target(i)] = true
		}
		if info.Op.IsBranch() || !info.Op.FallsThrough() || info.Op == ir.LookupSwitch {
			g.leaders[i+1] = true
		}
	}
	for _, h := range code.Handlers {
		g.leaders[h.Target], g.handled[h.Target] = true, g.profile.Sites[h.Target].Has(ir.Handled)
	}
}

func (g *graph) placeOf(from *node, index int) place {
	return place{max(from.layer, slices.Index(g.headers, index)+1), index}
}

// next returns the node that an edge leads to.
func (n *node) next(index int) *node {
	return n.succs[slices.IndexFunc(n.succs, func(s successor) bool { return s.index == index })].node
}

// throwProbability is a guess at how often a node goes to a handler that has been run.
const throwProbability = 0.1

func (g *graph) visit(p place) *node {
	if n := g.nodes[p]; n != nil {
		return n
	}
	n := &node{place: p, end: p.index + 1, turns: 1, most: 1}
	g.nodes[p] = n
	for !g.leaders[n.end] {
		n.end++
	}
	left := 1.0
	edge := func(index int, probability float64) {
		to := g.visit(g.placeOf(n, index))
		n.succs = append(n.succs, successor{to, probability})
	}
	for _, h := range g.code.Handlers {
		if g.handled[h.Target] && slices.ContainsFunc(g.code.Info[n.index:n.end], func(info ir.Info) bool { return info.Op.MayThrow() && h.Covers(info.BCI) }) {
			edge(h.Target, left*throwProbability)
			left *= 1 - throwProbability
		}
	}
	switch last, op := n.end-1, g.code.Info[n.end-1].Op; {
	case op.Family() == ir.SwitchOps:
		for i, probability := range g.cases(last) {
			edge(g.code.Target(last+1+i), left*probability)
		}
	case op.IsConditional():
		taken := g.probability(last)
		edge(g.code.Target(last), left*taken)
		edge(last+1, left*(1-taken))
	case op == ir.Goto:
		edge(g.code.Target(last), left)
	case op.FallsThrough():
		edge(last+1, left)
	}
	return n
}

// matureCount is how often a branch must have run for a way that it has not gone to be left out.
const matureCount = 12

// rare is the probability of what has happened, but not while it was counted.
const rare = 0.01

// probability returns how often a conditional branch is taken. It is 0 or 1 if one way may be left out.
func (g *graph) probability(index int) float64 {
	site := &g.profile.Sites[index]
	fellThrough := float64(site.FellThrough)
	executed := max(float64(site.Executed), fellThrough)
	switch taken := (executed - fellThrough) / executed; {
	case executed == 0 && g.code.Target(index) <= index:
		return 0.9
	case executed < matureCount:
		return (executed - fellThrough + 1) / (executed + 2)
	case (g.keepsAll || site.Has(frame.UnexpectedBranch.Event())) && (taken == 0 || taken == 1):
		return min(max(taken, rare), 1-rare)
	default:
		return taken
	}
}

// cases is probability for the branches that follow a switch, the last of which is the default.
func (g *graph) cases(index int) []float64 {
	counts, total := make([]float64, g.code.Insns[index].Y+1), 0.0
	for i := range counts {
		counts[i] = float64(g.profile.Sites[index+1+i].Executed)
		total += counts[i]
	}
	var least float64
	if total < matureCount || g.keepsAll || g.profile.Sites[index].Has(frame.UnexpectedBranch.Event()) {
		least = max(total*rare, 1) / float64(len(counts))
	}
	for i := range counts {
		counts[i] = (counts[i] + least) / (total + least*float64(len(counts)))
	}
	return counts
}

// mostTurns stands for a loop that has never ended.
const mostTurns = 1e6

// findLoop works out the loop that a node is the header of, if any. Those inside it are known.
func (g *graph) findLoop(header *node) {
	members := g.members(header)
	if members == nil {
		return
	}
	frequencies, back := g.frequencies(header, members), 0.0
	header.written = g.code.NewSet()
	for i, n := range g.order {
		if !members[i] {
			continue
		}
		g.code.AddWritten(header.written, n.index, n.end)
		for _, s := range n.succs {
			if s.node == header {
				back += frequencies[i] * s.probability
			}
		}
	}
	if slices.Contains(g.handled, true) {
		header.written.Add(g.code.Locals) // The exception.
	}
	header.turns = 1 / max(1-back, 1/mostTurns)
	for i, n := range g.order {
		if members[i] {
			n.most *= header.turns
		}
	}
}

// frequencies returns how often each of some nodes, or of all, runs for each time that the first does.
func (g *graph) frequencies(first *node, members []bool) []float64 {
	frequencies := make([]float64, len(g.order))
	frequencies[first.number] = 1
	for _, n := range g.order[first.number:] {
		if members != nil && !members[n.number] {
			continue
		}
		if n != first {
			frequencies[n.number] *= n.turns
		}
		for _, s := range n.succs {
			if s.number > n.number {
				frequencies[s.number] += frequencies[n.number] * s.probability
			}
		}
	}
	return frequencies
}

// typesAt returns the types of the registers before an instruction. Those that are live have the same on
// every path, so any one will do.
func typesAt(code *class.Code, index int) []ssa.Type {
	type path struct {
		index int
		types []ssa.Type
	}
	first := make([]ssa.Type, code.Registers)
	for r, kind := range code.Parameters {
		first[r] = ssa.TypeOf(kind)
	}
	reached := make([]bool, len(code.Insns))
	for work := []path{{0, first}}; ; work = work[1:] {
		i, types := work[0].index, work[0].types
		if i == index {
			return types
		}
		follow := func(next int) {
			if !reached[next] {
				reached[next], work = true, append(work, path{next, slices.Clone(types)})
			}
		}
		temporary := types[code.Locals]
		types[code.Locals] = ssa.Ref
		code.Catchers(i, follow)
		types[code.Locals] = temporary
		if code.Info[i].Op.IsMove() {
			pairs, n := code.Insns[i].Moves()
			for _, pair := range pairs[:n] {
				types[pair[0]] = types[pair[1]]
			}
		} else if r, ok := code.Writes(i); ok {
			types[r] = ssa.TypeOf(code.Info[i].Kind)
		}
		code.Successors(i, follow)
	}
}
