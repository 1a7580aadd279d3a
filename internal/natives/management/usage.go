package management

import (
	"time"

	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/natives/native"
	"gojava/internal/thread"
	"gojava/internal/throw"
)

// usageTables has what each thread has used of time and memory.
func (m *management) usageTables() []native.Table {
	return []native.Table{{Class: "sun/management/ThreadImpl", Methods: []native.Method{
		{Method: "getThreadTotalCpuTime0(J)J", Func: cpuTimeOfOne(totalTime)},
		{Method: "getThreadUserCpuTime0(J)J", Func: cpuTimeOfOne(userTime)},
		{Method: "getThreadTotalCpuTime1([J[J)V", Func: cpuTimeOfEach(totalTime)},
		{Method: "getThreadUserCpuTime1([J[J)V", Func: cpuTimeOfEach(userTime)},
		{Method: "getThreadAllocatedMemory0(J)J", Func: allocatedByOne},
		{Method: "getThreadAllocatedMemory1([J[J)V", Func: allocatedByEach},
		{Method: "getTotalThreadAllocatedMemory()J", Func: allocatedByAll},
		{Method: "setThreadContentionMonitoringEnabled0(Z)V", Func: m.showDelays},
		{Method: "resetContentionTimes0(J)V", Func: resetDelays},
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
func (part timePart) of(t, target *interp.Thread) int64 {
	if target == nil {
		return unknown
	}
	used, alive := t.CPUTimeOf(target.Thread)
	if !alive {
		return unknown
	}
	return int64(part(used))
}

// threadsByID returns the live platform threads, without stopping them.
func threadsByID(t *interp.Thread) map[int64]*interp.Thread {
	byID := map[int64]*interp.Thread{}
	for _, other := range t.Machine.Threads() {
		if !other.IsVirtual() {
			byID[t.Object(other.Self, threadClass).Long("tid")] = other
		}
	}
	return byID
}

// cpuTimeOfOne takes 0 for the current thread.
func cpuTimeOfOne(part timePart) interp.Native {
	return func(t *interp.Thread, a interp.Args) (heap.Value, error) {
		id, target := a[0].Long(), t
		if id != 0 {
			target = threadsByID(t)[id]
		}
		return heap.Long(part.of(t, target)), nil
	}
}

func cpuTimeOfEach(part timePart) interp.Native {
	return func(t *interp.Thread, a interp.Args) (heap.Value, error) {
		ids, times := heap.Elements[int64](t.Heap, a[0].Ref()), heap.Elements[int64](t.Heap, a[1].Ref())
		if len(ids) != len(times) {
			return heap.Void, throw.New(throw.IllegalArgumentException, "the arrays of thread IDs and of times differ in length")
		}
		byID := threadsByID(t)
		for i, id := range ids {
			times[i] = part.of(t, byID[id])
		}
		return heap.Void, nil
	}
}

// allocatedBy sets bytes[i] for each ids[i] that is a live thread's.
func allocatedBy(t *interp.Thread, ids, bytes []int64) {
	t.StopTheWorld(func() {
		for i, s := range withIDs(platformThreads(t), ids) {
			if s != nil {
				bytes[i] = s.Allocated
			}
		}
	})
}

// allocatedByOne takes 0 for the current thread.
func allocatedByOne(t *interp.Thread, a interp.Args) (heap.Value, error) {
	if a[0].Long() == 0 {
		return heap.Long(t.Allocator.Allocated()), nil
	}
	bytes := []int64{unknown}
	allocatedBy(t, []int64{a[0].Long()}, bytes)
	return heap.Long(bytes[0]), nil
}

func allocatedByEach(t *interp.Thread, a interp.Args) (heap.Value, error) {
	ids, bytes := heap.Elements[int64](t.Heap, a[0].Ref()), heap.Elements[int64](t.Heap, a[1].Ref())
	if len(ids) != len(bytes) {
		return heap.Void, throw.New(throw.IllegalArgumentException, "the arrays of thread IDs and of sizes differ in length")
	}
	allocatedBy(t, ids, bytes)
	return heap.Void, nil
}

func allocatedByAll(t *interp.Thread, _ interp.Args) (total heap.Value, _ error) {
	t.StopTheWorld(func() { total = heap.Long(t.Machine.Registry.Allocated()) })
	return total, nil
}

func (m *management) showDelays(_ *interp.Thread, a interp.Args) (heap.Value, error) {
	m.showsDelays.Store(a[0].Bool())
	return heap.Void, nil
}

// resetDelays takes 0 for every thread.
func resetDelays(t *interp.Thread, a interp.Args) (heap.Value, error) {
	t.StopTheWorld(func() {
		for _, s := range platformThreads(t) {
			if id := a[0].Long(); id == 0 || id == s.ID {
				s.ResetDelays()
			}
		}
	})
	return heap.Void, nil
}
