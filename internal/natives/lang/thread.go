package lang

import (
	"time"

	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const threadClass = "java/lang/Thread"

func (l *lang) threadTables() []native.Table {
	return []native.Table{
		{Class: threadClass, Methods: []native.Method{
			{Method: "currentThread()Ljava/lang/Thread;", Func: currentThread},
			{Method: "currentCarrierThread()Ljava/lang/Thread;", Func: currentThread},
			{Method: "start0()V", Func: start},
			{Method: "isAlive()Z", Func: isAlive},
			{Method: "interrupt0()V", Func: interrupt},
			{Method: "isInterrupted(Z)Z", Func: isInterrupted},
			{Method: "clearInterruptEvent()V", Func: native.Nothing}, // For Windows.
			{Method: "sleep(J)V", Func: sleep(milliseconds)},
			{Method: "sleep0(J)V", Func: sleep(nanoseconds)},
			{Method: "sleepNanos0(J)V", Func: sleep(nanoseconds)},
			{Method: "yield()V", Func: yield},
			{Method: "yield0()V", Func: yield},
			{Method: "holdsLock(Ljava/lang/Object;)Z", Func: holdsLock},
			// Goroutines have neither priorities, which HotSpot also ignores on Linux, nor names.
			{Method: "setPriority0(I)V", Func: native.Nothing},
			{Method: "setNativeName(Ljava/lang/String;)V", Func: native.Nothing},
			{Method: "stop0(Ljava/lang/Object;)V", Func: stop},
			{Method: "suspend0()V", Func: suspend},
			{Method: "resume0()V", Func: resume},
			{Method: "countStackFrames()I", Func: countStackFrames},
			{Method: "getThreads()[Ljava/lang/Thread;", Func: allThreads},
			{Method: "dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", Func: dumpThreads},
			{Method: "getStackTrace0()Ljava/lang/Object;", Func: stackTrace},
			{Method: "getNextThreadIdOffset()J", Func: l.threadIDAddress},
			{Method: "scopedValueCache()[Ljava/lang/Object;", Func: scopedValueCache},
			{Method: "setScopedValueCache([Ljava/lang/Object;)V", Func: setScopedValueCache},
			{Method: "findScopedValueBindings()Ljava/lang/Object;", Func: findScopedValueBindings},
			{Method: "ensureMaterializedForStackWalk(Ljava/lang/Object;)V", Func: native.Nothing},
		}},
		// Without continuations, the library runs each virtual thread on a thread of its own.
		{Class: "jdk/internal/vm/ContinuationSupport", Methods: []native.Method{
			{Method: "isSupported0()Z", Func: never()},
		}},
		{Class: "java/lang/VirtualThread", Methods: []native.Method{
			{Method: "takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;", Func: awaitUnmounted},
		}},
	}
}

func currentThread(t *interp.Thread, _ interp.Args) (heap.Value, error) { return t.Self.Value(), nil }

func start(t *interp.Thread, a interp.Args) (heap.Value, error) {
	return heap.Void, t.StartThread(a[0].Ref())
}

func isAlive(t *interp.Thread, a interp.Args) (heap.Value, error) {
	return heap.Bool(t.Machine.ThreadOf(a[0].Ref()) != nil), nil
}

func interrupt(t *interp.Thread, a interp.Args) (heap.Value, error) {
	if target := t.Machine.ThreadOf(a[0].Ref()); target != nil {
		target.Interrupt()
	}
	return heap.Void, nil
}

func isInterrupted(t *interp.Thread, a interp.Args) (heap.Value, error) {
	target := t
	if a[0].Ref() != t.Self {
		target = t.Machine.ThreadOf(a[0].Ref())
	}
	return heap.Bool(target != nil && target.Interrupted(a[1].Bool())), nil
}

func nanoseconds(n int64) time.Duration { return time.Duration(n) }

func sleep(unit func(int64) time.Duration) interp.Native {
	return func(t *interp.Thread, a interp.Args) (heap.Value, error) {
		if a[0].Long() < 0 {
			return heap.Void, negativeTimeout()
		}
		if t.Sleep(unit(a[0].Long())) != nil {
			return heap.Void, throw.New(throw.InterruptedException, "sleep interrupted")
		}
		return heap.Void, nil
	}
}

// awaitUnmounted waits for virtual threads that gave up their carriers at a monitor. None ever does, but
// the thread that asks is started by VirtualThread's initialiser, which a stack walk can set off.
func awaitUnmounted(t *interp.Thread, _ interp.Args) (heap.Value, error) {
	t.Blocking(func() { select {} })
	return heap.Null.Value(), nil
}

func yield(t *interp.Thread, _ interp.Args) (heap.Value, error) {
	t.Yield()
	return heap.Void, nil
}

func holdsLock(t *interp.Thread, a interp.Args) (heap.Value, error) {
	if a[0].Ref() == heap.Null {
		return heap.Void, native.NullPointer()
	}
	return heap.Bool(t.HoldsLock(a[0].Ref())), nil
}

func stop(t *interp.Thread, a interp.Args) (heap.Value, error) {
	if a[1].Ref() == heap.Null {
		return heap.Void, native.NullPointer()
	}
	t.Stop(a[0].Ref(), a[1].Ref())
	return heap.Void, nil
}

func suspend(t *interp.Thread, a interp.Args) (heap.Value, error) {
	t.Suspend(a[0].Ref())
	return heap.Void, nil
}

func resume(t *interp.Thread, a interp.Args) (heap.Value, error) {
	t.Resume(a[0].Ref())
	return heap.Void, nil
}

func countStackFrames(t *interp.Thread, a interp.Args) (heap.Value, error) {
	if target := t.Machine.ThreadOf(a[0].Ref()); target != nil && !target.IsSuspended() {
		return heap.Void, throw.New(throw.IllegalThreadStateException, "this thread is not suspended")
	}
	return heap.Int(int32(len(stacksOf(t, []heap.Ref{a[0].Ref()})[0]))), nil
}

// allThreads lists the platform threads.
func allThreads(t *interp.Thread, _ interp.Args) (heap.Value, error) {
	var objects []heap.Ref
	for _, other := range t.Machine.Threads() {
		if !other.IsVirtual() {
			t.Keep(other.Self)
			objects = append(objects, other.Self)
		}
	}
	return native.Object(t.NewArrayOf(t.Classes.ClassOf(t.Self).Ancestor(threadClass), objects...))
}

// stacksOf returns the visible frames of some threads at one moment, and nil for one that is not alive.
func stacksOf(t *interp.Thread, objects []heap.Ref) [][]interp.Frame {
	stacks := make([][]interp.Frame, len(objects))
	t.StopTheWorld(func() {
		for i, object := range objects {
			target := t.Machine.ThreadOf(object)
			if target == nil {
				continue
			}
			stacks[i] = []interp.Frame{}
			for frame := range target.Frames() {
				if !t.Machine.Hides(frame.Method) && len(stacks[i]) < t.Machine.TraceDepth {
					t.Keep(frame.Method.Class.Mirror)
					stacks[i] = append(stacks[i], frame)
				}
			}
		}
	})
	return stacks
}

func dumpThreads(t *interp.Thread, a interp.Args) (heap.Value, error) {
	stacks := stacksOf(t, heap.Elements[heap.Ref](t.Heap, a[0].Ref()))
	traces, err := t.NewArray("[[Ljava/lang/StackTraceElement;", len(stacks))
	if err != nil {
		return heap.Void, err
	}
	for i, frames := range stacks {
		if frames != nil {
			elements, err := NewStackTrace(t, frames)
			if err != nil {
				return heap.Void, err
			}
			t.Heap.SetElement(traces, i, elements)
		}
	}
	return traces.Value(), nil
}

func stackTrace(t *interp.Thread, a interp.Args) (heap.Value, error) {
	frames := stacksOf(t, []heap.Ref{a[0].Ref()})[0]
	if frames == nil {
		return heap.Null.Value(), nil
	}
	return native.Object(NewStackTrace(t, frames))
}

// threadIDAddress is called once, as the class that counts threads is initialised.
func (l *lang) threadIDAddress(*interp.Thread, interp.Args) (heap.Value, error) {
	const firstFreeID = 4 // Lower ones are the main thread's, depending on the release.
	if l.threadIDs == 0 {
		if l.threadIDs = l.Malloc(8); l.threadIDs == 0 {
			return heap.Void, throw.New(throw.OutOfMemoryError, "")
		}
		*(*int64)(native.Pointer(l.threadIDs)) = firstFreeID
	}
	return heap.Long(l.threadIDs), nil
}

func scopedValueCache(t *interp.Thread, _ interp.Args) (heap.Value, error) {
	return t.ScopedValues.Value(), nil
}

func setScopedValueCache(t *interp.Thread, a interp.Args) (heap.Value, error) {
	t.ScopedValues = a[0].Ref()
	return heap.Void, nil
}

// findScopedValueBindings recovers the bindings in force from the innermost runWith frame.
func findScopedValueBindings(t *interp.Thread, _ interp.Args) (heap.Value, error) {
	for frame, refs := range t.FramesAndReferences() {
		if m := frame.Method; m.Name == "runWith" && m.Class.Loader.IsBoot() {
			if bindings := instanceAmong(t, refs, "java/lang/ScopedValue$Snapshot"); bindings != heap.Null {
				return bindings.Value(), nil
			}
		}
	}
	return heap.Null.Value(), nil
}

// instanceAmong returns the first of some objects that is of the named class, or null.
func instanceAmong(t *interp.Thread, refs []heap.Ref, class string) heap.Ref {
	for _, ref := range refs {
		if t.Classes.ClassOf(ref).Ancestor(class) != nil {
			return ref
		}
	}
	return heap.Null
}
