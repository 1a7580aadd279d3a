package c

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/sys"
)

const (
	usualStack = 4 << 20
	guardSize  = 64 << 10
)

// A stack is a mapping for C to run on, which begins with a guard.
type stack []byte

// spareStacks keeps a few of the usual size.
var spareStacks = make(chan stack, 8)

func newStack(size uintptr) (stack, error) {
	if size <= usualStack-guardSize {
		select {
		case s := <-spareStacks:
			return s, nil
		default:
		}
	}
	length := int(max(usualStack, (size+2*guardSize-1)&^(guardSize-1)))
	if int64(length) > sys.AddressSpaceLeft() {
		return nil, fmt.Errorf("mapping a stack for C: %w", unix.ENOMEM)
	}
	s, err := unix.Mmap(-1, 0, length, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE|unix.MAP_STACK)
	if err != nil {
		return nil, fmt.Errorf("mapping a stack for C: %w", err)
	}
	if err := unix.Mprotect(s[:guardSize], unix.PROT_NONE); err != nil {
		_ = unix.Munmap(s) // It is a whole mapping.
		return nil, fmt.Errorf("guarding a stack for C: %w", err)
	}
	return s, nil
}

func (s stack) bottom() Pointer { return Pointer(unsafe.Pointer(&s[guardSize])) }
func (s stack) top() Pointer    { return s.bottom() + Pointer(len(s)-guardSize) }

func (s stack) release() {
	if len(s) == usualStack {
		select {
		case spareStacks <- s:
			return
		default:
		}
	}
	_ = unix.Munmap(s) // It is a whole mapping.
}
