package build

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/ir"
	"gojava/internal/jit/ssa"
)

// expectsThrow reports whether the first handlers that an exception here would meet have been met from here before.
func (b *builder) expectsThrow() bool {
	for a := b.activation; a != nil; a = a.caller {
		if a.Code.IsCovered(a.index) {
			return a.graph.profile.Sites[a.index].Has(ir.Threw)
		}
	}
	return false
}

// catch gives the call that ends the current block a landing pad, and goes on where it has returned.
func (b *builder) catch() {
	b.emit(ssa.Catch, ssa.Void)
	frequency := b.block.Frequency
	returned := b.successor(frequency * (1 - throwProbability))
	b.block = b.successor(frequency * throwProbability)
	exception := b.emit(ssa.Caught, ssa.Ref)
	exception.Facts.NonNull = true
	b.raise(exception)
	b.block = returned
}

// throw builds athrow. Only the interpreter tells a debugger of an exception.
func (b *builder) throw() {
	if b.Code.IsDebuggable() {
		b.deoptimize(frame.NoTrap)
		return
	}
	b.checkpoint(b.get(b.in.B))
	b.raise(b.nonNull(b.get(b.in.B)))
}

// raise ends this path by throwing. It jumps to the handler if that is in the unit (JVMS §2.10).
func (b *builder) raise(exception *ssa.Value) {
	thrower := b.activation
	defer func() { b.activation, b.block = thrower, nil }()
	for {
		for _, h := range b.Code.Handlers {
			if h.Covers(b.info().BCI) && b.tryHandler(h, exception) {
				return
			}
		}
		if b.caller == nil {
			break
		}
		b.activation = b.caller
	}
	throw := b.emit(ssa.Throw, ssa.Void, exception)
	throw.State = &ssa.State{Scope: b.Scope, Index: b.index, Site: b.index}
}

// tryHandler reports whether the handler is sure to take the exception. If not, it goes on where it has not.
func (b *builder) tryHandler(h ir.Handler, exception *ssa.Value) bool {
	matches := b.f.Bool(true)
	var caught *class.Class
	if h.CatchType != 0 {
		resolution := b.Code.Method.Version.Resolved(h.CatchType)
		if resolution == nil || resolution.Err != nil {
			b.throwInInterpreter(exception)
			return true
		}
		caught = resolution.Class
		matches = b.classTest(ssa.IsInstance, exception, caught, 0)
	}
	probability := rare
	if b.graph.handled[h.Target] {
		probability = 0.9
	}
	var missed *ssa.Block
	registers := b.registers
	b.split(matches, probability, func(holds bool) {
		switch {
		case !holds:
			missed = b.block
		case !b.graph.handled[h.Target]:
			b.throwInInterpreter(exception)
		default:
			b.registers = slices.Clone(b.registers)
			b.registers[b.Code.Locals] = b.asProved(exception)
			b.arrive(b.node.next(h.Target))
		}
	})
	b.block, b.registers = missed, registers
	return missed == nil
}

// asProved returns an object with what the test that has led here proves of it.
func (b *builder) asProved(object *ssa.Value) *ssa.Value {
	if b.proved != nil && b.proved.Base() == object.Base() {
		return b.proved
	}
	return object
}

// throwInInterpreter has the current scope's frame deoptimised, and its handlers searched there.
func (b *builder) throwInInterpreter(exception *ssa.Value) {
	throw := b.emit(ssa.Throw, ssa.Void, exception)
	throw.State, throw.Reason = b.stateAt(b.index, b.Code.Locals), frame.UnexpectedThrow
}
