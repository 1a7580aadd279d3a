// Package dump takes snapshots of the Java threads, finds their deadlocks, and words a thread dump.
//
// A snapshot is taken with the world stopped. Its references and classes are safe to use only until
// the world goes on, unless [Thread.Keep] roots them.
package dump

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/object"
	"gojava/internal/thread"
)

const (
	threadClass       = "java/lang/Thread"
	synchronizerClass = "java/util/concurrent/locks/AbstractOwnableSynchronizer"
)

// A Wait is the kind of thing that holds a thread up.
type Wait uint8

// The kinds of wait.
const (
	NoWait         Wait = iota
	Monitor             // To enter a monitor, or to enter it again after Object.wait.
	Synchronizer        // Parked, with a blocker such as a ReentrantLock.
	Notification        // In Object.wait.
	Join                // In Thread.join, without a timeout.
	Initialization      // For another thread to initialise a class (JVMS §5.5, step 2).
)

// A Thread is one thread at one moment.
type Thread struct {
	Object          heap.Ref // The java.lang.Thread.
	ID              int64
	Name            string
	Priority        int32
	Daemon, Virtual bool
	State           thread.State
	InNative        bool
	Suspended       bool
	Blocked, Waited int64 // How often it has.
	Delays          thread.Delays
	Allocated       int64 // In bytes.

	Wait   Wait
	On     heap.Ref // The object, or the Class object, that it waits for.
	Holder *Thread  // The thread that has that, or is that, if any.

	Frames []class.Frame // Innermost first, without the hidden ones.
	Locks  []Lock

	source *exec.JavaThread
}

// A Lock is a monitor that a thread has entered.
type Lock struct {
	Object   heap.Ref
	Depth    int  // The index of the frame that entered it.
	Released bool // For the length of an Object.wait.
}

// Threads returns the live threads, oldest first, without their stacks. The world must be stopped.
func Threads(threads *exec.Threads) []*Thread {
	var all []*Thread
	byThread, byObject := map[*thread.Thread]*Thread{}, map[heap.Ref]*Thread{}
	for _, source := range threads.All() {
		t := Describe(source)
		all = append(all, t)
		byThread[source.Thread] = t
		byObject[t.Object] = t
	}
	for _, t := range all {
		switch t.Wait {
		case NoWait:
		case Monitor, Notification:
			t.Holder = byThread[threads.Registry.Owner(t.On)]
		case Join:
			t.Holder = byObject[t.On]
		case Synchronizer:
			t.Holder = byObject[SynchronizerOwner(t.source.Classes, t.On)]
		case Initialization:
			if initializer := t.source.Classes.Mirrored(t.On).Initializer(); initializer != nil {
				t.Holder = byThread[initializer]
			}
		}
	}
	return all
}

// SynchronizerOwner returns the Thread object that holds an ownable synchronizer, and null for a
// free one or any other object.
func SynchronizerOwner(u *class.Universe, ref heap.Ref) heap.Ref {
	// That class extends Object, so it is at depth 1 in its subclasses.
	if base := u.ClassOf(ref).Display[1]; base == nil || base.Name != synchronizerClass {
		return heap.Null
	}
	return object.FieldsOf(u, ref, synchronizerClass).Ref("exclusiveOwnerThread")
}

// Describe returns one thread, without its stack or Holder. The world must be stopped.
func Describe(source *exec.JavaThread) *Thread {
	fields := object.FieldsOf(source.Classes, source.Self, threadClass)
	_, settings := exec.Settings(source.Classes, source.Self)
	t := &Thread{
		Object: source.Self, ID: fields.Long("tid"), Name: source.Name(), Priority: settings.Int("priority"),
		Daemon: source.IsDaemon(), Virtual: source.IsVirtual(), State: source.State(),
		Blocked: source.BlockedCount(), Waited: source.WaitedCount(), Delays: source.Delays(),
		Allocated: source.Allocated(), Suspended: source.IsSuspended(), source: source,
	}
	for frame := range source.Frames() {
		t.InNative = frame.Method.IsNative()
		break
	}
	switch c := source.Awaiting.Load(); {
	case c != nil:
		t.Wait, t.On = Initialization, c.Mirror
	case t.State == thread.Blocked:
		t.Wait, t.On = Monitor, source.WaitingFor()
	case t.State == thread.Waiting && isJoining(source):
		t.Wait, t.On = Join, source.WaitingFor()
	case t.State == thread.Waiting, t.State == thread.TimedWaiting:
		t.Wait, t.On = Notification, source.WaitingFor()
	case t.State == thread.Parked, t.State == thread.TimedParked:
		t.Wait, t.On = Synchronizer, fields.Ref("parkBlocker")
	}
	if t.On == heap.Null {
		t.Wait = NoWait
	}
	return t
}

func isJoining(t *exec.JavaThread) bool {
	for frame := range t.Frames() {
		if m := frame.Method; m.Class != t.Classes.Known.Object {
			return m.Class.Name == threadClass && m.Name == "join"
		}
	}
	return false
}

// ResetDelays counts the thread's delays afresh. The world must still be stopped.
func (t *Thread) ResetDelays() { t.source.ResetDelays() }

// ReadStack fills in at most so many Frames, and their Locks. The world must still be stopped.
func (t *Thread) ReadStack(depth int) {
	t.Frames, t.Locks = nil, nil
	registry := t.source.Machine.Registry
	for frame, objects := range t.source.FramesAndLocks() {
		if len(t.Frames) == depth {
			break
		}
		for _, ref := range objects {
			owned := registry.Owner(ref) == t.source.Thread
			if owned || ref == t.On && (t.Wait == Notification || t.Wait == Join) {
				t.Locks = append(t.Locks, Lock{ref, len(t.Frames), !owned})
			}
		}
		if !t.source.Hides(frame.Method) {
			t.Frames = append(t.Frames, frame)
		}
	}
}

// Keep roots all that the snapshot refers to on the thread that took it.
func (t *Thread) Keep(on *java.Env) {
	on.Keep(t.Object)
	on.Keep(t.On)
	if t.Holder != nil {
		on.Keep(t.Holder.Object)
	}
	for _, frame := range t.Frames {
		on.Keep(frame.Method.Class.Mirror)
	}
	for _, lock := range t.Locks {
		on.Keep(lock.Object)
	}
}

// Deadlocks returns the cycles of threads that wait for one another in the given ways.
func Deadlocks(threads []*Thread, ways ...Wait) (cycles [][]*Thread) {
	seen := make(map[*Thread]bool, len(threads))
	for _, t := range threads {
		var path []*Thread
		for ; t != nil && !seen[t] && slices.Contains(ways, t.Wait); t = t.Holder {
			seen[t] = true
			path = append(path, t)
		}
		if start := slices.Index(path, t); start >= 0 {
			cycles = append(cycles, path[start:])
		}
	}
	return cycles
}
