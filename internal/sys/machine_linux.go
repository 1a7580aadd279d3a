package sys

import (
	"os"

	"golang.org/x/sys/unix"
)

// MachineMemory returns the bytes of memory of the machine, or of the process's cgroup if less.
func MachineMemory() int64 {
	memory := CgroupMemory(os.DirFS("/"))
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		memory = min(memory, int64(info.Totalram)*int64(info.Unit))
	}
	return memory
}

// LoadAverages returns the mean number of runnable processes over the last 1, 5 and 15 minutes.
func LoadAverages() ([3]float64, error) {
	var averages [3]float64
	var info unix.Sysinfo_t
	err := unix.Sysinfo(&info)
	for i, load := range info.Loads {
		averages[i] = float64(load) / (1 << unix.SI_LOAD_SHIFT)
	}
	return averages, err
}
