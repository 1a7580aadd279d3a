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
	if a[1].Ref() == heap.Null {
		return heap.Void, native.NullPointer()
	}
	return heap.Void, &object.Thrown{Ref: a[1].Ref(), Class: t.Classes.ClassOf(a[1].Ref())}
}

// park takes nanoseconds to wait, zero being for ever, or a deadline in milliseconds since 1970.
func park(t *java.Env, a java.Args) (heap.Value, error) {
	const passed, longest = -1, math.MaxInt64 / int64(time.Millisecond)
	d := time.Duration(a[2].Long())
	if a[1].Bool() {
		d = passed
		if now := time.Now().UnixMilli(); a[2].Long() > now {
			d = time.Duration(min(a[2].Long()-now, longest)) * time.Millisecond
		}
	}
	t.Park(d)
	return heap.Void, nil
}

func (m memory) unpark(t *java.Env, a java.Args) (heap.Value, error) {
	if target := m.host.Threads.Of(a[1].Ref()); target != nil {
		target.Unpark()
	}
	return heap.Void, nil
}

func monitorEnter(t *java.Env, a java.Args) (heap.Value, error) {
	if a[1].Ref() == heap.Null {
		return heap.Void, native.NullPointer()
	}
	t.Lock(a[1].Ref())
	return heap.Void, nil
}

func monitorExit(t *java.Env, a java.Args) (heap.Value, error) {
	if a[1].Ref() == heap.Null {
		return heap.Void, native.NullPointer()
	}
	if t.Unlock(a[1].Ref()) != nil {
		return heap.Void, throw.New(throw.IllegalMonitorStateException, "")
	}
	return heap.Void, nil
}

// tryMonitorEnter stops the world, so that nobody can take the monitor between the look and the lock.
func (m memory) tryMonitorEnter(t *java.Env, a java.Args) (heap.Value, error) {
	ref, free := a[1].Ref(), false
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
		t.Blocking(func() { time.Sleep(100 * time.Microsecond) })
	}
}
