package arm64

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// The commands of membarrier(2), which Linux has had since 4.16.
const (
	synchronizeCores = 1 << 5
	registerForThat  = 1 << 6
)

func membarrier(command uintptr) error {
	if _, _, errno := unix.RawSyscall(unix.SYS_MEMBARRIER, command, 0, 0); errno != 0 {
		return fmt.Errorf("making new code visible to all threads: membarrier: %w", errno)
	}
	return nil
}

// Prepare must have succeeded before [Publish] is called.
func Prepare() error { return membarrier(registerForThat) }

// Reclaim must succeed before code is written over older code. QEMU before 8.1, which runs arm64 containers on
// other machines, ignores the instructions for caches. It drops its translation of a page that becomes writable.
func Reclaim(address uintptr, size int) error {
	start := address &^ uintptr(os.Getpagesize()-1)
	for _, protection := range [...]uintptr{unix.PROT_READ | unix.PROT_EXEC | unix.PROT_WRITE, unix.PROT_READ | unix.PROT_EXEC} {
		if _, _, errno := unix.RawSyscall(unix.SYS_MPROTECT, start, address-start+uintptr(size), protection); errno != 0 {
			return fmt.Errorf("using memory for code again: %w", errno)
		}
	}
	return nil
}

// Publish makes code that has just been written fit to run on any thread. It updates the instruction caches, and
// then has each processor drop what it has fetched. That is a full fence on them all too, so a plain load of the
// code's address is enough to see whatever the compiler saw.
func Publish(address uintptr, size int) error {
	flushCaches(address, address+uintptr(size))
	return membarrier(synchronizeCores)
}
