package management

import (
	"math"
	"slices"

	"gojava/internal/exec/dump"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/lang"
	"gojava/internal/natives/native"
	"gojava/internal/thread"
	"gojava/internal/throw"
)

const threadClass, infoClass = "java/lang/Thread", "java/lang/management/ThreadInfo"

func (m *management) threadTables() []native.Table {
	return []native.Table{{Class: "sun/management/ThreadImpl", Methods: []native.Method{
		{Method: "getThreads()[Ljava/lang/Thread;", Func: m.allThreads},
		{Method: "getThreadInfo1([JI[L" + infoClass + ";)V", Func: m.fillInfos},
		{Method: "dumpThreads0([JZZI)[L" + infoClass + ";", Func: m.dumpThreads},
		{Method: "findMonitorDeadlockedThreads0()[Ljava/lang/Thread;", Func: m.deadlocked(dump.Monitor)},
		{Method: "findDeadlockedThreads0()[Ljava/lang/Thread;", Func: m.deadlocked(dump.Monitor, dump.Synchronizer)},
		{Method: "resetPeakThreadCount0()V", Func: m.resetPeakThreadCount},
	}}, {Class: snapshotClass, Since: 25, Methods: []native.Method{
		{Method: "create(Ljava/lang/Thread;)L" + snapshotClass + ";", Func: m.newSnapshot},
	}}}
}

func (m *management) resetPeakThreadCount(*java.Env, java.Args) (heap.Value, error) {
	m.Threads.ResetPeak()
	return heap.Void, nil
}

// platformThreads returns snapshots of the threads that the bean knows. The world must be stopped.
func (m *management) platformThreads() []*dump.Thread {
	return slices.DeleteFunc(dump.Threads(m.Threads), func(s *dump.Thread) bool { return s.Virtual })
}

// threadArray returns the Thread objects of those that choose picks, or null if it picks none.
func (m *management) threadArray(t *java.Env, choose func([]*dump.Thread) []*dump.Thread) (heap.Value, error) {
	var objects []heap.Ref
	t.StopTheWorld(func() {
		for _, s := range choose(m.platformThreads()) {
			t.Keep(s.Object)
			objects = append(objects, s.Object)
		}
	})
	if len(objects) == 0 {
		return heap.Null.Value(), nil
	}
	b := &batch{t: t}
	array := b.array(threadClass, objects...)
	return array, b.err
}

func (m *management) allThreads(t *java.Env, _ java.Args) (heap.Value, error) {
	return m.threadArray(t, func(all []*dump.Thread) []*dump.Thread { return all })
}

func (m *management) deadlocked(ways ...dump.Wait) java.Native {
	return func(t *java.Env, _ java.Args) (heap.Value, error) {
		return m.threadArray(t, func(all []*dump.Thread) []*dump.Thread { return slices.Concat(dump.Deadlocks(all, ways...)...) })
	}
}

// A query says what ThreadInfos are wanted.
type query struct {
	ids                     heap.Ref // A long[], or null for every thread.
	depth                   int32    // Negative for the whole stack.
	monitors, synchronizers bool
	delays                  bool
}

func (m *management) fillInfos(t *java.Env, a java.Args) (heap.Value, error) {
	ids, maxDepth, results := a[0].Ref(), a[1].Int(), a[2].Ref()
	infos, err := m.threadInfos(t, query{ids: ids, depth: maxDepth, delays: m.showsDelays.Load()})
	for i, info := range infos {
		t.Heap.SetElement(results, i, info)
	}
	return heap.Void, err
}

func (m *management) dumpThreads(t *java.Env, a java.Args) (heap.Value, error) {
	ids, monitors, synchronizers, maxDepth := a[0].Ref(), a[1].Bool(), a[2].Bool(), a[3].Int()
	infos, err := m.threadInfos(t, query{ids: ids, depth: maxDepth, monitors: monitors, synchronizers: synchronizers, delays: m.showsDelays.Load()})
	b := &batch{t, err}
	array := b.array(infoClass, infos...)
	return array, b.err
}

// threadInfos returns a ThreadInfo for each thread asked for, or null if it is not alive.
func (m *management) threadInfos(t *java.Env, q query) ([]heap.Ref, error) {
	if q.ids != heap.Null && slices.ContainsFunc(heap.Elements[int64](t.Heap, q.ids), func(id int64) bool { return id <= 0 }) {
		return nil, throw.New(throw.IllegalArgumentException, "Invalid thread ID entry")
	}
	if q.depth < 0 {
		q.depth = math.MaxInt32
	}
	var chosen []*dump.Thread
	var owned map[heap.Ref][]heap.Ref
	t.StopTheWorld(func() {
		if q.synchronizers {
			owned = ownedSynchronizers(t)
		}
		chosen = m.platformThreads()
		if q.ids != heap.Null {
			chosen = withIDs(chosen, heap.Elements[int64](t.Heap, q.ids))
		}
		for _, s := range chosen {
			if s != nil {
				s.ReadStack(int(q.depth))
				s.Keep(t)
			}
		}
	})
	infos := make([]heap.Ref, len(chosen))
	for i, s := range chosen {
		if s == nil {
			continue
		}
		var err error
		if infos[i], err = q.newInfo(t, s, owned[s.Object]); err != nil {
			return nil, err
		}
	}
	return infos, nil
}

// withIDs returns the thread for each ID, or nil.
func withIDs(all []*dump.Thread, ids []int64) (chosen []*dump.Thread) {
	byID := make(map[int64]*dump.Thread, len(all))
	for _, s := range all {
		byID[s.ID] = s
	}
	for _, id := range ids {
		chosen = append(chosen, byID[id])
	}
	return chosen
}

// ownedSynchronizers searches the heap, as nothing leads from a thread to the locks of
// java.util.concurrent that it holds. The keys are Thread objects.
func ownedSynchronizers(t *java.Env) map[heap.Ref][]heap.Ref {
	owned := map[heap.Ref][]heap.Ref{}
	t.Allocator.Inspect(func(ref heap.Ref) {
		if owner := dump.SynchronizerOwner(t.Classes, ref); owner != heap.Null {
			t.Keep(ref)
			owned[owner] = append(owned[owner], ref)
		}
	})
	return owned
}

func (q query) newInfo(t *java.Env, s *dump.Thread, synchronizers []heap.Ref) (heap.Ref, error) {
	const suspended, inNative = 0x100000, 0x400000 // Flags of the library's, beside the state.
	state := int32(s.State)
	lock, owner := s.On, heap.Null
	if s.State == thread.Runnable && s.Object != t.Self && s.InNative {
		state |= inNative
	}
	if s.Suspended {
		state |= suspended
	}
	if s.Wait == dump.Initialization {
		lock = heap.Null // A RUNNABLE thread has no lock, by ThreadInfo's contract.
	} else if s.Holder != nil && s.Wait != dump.Join {
		owner = s.Holder.Object
	}
	var monitors []heap.Ref
	var depths []int32
	for _, held := range s.Locks {
		if q.monitors && !held.Released {
			monitors, depths = append(monitors, held.Object), append(depths, int32(held.Depth))
		}
	}
	blocked, waited := int64(unknown), int64(unknown)
	if q.delays {
		blocked, waited = s.Delays.Blocked.Milliseconds(), s.Delays.Waited.Milliseconds()
	}
	b := &batch{t: t}
	depthArray := b.ref(t.NewArray("[I", len(depths)))
	if b.err == nil {
		copy(heap.Elements[int32](t.Heap, depthArray.Ref()), depths)
	}
	return b.construct(infoClass,
		"(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
		s.Object.Value(), heap.Int(state), lock.Value(), owner.Value(),
		heap.Long(s.Blocked), heap.Long(blocked), heap.Long(s.Waited), heap.Long(waited), b.ref(lang.NewStackTrace(t, s.Frames)),
		b.array("java/lang/Object", monitors...), depthArray, b.array("java/lang/Object", synchronizers...))
}
