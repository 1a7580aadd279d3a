//go:build !static

package c

import "github.com/ebitengine/purego"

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
