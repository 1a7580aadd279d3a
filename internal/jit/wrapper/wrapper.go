package wrapper

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/class/ccall"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
	"gojava/internal/sys/c"
)

// The roles of registers. C preserves the first two, and all that compiled code does.
const (
	threadReg   = x.BX // The c.Thread, which package c expects here.
	keptReg     = x.R12
	functionReg = x.R11
	scratchReg  = x.R10
)

// A generator makes one wrapper.
type generator struct {
	x.Assembler
	*ccall.Plan
	code         *class.Code
	index        int // Of the ir.Native instruction.
	synchronized bool
}

// Make returns the position-independent wrapper of a method, or nil unless the method is known to call C.
func Make(code *class.Code) []byte {
	g := &generator{Plan: code.CCall(), code: code}
	if g.Plan == nil {
		return nil
	}
	g.index = slices.IndexFunc(code.Info, func(info ir.Info) bool { return info.Op == ir.Native })
	g.synchronized = g.index == 2 && code.Info[1].Op == ir.MonitorEnter // The first instruction loads the object.
	if g.index != 0 && !g.synchronized {
		return nil // It has a hook.
	}
	g.Reset()
	if g.synchronized {
		g.lock()
	}
	g.pushFrame(g.index)
	g.admit()
	g.Move(x.SP, x.InContext(abi.WrapperStack))
	g.passArguments()
	g.call()
	g.takeResults()
	g.Move(x.SP, x.InContext(abi.ContextSP))
	if g.synchronized {
		g.unlock()
	}
	g.Ret()
	return g.Append(make([]byte, 0, g.Layout()))
}

// home is a register of the method's window.
func home[T int | ir.Reg](r T) x.Operand { return x.At(x.FrameReg, int32(r)*frame.RegisterSize) }

// pushFrame is [frame.Stack.PushFromCompiled] for the Code in AX, which it keeps, at one of its instructions.
func (g *generator) pushFrame(index int) {
	const position, top = x.CX, x.DX
	g.Put(x.W64, x.InContext(abi.ContextSP), x.SP)
	g.Move(position, x.InContext(abi.WrapperPosition))
	g.Move(scratchReg, x.At(x.AX, abi.NativeEntry))
	if index != 0 {
		g.Imm(x.Add, x.W64, x.R(scratchReg), int32(index)*ir.InsnSize)
	}
	g.Put(x.W64, x.At(position, abi.PositionPC), scratchReg)
	g.Put(x.W64, x.At(position, abi.PositionFP), x.FrameReg)

	hasRecord, done := g.NewLabel(), g.NewLabel()
	g.Move(scratchReg, x.InContext(abi.StubEntryReturn))
	g.Do(x.Cmp, x.W64, scratchReg, x.At(x.SP, 0))
	g.JumpIf(x.Equal, hasRecord)
	g.Aside(hasRecord, func() { // The interpreter has made the call.
		g.Do(x.Lea, x.W64, top, x.At(x.SP, 8))
		g.Jump(done)
	})
	g.Do(x.Lea, x.W64, top, x.At(x.SP, -frame.RecordSize))
	g.Move(scratchReg, x.InContext(abi.WrapperCaller))
	g.Put(x.W64, x.At(top, abi.RecordCaller), scratchReg)
	g.Put(x.W64, x.At(top, abi.RecordCode), x.AX)
	g.Bind(done)
	g.Put(x.W64, x.At(position, abi.PositionTop), top)
}

// stop goes to Go, after pushFrame, and writes nothing to the stack. Go's collector will see AX.
func (g *generator) stop(need abi.Need) {
	if need != abi.Admission {
		g.Const(x.AX, 0)
	}
	g.Move(x.SP, x.InContext(abi.ContextSP))
	g.Imm(x.Store, x.W32, x.InContext(abi.WrapperNeed), int32(need))
	g.Unary(x.JumpVia, x.W32, x.InContext(abi.StubInterpret))
}

// stopIf is stop on a condition.
func (g *generator) stopIf(cond x.Cond, need abi.Need) {
	label := g.NewLabel()
	g.JumpIf(cond, label)
	g.Aside(label, func() { g.stop(need) })
}

// admit makes sure that the thread may call C. It keeps AX.
func (g *generator) admit() {
	ask, resume, fromC := g.NewLabel(), g.NewLabel(), g.NewLabel()
	again := g.Here()
	g.Imm(x.Sub, x.W32, x.InContext(abi.WrapperCallsLeft), 1)
	g.JumpIf(x.Less, ask)
	g.Aside(ask, func() {
		g.AddressOf(x.CX, resume)
		g.Put(x.W64, x.InContext(abi.WrapperResume), x.CX)
		g.AddressOf(x.CX, fromC) // It serves the other wrappers of this admission too.
		g.Put(x.W64, x.InContext(abi.WrapperFromC), x.CX)
		g.stop(abi.Admission)

		g.Bind(resume)
		g.Move(x.AX, x.InContext(abi.ContextCallee))
		g.Jump(again)

		g.Bind(fromC) // The registers are C's, but for the one that has the admission's token.
		g.Move(x.ContextReg, x.R(x.BP))
		g.Move(x.BudgetReg, x.InContext(abi.ContextBudget))
		g.Move(x.FrameReg, x.InContext(abi.WrapperPosition))
		g.Move(x.FrameReg, x.At(x.FrameReg, abi.PositionFP))
		g.stop(abi.RestOfCall)
	})
}

// call calls the function, outside Java state, as [c.Direct] says. It keeps the registers of C's results.
func (g *generator) call() {
	g.Move(keptReg, x.InContext(abi.WrapperInJava))
	g.setInJava(0)
	g.stopIf(x.NotEqual, abi.WholeCall) // The thread that stops the world may be waiting for a signal.

	g.Move(threadReg, x.InContext(abi.WrapperThread))
	g.Do(x.Lea, x.W64, x.AX, x.InContext(abi.WrapperFromC))
	g.Put(x.W64, x.At(threadReg, c.ExitOffset), x.AX)
	g.Const(x.AX, 8) // A variadic function is told how many float registers may be in use.
	g.Unary(x.Call, x.W32, x.R(functionReg))

	inGo := g.NewLabel()
	g.Aside(inGo, func() { g.Unary(x.JumpVia, x.W32, x.InContext(abi.WrapperReturn)) })
	g.Do(x.Cmp, x.W64, x.ContextReg, x.At(threadReg, c.TokenOffset))
	g.JumpIf(x.NotEqual, inGo)
	g.setInJava(1)
	g.JumpIf(x.NotEqual, inGo)
	g.Move(scratchReg, x.InContext(abi.WrapperAsked))
	g.Imm(x.Cmp, x.W8, x.At(scratchReg, 0), 0)
	g.JumpIf(x.NotEqual, inGo)
	if g.returnsHandle() {
		g.Do(x.Load, x.W32, scratchReg, x.R(x.AX))
		g.Imm(x.And, x.W32, x.R(scratchReg), ccall.KindMask)
		g.Imm(x.Cmp, x.W32, x.R(scratchReg), ccall.WeakKind)
		g.JumpIf(x.Equal, inGo)
	}
	g.Imm(x.Store, x.W64, x.At(threadReg, c.ExitOffset), 0)
}

// setInJava writes the flag at keptReg, and then makes the flags say NotEqual if the world is stopping.
// The exchange orders the two, as package thread requires.
func (g *generator) setInJava(value int64) {
	g.Const(scratchReg, value)
	g.Do(x.Xchg, x.W32, scratchReg, x.At(keptReg, 0))
	g.Move(scratchReg, x.InContext(abi.WrapperStopping))
	g.Imm(x.Cmp, x.W32, x.At(scratchReg, 0), 0)
}

// lockedObject is where a synchronized method keeps its object.
func (g *generator) lockedObject() x.Operand { return home(g.code.Insns[g.index-1].B) }

// lock does what precedes the call in a synchronized method, or leaves all to the interpreter. It keeps AX.
func (g *generator) lock() {
	const object = x.SI
	g.Move(keptReg, x.R(x.AX))
	if g.code.Method.IsStatic() {
		g.Move(object, x.At(x.AX, abi.NativeMethod))
		g.mirrorOf(object)
	} else {
		g.Do(x.Load, x.W32, object, home(0))
	}
	g.Put(x.W64, g.lockedObject(), object)
	contended := g.NewLabel()
	g.Aside(contended, func() {
		g.Move(x.AX, x.R(keptReg))
		g.Unary(x.JumpVia, x.W32, x.InContext(abi.StubInterpret))
	})
	g.MonitorEnter(object, 0, contended)
	g.Move(x.AX, x.R(keptReg))
}

// unlock undoes lock. It keeps the result in AX.
func (g *generator) unlock() {
	const object = x.SI
	g.Put(x.W64, home(g.code.Insns[g.index].A), x.AX)
	g.Move(keptReg, x.InContext(abi.WrapperPosition))
	g.Move(keptReg, x.At(keptReg, abi.PositionTop))
	g.Move(keptReg, x.At(keptReg, abi.RecordCode))
	g.Do(x.Load, x.W32, object, g.lockedObject())
	refused := g.NewLabel()
	g.Aside(refused, func() { // The call of a helper has overwritten the record.
		g.Move(x.AX, x.R(keptReg))
		g.pushFrame(g.index + 1)
		g.stop(abi.RestOfMethod)
	})
	g.MonitorExit(object, 0, refused)
	g.Move(x.AX, home(g.code.Insns[g.index].A))
}

// mirrorOf turns a class.Method into the mirror of its class.
func (g *generator) mirrorOf(r x.Reg) {
	g.Move(r, x.At(r, abi.NativeClass))
	g.Do(x.Load, x.W32, r, x.At(r, abi.ClassMirror))
}

// addressOf is where an object lies.
func addressOf(object x.Reg) x.Operand { return x.Indexed(x.HeapReg, object, heap.RefShift, 0) }
