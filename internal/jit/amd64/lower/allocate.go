package lower

import (
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/jit/emit"
	"gojava/internal/jit/ssa"
)

// allocate takes a cell from the thread's span for its size, or else has the runtime do so.
func (e *emitter) allocate() {
	to, c, slow, done := e.result(), e.in.Class, e.NewLabel(), e.NewLabel()
	e.Aside(slow, func() {
		for i := range e.in.Args {
			e.fetch(x.AX, i)
			e.Put(x.W64, x.InContext(abi.ContextOperands+8*int32(i)), x.AX)
		}
		e.Const(x.AX, int64(c.ID))
		e.exit(emit.AllocationAction(e.in.Op))
		e.resultFrom(x.AX)
		e.Jump(done)
	})
	switch e.in.Op {
	case ssa.New:
		e.takeCell(int64(c.Size), slow)
		e.Bind(done)
	case ssa.NewArray:
		e.allocateArray(slow)
		e.Bind(done)
	case ssa.NewMultiArray:
		e.Jump(slow)
		e.Bind(done)
	default:
		cached, boxed, w := e.NewLabel(), e.NewLabel(), widthOf(e.in.Args[0].Type)
		e.Do(x.Lea, w, x.AX, x.At(e.reg(0), -class.LowestCachedBox))
		e.Const(to, e.in.Aux)
		e.Do(x.Load, x.W32, to, within(to, abi.ArrayLength))
		e.Do(x.Cmp, x.W64, x.AX, x.R(to))
		e.JumpIf(x.Below, cached)
		e.takeCell(int64(c.Size), slow)
		e.Bind(done)
		e.Put(w, within(to, int32(c.OffsetOf("value"))), e.reg(0))
		e.Jump(boxed)
		e.Bind(cached)
		e.Const(to, e.in.Aux)
		e.Do(x.Lea, x.W64, to, within(to, abi.ArrayElements))
		e.Do(x.Load, x.W32, to, x.Indexed(to, x.AX, 2, 0))
		e.Bind(boxed)
	}
}

func (e *emitter) takeCell(size int64, slow x.Label) {
	sizeClass, units, small := heap.SizeClass(size)
	if !small {
		e.Jump(slow)
		return
	}
	again := e.Here()
	e.Move(x.AX, x.InContext(abi.ContextSpans))
	e.bump(int32(sizeClass)*abi.SpanSize, again, slow, func(op x.Op) { e.Imm(op, x.W32, x.R(e.result()), int32(units)) })
}

// bump advances the span at an offset from AX, by what change adds, and stores the shape. If the span is
// empty, it starts again with the thread's next one.
func (e *emitter) bump(span int32, again, slow x.Label, change func(x.Op)) {
	to, empty := e.result(), e.NewLabel()
	e.Aside(empty, func() {
		e.Put(x.W64, x.Saved(x.CX), x.CX)
		e.Do(x.Lea, x.W64, x.CX, x.At(x.AX, span))
		e.help(abi.RefillSpan)
		e.Move(x.CX, x.Saved(x.CX))
		e.JumpIf(x.Equal, again)
		e.Jump(slow)
	})
	e.Do(x.Load, x.W32, to, x.At(x.AX, span+abi.SpanNext))
	change(x.Add)
	e.Do(x.Cmp, x.W32, to, x.At(x.AX, span+abi.SpanEnd))
	e.JumpIf(x.Above, empty)
	e.Put(x.W32, x.At(x.AX, span+abi.SpanNext), to)
	change(x.Sub)
	e.Imm(x.Store, x.W32, within(to, abi.ObjectShape), int32(e.in.Class.ID))
}

func (e *emitter) allocateArray(slow x.Label) {
	to, shift := e.result(), e.in.Class.Shape().ElementShift
	if length, ok := e.constant(0); ok {
		e.takeCell(abi.ArrayElements+int64(uint32(length))<<shift, slow)
		e.Imm(x.Store, x.W32, within(to, abi.ArrayLength), int32(length))
		return
	}
	again := e.Here()
	e.Do(x.Lea, x.W64, to, x.Scaled(e.reg(0), shift, abi.ArrayElements+7))
	e.Shift(x.Shr, x.W64, to, heap.RefShift)
	e.Imm(x.Cmp, x.W64, x.R(to), heap.MaxTableUnits)
	e.JumpIf(x.Above, slow)
	for i, table := range [...]string{heap.SizeClassByUnits, heap.CellUnitsByUnits} {
		reg := x.AX + x.Reg(i)
		e.Const(reg, abi.Address(unsafe.StringData(table)))
		e.Do(x.ZeroExtend8, x.W32, reg, x.Indexed(reg, to, 0, 0))
	}
	e.Shift(x.Shl, x.W32, x.AX, 3)
	e.Do(x.Add, x.W64, x.AX, x.InContext(abi.ContextSpans))
	e.bump(0, again, slow, func(op x.Op) { e.Do(op, x.W32, to, x.R(x.CX)) })
	e.Put(x.W32, within(to, abi.ArrayLength), e.reg(0))
}
