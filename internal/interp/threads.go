package interp

import (
	"runtime/debug"
	"slices"
	"sync"

	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/object"
	"gojava/internal/throw"
)

const threadClass = "java/lang/Thread"

// threads are those that have a Thread object and have not ended.
type threads struct {
	mu       sync.Mutex
	byObject map[heap.Ref]*Thread
	ended    sync.Cond // Signalled when a thread ends.
	counts   ThreadCounts
	adopted  int64
}

// ThreadCounts are the numbers of platform threads, which the management beans show.
type ThreadCounts struct {
	Live, Daemons, Peak int
	Started             int64
}

func (ts *threads) init() {
	ts.byObject, ts.ended.L = map[heap.Ref]*Thread{}, &ts.mu
}

// ThreadOf returns the thread of a Thread object, or nil if it has not started or has ended.
func (ts *threads) ThreadOf(ref heap.Ref) *Thread {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.byObject[ref]
}

// Threads returns the live threads, oldest first.
func (ts *threads) Threads() []*Thread {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	all := make([]*Thread, 0, len(ts.byObject))
	for _, t := range ts.byObject {
		all = append(all, t)
	}
	slices.SortFunc(all, func(a, b *Thread) int { return int(a.serial - b.serial) })
	return all
}

// ThreadCounts returns the counts, after starting the peak afresh if asked to.
func (ts *threads) ThreadCounts(resetPeak bool) ThreadCounts {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if resetPeak {
		ts.counts.Peak = ts.counts.Live
	}
	return ts.counts
}

// count notes that a thread has started (1) or ended (-1). Virtual threads are daemons, so leaving
// them out does not change when the VM exits.
func (ts *threads) count(t *Thread, change int) {
	if t.virtual {
		return
	}
	c := &ts.counts
	c.Started += int64(max(change, 0))
	c.Live += change
	c.Peak = max(c.Peak, c.Live)
	if t.daemon {
		c.Daemons += change
	}
}

// Settings returns the fields of a Thread object that JDK 21 moved to a holder: its priority,
// daemon flag, stack size, group and status.
func (t *Thread) Settings(ref heap.Ref) (holder heap.Ref, fields loader.Object) {
	fields = object.FieldsOf(t.Classes, ref, threadClass)
	if fields.Has("holder") && fields.Ref("holder") != heap.Null {
		holder = fields.Ref("holder")
		return holder, object.FieldsOf(t.Classes, holder, "java/lang/Thread$FieldHolder")
	}
	return ref, fields
}

// Attach gives a thread that Go started a Thread object. The constructor asks for the current
// thread and its priority, so the object is that before it is constructed.
func (t *Thread) Attach(group heap.Ref, name string, daemon bool) error {
	const normalPriority = 5
	c, err := t.InitializedClass(threadClass)
	if err != nil {
		return err
	}
	ref, err := t.Allocate(c)
	if err != nil {
		return err
	}
	text, err := t.NewString(name)
	if err != nil {
		return err
	}
	t.Self = ref
	if fields := t.Object(ref, threadClass); fields.Has("priority") {
		fields.SetInt("priority", normalPriority)
	}
	constructor := c.DeclaredMethod("<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
	if _, err := t.Call(constructor, ref.Value(), group.Value(), text.Value()); err != nil {
		return err
	}
	_, settings := t.Settings(ref)
	settings.SetBool("daemon", daemon)
	t.adopt(ref)
	isMain := t.serial == 1 // The library adds that one itself.
	if add := t.Classes.ClassOf(group).DeclaredMethod("add", "(Ljava/lang/Thread;)V"); add != nil && !isMain {
		_, err = t.Call(add, group.Value(), ref.Value())
	}
	return err
}

// adopt makes a constructed Thread object the thread's own, and alive.
func (t *Thread) adopt(ref heap.Ref) {
	t.Self = ref
	holder, settings := t.Settings(ref)
	t.daemon = settings.Bool("daemon")
	t.virtual = t.isVirtualThread(ref)
	t.UseStatusField(heap.Field[int32](t.Heap, holder, settings.Offset("threadStatus")))
	fields := object.FieldsOf(t.Classes, ref, threadClass)
	if fields.Has("interrupted") {
		t.UseInterruptFlag(t.Heap.Pointer(ref, fields.Offset("interrupted")))
	}

	ts := &t.Machine.threads
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.byObject[ref] = t
	ts.count(t, 1)
	ts.adopted++
	t.serial = ts.adopted
	fields.SetLong("eetop", t.serial) // Not zero while the thread is alive.
}

// StartThread is Thread.start0: it runs the object's run method on a new thread.
func (t *Thread) StartThread(ref heap.Ref) error {
	_, settings := t.Settings(ref)
	if settings.Int("threadStatus") != 0 {
		return throw.New(throw.IllegalThreadStateException, "")
	}
	started, err := t.Machine.NewThread(settings.Long("stackSize"))
	if err != nil {
		return t.cannotStart()
	}
	if !t.isVirtualThread(ref) { // Under java, a limit on processes does not count those.
		t.Blocking(func() { err = started.ReserveKernelThread() })
		if err != nil {
			t.Blocking(started.Exit)
			return t.cannotStart()
		}
	}
	started.adopt(ref)
	t.Machine.Registry.Start(func() {
		started.Guard(func() {
			started.Enter()
			_, err := started.CallVirtual(ref, "run()V")
			started.End(err)
			started.Exit()
		})
	})
	return nil
}

func (t *Thread) cannotStart() error {
	if t.Classes.Release == 8 {
		return throw.New(throw.OutOfMemoryError, "unable to create new native thread")
	}
	return throw.New(throw.OutOfMemoryError, "unable to create native thread: possibly out of memory or process/resource limits reached")
}

func (t *Thread) isVirtualThread(ref heap.Ref) bool {
	return t.Classes.ClassOf(ref).Ancestor("java/lang/BaseVirtualThread") != nil
}

// Guard runs the whole of a thread's work, and reports a Go panic or memory fault in it as a crash.
func (t *Thread) Guard(work func()) {
	debug.SetPanicOnFault(true)
	defer func() {
		if problem := recover(); problem != nil {
			t.Machine.Crash(t, problem)
		}
	}()
	work()
}

// End reports the uncaught exception, if any, and ends the life of the Thread object (JLS §11.3).
func (t *Thread) End(uncaught error) {
	ref := t.Self
	if uncaught != nil {
		t.dispatchUncaught(t.Throwable(uncaught))
	}
	if exit := t.Classes.ClassOf(ref).Ancestor(threadClass).DeclaredMethod("exit", "()V"); exit != nil {
		_, _ = t.Call(exit, ref.Value()) // Nobody is left to tell.
	}
	t.Lock(ref)
	t.Terminate()
	object.FieldsOf(t.Classes, ref, threadClass).SetLong("eetop", 0)
	t.Machine.remove(t)
	_ = t.NotifyAll(ref) // Neither can fail in the owner.
	_ = t.Unlock(ref)
}

func (t *Thread) dispatchUncaught(uncaught *loader.Thrown) {
	dispatch := t.Classes.ClassOf(t.Self).Ancestor(threadClass).DeclaredMethod("dispatchUncaughtException", "(Ljava/lang/Throwable;)V")
	if _, err := t.Call(dispatch, t.Self.Value(), uncaught.Ref.Value()); err != nil {
		t.Machine.Warn("\nException: " + t.Throwable(err).Class.String() + " thrown from the UncaughtExceptionHandler in thread \"" + t.Name() + "\"\n")
	}
	if t.Machine.Uncaught != nil {
		t.Machine.Uncaught(t, uncaught)
	}
}

func (ts *threads) remove(t *Thread) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	delete(ts.byObject, t.Self)
	ts.count(t, -1)
	ts.ended.Broadcast()
}

// AwaitOthers waits until every other thread is a daemon. attached says whether this one counts as live.
func (t *Thread) AwaitOthers(attached bool) {
	own := 0
	if attached {
		own = 1
	}
	ts := &t.Machine.threads
	t.Blocking(func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		for ts.counts.Live-ts.counts.Daemons > own {
			ts.ended.Wait()
		}
	})
}

// IsDaemon reports whether the VM can exit while the thread runs.
func (t *Thread) IsDaemon() bool { return t.daemon }

// IsVirtual reports whether the thread is a virtual thread.
func (t *Thread) IsVirtual() bool { return t.virtual }
