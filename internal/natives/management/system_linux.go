package management

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/thread"
)

// nanosPerTick converts the times in /proc/stat, whose unit is fixed by Linux's interface.
const nanosPerTick = 10_000_000

func processTime() int64 { return int64(thread.ProcessCPUTime().Total) }

func (m *management) systemTables() []native.Table {
	totalMemory := systemBytes(func(s *unix.Sysinfo_t) uint64 { return s.Totalram })
	freeMemory := systemBytes(func(s *unix.Sysinfo_t) uint64 { return s.Freeram })
	totalSwap := systemBytes(func(s *unix.Sysinfo_t) uint64 { return s.Totalswap })
	freeSwap := systemBytes(func(s *unix.Sysinfo_t) uint64 { return s.Freeswap })
	return []native.Table{
		{Class: "com/sun/management/internal/OperatingSystemImpl", Since: 17, Methods: []native.Method{
			{Method: "getTotalMemorySize0()J", Func: number(totalMemory)},
			{Method: "getFreeMemorySize0()J", Func: number(freeMemory)},
			{Method: "getCpuLoad0()D", Func: m.systemLoad},
		}},
		{Class: m.extension("OperatingSystemImpl"), Methods: []native.Method{
			{Method: "initialize0()V", Func: native.Nothing},
			{Method: "getTotalPhysicalMemorySize0()J", Func: number(totalMemory), Until: 11},
			{Method: "getFreePhysicalMemorySize0()J", Func: number(freeMemory), Until: 11},
			{Method: "getTotalSwapSpaceSize0()J", Func: number(totalSwap)},
			{Method: "getFreeSwapSpaceSize0()J", Func: number(freeSwap)},
			{Method: "getCommittedVirtualMemorySize0()J", Func: number(virtualMemory)},
			{Method: "getOpenFileDescriptorCount0()J", Func: number(openFiles)},
			{Method: "getMaxFileDescriptorCount0()J", Func: number(fileLimit)},
			{Method: "getProcessCpuTime0()J", Func: number(processTime)},
			{Method: "getProcessCpuLoad0()D", Func: m.processLoad},
			{Method: "getSystemCpuLoad0()D", Func: m.systemLoad, Until: 11},
			{Method: "getSingleCpuLoad0(I)D", Func: m.processorLoad},
			{Method: "getHostConfiguredCpuCount0()I", Func: number(configuredProcessors)},
			{Method: "getHostOnlineCpuCount0()I", Func: number(func() int { return max(len(processorTimes())-1, 1) })},
			{Method: "getHostTotalCpuTicks0()J", Func: number(func() int64 { return processorTimes()["cpu"].total })},
		}},
		{Class: "jdk/internal/platform/CgroupMetrics", Methods: []native.Method{
			{Method: "isUseContainerSupport()Z", Func: native.Constant(heap.Bool(true))},
			{Method: "isContainerized0()Z", Since: 21, Func: func(*java.Env, java.Args) (heap.Value, error) {
				return heap.Bool(sys.MachineMemory() < totalMemory()), nil
			}},
			{Method: "getTotalMemorySize0()J", Func: number(totalMemory)},
			{Method: "getTotalSwapSize0()J", Func: number(totalSwap), Since: 11},
		}},
	}
}

func systemBytes(figure func(*unix.Sysinfo_t) uint64) func() int64 {
	return func() int64 {
		var info unix.Sysinfo_t
		if unix.Sysinfo(&info) != nil {
			return unknown
		}
		return int64(figure(&info)) * int64(info.Unit)
	}
}

func virtualMemory() int64 {
	var pages int64
	text, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(text), &pages); err != nil {
		return unknown
	}
	return pages * int64(os.Getpagesize())
}

func openFiles() int {
	entries, _ := os.ReadDir("/proc/self/fd")
	return len(entries) - 1 // One entry is the descriptor that read the folder. A failure gives -1, which is unknown.
}

func fileLimit() int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) != nil {
		return unknown
	}
	return int64(limit.Cur)
}

// configuredProcessors reads a list such as "0-7", which has no gaps.
func configuredProcessors() int {
	text, _ := os.ReadFile("/sys/devices/system/cpu/possible")
	list := strings.TrimSpace(string(text))
	last, err := strconv.Atoi(list[strings.LastIndexAny(list, "-,")+1:])
	if err != nil {
		return unknown
	}
	return last + 1
}

// A sample is how long processors have been busy, and have run at all, in nanoseconds.
type sample struct{ busy, total int64 }

// processorTimes returns the samples for "cpu0", "cpu1" and so on, and their sum as "cpu".
func processorTimes() map[string]sample {
	const idle, waiting, guest = 3, 4, 8 // Guests' time is in the user's already.
	samples := map[string]sample{}
	text, _ := os.ReadFile("/proc/stat")
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "cpu") {
			continue
		}
		var s sample
		fields := strings.Fields(line)
		for i, field := range fields[1:min(len(fields), 1+guest)] {
			ticks, _ := strconv.ParseInt(field, 10, 64)
			s.total += ticks * nanosPerTick
			if i != idle && i != waiting {
				s.busy += ticks * nanosPerTick
			}
		}
		samples[fields[0]] = s
	}
	return samples
}

// A loadMeter turns samples into the share of time in use since the last one of the same name.
type loadMeter struct {
	mu   sync.Mutex
	last map[string]sample
}

func (l *loadMeter) load(name string, now sample) float64 {
	if now.total == 0 {
		return unknown
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.last == nil {
		l.last = map[string]sample{}
	}
	last := l.last[name]
	l.last[name] = now
	if now.total <= last.total {
		return 0
	}
	return min(max(float64(now.busy-last.busy)/float64(now.total-last.total), 0), 1)
}

func (m *management) systemLoad(*java.Env, java.Args) (heap.Value, error) {
	return heap.Double(m.loads.load("cpu", processorTimes()["cpu"])), nil
}

func (m *management) processorLoad(_ *java.Env, a java.Args) (heap.Value, error) {
	processor := int(a[1].Int())
	name := "cpu" + strconv.Itoa(processor)
	return heap.Double(m.loads.load(name, processorTimes()[name])), nil
}

func (m *management) processLoad(*java.Env, java.Args) (heap.Value, error) {
	return heap.Double(m.loads.load("process", sample{processTime(), processorTimes()["cpu"].total})), nil
}
