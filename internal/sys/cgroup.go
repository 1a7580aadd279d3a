package sys

import (
	"io/fs"
	"iter"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A cgroup is the folder of a control group, of version 1 or 2.
type cgroup struct {
	root   fs.FS
	folder string
}

// cgroups yields the process's control groups for a controller, and their ancestors, whose limits
// bind it too. In a container some of the folders do not exist.
func cgroups(root fs.FS, controller string) iter.Seq[cgroup] {
	return func(yield func(cgroup) bool) {
		memberships, _ := fs.ReadFile(root, "proc/self/cgroup") // No file, no limit.
		for line := range strings.Lines(string(memberships)) {
			fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
			if len(fields) < 3 {
				continue
			}
			mount := "sys/fs/cgroup"
			if slices.Contains(strings.Split(fields[1], ","), controller) {
				mount = path.Join(mount, controller)
			} else if fields[1] != "" {
				continue
			}
			for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
				if !yield(cgroup{root, path.Join(mount, group)}) {
					return
				}
				if group == "/" {
					break
				}
			}
		}
	}
}

// numbers returns the numbers in some of the group's files. It returns none if a file is missing or
// says that there is no limit, which is "max" or -1.
func (g cgroup) numbers(files ...string) []int64 {
	var numbers []int64
	for _, file := range files {
		text, err := fs.ReadFile(g.root, path.Join(g.folder, file))
		if err != nil {
			return nil
		}
		for field := range strings.FieldsSeq(string(text)) {
			n, err := strconv.ParseInt(field, 10, 64)
			if err != nil || n < 0 {
				return nil
			}
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// setting is numbers for a setting whose files differ between the versions.
func (g cgroup) setting(version2 string, version1 ...string) []int64 {
	if numbers := g.numbers(version2); numbers != nil {
		return numbers
	}
	return g.numbers(version1...)
}

// CgroupMemory returns the tightest memory limit of the process's cgroups, as the files under root give it.
func CgroupMemory(root fs.FS) int64 {
	limit := int64(math.MaxInt64)
	for group := range cgroups(root, "memory") {
		if n := group.setting("memory.max", "memory.limit_in_bytes"); len(n) == 1 {
			limit = min(limit, n[0])
		}
	}
	return limit
}

// cgroupTasksLeft returns how many more processes and threads the cgroups allow.
func cgroupTasksLeft(root fs.FS) int64 {
	left := int64(math.MaxInt64)
	for group := range cgroups(root, "pids") {
		if n := group.numbers("pids.max", "pids.current"); len(n) == 2 {
			left = min(left, n[0]-n[1])
		}
	}
	return left
}

// hasSingleProcessorQuota reports whether a cgroup allows the time of one processor at most.
func hasSingleProcessorQuota(root fs.FS) bool {
	for group := range cgroups(root, "cpu") {
		if n := group.setting("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"); len(n) == 2 && n[0] <= n[1] {
			return true
		}
	}
	return false
}
