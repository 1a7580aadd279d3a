package jni

import (
	"gojava/internal/class/ccall"
	"gojava/internal/heap"
)

// A handle is a jobject. The package comment has its layout.
type handle uint64

// The kinds of handle, numbered as jobjectRefType.
const (
	local    handle = ccall.LocalKind
	global   handle = 2
	weak     handle = ccall.WeakKind
	kindMask        = ccall.KindMask
)

func newHandle(ref heap.Ref, place int, kind handle) handle {
	return handle(ref)<<ccall.HandleShift | handle(place)<<2 | kind
}

// argument returns the handle of an object that something else keeps alive.
func argument(ref heap.Ref) handle {
	if ref == heap.Null {
		return 0
	}
	return newHandle(ref, 0, local)
}

func (h handle) kind() handle  { return h & kindMask }
func (h handle) place() int    { return int(uint32(h) >> 2) }
func (h handle) ref() heap.Ref { return heap.Ref(h >> ccall.HandleShift) }

// A table holds references, from place 1. Local ones come in nested scopes.
type table struct {
	refs []heap.Ref
	free []int32 // Places to use again.
	scope
}

// A scope owns the ends of a table's slices, from these indexes on.
type scope struct{ firstRef, firstFree int }

func (t *table) add(ref heap.Ref) (place int) {
	if last := len(t.free) - 1; last >= t.firstFree {
		place = int(t.free[last])
		t.free = t.free[:last]
		t.refs[place-1] = ref
		return place
	}
	t.refs = append(t.refs, ref)
	return len(t.refs)
}

func (t *table) remove(place int) {
	t.refs[place-1] = heap.Null
	if place > t.firstRef {
		t.free = append(t.free, int32(place))
	}
}

// holds reports whether a strong handle is still in the table.
func (t *table) holds(h handle) bool {
	return h.place() > 0 && h.place() <= len(t.refs) && t.refs[h.place()-1] == h.ref()
}

func (t *table) open() (outer scope) {
	outer = t.scope
	t.scope = scope{len(t.refs), len(t.free)}
	return outer
}

func (t *table) close(outer scope) {
	t.refs = t.refs[:t.firstRef]
	t.free = t.free[:t.firstFree]
	t.scope = outer
}

// deref returns the object of a handle.
func (e *Env) deref(h handle) heap.Ref {
	if h.kind() != weak {
		return h.ref()
	}
	return e.derefWeak(h)
}

func (e *Env) derefWeak(h handle) heap.Ref {
	e.vm.mu.Lock()
	defer e.vm.mu.Unlock()
	ref := e.vm.weak.refs[h.place()-1]
	e.Keep(ref)
	return ref
}

// object returns the object that is a function's argument.
func (e *Env) object(a call, i int) heap.Ref { return e.deref(a.handle(i)) }

// local adapts a result such as that of NewString to a function's.
func (e *Env) local(ref heap.Ref, err error) (word, error) {
	if ref == heap.Null || err != nil {
		return 0, err
	}
	return word(newHandle(ref, e.locals.add(ref), local)), nil
}

func newLocalRef(e *Env, a call) (word, error) { return e.local(e.object(a, 1), nil) }

func deleteLocalRef(e *Env, a call) (word, error) {
	if h := a.handle(1); h.kind() == local && e.locals.holds(h) {
		e.locals.remove(h.place())
	}
	return 0, nil
}

func newGlobalRef(e *Env, a call) (word, error) {
	ref := e.object(a, 1)
	if ref == heap.Null {
		return 0, nil
	}
	e.vm.mu.Lock()
	defer e.vm.mu.Unlock()
	return word(newHandle(ref, e.vm.globals.add(ref), global)), nil
}

func deleteGlobalRef(e *Env, a call) (word, error) {
	e.vm.mu.Lock()
	defer e.vm.mu.Unlock()
	if h := a.handle(1); h.kind() == global && e.vm.globals.holds(h) {
		e.vm.globals.remove(h.place())
	}
	return 0, nil
}

func newWeakGlobalRef(e *Env, a call) (word, error) {
	ref := e.object(a, 1)
	if ref == heap.Null {
		return 0, nil
	}
	e.vm.mu.Lock()
	defer e.vm.mu.Unlock()
	return word(newHandle(heap.Null, e.vm.weak.add(ref), weak)), nil
}

func deleteWeakGlobalRef(e *Env, a call) (word, error) {
	e.vm.mu.Lock()
	defer e.vm.mu.Unlock()
	if h := a.handle(1); h.kind() == weak {
		e.vm.weak.remove(h.place())
	}
	return 0, nil
}

func isSameObject(e *Env, a call) (word, error) { return truth(e.object(a, 1) == e.object(a, 2)), nil }

func getObjectRefType(_ *Env, a call) (word, error) { return word(a.handle(1).kind()), nil }

// mostLocals is the largest capacity that HotSpot promises. The table grows past it all the same.
const mostLocals = 1 << 16

func ensureLocalCapacity(_ *Env, a call) (word, error) {
	if capacity := a.int(1); capacity < 0 || capacity > mostLocals {
		return failed, nil
	}
	return ok, nil
}

func pushLocalFrame(e *Env, a call) (word, error) {
	status, err := ensureLocalCapacity(e, a)
	if status == ok {
		e.frames = append(e.frames, e.locals.open())
	}
	return status, err
}

func popLocalFrame(e *Env, a call) (word, error) {
	result := e.object(a, 1)
	if last := len(e.frames) - 1; last >= e.firstFrame {
		e.locals.close(e.frames[last])
		e.frames = e.frames[:last]
	}
	return e.local(result, nil)
}
