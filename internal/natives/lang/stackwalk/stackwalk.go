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
	anchors atomic.Int64
	open    sync.Map
}

// Tables returns the natives of StackWalker.
func Tables(*native.Host) []native.Table {
	const (
		continuation = "Ljdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;"
		buffer       = "II[Ljava/lang/Object;)"
	)
	w := new(walks)
	return []native.Table{
		{Class: "java/lang/StackStreamFactory", Since: 11, Methods: []native.Method{
			{Method: "checkStackWalkModes()Z", Func: checkModes},
		}},
		{Class: walkerClass, Since: 11, Methods: []native.Method{
			{Method: "callStackWalk(JI" + buffer + "Ljava/lang/Object;", Func: w.callStackWalk, Until: 17},
			{Method: "callStackWalk(JI" + continuation + buffer + "Ljava/lang/Object;", Func: w.callStackWalkInScope, Since: 21, Until: 21},
			{Method: "callStackWalk(II" + continuation + buffer + "Ljava/lang/Object;", Func: w.callStackWalkCounting, Since: 25},
			{Method: "fetchStackFrames(JJ" + buffer + "I", Func: w.fetchFrames, Until: 21},
			{Method: "fetchStackFrames(IJI" + buffer + "I", Func: w.fetchFramesCounting, Since: 25},
		}},
		{Class: frameInfoClass, Since: 25, Methods: []native.Method{
			{Method: "expandStackFrameInfo()V", Func: expandFrameInfo},
		}},
		{Class: "java/lang/StackTraceElement", Since: 11, Methods: []native.Method{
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
			inWalker = inWalker && isWalker(f.Method.Class)
			if inWalker {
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

// A batch is a range of the library's buffer.
type batch struct {
	buffer     heap.Ref
	start, end int
	// counting says that the library wants to know how many frames were filled in, as from JDK 22.
	// Before, it wants the index after the last.
	counting bool
}

func (w *walks) callStackWalk(t *java.Env, a java.Args) (heap.Value, error) {
	walker, wanted, skip := a[0].Ref(), mode(a[1].Long()), a[2].Int()
	size, start, frames := int(a[3].Int()), int(a[4].Int()), a[5].Ref()
	return w.begin(t, walker, wanted, skip, batch{buffer: frames, start: start, end: start + size})
}

// callStackWalkInScope ignores the continuation and its scope, as the VM has no continuations.
func (w *walks) callStackWalkInScope(t *java.Env, a java.Args) (heap.Value, error) {
	walker, wanted, skip := a[0].Ref(), mode(a[1].Long()), a[2].Int()
	size, start, frames := int(a[5].Int()), int(a[6].Int()), a[7].Ref()
	return w.begin(t, walker, wanted, skip, batch{buffer: frames, start: start, end: start + size})
}

func (w *walks) callStackWalkCounting(t *java.Env, a java.Args) (heap.Value, error) {
	walker, wanted, skip := a[0].Ref(), mode(a[1].Int()), a[2].Int()
	bufferSize, start, frames := int(a[5].Int()), int(a[6].Int()), a[7].Ref()
	return w.begin(t, walker, wanted, skip, batch{buffer: frames, start: start, end: bufferSize, counting: true})
}

func (w *walks) fetchFrames(t *java.Env, a java.Args) (heap.Value, error) {
	anchor, size, start, frames := a[2].Long(), int(a[3].Int()), int(a[4].Int()), a[5].Ref()
	return w.fetch(t, anchor, batch{buffer: frames, start: start, end: start + size})
}

func (w *walks) fetchFramesCounting(t *java.Env, a java.Args) (heap.Value, error) {
	anchor, bufferSize, start, frames := a[2].Long(), int(a[4].Int()), int(a[5].Int()), a[6].Ref()
	return w.fetch(t, anchor, batch{buffer: frames, start: start, end: bufferSize, counting: true})
}

// begin fills the first batch and calls back into the library, which fetches the rest.
func (w *walks) begin(t *java.Env, walker heap.Ref, mode mode, skip int32, b batch) (heap.Value, error) {
	walk := &walk{mode: mode}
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
	if b.counting {
		size = end - b.start
	}
	return t.CallVirtual(walker, "doStackWalk(JIIII)Ljava/lang/Object;",
		heap.Long(anchor), heap.Int(skip), heap.Int(int32(size)), heap.Int(int32(b.start)), heap.Int(int32(end)))
}

func (w *walks) fetch(t *java.Env, anchor int64, b batch) (heap.Value, error) {
	open, ok := w.open.Load(anchor)
	if !ok {
		return heap.Void, throw.New(throw.InternalError, "doStackWalk: corrupted buffers")
	}

	end, err := open.(*walk).fill(t, b)
	if b.counting {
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
