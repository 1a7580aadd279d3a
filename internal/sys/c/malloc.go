package c

// The allocator needs no Thread, as it makes no callback and little use of the stack. Load must have succeeded.

// Malloc is malloc(3).
func Malloc(size uintptr) Pointer { return callLeaf(libc.malloc, size, 0) }

// Realloc is realloc(3).
func Realloc(block Pointer, size uintptr) Pointer {
	return callLeaf(libc.realloc, uintptr(block), size)
}

// Free is free(3).
func Free(block Pointer) { callLeaf(libc.free, uintptr(block), 0) }

// Trim is malloc_trim(3), which gives free pages back to the system.
func Trim() {
	_ = With(func(t *Thread) { t.Call(libc.trim, 0) }) // Without a stack for C the pages stay.
}

// Routines are functions of the C library, for assembly to call.
type Routines struct{ Malloc, Free, Memmove Pointer }

// MemoryRoutines returns their addresses.
func MemoryRoutines() Routines { return Routines{libc.malloc, libc.free, libc.memmove} }
