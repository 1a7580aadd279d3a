package process

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

// tick is the unit of times in /proc, which Linux keeps at USER_HZ = 100.
const tick = 10 * time.Millisecond

// A status is what ProcessHandle needs of /proc/PID/stat.
type status struct {
	parent  int64
	cpu     time.Duration
	started time.Duration // After boot.
}

// parseStatus follows proc_pid_stat(5). The second field is a name, which may hold anything.
func parseStatus(text string) (status, bool) {
	const first, parent, user, system, started = 3, 4, 14, 15, 22
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	if len(fields) <= started-first {
		return status{}, false
	}
	number := func(field int) int64 {
		n, _ := strconv.ParseInt(fields[field-first], 10, 64)
		return n
	}
	return status{number(parent), time.Duration(number(user)+number(system)) * tick, time.Duration(number(started)) * tick}, true
}

func procFile(pid int64, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

// statusOf returns false if there is no such process.
func statusOf(pid int64) (status, bool) {
	text, _ := os.ReadFile(procFile(pid, "stat"))
	return parseStatus(string(text))
}

// bootTime returns milliseconds since the epoch. Linux revises it when the clock is set, but start
// times identify processes, so it is read only once.
func bootTime() int64 {
	text, _ := os.ReadFile("/proc/stat")
	_, rest, _ := strings.Cut(string(text), "\nbtime ")
	var seconds int64
	_, _ = fmt.Sscan(rest, &seconds)
	return seconds * 1000
}

func (p processes) startMillis(s status) int64 { return p.bootTime() + s.started.Milliseconds() }

// statusIfStarted is statusOf, but false for a later process with the same number. A start of 0 matches any.
func (p processes) statusIfStarted(pid, start int64) (status, bool) {
	s, alive := statusOf(pid)
	return s, alive && (start == 0 || start == p.startMillis(s))
}

func (p processes) startTime(_ *java.Env, a java.Args) (heap.Value, error) {
	if s, alive := statusOf(a[0].Long()); alive {
		return heap.Long(p.startMillis(s)), nil
	}
	return heap.Long(-1), nil
}

func (p processes) parent(_ *java.Env, a java.Args) (heap.Value, error) {
	if s, same := p.statusIfStarted(a[0].Long(), a[1].Long()); same {
		return heap.Long(s.parent), nil
	}
	return heap.Long(-1), nil
}

// children stores the numbers, parents and start times of a process's children, or of all processes
// for 0, in those arrays that are not null. The count that it returns may exceed their length.
func (p processes) children(t *java.Env, a java.Args) (heap.Value, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return heap.Void, throw.New("java/lang/RuntimeException", "Unable to open /proc")
	}
	wanted := a[0].Long()
	var columns [3][]int64
	t.Blocking(func() {
		for _, entry := range entries {
			pid, err := strconv.ParseInt(entry.Name(), 10, 64)
			if err != nil {
				continue
			}
			if s, alive := statusOf(pid); alive && (wanted == 0 || s.parent == wanted) {
				for i, value := range [...]int64{pid, s.parent, p.startMillis(s)} {
					columns[i] = append(columns[i], value)
				}
			}
		}
	})
	for i, column := range columns {
		if array := a[1+i].Ref(); array != heap.Null {
			copy(heap.Elements[int64](t.Heap, array), column)
		}
	}
	return heap.Int(int32(len(columns[0]))), nil
}

// describe fills in a ProcessHandleImpl.Info, and leaves out what it cannot learn.
func (p processes) describe(t *java.Env, a java.Args) (heap.Value, error) {
	info, pid := t.Object(a[0].Ref(), "java/lang/ProcessHandleImpl$Info"), a[1].Long()
	if s, alive := statusOf(pid); alive {
		info.SetLong("totalTime", s.cpu.Nanoseconds())
		info.SetLong("startTime", p.startMillis(s))
	}
	var owner unix.Stat_t
	if unix.Stat(procFile(pid, ""), &owner) == nil {
		user, _ := sys.Users.ByID(int(owner.Uid))
		if err := p.setText(t, info, "user", user.Name); err != nil {
			return heap.Void, err
		}
	}
	program, _ := os.Readlink(procFile(pid, "exe"))
	if line, _ := os.ReadFile(procFile(pid, "cmdline")); len(line) > 0 {
		words := strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
		if program == "" {
			program = words[0]
		}
		if err := p.setArguments(t, info, words[1:]); err != nil {
			return heap.Void, err
		}
	}
	return heap.Void, p.setText(t, info, "command", program)
}

func (p processes) setText(t *java.Env, info loader.Object, field, text string) error {
	if text == "" {
		return nil
	}
	s, err := p.host.PathString(t, text)
	info.SetRef(field, s)
	return err
}

func (p processes) setArguments(t *java.Env, info loader.Object, arguments []string) error {
	array, err := t.NewArray("[Ljava/lang/String;", len(arguments))
	if err != nil {
		return err
	}
	for i, argument := range arguments {
		s, err := p.host.PathString(t, argument)
		if err != nil {
			return err
		}
		t.Heap.SetElement(array, i, s)
	}
	info.SetRef("arguments", array)
	return nil
}
