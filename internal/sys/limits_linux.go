package sys

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// Unlimited is the amount of a resource that has no limit.
const Unlimited = math.MaxInt64

// RaiseFileLimit raises the soft limit on open files to the hard one, for child processes too.
// By itself Go stops one short of that, and gives children the old limit.
func RaiseFileLimit() error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return err
	}
	limit.Cur = limit.Max
	return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
}

// RestoreFileLimit brings back the limit on open files that the process was started with.
// Go tells nobody what that was, but restores it ahead of an exec, even of one that fails.
func RestoreFileLimit() error {
	if err := syscall.Exec("", nil, nil); !errors.Is(err, unix.ENOENT) {
		return err
	}
	return nil
}

func softLimit(resource int) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return Unlimited
	}
	return int64(min(limit.Cur, Unlimited))
}

// goReserve is the address space that is kept for Go's runtime, which ends the process if a mapping
// fails. Its heap grows by 64 MB at a time.
const goReserve = 128 << 20

// AddressSpaceLeft returns how many more bytes of memory may be mapped, under "ulimit -v" and
// "ulimit -d", without starving Go's runtime.
func AddressSpaceLeft() int64 {
	return min(mappingsLeft(unix.RLIMIT_AS, "VmSize"), mappingsLeft(unix.RLIMIT_DATA, "VmData"))
}

// CanMapFile reports whether so many bytes of a file may be mapped without starving Go's runtime.
func CanMapFile(size int64) bool { return size <= mappingsLeft(unix.RLIMIT_AS, "VmSize") }

func mappingsLeft(resource int, usedField string) int64 {
	limit := softLimit(resource)
	if limit == Unlimited {
		return Unlimited
	}
	status, _ := os.ReadFile("/proc/self/status") // Without /proc, nothing counts as used.
	return max(limit-statusField(string(status), usedField)<<10-goReserve, 0)
}

// ResidentBytes returns how much of the process is in memory, or 0 without /proc.
func ResidentBytes() int64 {
	sizes, _ := os.ReadFile("/proc/self/statm")
	var mapped, resident int64
	_, _ = fmt.Sscan(string(sizes), &mapped, &resident)
	return resident * int64(os.Getpagesize())
}

// Processors returns how many processors the process can keep busy, given its affinity and its
// cgroup's quota.
func Processors() int {
	// Go's default heeds both, except that no quota makes it less than two.
	n := runtime.GOMAXPROCS(0)
	if n == 2 && hasSingleProcessorQuota(os.DirFS("/")) {
		return 1
	}
	return n
}
