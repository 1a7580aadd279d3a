package interp

import (
	"iter"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
)

// Roots implements [thread.Frames].
func (t *Interpreter) Roots(visit func(heap.Ref)) {
	visit(t.Self)
	visit(t.ScopedValues)
	visit(t.exception)
	t.stack.Roots(visit)
}

// Frames implements [java.Engine].
func (t *Interpreter) Frames() iter.Seq[class.Frame] {
	return func(yield func(class.Frame) bool) {
		t.stack.Activations(func(a frame.Activation) bool { return yield(a.Frame()) })
	}
}

// FramesAndReferences is Frames, with the objects that each frame refers to. Those whose monitors
// the thread owns are among them.
func (t *Interpreter) FramesAndReferences() iter.Seq2[class.Frame, []heap.Ref] {
	return func(yield func(class.Frame, []heap.Ref) bool) {
		t.stack.Activations(func(a frame.Activation) bool { return yield(a.Frame(), a.Objects()) })
	}
}

// FramesAndLocks is Frames, with the objects that each frame has still to unlock. See [frame.Activation.Locks].
func (t *Interpreter) FramesAndLocks() iter.Seq2[class.Frame, []heap.Ref] {
	return func(yield func(class.Frame, []heap.Ref) bool) {
		t.stack.Activations(func(a frame.Activation) bool { return yield(a.Frame(), a.Locks()) })
	}
}

// ReferencesAt implements [java.Engine].
func (t *Interpreter) ReferencesAt(depth int) []heap.Ref {
	for a := range t.stack.Activations {
		if depth == 0 {
			return a.Objects()
		}
		depth--
	}
	return nil
}
