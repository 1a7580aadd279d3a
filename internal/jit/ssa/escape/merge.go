package escape

import (
	"slices"

	"gojava/internal/jit/ssa"
)

// A merge is one try at matching the worlds of a block's predecessors.
type merge struct {
	*analysis
	target  *ssa.Block
	preds   []*block
	world   *world
	matches [][]*ssa.Value // Each has an object for each predecessor.
	phis    []*ssa.Value
	failed  bool // Something has been materialised, which may be in a match.

	// opened has the phis that a loop's header has been given, when it is matched with its back edges. The walk
	// follows the first predecessor, so it comes to them in the same order.
	opened []*ssa.Value
}

// begin starts a block with what comes forward to it.
func (a *analysis) begin(b *ssa.Block) {
	out := &a.blocks[b.Index]
	*out = block{steps: out.steps[:0]}
	switch {
	case len(b.Preds) == 0:
	case len(b.Preds) == 1 && len(b.Phis()) == 0:
		from := &a.blocks[b.Preds[0].Index]
		out.world, out.restart = from.world, from.restart
	default:
		preds := b.Preds
		if b.IsHeader() {
			preds = preds[:1]
		}
		m := a.tryMerge(b, preds, nil)
		for m.failed {
			m = a.tryMerge(b, preds, nil)
		}
		out.world, out.phis = m.world, m.phis
	}
}

// visitLoop reports false if the work has been too much.
func (a *analysis) visitLoop(l *ssa.Loop) bool {
	header, entry := l.Header(), &a.blocks[l.Preheader().Index]
	for {
		assumed := entry.world
		a.begin(header)
		a.visitValues(header)
		if !a.visitBlocks(l.Blocks[1:]) {
			return false
		}
		for failed := true; failed && entry.world == assumed; {
			failed = a.tryMerge(header, header.Preds, a.blocks[header.Index].phis).failed
		}
		if entry.world == assumed {
			return true
		}
	}
}

func (a *analysis) tryMerge(b *ssa.Block, preds []*ssa.Block, opened []*ssa.Value) *merge {
	m := &merge{analysis: a, target: b, opened: opened, preds: make([]*block, len(preds))}
	for i, p := range preds {
		m.preds[i] = &a.blocks[p.Index]
	}
	for _, v := range a.liveAt(b) {
		if object := a.alias(v); a.isObject(object) {
			m.keep(object)
		}
	}
	isClosing := b.IsHeader() && len(preds) > 1
	for _, phi := range b.Phis() {
		if phi.Type != ssa.Ref || !slices.ContainsFunc(phi.Args, a.isTracked) {
			continue
		}
		merged := m.unify(slices.Clone(phi.Args[:len(preds)]))
		if !isClosing {
			a.aliases[phi.ID] = merged
		}
		if merged.Op == ssa.Phi && merged.Block == b {
			merged.Facts = merged.Facts.And(phi.Facts)
		}
	}
	return m
}

// keep merges an object that a live value names on every path.
func (m *merge) keep(object *ssa.Value) {
	entry := m.preds[0].world.find(object)
	if entry.actual != nil && m.world.find(object) != nil {
		return
	}
	merged := entry.actual
	if merged == nil || !m.target.IsHeader() {
		merged = m.unify(slices.Repeat([]*ssa.Value{object}, len(m.preds)))
	}
	if merged != object {
		m.world = m.world.with(world{object: object, actual: merged})
	}
}

// unify returns the object or the value that the block has, given one from each predecessor. It takes the slice over.
func (m *merge) unify(values []*ssa.Value) *ssa.Value {
	for i, v := range values {
		values[i] = m.resolve(m.preds[i].world, v)
	}
	switch {
	case !slices.ContainsFunc(values, m.isObject):
		return m.phi(values)
	case slices.ContainsFunc(m.matches, func(match []*ssa.Value) bool { return slices.Equal(match, values) }):
	case m.canMatch(values):
		m.match(values)
	default:
		for i, v := range values {
			m.materialize(m.preds[i], v)
		}
		m.failed = true
	}
	return values[0]
}

// canMatch reports whether some values are virtual objects that are alike, and that are in no other match.
func (m *merge) canMatch(values []*ssa.Value) bool {
	first := m.virtual(m.preds[0].world, values[0])
	for i, v := range values {
		entry := m.virtual(m.preds[i].world, v)
		if entry == nil || v.Op != first.object.Op || v.Class != first.object.Class || len(entry.values) != len(first.values) || entry.locks != first.locks {
			return false
		}
		if slices.ContainsFunc(m.matches, func(match []*ssa.Value) bool { return match[i] == v }) {
			return false
		}
	}
	return true
}

func (m *merge) match(objects []*ssa.Value) {
	m.matches = append(m.matches, objects)
	entries := make([]*world, len(objects))
	for i, object := range objects {
		entries[i] = m.preds[i].world.find(object)
		m.joinGroups(objects[0], object)
	}
	merged := *entries[0]
	merged.values = make([]*ssa.Value, len(merged.values))
	for field := range merged.values {
		values := make([]*ssa.Value, len(entries))
		for i, entry := range entries {
			values[i] = entry.values[field]
		}
		merged.values[field] = m.unify(values)
	}
	m.world = m.world.with(merged)
}

// phi merges values that are not virtual. At a loop's header any of them may yet change.
func (m *merge) phi(values []*ssa.Value) *ssa.Value {
	isHeader := m.target.IsHeader()
	if m.failed || !isHeader && !slices.ContainsFunc(values, func(v *ssa.Value) bool { return v != values[0] }) {
		return values[0]
	}
	var phi *ssa.Value
	if isHeader && len(values) > 1 {
		phi = m.opened[len(m.phis)]
	} else {
		phi = m.f.NewValue(ssa.Phi, values[0].Type)
	}
	if phi.Type == ssa.Ref && !isHeader {
		phi.Facts = ssa.Common(values...)
	}
	phi.Args = values
	phi.Block = m.target
	m.phis = append(m.phis, phi)
	return phi
}
