package frame

import (
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// A Record says what an interpreted frame runs, and where it returns to. The caller's window lies
// Caller.B registers below.
//
// Go's collector does not see these pointers. Their targets last as long as the method's class,
// which the frame keeps from being unloaded.
type Record struct {
	Caller *ir.Insn
	Code   *class.Code
}

// RecordSize is the size of a Record in bytes.
const RecordSize = 16

// A RawRecord is a Record that Go writes with no barrier.
type RawRecord struct{ Caller, Code uintptr }

// A savedFrame takes a record's place under a method that Go called.
type savedFrame struct {
	pc *ir.Insn
	fp Window
}

func (r *Record) older() *Record { return (*Record)(unsafe.Add(unsafe.Pointer(r), RecordSize)) }

func (r *Record) push(caller *ir.Insn, code *class.Code) *Record {
	return r.pushRaw(unsafe.Pointer(caller), unsafe.Pointer(code))
}

func (r *Record) pushRaw(first, second unsafe.Pointer) *Record {
	top := unsafe.Add(unsafe.Pointer(r), -RecordSize)
	*(*RawRecord)(top) = RawRecord{uintptr(first), uintptr(second)}
	return (*Record)(top)
}

// A Position is the innermost frame of a stack, which is about to run the instruction at PC.
type Position struct {
	PC  *ir.Insn
	FP  Window
	Top *Record
}

// A Stack is one thread's. It must not be copied, and only its thread may use it unless the world is stopped.
type Stack struct {
	Position
	Limit uintptr // The most bytes that may lie between Top and the end of the innermost window.

	// The callers of a method that Go or compiled code has called. Each is a call that leaves its
	// result in the callee's register 0, and then an ir.Exit.
	toGo, toCompiled [2]ir.Insn
	noCode           class.Code
	noScope          Scope

	codeMap     CodeMap
	entryReturn uintptr
	redirected  map[*uintptr]*State // By where the return address is.
	thrown      bool                // See TakeThrown.
	thrownAt    uintptr
}

// Init readies a stack without frames. The code map is nil if nothing is ever compiled.
func (s *Stack) Init(origin unsafe.Pointer, limit uintptr, codeMap CodeMap) {
	s.Position = Position{FP: Window{origin}, Top: (*Record)(origin).push(nil, &s.noCode)}
	s.Limit = limit
	s.toGo[1].Op, s.toCompiled[1].Op = ir.Exit, ir.Exit
	if codeMap != nil {
		s.codeMap, s.entryReturn = codeMap, codeMap.EntryReturn()
	}
}

// Index returns the index of the instruction at PC.
func (s *Stack) Index() int { return s.Top.Code.IndexOf(s.PC) }

// Fits reports whether there is room for a new frame with the given window.
func (s *Stack) Fits(window Window, code *class.Code) bool {
	return uintptr(window.P)+code.FrameBytes+RecordSize-uintptr(unsafe.Pointer(s.Top)) <= s.Limit
}

// Push makes the call at PC, and reports whether there was room.
func (s *Stack) Push(code *class.Code) bool {
	window := s.FP.Above(s.PC.B)
	if !s.Fits(window, code) {
		return false
	}
	s.Position = Position{code.Entry, window, s.Top.push(s.PC, code)}
	return true
}

// goCallCost is charged to the stack for each call from Go, so that recursion through natives and
// class loading ends in a StackOverflowError before Go's own stack is huge.
const goCallCost = 256

// PushFromGo is Push for a call that Go makes. The method leaves its result in register 0 of its
// window. Go then restores the Position that it had before.
func (s *Stack) PushFromGo(code *class.Code, arguments []heap.Value) bool {
	window := Window{unsafe.Add(s.FP.P, s.Top.Code.FrameBytes+goCallCost)}
	if !s.Fits(window, code) {
		return false
	}
	copy(window.Slice(0, len(arguments)), arguments)
	saved := s.Top.pushRaw(unsafe.Pointer(s.PC), s.FP.P)
	s.Position = Position{code.Entry, window, saved.push(&s.toGo[0], code)}
	return true
}

// Pop removes the innermost frame. Its caller's PC is still at the call.
func (s *Stack) Pop() {
	s.PC, s.Top = s.Top.Caller, s.Top.older()
	s.FP = s.FP.Below(s.PC.B)
}

// Complete ends the instruction at PC, which is no branch, with a result.
func (s *Stack) Complete(result heap.Value) {
	*s.FP.At(s.PC.A) = result
	s.PC = s.PC.Next()
}

// Retreat is Pop for a frame that Go did not call, and deoptimises a compiled caller.
func (s *Stack) Retreat() {
	s.Pop()
	if s.PC == &s.toCompiled[0] {
		s.DeoptimizeCaller(unsafe.Pointer(s.Top), s.FP)
	}
}

// HasReturnedToGo reports whether the method of the latest PushFromGo has just returned.
func (s *Stack) HasReturnedToGo() bool { return s.PC == &s.toGo[1] }

// HasReturnedToCompiled reports whether a method that compiled code called has just returned. Top
// then points to the return address, and FP is still the method's window, with its result in register 0.
func (s *Stack) HasReturnedToCompiled() bool { return s.PC == &s.toCompiled[1] }
