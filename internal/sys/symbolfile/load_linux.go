package symbolfile

import (
	"fmt"

	"golang.org/x/sys/unix"

	"gojava/internal/sys/c"
)

// Load opens the library from a file in memory, for good, and makes its symbols global. A library that
// is loaded later and needs the soname gets this one.
func (l Library) Load(t *c.Thread) error {
	// The descriptor stays open. The dynamic linker knows a library by its path, and would take another
	// file with the same number for this one.
	fd, err := unix.MemfdCreate("stand-in for "+l.Soname, unix.MFD_CLOEXEC)
	if err != nil {
		return fmt.Errorf("making a file in memory: %w", err)
	}
	if _, err = unix.Write(fd, l.Bytes()); err == nil {
		_, err = t.Open(fmt.Sprintf("/proc/self/fd/%d", fd), c.Now|c.Global)
	}
	if err != nil {
		_ = unix.Close(fd) // Nothing that was written is needed.
	}
	return err
}
