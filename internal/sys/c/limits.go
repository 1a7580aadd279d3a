package c

import (
	"sync/atomic"
	"unsafe"
)

// threadAttributes is a pthread_attr_t, with room to spare.
type threadAttributes [16]uint64

// usualAttributes are the defaults for new threads while SpareAddressSpace has replaced them.
var usualAttributes atomic.Pointer[threadAttributes]

// SpareAddressSpace is for a process under "ulimit -v". By itself the C library gives each of Go's
// kernel threads a stack of 8 MB, and many an arena of 64 MB, and Go ends the process if a thread cannot
// be made. The stacks stay small until a library is opened, whose own threads may need the usual size.
func SpareAddressSpace() error {
	const (
		arenaMax   = ^uintptr(7) // M_ARENA_MAX, which is -8.
		smallStack = 128 << 10
	)
	if !Available {
		return nil
	}
	return With(func(t *Thread) {
		usual, small := new(threadAttributes), new(threadAttributes)
		t.Call(t.Symbol(Process, "mallopt"), arenaMax, 1)
		t.Call(t.Symbol(Process, "pthread_getattr_default_np"), uintptr(unsafe.Pointer(usual)))
		*small = *usual
		t.Call(t.Symbol(Process, "pthread_attr_setstacksize"), uintptr(unsafe.Pointer(small)), smallStack)
		t.setDefaultAttributes(small)
		usualAttributes.Store(usual)
	})
}

func (t *Thread) restoreDefaultAttributes() {
	if usual := usualAttributes.Swap(nil); usual != nil {
		t.setDefaultAttributes(usual)
	}
}

func (t *Thread) setDefaultAttributes(attributes *threadAttributes) {
	t.Call(t.Symbol(Process, "pthread_setattr_default_np"), uintptr(unsafe.Pointer(attributes)))
}
