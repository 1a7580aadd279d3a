package process

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of times in /proc, which Linux keeps at USER_HZ = 100.
const tick = 10 * time.Millisecond

// A Status is a part of /proc/PID/stat.
type Status struct {
	Parent  int64
	CPU     time.Duration
	Started time.Duration // After boot.
}

// parseStatus follows proc_pid_stat(5). The second field is a name, which may hold anything.
func parseStatus(text string) (Status, bool) {
	const first, parent, user, system, started = 3, 4, 14, 15, 22
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	if len(fields) <= started-first {
		return Status{}, false
	}
	number := func(field int) int64 {
		n, _ := strconv.ParseInt(fields[field-first], 10, 64)
		return n
	}
	return Status{number(parent), time.Duration(number(user)+number(system)) * tick, time.Duration(number(started)) * tick}, true
}

func procFile(pid int64, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

// StatusOf returns false if there is no such process.
func StatusOf(pid int64) (Status, bool) {
	text, _ := os.ReadFile(procFile(pid, "stat"))
	return parseStatus(string(text))
}

// BootTime returns milliseconds since the epoch. Linux revises it when the clock is set, but start
// times identify processes, so it is read only once.
func BootTime() int64 {
	text, _ := os.ReadFile("/proc/stat")
	_, rest, _ := strings.Cut(string(text), "\nbtime ")
	var seconds int64
	_, _ = fmt.Sscan(rest, &seconds)
	return seconds * 1000
}

// All returns the IDs of the processes that can be seen.
func All() ([]int64, error) {
	entries, err := os.ReadDir("/proc")
	var pids []int64
	for _, entry := range entries {
		if pid, err := strconv.ParseInt(entry.Name(), 10, 64); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids, err
}

// Owner returns the ID of the user that a process runs as, or false if there is no such process.
func Owner(pid int64) (int, bool) {
	var folder unix.Stat_t
	err := unix.Stat(procFile(pid, ""), &folder)
	return int(folder.Uid), err == nil
}

// CommandLine returns a process's executable and its words. Either is empty if it may not be read.
func CommandLine(pid int64) (program string, words []string) {
	program, _ = os.Readlink(procFile(pid, "exe"))
	if line, _ := os.ReadFile(procFile(pid, "cmdline")); len(line) > 0 {
		words = strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
	}
	return program, words
}
