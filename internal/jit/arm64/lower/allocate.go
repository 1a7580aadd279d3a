package lower

import (
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	a "gojava/internal/jit/arm64"
	"gojava/internal/jit/emit"
	"gojava/internal/jit/ssa"
)

// allocate takes a cell from the thread's span for its size, or else has the runtime do so.
func (e *emitter) allocate() {
	c, done := e.in.Class, e.NewLabel()
	slow := e.Aside(func() {
		for i := range e.in.Args {
			e.fetch(i)
			e.InContext(a.Store, a.W64, a.X0, abi.ContextOperands+8*int32(i))
		}
		e.Const(a.W32, a.X0, int64(c.ID))
		e.exit(emit.AllocationAction(e.in.Op))
		e.resultFrom(a.X0)
		e.Jump(done)
	})
	switch e.in.Op {
	case ssa.New:
		e.takeCell(int64(c.Size), slow)
	case ssa.NewArray:
		e.allocateArray(slow)
	case ssa.NewMultiArray:
		e.Jump(slow)
	default:
		e.box(slow, done)
		return
	}
	e.Bind(done)
	e.private = e.in.Value
}

// box binds allocated, where the slow way comes back to.
func (e *emitter) box(slow, allocated a.Label) {
	const index, cache = a.T1, a.T2
	c, to, w := e.in.Class, e.result(), widthOf(e.in.Args[0].Type)
	fresh, done := e.NewLabel(), e.NewLabel()
	e.Imm(a.Sub, w, index, e.reg(0), class.LowestCachedBox)
	e.Const(a.W32, cache, e.in.Aux)
	e.Point(cache, cache)
	e.At(a.Load, a.W32, a.T0, cache, abi.ArrayLength)
	e.Compare(a.W64, index, a.T0)
	e.JumpIf(a.AboveOrEqual, fresh)
	e.AddScaled(cache, cache, index, 2)
	e.At(a.Load, a.W32, to, cache, abi.ArrayElements)
	e.Jump(done)
	e.Bind(fresh)
	e.takeCell(int64(c.Size), slow)
	e.Bind(allocated)
	e.Point(a.T0, to)
	e.At(a.Store, w, e.reg(0), a.T0, int32(c.OffsetOf("value")))
	e.Bind(done)
}

// The registers that bump takes.
const span, cellUnits = a.T0, a.T1

func (e *emitter) takeCell(size int64, slow a.Label) {
	sizeClass, units, small := heap.SizeClass(size)
	if !small {
		e.Jump(slow)
		return
	}
	again := e.Here()
	e.InContext(a.Load, a.W64, span, abi.ContextSpans)
	e.Imm(a.Add, a.W64, span, span, int64(sizeClass)*int64(abi.SpanSize))
	e.Const(a.W32, cellUnits, int64(units))
	e.bump(again, slow)
}

// bump advances a span, stores the shape, and points T0 to the object. If the span is empty, it starts again with
// the thread's next one.
func (e *emitter) bump(again, slow a.Label) {
	to := e.result()
	e.At(a.Load, a.W32, to, span, abi.SpanNext)
	e.At(a.Load, a.W32, a.T2, span, abi.SpanEnd)
	e.Do(a.Add, a.W64, a.T1, to, cellUnits)
	e.Compare(a.W64, a.T1, a.T2)
	e.JumpIf(a.Above, e.Aside(func() {
		e.CallHelper(abi.RefillSpan)
		e.JumpIf(a.Equal, again)
		e.Jump(slow)
	}))
	e.At(a.Store, a.W32, a.T1, span, abi.SpanNext)
	e.Point(a.T0, to)
	e.Const(a.W32, a.T1, int64(e.in.Class.ID))
	e.At(a.Store, a.W32, a.T1, a.T0, abi.ObjectShape)
}

func (e *emitter) allocateArray(slow a.Label) {
	shift := e.in.Class.Shape().ElementShift
	if length, ok := e.constant(0); ok {
		e.takeCell(abi.ArrayElements+int64(uint32(length))<<shift, slow)
	} else {
		const units, sizeClass = a.T2, a.T3
		again := e.Here()
		e.Const(a.W32, units, abi.ArrayElements+7)
		e.AddScaled(units, units, e.reg(0), shift)
		e.Shift(a.Ushr, a.W64, units, units, heap.RefShift)
		e.CompareImm(a.W64, units, heap.MaxTableUnits)
		e.JumpIf(a.Above, slow)
		e.lookUp(sizeClass, heap.SizeClassByUnits, units)
		e.lookUp(cellUnits, heap.CellUnitsByUnits, units)
		e.InContext(a.Load, a.W64, span, abi.ContextSpans)
		e.AddScaled(span, span, sizeClass, 3)
		e.bump(again, slow)
	}
	e.fetch(0)
	e.At(a.Store, a.W32, a.X0, a.T0, abi.ArrayLength)
}

func (e *emitter) lookUp(to a.Reg, table string, index a.Reg) {
	e.Const(a.W64, to, abi.Address(unsafe.StringData(table)))
	e.Indexed(a.Load, a.W8, to, to, index)
}
