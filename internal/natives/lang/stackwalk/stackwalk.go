// Package stackwalk holds the natives behind StackWalker.
//
// A walk calls back into Java, which fetches frames in batches. The frames below that call hold
// still until it returns, so they are read only as they are asked for.
package stackwalk

import (
	"iter"
	"sync"
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const walkerClass = "java/lang/StackStreamFactory$AbstractStackWalker"

// A mode is what the library wants of a walk.
type mode int32

const (
	classesOnly mode = 0x2
	findCaller  mode = 0x4 // Until JDK 21.
	showHidden  mode = 0x20
	liveFrames  mode = 0x100
)

// walks are those in progress, by the anchor that the library knows each by.
type walks struct {
	// counting says that the library gives a buffer's size and wants a count of frames, as from
	// JDK 22, and not the other way about.
	counting bool
	anchors  atomic.Int64
	open     sync.Map
}

// Tables returns the natives of StackWalker.
func Tables(host *native.Host) []native.Table {
	const (
		continuation = "Ljdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;"
		buffer       = "II[Ljava/lang/Object;)"
	)
	w := &walks{counting: host.Release >= 22}
	return []native.Table{
		{Class: "java/lang/StackStreamFactory", Methods: []native.Method{
			{Method: "checkStackWalkModes()Z", Func: checkModes},
		}},
		{Class: walkerClass, Methods: []native.Method{
			{Method: "callStackWalk(JI" + buffer + "Ljava/lang/Object;", Func: w.begin},
			{Method: "callStackWalk(JI" + continuation + buffer + "Ljava/lang/Object;", Func: w.begin},
			{Method: "callStackWalk(II" + continuation + buffer + "Ljava/lang/Object;", Func: w.begin},
			{Method: "fetchStackFrames(JJ" + buffer + "I", Func: w.fetch},
			{Method: "fetchStackFrames(IJI" + buffer + "I", Func: w.fetch},
		}},
		{Class: frameInfoClass, Methods: []native.Method{
			{Method: "expandStackFrameInfo()V", Func: expandFrameInfo},
		}},
		{Class: "java/lang/StackTraceElement", Methods: []native.Method{
			{Method: "initStackTraceElement(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V", Func: initElement},
		}},
	}
}

func checkModes(t *java.Env, _ java.Args) (heap.Value, error) {
	theirs, err := t.Statics("java/lang/StackStreamFactory")
	if err != nil {
		return heap.Void, err
	}
	return heap.Bool(mode(theirs.Int("SHOW_HIDDEN_FRAMES")) == showHidden && mode(theirs.Int("FILL_LIVE_STACK_FRAMES")) == liveFrames), nil
}

// A walk yields the frames that are still to come.
type walk struct {
	mode mode
	next func() (class.Frame, bool)
}

// visibleFrames yields a thread's frames from below those of the walker itself.
func visibleFrames(t *java.Env, mode mode) iter.Seq[class.Frame] {
	return func(yield func(class.Frame) bool) {
		inWalker := true
		for f := range t.Frames() {
			if inWalker = inWalker && isWalker(f.Method.Class); inWalker {
				continue
			}
			if (!t.Hides(f.Method) || mode&(showHidden|findCaller) == showHidden) && !yield(f) {
				return
			}
		}
	}
}

func isWalker(c *class.Class) bool {
	return c.Ancestor("java/lang/StackWalker") != nil || c.Ancestor(walkerClass) != nil
}

// A batch is a range of the library's buffer. It is described by the last three arguments of both natives.
type batch struct {
	buffer     heap.Ref
	start, end int
}

func (w *walks) batchOf(a java.Args) batch {
	a = a[len(a)-3:]
	b := batch{buffer: a[2].Ref(), start: int(a[1].Int()), end: int(a[0].Int())}
	if !w.counting {
		b.end += b.start
	}
	return b
}

func (w *walks) begin(t *java.Env, a java.Args) (heap.Value, error) {
	walk, b := &walk{mode: mode(a[1].Int())}, w.batchOf(a)
	if walk.mode&liveFrames != 0 {
		return heap.Void, throw.New(throw.UnsupportedOperationException, "gojava does not show the locals and operands of frames")
	}
	var stop func()
	walk.next, stop = iter.Pull(visibleFrames(t, walk.mode))
	defer stop()
	end, err := walk.fill(t, b)
	if err != nil {
		return heap.Void, err
	}
	anchor := w.anchors.Add(1)
	w.open.Store(anchor, walk)
	defer w.open.Delete(anchor)
	size := b.end - b.start
	if w.counting {
		size = end - b.start
	}
	return t.CallVirtual(a[0].Ref(), "doStackWalk(JIIII)Ljava/lang/Object;",
		heap.Long(anchor), a[2], heap.Int(int32(size)), heap.Int(int32(b.start)), heap.Int(int32(end)))
}

func (w *walks) fetch(t *java.Env, a java.Args) (heap.Value, error) {
	open, ok := w.open.Load(a[2].Long())
	if !ok {
		return heap.Void, throw.New(throw.InternalError, "doStackWalk: corrupted buffers")
	}
	b := w.batchOf(a)
	end, err := open.(*walk).fill(t, b)
	if w.counting {
		end -= b.start
	}
	return heap.Int(int32(end)), err
}

// fill describes the next frames in a batch, and returns the index after the last.
func (w *walk) fill(t *java.Env, b batch) (end int, err error) {
	for end = b.start; end < b.end; end++ {
		f, ok := w.next()
		if !ok {
			break
		}
		if w.mode&findCaller == 0 {
			if err := describe(t, t.Heap.Element(b.buffer, end), f, w.mode); err != nil {
				return end, err
			}
			continue
		}
		if end == b.start && f.Method.IsCallerSensitive() {
			return end, throw.Newf(throw.UnsupportedOperationException, "StackWalker::getCallerClass called from @CallerSensitive %s method", f.Method)
		}
		t.Heap.SetElement(b.buffer, end, f.Method.Class.Mirror)
	}
	return end, nil
}
