package lang

import (
	"errors"
	"time"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/thread"
	"gojava/internal/throw"
)

const threadClass = "java/lang/Thread"

func (l *lang) threadTables() []native.Table {
	const platformConstructor = "<init>(Ljava/lang/ThreadGroup;Ljava/lang/String;ILjava/lang/Runnable;J"
	return []native.Table{
		{Class: threadClass, Methods: []native.Method{
			{Method: "currentThread()Ljava/lang/Thread;", Func: currentThread},
			{Method: "currentCarrierThread()Ljava/lang/Thread;", Func: currentThread, Since: 21},
			{Method: "start0()V", Func: l.start},
			{Method: "isAlive()Z", Func: l.isAlive, Until: 11},
			{Method: "interrupt0()V", Func: l.interrupt},
			{Method: "isInterrupted(Z)Z", Func: l.isInterrupted, Until: 11},
			{Method: "clearInterruptEvent()V", Func: native.Nothing, Since: 17}, // For Windows.
			{Method: "sleep(J)V", Func: sleep(milliseconds), Until: 17},
			{Method: "sleep0(J)V", Func: sleep(nanoseconds), Since: 21, Until: 21},
			{Method: "sleepNanos0(J)V", Func: sleep(nanoseconds), Since: 25},
			{Method: "yield()V", Func: yield, Until: 17},
			{Method: "yield0()V", Func: yield, Since: 21},
			{Method: "holdsLock(Ljava/lang/Object;)Z", Func: holdsLock},
			// Goroutines have neither priorities, which HotSpot also ignores on Linux, nor names.
			{Method: "setPriority0(I)V", Func: native.Nothing},
			{Method: "setNativeName(Ljava/lang/String;)V", Func: native.Nothing},
			{Method: "stop0(Ljava/lang/Object;)V", Func: l.stop, Until: 17},
			{Method: "suspend0()V", Func: l.suspend, Until: 17},
			{Method: "resume0()V", Func: l.resume, Until: 17},
			{Method: "countStackFrames()I", Func: l.countStackFrames, Until: 11},
			{Method: "getThreads()[Ljava/lang/Thread;", Func: l.allThreads},
			{Method: "dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", Func: l.dumpThreads},
			{Method: "getStackTrace0()Ljava/lang/Object;", Func: l.stackTrace, Since: 21},
			{Method: "getNextThreadIdOffset()J", Func: l.threadIDAddress, Since: 21},
			{Method: "scopedValueCache()[Ljava/lang/Object;", Func: scopedValueCache, Since: 21},
			{Method: "setScopedValueCache([Ljava/lang/Object;)V", Func: setScopedValueCache, Since: 21},
			{Method: "findScopedValueBindings()Ljava/lang/Object;", Func: findScopedValueBindings, Since: 21},
			{Method: "ensureMaterializedForStackWalk(Ljava/lang/Object;)V", Func: native.Nothing, Since: 21},
		}, Hooks: []native.Hook{
			{Method: "nextThreadID()J", Func: separateThreads, Until: 17},
			{Method: platformConstructor + "Ljava/security/AccessControlContext;)V", Func: separateThreads, Since: 21, Until: 21},
			{Method: platformConstructor + ")V", Func: separateThreads, Since: 25},
		}},
		// Without continuations, the library starts and parks a virtual thread like any other, and leaves the rest to the VM.
		{Class: "jdk/internal/vm/ContinuationSupport", Since: 21, Methods: []native.Method{
			{Method: "isSupported0()Z", Func: never()},
		}},
		{Class: "java/lang/VirtualThread", Since: 25, Methods: []native.Method{
			{Method: "takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;", Func: awaitUnmounted},
		}},
	}
}

func currentThread(t *java.Env, _ java.Args) (heap.Value, error) { return t.Self.Value(), nil }

// separateThreads is a hook of a method that runs once in the construction of each platform thread. It keeps what
// is made for that thread apart from what was made for the last.
func separateThreads(t *java.Env, _ java.Args) (heap.Value, bool, error) {
	var size heap.Offset
	for frame := range t.Frames() { // The outermost of the constructors is that of the thread's own class.
		if c := frame.Method.Class; frame.Method.Name == classfile.InstanceInit && c.Ancestor(threadClass) != nil {
			size = c.Size
		} else if size != 0 {
			break
		}
	}
	t.Allocator.Separate(int64(size))
	return heap.Void, false, nil
}

func (l *lang) start(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return heap.Void, l.Threads.Start(t, this)
}

func (l *lang) isAlive(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	return heap.Bool(l.Threads.Of(this) != nil), nil
}

func (l *lang) interrupt(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	if target := l.Threads.Of(this); target != nil {
		target.Interrupt()
	}
	return heap.Void, nil
}

func (l *lang) isInterrupted(t *java.Env, a java.Args) (heap.Value, error) {
	ref, clears := a[0].Ref(), a[1].Bool()
	if ref == t.Self {
		return heap.Bool(t.Interrupted(clears)), nil
	}
	target := l.Threads.Of(ref)
	return heap.Bool(target != nil && target.Interrupted(clears)), nil
}

func nanoseconds(n int64) time.Duration { return time.Duration(n) }

func sleep(unit func(int64) time.Duration) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		duration := a[0].Long()
		if duration < 0 {
			return heap.Void, negativeTimeout()
		}
		err := t.Sleep(unit(duration))
		if errors.Is(err, thread.ErrInterrupted) {
			err = throw.New(throw.InterruptedException, "sleep interrupted")
		}
		return heap.Void, err
	}
}

// awaitUnmounted never returns. It waits for virtual threads that gave up their carriers at a monitor,
// and without continuations none does. VirtualThread's initialiser starts the thread that calls it all the same.
func awaitUnmounted(t *java.Env, _ java.Args) (heap.Value, error) {
	t.Waiting(func() { select {} })
	return heap.Null.Value(), nil
}

func yield(t *java.Env, _ java.Args) (heap.Value, error) {
	return heap.Void, t.YieldOrUnmount()
}

func holdsLock(t *java.Env, a java.Args) (heap.Value, error) {
	obj := a[0].Ref()
	if obj == heap.Null {
		return heap.Void, native.NullPointer()
	}
	return heap.Bool(t.HoldsLock(obj)), nil
}

func (l *lang) stop(t *java.Env, a java.Args) (heap.Value, error) {
	this, throwable := a[0].Ref(), a[1].Ref()
	if throwable == heap.Null {
		return heap.Void, native.NullPointer()
	}
	l.Threads.WhileStopped(t, this, func(target *exec.JavaThread) { target.Stop(t, throwable) })
	return heap.Void, nil
}

func (l *lang) suspend(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	l.Threads.WhileStopped(t, this, (*exec.JavaThread).Suspend)
	return heap.Void, nil
}

func (l *lang) resume(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	l.Threads.WhileStopped(t, this, (*exec.JavaThread).Resume)
	return heap.Void, nil
}

func (l *lang) countStackFrames(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	if target := l.Threads.Of(this); target != nil && !target.IsSuspended() {
		return heap.Void, throw.New(throw.IllegalThreadStateException, "this thread is not suspended")
	}
	return heap.Int(int32(len(l.stacksOf(t, []heap.Ref{this})[0]))), nil
}

// allThreads lists the platform threads.
func (l *lang) allThreads(t *java.Env, _ java.Args) (heap.Value, error) {
	var objects []heap.Ref
	for _, other := range l.Threads.All() {
		if !other.IsVirtual() {
			t.Keep(other.Self)
			objects = append(objects, other.Self)
		}
	}
	return native.Object(t.NewArrayOf(t.Classes.ClassOf(t.Self).Ancestor(threadClass), objects...))
}

// stacksOf returns the visible frames of some threads at one moment, and nil for one that is not alive.
func (l *lang) stacksOf(t *java.Env, objects []heap.Ref) [][]class.Frame {
	stacks := make([][]class.Frame, len(objects))
	t.StopTheWorld(func() {
		for i, ref := range objects {
			target := l.Threads.Of(ref)
			if target == nil {
				continue
			}
			stacks[i] = target.StackTrace()
			for _, frame := range stacks[i] {
				t.Keep(frame.Method.Class.Mirror)
			}
		}
	})
	return stacks
}

func (l *lang) dumpThreads(t *java.Env, a java.Args) (heap.Value, error) {
	threads := a[0].Ref()
	stacks := l.stacksOf(t, heap.Elements[heap.Ref](t.Heap, threads))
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

func (l *lang) stackTrace(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	frames := l.stacksOf(t, []heap.Ref{this})[0]
	if frames == nil {
		return heap.Null.Value(), nil
	}
	return native.Object(NewStackTrace(t, frames))
}

// threadIDAddress is called once, as the class that counts threads is initialised.
func (l *lang) threadIDAddress(*java.Env, java.Args) (heap.Value, error) {
	const firstFreeID = 4 // Lower ones are the main thread's, depending on the release.
	if l.threadIDs == 0 {
		l.threadIDs = l.Malloc(8)
		if l.threadIDs == 0 {
			return heap.Void, throw.New(throw.OutOfMemoryError, "")
		}
		*(*int64)(native.Pointer(l.threadIDs)) = firstFreeID
	}
	return heap.Long(l.threadIDs), nil
}

func scopedValueCache(t *java.Env, _ java.Args) (heap.Value, error) {
	return t.ScopedValues.Value(), nil
}

func setScopedValueCache(t *java.Env, a java.Args) (heap.Value, error) {
	cache := a[0].Ref()
	t.ScopedValues = cache
	return heap.Void, nil
}

// findScopedValueBindings recovers the bindings in force from the innermost runWith frame.
func findScopedValueBindings(t *java.Env, _ java.Args) (heap.Value, error) {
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
func instanceAmong(t *java.Env, refs []heap.Ref, className string) heap.Ref {
	for _, ref := range refs {
		if t.Classes.ClassOf(ref).Ancestor(className) != nil {
			return ref
		}
	}
	return heap.Null
}
