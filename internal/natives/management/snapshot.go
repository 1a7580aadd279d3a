package management

import (
	"math"
	"slices"

	"gojava/internal/exec/dump"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/lang"
)

const (
	snapshotClass  = "jdk/internal/vm/ThreadSnapshot"
	ownedLockClass = snapshotClass + "$ThreadLock"
)

// newSnapshot serves HotSpotDiagnosticMXBean.dumpThreads. It returns null for a thread that has ended.
func (m *management) newSnapshot(t *java.Env, a java.Args) (heap.Value, error) {
	target := a[0].Ref()
	var s *dump.Thread
	t.StopTheWorld(func() {
		if source := m.Threads.Of(target); source != nil {
			s = dump.Describe(source)
			s.ReadStack(math.MaxInt32)
			s.Keep(t)
		}
	})
	if s == nil {
		return heap.Null.Value(), nil
	}
	b := &batch{t: t}
	var locks []heap.Ref
	for _, held := range slices.DeleteFunc(s.Locks, func(l dump.Lock) bool { return l.Released }) {
		lock, err := t.New(ownedLockClass, "()V")
		if err != nil {
			return heap.Void, err
		}
		fields := t.Fields(lock, ownedLockClass)
		fields.SetInt("depth", int32(held.Depth))
		fields.SetRef("obj", held.Object)
		locks = append(locks, lock)
	}
	name := b.ref(t.NewString(s.Name))
	frames := b.ref(lang.NewStackTrace(t, s.Frames))
	lockArray := b.array(ownedLockClass, locks...)
	snapshot, err := b.construct(snapshotClass, "()V")
	if err == nil { // This decides which loaders and versions the elements print.
		_, err = t.CallStatic("java/lang/StackTraceElement", "of([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;", frames)
	}
	if err != nil {
		return heap.Void, err
	}
	fields := t.Fields(snapshot, snapshotClass)
	fields.SetRef("name", name.Ref())
	fields.SetInt("threadStatus", int32(s.State))
	fields.SetRef("stackTrace", frames.Ref())
	fields.SetRef("locks", lockArray.Ref())
	// The ordinals of ThreadSnapshot.BlockerLockType.
	if ordinal, blocks := map[dump.Wait]int32{dump.Synchronizer: 0, dump.Monitor: 1, dump.Notification: 2, dump.Join: 2}[s.Wait]; blocks {
		fields.SetInt("blockerTypeOrdinal", ordinal)
		fields.SetRef("blockerObject", s.On)
	}
	return snapshot.Value(), nil
}
