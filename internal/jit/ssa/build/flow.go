package build

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/ssa"
)

// An edge is a block that goes to a node whose turn has not come. It has no terminator yet.
type edge struct {
	from      *ssa.Block
	registers []*ssa.Value
}

// A loop is one whose header has been built.
type loop struct {
	header *ssa.Block
	phis   []*ssa.Value // By register.
}

// successor returns a new block that the current one leads to.
func (b *builder) successor(frequency float64) *ssa.Block {
	next := b.f.NewBlock(frequency)
	next.Dominator = b.block
	b.block.AddEdge(next)
	return next
}

func (b *builder) jump(from, to *ssa.Block) {
	from.Append(b.f.NewValue(ssa.Jump, ssa.Void))
	from.AddEdge(to)
}

// dominates works while the graph is being built, as a block is made after its dominators.
func dominates(a, b *ssa.Block) bool {
	for b.ID > a.ID {
		b = b.Dominator
	}
	return a == b
}

// join makes the current block one that some others go on to.
func (b *builder) join(blocks []*ssa.Block) {
	b.block = blocks[0]
	if len(blocks) == 1 {
		return
	}
	b.block = b.f.NewBlock(0)
	dominator := blocks[0]
	for _, from := range blocks {
		b.jump(from, b.block)
		b.block.Frequency += from.Frequency
		for !dominates(dominator, from) {
			dominator = dominator.Dominator
		}
	}
	b.block.Dominator = dominator
}

// merge returns the value that the current block has, given one from each predecessor. It may add a phi
// to it. The caller must add what else it returns.
func (b *builder) merge(values []*ssa.Value) (merged *ssa.Value, isPi bool) {
	first := values[0]
	if slices.ContainsFunc(values, func(v *ssa.Value) bool { return v == nil || v.Type != first.Type }) {
		b.fail(errTypes)
		return first, false
	}
	if slices.ContainsFunc(values, func(v *ssa.Value) bool { return v.Base() != first.Base() }) {
		phi := b.block.Append(b.f.NewValue(ssa.Phi, first.Type, values...))
		if phi.Type == ssa.Ref {
			phi.Facts = ssa.Common(values...)
		}
		return phi, false
	}
	shared := first
	for shared.Op == ssa.Pi && !dominates(shared.Block, b.block) {
		shared = shared.Args[0]
	}
	if facts := shared.Facts.And(ssa.Common(values...)); first.Type == ssa.Ref && facts != shared.Facts {
		pi := b.pi(shared, nil)
		pi.Facts = facts
		return pi, true
	}
	return shared, false
}

// begin starts a node with the edges that have come to it.
func (b *builder) begin(n *node) {
	edges := b.arrivals[n.number]
	b.arrivals[n.number] = nil
	b.node, b.registers = n, edges[0].registers
	b.moveTo(n.index)
	blocks := make([]*ssa.Block, len(edges))
	for i, e := range edges {
		blocks[i] = e.from
		if len(edges) > 1 {
			b.checkpointEdge(e.from, n.index, e.registers)
		}
	}
	b.join(blocks)
	live := b.graph.liveness.At(n.index)
	for r := range b.registers {
		if !live.Has(ir.Reg(r)) {
			b.registers[r] = nil
		}
	}
	if len(edges) > 1 {
		var pis []*ssa.Value
		values := make([]*ssa.Value, len(edges))
		for r := range live.All() {
			for i, e := range edges {
				values[i] = e.registers[r]
			}
			merged, isPi := b.merge(values)
			if isPi {
				pis = append(pis, merged)
			}
			b.registers[r] = merged
		}
		for _, pi := range pis {
			b.block.Append(pi)
		}
	}
	b.block.Frequency = min(b.block.Frequency, b.frequency*n.most/n.turns)
	if n.written != nil && b.err == nil {
		b.beginLoop(n)
	}
}

func (b *builder) beginLoop(n *node) {
	entry := b.emitAtState(ssa.LoopEntry, ssa.Void)
	if !b.hasTrapped(frame.FailedPrediction) {
		entry.Aux = 1
	}
	preheader := b.block
	b.emit(ssa.Jump, ssa.Void)
	b.block = b.successor(preheader.Frequency * n.turns)
	l := &loop{b.block, make([]*ssa.Value, len(b.registers))}
	b.loops[n.number] = l
	for r := range b.graph.liveness.At(n.index).All() {
		if n.written.Has(r) {
			l.phis[r] = b.block.Append(b.f.NewValue(ssa.Phi, b.get(r).Type, b.get(r)))
			b.registers[r] = l.phis[r]
		}
	}
	b.moveTo(n.index)
	b.emitAtState(ssa.Poll, ssa.Void)
}

// goTo ends the current block with an edge to an instruction. It goes past the branches there whose outcome is
// known on this path, as with a boolean that has just been set.
func (b *builder) goTo(index int) {
	n := b.node.next(index)
	for n.written == nil {
		next, known := b.outcomeOf(n.index)
		if !known {
			break
		}
		n = n.next(next)
	}
	b.arrive(n)
}

// outcomeOf returns where an instruction goes, if it is a branch that needs no test.
func (b *builder) outcomeOf(index int) (next int, known bool) {
	in, op := &b.Code.Insns[index], b.Code.Info[index].Op
	if op == ir.Goto {
		return b.Code.Target(index), true
	}
	if op < ir.IfEqK || op > ir.IfGeK {
		return 0, false
	}
	x := b.get(in.B)
	value := x.Base().Aux
	if x.Type == ssa.Ref && x.Facts.NonNull {
		value = 1
	} else if !x.Base().IsConst() {
		return 0, false
	}
	k := int64(in.Y)
	if [...]bool{ir.Eq: value == k, ir.Ne: value != k, ir.Lt: value < k, ir.Ge: value >= k}[op.Operator()] {
		return b.Code.Target(index), true
	}
	return index + 1, true
}

func (b *builder) arrive(n *node) {
	from := b.block
	b.block = nil
	l := b.loops[n.number]
	if l == nil {
		b.arrivals[n.number] = append(b.arrivals[n.number], edge{from, slices.Clone(b.registers)})
		return
	}
	b.checkpointEdge(from, n.index, b.registers)
	b.jump(from, l.header)
	for r, phi := range l.phis {
		if phi == nil {
			continue
		}
		if v := b.registers[r]; v == nil || v.Type != phi.Type {
			b.fail(errTypes)
		}
		phi.Args = append(slices.Clip(phi.Args), b.registers[r])
	}
}

// split ends the current block with a test, and builds each way. Probability is that of the condition's holding.
// Each way starts with the same registers, and with what the test proves of a reference in builder.proved.
func (b *builder) split(condition *ssa.Value, probability float64, way func(holds bool)) {
	condition, negated := ssa.Condition(condition)
	if condition.IsConst() {
		b.proved = nil
		way(condition.Is(0) == negated)
		return
	}
	if negated {
		probability = 1 - probability
	}
	b.emit(ssa.If, ssa.Void, condition).Probability = float32(probability)
	frequency := b.block.Frequency
	blocks := [...]*ssa.Block{b.successor(frequency * probability), b.successor(frequency * (1 - probability))}
	registers := b.registers
	for i, block := range blocks {
		b.block, b.registers, b.proved = block, slices.Clone(registers), nil
		if object, facts := ssa.Proves(condition, i == 0); object != nil {
			b.learn(object, facts, nil)
		}
		way(i == 0 != negated)
	}
	b.registers = registers
}

func (b *builder) branch() {
	index, target := b.index, b.Code.Target(b.index)
	if b.in.Op == ir.Goto {
		b.goTo(target)
		return
	}
	site := &b.graph.profile.Sites[index]
	b.count(&site.Executed)
	condition, takenIf := b.branchCondition()
	taken := b.graph.probability(index)
	if simple, _ := ssa.Condition(condition); !simple.IsConst() && (taken == 0 || taken == 1) {
		usual, rare := target, index+1
		if taken == 0 {
			usual, rare = rare, usual
		}
		b.guardAt(condition, takenIf == (taken == 1), frame.UnexpectedBranch, func() *ssa.State { return b.stateAt(rare, ir.Reg(len(b.registers))) })
		b.goTo(usual)
		return
	}
	if !takenIf {
		taken = 1 - taken
	}
	b.split(condition, taken, func(holds bool) {
		if holds == takenIf {
			b.goTo(target)
		} else {
			b.count(&site.FellThrough)
			b.goTo(index + 1)
		}
	})
}

// branchCondition returns a condition, and the outcome of it for which the current branch is taken.
func (b *builder) branchCondition() (condition *ssa.Value, takenIf bool) {
	operator, x := b.in.Op.Operator(), b.get(b.in.B)
	y := b.f.Const(x.Type, int64(b.in.Y))
	if !b.in.Op.HasImmediate() {
		y = b.get(b.in.C)
	}
	op := [...]ssa.Op{ir.Eq: ssa.Eq, ir.Ne: ssa.Eq, ir.Lt: ssa.Lt, ir.Ge: ssa.Lt, ir.NotLt: ssa.Lt, ir.Le: ssa.Le, ir.NotLe: ssa.Le}[operator]
	takenIf = operator == ir.Eq || operator == ir.Lt || operator == ir.Le
	if op == ssa.Lt && x.Op == ssa.ThreeWay && x.Aux < 0 && (y.Is(0) || y.Is(1)) { // NaN counts as less.
		if y.Is(0) {
			op = ssa.Le
		}
		x, y, takenIf = x.Args[1], x.Args[0], !takenIf
	}
	return b.emit(op, ssa.Int, x, y), takenIf
}

// switchOn builds a switch together with the branches that follow it.
func (b *builder) switchOn() {
	key, first, n := b.get(b.in.B), b.index+1, int(b.in.Y)
	keys := b.Code.Keys(b.index)
	if key.Base().IsConst() {
		i, found := slices.BinarySearch(keys, int32(key.Base().Aux))
		if !found {
			i = n
		}
		b.count(&b.graph.profile.Sites[first+i].Executed)
		b.goTo(b.Code.Target(first + i))
		return
	}
	const never = -1
	probabilities := map[int]float64{}
	for i, p := range b.graph.cases(b.index) {
		probabilities[b.Code.Target(first+i)] += p
	}
	var targets, branches []int // By successor: where it goes, and the first branch that goes there.
	successors := map[int]int{}
	successorOf := func(i int) int {
		target := b.Code.Target(first + i)
		if probabilities[target] == 0 {
			target = never
		}
		if _, ok := successors[target]; !ok {
			successors[target], targets = len(targets), append(targets, target)
			branches = append(branches, first+i)
		}
		return successors[target]
	}
	cases := new(ssa.Cases)
	successorOf(n)
	for i, k := range keys {
		if s := successorOf(i); s != 0 {
			cases.Keys, cases.Targets = append(cases.Keys, k), append(cases.Targets, s)
		}
	}
	b.emit(ssa.Switch, ssa.Void, key).Cases = cases
	from := b.block
	for i, target := range targets {
		b.block = from
		b.block = b.successor(from.Frequency * probabilities[target])
		if target == never {
			b.deoptimize(frame.UnexpectedBranch)
		} else {
			b.count(&b.graph.profile.Sites[branches[i]].Executed)
			b.goTo(target)
		}
	}
}

// leave builds a return.
func (b *builder) leave() {
	var result *ssa.Value
	switch kind := classfile.KindOf(classfile.ReturnType(b.Code.Method.Descriptor)); b.in.Op {
	case ir.Return:
		result = b.get(b.in.B)
		if b.caller == nil {
			b.checkpoint(result)
		}
	case ir.ReturnConst:
		result = b.constant(ssa.TypeOf(kind), heap.Value(b.in.Wide()))
	}
	b.giveBack(result)
}

// giveBack returns from the current scope. The result is nil if there is none.
func (b *builder) giveBack(result *ssa.Value) {
	switch {
	case b.caller != nil:
		b.caller.outcomes = append(b.caller.outcomes, outcome{b.block, result})
	case result != nil:
		b.emit(ssa.Return, ssa.Void, result)
	default:
		b.emit(ssa.Return, ssa.Void)
	}
	b.block = nil
}
