package jit

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Compiled code checks everything but the addresses that Unsafe is given. A correct program faults
// on one when a file that it has mapped is cut short. Go's handler would end the process, so ours
// goes first, and turns a fault in compiled code into a stop.

// sigaction is the kernel's structure.
type sigaction struct{ handler, flags, restorer, mask uintptr }

func changeAction(signal unix.Signal, to, old *sigaction) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal),
		uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(old)), unsafe.Sizeof(to.mask), 0, 0)
	if errno != 0 {
		return fmt.Errorf("handling faults in compiled code: %w", errno)
	}
	return nil
}

func (c *codeCache) catchFaults() error {
	for _, signal := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS} {
		var action sigaction
		if err := changeAction(signal, nil, &action); err != nil {
			return err
		}
		handler, err := c.installShared(thisProcessor().faultHandler(c.space.executable, spaceSize, &c.stubs, action.handler))
		if err != nil {
			return err
		}
		action.handler = handler
		if err := changeAction(signal, &action, nil); err != nil {
			return err
		}
	}
	return nil
}
