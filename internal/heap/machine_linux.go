package heap

import (
	"os"

	"golang.org/x/sys/unix"

	"gojava/internal/sys"
)

// MachineMemory returns the bytes of memory of the machine, or of the process's cgroup if less.
func MachineMemory() int64 {
	memory := sys.CgroupMemory(os.DirFS("/"))
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		memory = min(memory, int64(info.Totalram)*int64(info.Unit))
	}
	return memory
}
