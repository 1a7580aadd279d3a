package frame

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// callWindow is the register at which each method of these tests makes its call.
const callWindow = 2

// method returns code that calls, and returns the result.
func method(name string) *class.Code {
	body := &ir.Body{
		Insns:     []ir.Insn{{Op: ir.InvokeStatic, A: callWindow, B: callWindow}, {Op: ir.Return, B: callWindow}},
		Info:      []ir.Info{{Op: ir.InvokeStatic, Kind: classfile.Int}, {Op: ir.Return, BCI: 3}},
		Handlers:  []ir.Handler{{End: 3, Target: 1}},
		Registers: 4,
	}
	m := &class.Method{Method: &classfile.Method{Name: name}}
	return &class.Code{Entry: &body.Insns[0], FrameBytes: 4 * RegisterSize, Method: m, Body: body}
}

// The return addresses of a codeMap.
const (
	entryReturn uintptr = 0x1000 * (iota + 1)
	invalidatedReturn
	intoB
	intoD
)

type codeMap map[uintptr]*State

func (m codeMap) StateAt(address uintptr) *State { return m[address] }
func (codeMap) EntryReturn() uintptr             { return entryReturn }
func (codeMap) InvalidatedReturn() uintptr       { return invalidatedReturn }

// example returns the stack that the package's comment draws.
func example(t *testing.T) (*Stack, codeMap) {
	a, b, c, d, e := method("a"), method("b"), method("c"), method("d"), method("e")
	inlined := &Scope{Code: c, Liveness: c.Live(), Base: callWindow, Caller: &Scope{Code: b}}
	states := codeMap{intoB: {Scope: inlined, Window: 2 * callWindow}, intoD: {Scope: &Scope{Code: d}, Window: callWindow}}
	memory := make([]uint64, 1024)
	t.Cleanup(func() { runtime.KeepAlive([]any{memory, a, b, c, d, e}) })

	s := new(Stack)
	s.Init(unsafe.Pointer(&memory[512]), 2048, states)
	if !s.PushFromGo(a, nil) || !s.Push(b) {
		t.Fatal("no room")
	}
	sp := unsafe.Add(unsafe.Pointer(s.Top), -3*addressSize)
	*(*[3]uintptr)(sp) = [...]uintptr{intoD, intoB, entryReturn}
	s.PushFromCompiled(sp, s.FP.Above(3*callWindow), e)
	return s, states
}

// expectFrames checks the methods, innermost first, and that each window starts at its caller's call.
func expectFrames(t *testing.T, s *Stack, want ...string) {
	t.Helper()
	var got []string
	window := s.FP
	for a := range s.Activations {
		got = append(got, a.Code.Method.Name)
		if a.FP != window {
			got = append(got, fmt.Sprint("at ", a.FP, " instead of ", window))
		}
		window = window.Below(callWindow)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got frames %q, want %q", got, want)
	}
}

func TestUnwindingDeoptimizesEachCompiledCaller(t *testing.T) {
	s, _ := example(t)
	for frames := []string{"e", "d", "c", "b", "a"}; len(frames) > 0; frames = frames[1:] {
		expectFrames(t, s, frames...)
		if got, want := s.Unwind(heap.Null), len(frames) > 1; got != want {
			t.Fatalf("unwinding %s reports %v", frames[0], got)
		}
	}
}

func TestUnwindingSkipsCompiledFramesWithoutHandlers(t *testing.T) {
	s, states := example(t)
	states[intoD].Code.Handlers = nil
	s.Unwind(heap.Null)
	expectFrames(t, s, "c", "b", "a")
}

func TestAnExceptionIsReturnedToItsLandingPad(t *testing.T) {
	const exception = 7
	s, states := example(t)
	states[intoD].Offset, states[intoD].Layout = 10, &Layout{Pad: 50}
	s.Unwind(exception)
	if address := *(*uintptr)(unsafe.Pointer(s.Top)); !s.HasReturnedToCompiled() || address != intoD+40 || s.FP.Ref(0) != exception {
		t.Errorf("it returns %d to %#x", s.FP.Ref(0), address)
	}
}

func TestRebuildingReadsEverySlotBeforeItWritesAny(t *testing.T) {
	s, states := example(t)
	d := s.FP.Below(callWindow)
	d.SetL(0, 10)
	d.SetL(1, 11)
	d.SetL(3, 13)
	states[intoD].Layout = &Layout{Constants: &[]heap.Value{5}, Cells: []Cell{{0, InSlot | 1}, {1, InSlot}, {2, InConstants}}}
	s.Retreat()
	expectFrames(t, s, "d", "c", "b", "a")
	if got, want := d.Slice(0, 4), []heap.Value{11, 10, 5, 0}; !slices.Equal(got, want) {
		t.Errorf("got registers %v, want %v", got, want)
	}
}

func TestRedirectedFrameNeedsItsCodeNoMore(t *testing.T) {
	s, states := example(t)
	s.Redirect(func(address uintptr) bool { return address == intoB })
	delete(states, intoB)
	addresses := *(*[3]uintptr)(unsafe.Pointer(s.Top.older()))
	if want := [...]uintptr{intoD, invalidatedReturn, entryReturn}; addresses != want {
		t.Errorf("got return addresses %x, want %x", addresses, want)
	}
	expectFrames(t, s, "e", "d", "c", "b", "a")
	s.Unwind(heap.Null)
	s.Unwind(heap.Null)
	expectFrames(t, s, "c", "b", "a")
	if len(s.redirected) != 0 {
		t.Errorf("%d states are still set aside", len(s.redirected))
	}
}

func TestRevertKeepsARedirection(t *testing.T) {
	s, states := example(t)
	s.Pop()
	sp, window := unsafe.Pointer(s.Top), s.FP.Below(callWindow)
	exit := &State{Scope: states[intoD].Scope, Pending: []Location{{Register: 0, Constant: 7}, {Register: 1, Machine: 3, InMachine: true}}}
	undo := s.Deoptimize(exit, sp, window, &Registers{3: 9})
	expectFrames(t, s, "d", "c", "b", "a")
	if got := window.Slice(0, 2); !slices.Equal(got, []heap.Value{7, 9}) {
		t.Errorf("got registers %v, want the pending values", got)
	}
	s.Redirect(func(address uintptr) bool { return address == intoB })
	s.Revert(undo)
	if got, want := *(*[2]uintptr)(sp), [...]uintptr{intoD, invalidatedReturn}; got != want {
		t.Errorf("got return addresses %x, want %x", got, want)
	}
}

func TestPushStopsAtTheLimit(t *testing.T) {
	s, _ := example(t)
	code := method("deep")
	for s.Push(code) {
	}
	used := uintptr(s.FP.P) + code.FrameBytes - uintptr(unsafe.Pointer(s.Top))
	if oneMore := uintptr(callWindow*RegisterSize + RecordSize); used > s.Limit || used+oneMore <= s.Limit {
		t.Errorf("stopped with %d of %d bytes in use", used, s.Limit)
	}
}
