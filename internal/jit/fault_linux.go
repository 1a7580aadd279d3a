package jit

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	x "gojava/internal/jit/amd64"
)

// Compiled code checks everything but the addresses that Unsafe is given. A correct program faults
// on one when a file that it has mapped is cut short. Go's handler would end the process, so ours
// goes first, and turns a fault in compiled code into a stop.

// sigaction is the kernel's structure.
type sigaction struct{ handler, flags, restorer, mask uintptr }

// Where a ucontext_t has the interrupted registers.
const (
	interruptedR15 = 96
	interruptedPC  = 168
)

func changeAction(signal unix.Signal, to, old *sigaction) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal),
		uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(old)), unsafe.Sizeof(to.mask), 0, 0)
	if errno != 0 {
		return fmt.Errorf("handling faults in compiled code: %w", errno)
	}
	return nil
}

func (c *Compiler) catchFaults() error {
	for _, signal := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS} {
		var action sigaction
		if err := changeAction(signal, nil, &action); err != nil {
			return err
		}
		action.handler = c.faultHandler(action.handler)
		if err := changeAction(signal, &action, nil); err != nil {
			return err
		}
	}
	return nil
}

// faultHandler returns the address of a signal handler, whose third argument is in DX.
func (c *Compiler) faultHandler(next uintptr) uintptr {
	a := &c.work.Assembler
	a.Reset()
	elsewhere := a.NewLabel()
	a.Const(x.AX, -int64(c.space.executable))
	a.Do(x.Add, x.W64, x.AX, x.At(x.DX, interruptedPC))
	a.Imm(x.Cmp, x.W64, x.R(x.AX), spaceSize)
	a.JumpIf(x.AboveOrEqual, elsewhere)
	a.Move(x.AX, x.At(x.DX, interruptedPC))
	a.Move(x.CX, x.At(x.DX, interruptedR15))
	a.Put(x.W64, x.At(x.CX, int32(unsafe.Offsetof(Context{}.fault))), x.AX)
	a.Const(x.AX, int64(c.stubs.faulted))
	a.Put(x.W64, x.At(x.DX, interruptedPC), x.AX)
	a.Ret()
	a.Bind(elsewhere)
	a.Const(x.AX, int64(next))
	a.Unary(x.JumpVia, x.W32, x.R(x.AX))
	return c.installStubs()
}
