package sys

import (
	"math"
	"testing"
	"testing/fstest"
)

func filesOf(texts map[string]string) fstest.MapFS {
	root := fstest.MapFS{}
	for name, text := range texts {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return root
}

func TestCgroupMemory(t *testing.T) {
	for _, tt := range []struct {
		rule  string
		files map[string]string
		want  int64
	}{
		{"no cgroup, no limit", nil, math.MaxInt64},
		{"max is no limit", map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"}, math.MaxInt64},
		{"an ancestor's limit counts", map[string]string{
			"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max": "900\n", "sys/fs/cgroup/a/memory.max": "500\n"}, 500},
		{"version 1 in a container has it at the root", map[string]string{
			"proc/self/cgroup": "5:cpu:/x\n4:memory:/docker/1\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "700\n"}, 700},
	} {
		if got := CgroupMemory(filesOf(tt.files)); got != tt.want {
			t.Errorf("%s: got %d, want %d", tt.rule, got, tt.want)
		}
	}
}

func TestCgroupTasksLeft(t *testing.T) {
	root := filesOf(map[string]string{
		"proc/self/cgroup":             "0::/a/b/c\n",
		"sys/fs/cgroup/a/b/c/pids.max": "max\n", "sys/fs/cgroup/a/b/c/pids.current": "5\n",
		"sys/fs/cgroup/a/b/pids.max": "100\n", "sys/fs/cgroup/a/b/pids.current": "10\n",
		"sys/fs/cgroup/a/pids.max": "500\n", "sys/fs/cgroup/a/pids.current": "480\n",
	})
	if got := cgroupTasksLeft(root); got != 20 {
		t.Errorf("got %d, want the 20 of the fullest ancestor", got)
	}
}

func TestSingleProcessorQuota(t *testing.T) {
	version1 := func(quota string) map[string]string {
		return map[string]string{
			"proc/self/cgroup":                   "3:cpu,cpuacct:/docker/1\n",
			"sys/fs/cgroup/cpu/cpu.cfs_quota_us": quota, "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
		}
	}
	version2 := func(text string) map[string]string {
		return map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": text}
	}
	for _, tt := range []struct {
		rule  string
		files map[string]string
		want  bool
	}{
		{"max is no quota", version2("max 100000\n"), false},
		{"one processor", version2("100000 100000\n"), true},
		{"a fraction more is rounded up", version2("100001 100000\n"), false},
		{"-1 is no quota", version1("-1\n"), false},
		{"half a processor", version1("50000\n"), true},
	} {
		if got := hasSingleProcessorQuota(filesOf(tt.files)); got != tt.want {
			t.Errorf("%s: got %v, want %v", tt.rule, got, tt.want)
		}
	}
}
