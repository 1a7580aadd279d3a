package management

import (
	"time"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/thread"
	"gojava/internal/throw"
)

// usageTables has what each thread has used of time and memory.
func (m *management) usageTables() []native.Table {
	return []native.Table{{Class: "sun/management/ThreadImpl", Methods: []native.Method{
		{Method: "getThreadTotalCpuTime0(J)J", Func: m.cpuTimeOfOne(totalTime)},
		{Method: "getThreadUserCpuTime0(J)J", Func: m.cpuTimeOfOne(userTime)},
		{Method: "getThreadTotalCpuTime1([J[J)V", Func: m.cpuTimeOfEach(totalTime)},
		{Method: "getThreadUserCpuTime1([J[J)V", Func: m.cpuTimeOfEach(userTime)},
		{Method: "getThreadAllocatedMemory0(J)J", Func: m.allocatedByOne},
		{Method: "getThreadAllocatedMemory1([J[J)V", Func: m.allocatedByEach},
		{Method: "getTotalThreadAllocatedMemory()J", Func: m.allocatedByAll},
		{Method: "setThreadContentionMonitoringEnabled0(Z)V", Func: m.showDelays},
		{Method: "resetContentionTimes0(J)V", Func: m.resetDelays},
		// The library keeps these settings.
		{Method: "setThreadCpuTimeEnabled0(Z)V", Func: native.Nothing},
		{Method: "setThreadAllocatedMemoryEnabled0(Z)V", Func: native.Nothing},
	}}}
}

// A timePart picks one figure of a thread's CPU time.
type timePart func(thread.CPUTime) time.Duration

func totalTime(c thread.CPUTime) time.Duration { return c.Total }

func userTime(c thread.CPUTime) time.Duration { return c.User }

// of returns a thread's figure in nanoseconds, or unknown if it is nil or has ended.
func (part timePart) of(t *java.Env, target *thread.Thread) int64 {
	if target == nil {
		return unknown
	}
	used, alive := t.CPUTimeOf(target)
	if !alive {
		return unknown
	}
	return int64(part(used))
}

// threadsByID returns the live platform threads, without stopping them.
func (m *management) threadsByID(t *java.Env) map[int64]*thread.Thread {
	byID := map[int64]*thread.Thread{}
	for _, other := range m.Threads.All() {
		if !other.IsVirtual() {
			byID[t.Fields(other.Self, threadClass).Long("tid")] = other.Thread
		}
	}
	return byID
}

// cpuTimeOfOne takes 0 for the current thread.
func (m *management) cpuTimeOfOne(part timePart) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		id := a[0].Long()
		target := t.Thread
		if id != 0 {
			target = m.threadsByID(t)[id]
		}
		return heap.Long(part.of(t, target)), nil
	}
}

func (m *management) cpuTimeOfEach(part timePart) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		ids, times := heap.Elements[int64](t.Heap, a[0].Ref()), heap.Elements[int64](t.Heap, a[1].Ref())
		if len(ids) != len(times) {
			return heap.Void, throw.New(throw.IllegalArgumentException, "the arrays of thread IDs and of times differ in length")
		}
		byID := m.threadsByID(t)
		for i, id := range ids {
			times[i] = part.of(t, byID[id])
		}
		return heap.Void, nil
	}
}

// allocatedBy sets bytes[i] for each ids[i] that is a live thread's.
func (m *management) allocatedBy(t *java.Env, ids, bytes []int64) {
	t.StopTheWorld(func() {
		for i, s := range withIDs(m.platformThreads(), ids) {
			if s != nil {
				bytes[i] = s.Allocated
			}
		}
	})
}

// allocatedByOne takes 0 for the current thread.
func (m *management) allocatedByOne(t *java.Env, a java.Args) (heap.Value, error) {
	id := a[0].Long()
	if id == 0 {
		return heap.Long(t.Allocator.Allocated()), nil
	}
	bytes := []int64{unknown}
	m.allocatedBy(t, []int64{id}, bytes)
	return heap.Long(bytes[0]), nil
}

func (m *management) allocatedByEach(t *java.Env, a java.Args) (heap.Value, error) {
	ids, bytes := heap.Elements[int64](t.Heap, a[0].Ref()), heap.Elements[int64](t.Heap, a[1].Ref())
	if len(ids) != len(bytes) {
		return heap.Void, throw.New(throw.IllegalArgumentException, "the arrays of thread IDs and of sizes differ in length")
	}
	m.allocatedBy(t, ids, bytes)
	return heap.Void, nil
}

func (m *management) allocatedByAll(t *java.Env, _ java.Args) (total heap.Value, _ error) {
	t.StopTheWorld(func() { total = heap.Long(m.Threads.Registry.Allocated()) })
	return total, nil
}

func (m *management) showDelays(_ *java.Env, a java.Args) (heap.Value, error) {
	enable := a[0].Bool()
	m.showsDelays.Store(enable)
	return heap.Void, nil
}

// resetDelays takes 0 for every thread.
func (m *management) resetDelays(t *java.Env, a java.Args) (heap.Value, error) {
	id := a[0].Long()
	t.StopTheWorld(func() {
		for _, s := range m.platformThreads() {
			if id == 0 || id == s.ID {
				s.ResetDelays()
			}
		}
	})
	return heap.Void, nil
}
