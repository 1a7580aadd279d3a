package misc

import (
	"math"
	"slices"
	"time"

	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/object"
	"gojava/internal/throw"
)

func throwException(t *java.Env, a java.Args) (heap.Value, error) {
	throwable := a[1].Ref()
	if throwable == heap.Null {
		return heap.Void, native.NullPointer()
	}
	return heap.Void, &object.Thrown{Ref: throwable, Class: t.Classes.ClassOf(throwable)}
}

// park takes nanoseconds to wait, zero being for ever, or a deadline in milliseconds since 1970.
func park(t *java.Env, a java.Args) (heap.Value, error) {
	isAbsolute, when := a[1].Bool(), a[2].Long()
	const passed, longest = -1, math.MaxInt64 / int64(time.Millisecond)
	d := time.Duration(when)
	if isAbsolute {
		d = passed
		if now := time.Now().UnixMilli(); when > now {
			d = time.Duration(min(when-now, longest)) * time.Millisecond
		}
	}
	return heap.Void, t.Park(d)
}

func (m memory) unpark(t *java.Env, a java.Args) (heap.Value, error) {
	thread := a[1].Ref()
	if target := m.host.Threads.Of(thread); target != nil {
		target.Unpark()
	}
	return heap.Void, nil
}

func monitorEnter(t *java.Env, a java.Args) (heap.Value, error) {
	obj := a[1].Ref()
	if obj == heap.Null {
		return heap.Void, native.NullPointer()
	}
	t.Lock(obj)
	return heap.Void, nil
}

func monitorExit(t *java.Env, a java.Args) (heap.Value, error) {
	obj := a[1].Ref()
	if obj == heap.Null {
		return heap.Void, native.NullPointer()
	}
	if t.Unlock(obj) != nil {
		return heap.Void, throw.New(throw.IllegalMonitorStateException, "")
	}
	return heap.Void, nil
}

// tryMonitorEnter stops the world, so that nobody can take the monitor between the look and the lock.
func (m memory) tryMonitorEnter(t *java.Env, a java.Args) (heap.Value, error) {
	ref := a[1].Ref()
	free := false
	if ref == heap.Null {
		return heap.Void, native.NullPointer()
	}
	t.StopTheWorld(func() {
		free = t.HoldsLock(ref) || m.host.Threads.Registry.Owner(ref) == nil
		if free {
			t.Lock(ref)
		}
	})
	return heap.Bool(free), nil
}

// closeScope returns once no thread is in the middle of an access to a scope's memory. The library
// has marked the scope already, so no new access begins.
func (m memory) closeScope(t *java.Env, a java.Args) (heap.Value, error) {
	accessor, scope := t.Classes.ClassOf(a[0].Ref()), a[1].Ref()
	isAccessing := func(other *exec.JavaThread) bool {
		for frame, references := range other.FramesAndReferences() {
			if frame.Method.Class == accessor && slices.Contains(references, scope) &&
				frame.Method.Attributes.HasAnnotation("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;") {
				return true
			}
		}
		return false
	}
	for {
		var busy bool
		t.StopTheWorld(func() { busy = slices.ContainsFunc(m.host.Threads.All(), isAccessing) })
		if !busy {
			return heap.Bool(true), nil
		}
		t.Waiting(func() { time.Sleep(100 * time.Microsecond) })
	}
}
