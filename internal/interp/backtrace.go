package interp

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/object"
)

// MaxTraceDepth is how many frames an exception records by default, as in HotSpot.
const MaxTraceDepth = 1024

// Hides implements [java.Engine].
func (t *Interpreter) Hides(m *class.Method) bool { return !t.Machine.ShowHiddenFrames && m.IsHidden() }

// FillInStackTrace records the thread's stack in a Throwable, from below the frames that are making it.
func (t *Interpreter) FillInStackTrace(throwable heap.Ref) error {
	return t.recordBacktrace(throwable, true)
}

func (t *Interpreter) recordBacktrace(throwable heap.Ref, skipMakers bool) error {
	thrownClass := t.Classes.ClassOf(throwable)
	frames, flag := t.scratch[:0], object.PackedFrame(0)
	var mortal []heap.Ref
	for a := range t.stack.Activations {
		if t.Machine.NoStackTraces {
			break
		}
		m := a.Code.Method
		skipMakers = skipMakers && (m.Name == "fillInStackTrace" || m.Name == "<init>") && thrownClass.IsSubtypeOf(m.Class)
		if skipMakers {
			continue
		}
		if t.Hides(m) {
			if len(frames) == 0 {
				flag = object.BelowHidden
			}
			continue
		}
		if n := len(mortal); m.Class.IsUnloadable() && (n == 0 || mortal[n-1] != m.Class.Mirror) {
			mortal = append(mortal, m.Class.Mirror)
		}
		frames = append(frames, object.Pack(a.Frame())|flag)
		flag = 0
		if len(frames) == t.Machine.TraceDepth {
			break
		}
	}
	t.scratch = frames

	layout := &t.Machine.throwables
	backtrace, err := t.AllocateArray(layout.longs, int32(len(frames)))
	if err != nil {
		return err
	}
	copy(heap.Elements[object.PackedFrame](t.Heap, backtrace), frames)
	if len(mortal) > 0 {
		if backtrace, err = t.NewArrayOf(t.Classes.Known.Object, append([]heap.Ref{backtrace}, mortal...)...); err != nil {
			return err
		}
	}
	t.Heap.Store(throwable, layout.backtrace, backtrace)
	if layout.depth != 0 {
		*heap.Field[int32](t.Heap, throwable, layout.depth) = int32(len(frames))
	}
	return nil
}
