package object

import (
	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// The backtrace field of a Throwable is a long[] with a PackedFrame each. If any of their classes
// could be unloaded, that array is the first element of an Object[] whose others keep those alive.

// A PackedFrame is the low bits of a version's number, above a MethodID, above a BCI.
type PackedFrame int64

const (
	versionShift = 32 + 22 // A MethodID has 16 bits below those of a class's ID.
	versionMask  = 1<<(63-versionShift) - 1

	_ = uint(1<<(versionShift-32) - heap.MaxShapes)
)

// BelowHidden is a bit of the first frame, which says that hidden frames were left out above it.
const BelowHidden PackedFrame = -1 << 63

// Pack returns a frame as a backtrace holds it.
func Pack(f class.Frame) PackedFrame {
	return PackedFrame(f.Method.Version.Number&versionMask)<<versionShift | PackedFrame(f.Method.ID())<<16 | PackedFrame(f.BCI)
}

// A Backtrace is the stack that a Throwable has recorded, innermost frame first.
type Backtrace struct {
	classes *class.Universe
	frames  []PackedFrame
}

// BacktraceOf decodes the value of a Throwable's backtrace field, which may be null.
func BacktraceOf(u *class.Universe, backtrace heap.Ref) Backtrace {
	if backtrace == heap.Null {
		return Backtrace{}
	}
	if u.ClassOf(backtrace) == u.Known.Objects {
		backtrace = u.Heap.Element(backtrace, 0)
	}
	return Backtrace{u, heap.Elements[PackedFrame](u.Heap, backtrace)}
}

// Backtrace is [BacktraceOf].
func (t *Mutator) Backtrace(backtrace heap.Ref) Backtrace { return BacktraceOf(t.Classes, backtrace) }

// Len returns the number of frames.
func (b Backtrace) Len() int { return len(b.frames) }

// Frame returns a frame.
func (b Backtrace) Frame(i int) class.Frame {
	packed := b.frames[i] &^ BelowHidden
	m := b.classes.MethodByID(class.MethodID(packed & (1<<versionShift - 1) >> 16))
	for v := range m.Class.Versions() {
		if v.Number&versionMask == int(packed>>versionShift) && int(m.Slot) < len(v.Methods) {
			return class.Frame{Method: &v.Methods[m.Slot], BCI: ir.BCI(packed)}
		}
	}
	return class.Frame{Method: m, BCI: class.LostBCI}
}

// Origin returns the frame that the exception came from, unless that is hidden or unknown.
func (b Backtrace) Origin() (class.Frame, bool) {
	if len(b.frames) == 0 || b.frames[0]&BelowHidden != 0 {
		return class.Frame{}, false
	}
	first := b.Frame(0)
	return first, first.BCI != class.LostBCI
}
