package amd64

import (
	_ "unsafe" // For linkname.

	"gojava/internal/jit/abi"
)

// RunAsSystemCall runs compiled code from the context's Target until it stops. Go's scheduler and
// collector go on without the goroutine meanwhile, so the code may block.
//
//go:nosplit
func RunAsSystemCall(cx *abi.Context) {
	entersyscall()
	runUntilStop(cx)
	exitsyscall()
}

//go:noescape
func runUntilStop(cx *abi.Context)

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()
