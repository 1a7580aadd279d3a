package interp

import (
	"iter"
	"slices"

	"gojava/internal/heap"
	"gojava/internal/ir"
)

// FramesAndLocks is Frames, with the objects that each frame has still to unlock, innermost first.
// One that the frame is blocked on is among them, so the caller must ask who owns each.
//
// Frames keep no record of their locks. But a locked object stays in the register that its
// monitorexit reads, which is live from the monitorenter on.
func (t *Thread) FramesAndLocks() iter.Seq2[Frame, []heap.Ref] {
	return func(yield func(Frame, []heap.Ref) bool) {
		t.activations(func(a activation) bool { return yield(a.frame(), a.locks()) })
	}
}

func (a activation) locks() (objects []heap.Ref) {
	var registers []ir.Reg // The handlers that unlock come last, and the outermost last of all.
	for i, info := range slices.Backward(a.code.Info) {
		if info.Op == ir.MonitorExit && !slices.Contains(registers, a.code.Insns[i].B) {
			registers = append(registers, a.code.Insns[i].B)
		}
	}
	if len(registers) == 0 {
		return nil
	}
	live := slices.Collect(a.code.Roots(indexOf(a.code, a.pc)).All())
	for _, r := range slices.Backward(registers) {
		if slices.Contains(live, r) && a.keeps(r) && a.fp.ref(r) != heap.Null {
			objects = append(objects, a.fp.ref(r))
		}
	}
	return objects
}
