package interp

import (
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/loader"
)

// MaxTraceDepth is how many frames an exception records by default, as in HotSpot.
const MaxTraceDepth = 1024

// A backtrace is a long[] with a packedFrame each. If any of their classes could be unloaded, it
// is the first element of an Object[] whose others keep those alive.
//
// A packedFrame is a MethodID above a BCI. The sign bit of the first says that hidden frames were
// left out above it.
type packedFrame int64

const belowHidden packedFrame = -1 << 63

// Hides reports whether stack traces leave out a method's frames.
func (m *Machine) Hides(method *loader.Method) bool { return !m.ShowHiddenFrames && method.IsHidden() }

// FillInStackTrace records the thread's stack in a Throwable, from below the frames that are making it.
func (t *Thread) FillInStackTrace(throwable heap.Ref) error {
	return t.recordBacktrace(throwable, true)
}

func (t *Thread) recordBacktrace(throwable heap.Ref, skipMakers bool) error {
	class := t.Classes.ClassOf(throwable)
	frames, flag := t.scratch[:0], packedFrame(0)
	var mortal []heap.Ref
	for a := range t.activations {
		if t.Machine.NoStackTraces {
			break
		}
		m := a.code.Method
		if skipMakers = skipMakers && (m.Name == "fillInStackTrace" || m.Name == "<init>") && class.IsSubtypeOf(m.Class); skipMakers {
			continue
		}
		if t.Machine.Hides(m) {
			if len(frames) == 0 {
				flag = belowHidden
			}
			continue
		}
		if n := len(mortal); m.Class.IsUnloadable() && (n == 0 || mortal[n-1] != m.Class.Mirror) {
			mortal = append(mortal, m.Class.Mirror)
		}
		frames = append(frames, packedFrame(m.ID())<<16|packedFrame(a.frame().BCI)|flag)
		if flag = 0; len(frames) == t.Machine.TraceDepth {
			break
		}
	}
	t.scratch = frames

	layout := &t.Machine.throwables
	backtrace, err := t.AllocateArray(layout.longs, int32(len(frames)))
	if err != nil {
		return err
	}
	copy(heap.Elements[packedFrame](t.Heap, backtrace), frames)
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

// A Backtrace is the stack that a Throwable has recorded, innermost frame first.
type Backtrace struct {
	classes *loader.Universe
	frames  []packedFrame
}

// Backtrace decodes the value of a Throwable's backtrace field, which may be null.
func (t *Thread) Backtrace(backtrace heap.Ref) Backtrace {
	if backtrace == heap.Null {
		return Backtrace{}
	}
	if t.Classes.ClassOf(backtrace) == t.Classes.Known.Objects {
		backtrace = t.Heap.Element(backtrace, 0)
	}
	return Backtrace{t.Classes, heap.Elements[packedFrame](t.Heap, backtrace)}
}

// Len returns the number of frames.
func (b Backtrace) Len() int { return len(b.frames) }

// Frame returns a frame.
func (b Backtrace) Frame(i int) Frame {
	packed := b.frames[i] &^ belowHidden
	return Frame{b.classes.MethodByID(loader.MethodID(packed >> 16)), ir.BCI(packed)}
}

// Origin returns the frame that the exception came from, unless that is hidden or unknown.
func (b Backtrace) Origin() (Frame, bool) {
	if len(b.frames) == 0 || b.frames[0]&belowHidden != 0 {
		return Frame{}, false
	}
	return b.Frame(0), true
}
