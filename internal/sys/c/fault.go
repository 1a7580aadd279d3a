package c

import (
	"sync"
	"syscall"

	"gojava/internal/sys"
)

// A Fault is a crash in C.
type Fault struct {
	Signal  sys.Signal
	PC      Pointer
	Address Pointer // What the instruction tried to reach.
}

var (
	catching    sync.Once
	reportFault func(*Thread, Fault)
	// nextHandlers has, by signal, the handler that faultEntry passes on to if C did not fault.
	nextHandlers [32]uintptr
)

// CatchFaults has a fault in C call report, on the thread that faulted. Report must not return. Only
// the first call counts, and it must follow Load. A handler that a library installs later goes first.
func CatchFaults(report func(*Thread, Fault)) {
	catching.Do(func() {
		reportFault = report
		for _, sig := range [...]sys.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE} {
			sys.InterposeHandler(sig, uintptr(faultEntry), &nextHandlers[sig])
		}
	})
}

// faulted has the arguments of a signal handler.
func faulted(t *Thread, f *Frame) {
	const faultAddress = 16 // The offset of si_addr.
	sig, info, context := sys.Signal(int32(f.Ints[0])), Pointer(f.Ints[1]), Pointer(f.Ints[2])
	reportFault(t, Fault{sig, *At[Pointer](context + interruptedPC), *At[Pointer](info + faultAddress)})
}

// MendHandlers is to be called after C may have installed a signal handler. It moves every handler
// to the alternate stack, as a goroutine's has no room for one.
func MendHandlers() { sys.UseAlternateStack() }
