package interp

import (
	"iter"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/loader"
)

// A thread's stack grows both ways from the middle of its region. Registers go up: a callee's
// window begins at its caller's outgoing arguments. Records go down, one for each frame.

// A frame is a window of registers. Its accessors are small enough for Go to inline in the loop.
type frame struct{ p unsafe.Pointer }

func (f frame) at(r ir.Reg) *heap.Value { return (*heap.Value)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) i(r ir.Reg) int32        { return *(*int32)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) u(r ir.Reg) uint32       { return *(*uint32)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) l(r ir.Reg) int64        { return *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) f(r ir.Reg) float32      { return *(*float32)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) d(r ir.Reg) float64      { return *(*float64)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) ref(r ir.Reg) heap.Ref   { return *(*heap.Ref)(unsafe.Add(f.p, uintptr(r)*8)) }

// Writes fill the whole register: a move that read it after a narrower store would stall.
func (f frame) setI(r ir.Reg, v int32)   { *(*uint64)(unsafe.Add(f.p, uintptr(r)*8)) = uint64(uint32(v)) }
func (f frame) setU(r ir.Reg, v uint32)  { *(*uint64)(unsafe.Add(f.p, uintptr(r)*8)) = uint64(v) }
func (f frame) setL(r ir.Reg, v int64)   { *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) = v }
func (f frame) setD(r ir.Reg, v float64) { *(*float64)(unsafe.Add(f.p, uintptr(r)*8)) = v }

func (f frame) window(from ir.Reg, n int) []heap.Value { return unsafe.Slice(f.at(from), n) }

// A record says what a frame runs, and where it returns to. The caller's window lies caller.B
// registers below. A method that Go called returns to Machine.exit, and the record under its own is
// an entry instead.
//
// Go's collector does not see these pointers. Their targets last as long as the method's class,
// which the frame keeps from being unloaded.
type record struct {
	caller *ir.Insn
	code   *loader.Code
}

// rawRecord is a record that Go writes with no barrier.
type rawRecord struct{ caller, code uintptr }

// An entry holds the frame that was innermost when Go called into Java.
type entry struct {
	pc *ir.Insn
	fp frame
}

const recordSize = 16

func (r *record) older() *record { return (*record)(unsafe.Add(unsafe.Pointer(r), recordSize)) }

func (r *record) push(caller *ir.Insn, code *loader.Code) *record {
	return r.pushRaw(unsafe.Pointer(caller), unsafe.Pointer(code))
}

func (r *record) pushRaw(first, second unsafe.Pointer) *record {
	top := unsafe.Add(unsafe.Pointer(r), -recordSize)
	*(*rawRecord)(top) = rawRecord{uintptr(first), uintptr(second)}
	return (*record)(top)
}

func next(pc *ir.Insn) *ir.Insn { return (*ir.Insn)(unsafe.Add(unsafe.Pointer(pc), ir.InsnSize)) }

// An activation is one frame of a stack that holds still.
type activation struct {
	code *loader.Code
	pc   *ir.Insn
	fp   frame
	// calling says that the registers from pc.B up are the next frame's by now.
	calling bool
	// live, for a method inlined in compiled code, has the only registers that it keeps.
	live ir.Set
}

func indexOf(code *loader.Code, pc *ir.Insn) int {
	return int(uintptr(unsafe.Pointer(pc))-uintptr(unsafe.Pointer(code.Entry))) / ir.InsnSize
}

// activations yields the thread's frames, innermost first.
func (t *Thread) activations(yield func(activation) bool) {
	a := activation{pc: t.pc, fp: t.fp}
	for r := t.top; a.pc != nil; r = r.older() {
		if a.code = r.code; !yield(a) {
			return
		}
		for r.caller == &t.Machine.resume[0] {
			if r, a.fp = t.compiledActivations(unsafe.Pointer(r.older()), a.fp, yield); r == nil {
				return
			}
		}
		if a.calling = r.caller != &t.Machine.exit[0]; a.calling {
			a.pc, a.fp = r.caller, frame{unsafe.Add(a.fp.p, -int(r.caller.B)*8)}
		} else {
			r = r.older()
			saved := (*entry)(unsafe.Pointer(r))
			a.pc, a.fp = saved.pc, saved.fp
		}
	}
}

func (t *Thread) roots(visit func(heap.Ref)) {
	visit(t.Self)
	visit(t.ScopedValues)
	visit(t.exception)
	for a := range t.activations {
		visit(a.code.Method.Class.Mirror)
		a.references(visit)
	}
}

func (a activation) references(visit func(heap.Ref)) {
	for r := range a.code.Roots(indexOf(a.code, a.pc)).All() {
		if a.keeps(r) {
			visit(a.fp.ref(r))
		}
	}
}

// keeps reports whether one of the method's roots still has its value.
func (a activation) keeps(r ir.Reg) bool {
	return (!a.calling || r < a.pc.B) && (a.live == nil || a.live.Has(r))
}

// A Frame is a method that is running, and how far it has got.
type Frame = class.Frame

func (a activation) frame() Frame {
	return Frame{Method: a.code.Method, BCI: a.code.Info[indexOf(a.code, a.pc)].BCI}
}

// Frames yields the thread's frames, innermost first, hidden ones too. In a native method the first
// is its own. Another thread may ask only while the world is stopped.
func (t *Thread) Frames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		t.activations(func(a activation) bool { return yield(a.frame()) })
	}
}

// FramesAndReferences is Frames, with the objects that each frame refers to. Those whose monitors
// the thread owns are among them.
func (t *Thread) FramesAndReferences() iter.Seq2[Frame, []heap.Ref] {
	return func(yield func(Frame, []heap.Ref) bool) {
		t.activations(func(a activation) bool {
			return yield(a.frame(), a.objects())
		})
	}
}

// ReferencesAt returns the objects that one frame refers to, its parameters first. The innermost is at depth 0.
func (t *Thread) ReferencesAt(depth int) []heap.Ref {
	for a := range t.activations {
		if depth--; depth < 0 {
			return a.objects()
		}
	}
	return nil
}

func (a activation) objects() (refs []heap.Ref) {
	a.references(func(ref heap.Ref) {
		if ref != heap.Null {
			refs = append(refs, ref)
		}
	})
	return refs
}
