package build

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/ir"
	"gojava/internal/jit/assume"
	"gojava/internal/jit/ssa"
)

// The limits of inlining. Sizes count the instructions that the profile says are run.
const (
	trivialSize = 6 // No larger than the call.
	warmSize    = 20
	hotSize     = 120

	warmFrequency = 0.02
	hotFrequency  = 0.15

	// largeUnit is the size from which a method that is optimised already is only called, with what it has
	// inlined. That keeps the same code from being compiled into every caller.
	largeUnit = 250

	// Past the budget only small methods are inlined, and past twice as much only trivial ones.
	budget = 1200

	deepestInlining = 14
)

// inlinable returns the graph of a method that is worth inlining at the current call, or nil.
func (b *builder) inlinable(code *class.Code, args []*ssa.Value) *graph {
	m := code.Method
	if m.IsNative() || code.Probed || code.Info[0].Op == ir.Hook || b.Intrinsics.HasRoutine(m) || !b.MayInline(m) ||
		int(b.Base+b.in.B)+code.Registers > mostRegisters || b.size > mostInsns {
		return nil
	}
	limit := b.sizeLimit(code, args)
	if code.Size() > 8*limit {
		return nil
	}
	g, known := b.graphs[code]
	if !known {
		g, _ = newGraph(code, 0, b.Quick) // What cannot be built is called.
		b.graphs[code] = g
	}
	if g == nil || g.hotSize > limit {
		return nil
	}
	return g
}

func (b *builder) sizeLimit(code *class.Code, args []*ssa.Value) int {
	depth, recursions := 0, 0
	for s := b.Scope; s != nil; s = s.Caller {
		if !assume.IsInvokeClass(s.Code.Method.Class) {
			depth++
		}
		if s.Code == code {
			recursions++
		}
	}
	m, frequency := code.Method, b.block.Frequency
	isKnown := func(v *ssa.Value) bool { return v.Type == ssa.Ref && v.Base().IsConst() && !v.Base().Is(0) }
	isFresh := func(v *ssa.Value) bool { return b.likelyValue(v).Base().Op == ssa.New }
	isThrowable := m.Class.Ancestor("java/lang/Throwable") != nil
	switch {
	case recursions > 8, hasAnnotation(m, "DontInline"):
		return 0
	case b.Quick && recursions == 0 && b.size <= budget:
		return trivialSize
	case b.Quick:
		return 0
	case assume.IsInvokeClass(m.Class) && slices.ContainsFunc(args, isKnown): // Most of it will fold away.
		return 2 * hotSize
	case recursions > 1, depth > 2*deepestInlining:
		return 0
	case hasAnnotation(m, "ForceInline") && frequency >= warmFrequency:
		return hotSize
	case len(args) > 0 && isFresh(args[0]) && frequency >= warmFrequency && b.size <= 2*budget && b.Size(code) <= largeUnit && !isThrowable:
		return hotSize // A call would make its receiver escape.
	case depth > deepestInlining, b.size > 2*budget, frequency < warmFrequency:
		return trivialSize
	case isThrowable, b.Size(code) > largeUnit && (!slices.ContainsFunc(args, isFresh) || b.Size(code) > budget):
		return trivialSize
	case b.size > budget, frequency < hotFrequency:
		return warmSize
	}
	return hotSize
}

// hasAnnotation reports whether a method of the JDK has one of its hints to the VM.
func hasAnnotation(m *class.Method, name string) bool {
	if !m.Class.IsPrivileged() {
		return false
	}
	return m.Attributes.HasAnnotation("Ljdk/internal/vm/annotation/"+name+";") || m.Attributes.HasAnnotation("Ljava/lang/invoke/"+name+";")
}

// inline builds a method in place of its call. Its scope has the window that the call would give it.
func (b *builder) inline(g *graph, args []*ssa.Value) {
	registers := make([]*ssa.Value, g.code.Registers)
	copy(registers, args)
	scope := &frame.Scope{Code: g.code, Base: b.Base + b.in.B, Caller: b.Scope, Call: b.index}
	b.run(scope, g, registers, b.stateAt(b.index, b.in.B))
}
