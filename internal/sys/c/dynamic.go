//go:build !static

package c

import (
	"unsafe"

	"github.com/ebitengine/purego"
)

// Available is whether this build can reach C.
const Available = true

func lookUpInProcess(name string) (Pointer, error) {
	address, err := purego.Dlsym(purego.RTLD_DEFAULT, name)
	return Pointer(address), err
}

// switchToC calls t.function, or if there is none returns from the callback whose frame is at t.sp.
// It comes back when the function returns or at the next callback, and t.callback tells which.
//
//go:noescape
func switchToC(t *Thread)

// The assembly files give these their values: the addresses of routines with C's convention.
var callbackEntry, faultEntry, exitEntry Pointer

// returnEntry is [Direct.Return], which only amd64 has.
var returnEntry Pointer

// A leafCall is the argument of leafEntry, which makes the call.
type leafCall struct {
	function, result Pointer
	first, second    uintptr
}

var leafEntry Pointer

// callLeaf calls a function that returns soon, on the stack of Go's scheduler. Go's runtime calls malloc
// in the same way. To make it a system call would cost several times what the function does.
func callLeaf(function Pointer, first, second uintptr) Pointer {
	call := leafCall{function: function, first: first, second: second}
	onSystemStack(leafEntry, unsafe.Pointer(&call))
	return call.result
}

//go:linkname onSystemStack runtime.asmcgocall
//go:noescape
func onSystemStack(function Pointer, argument unsafe.Pointer) int32
