package dump

import (
	"fmt"
	"strings"

	"gojava/internal/class"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/thread"
)

// A report is a thread dump being written. It keeps to HotSpot's form, for the tools that read that.
type report struct {
	strings.Builder
	classes *class.Universe
}

// Text returns every thread's stack and locks, and then any deadlocks. The world must be stopped.
// The ownable synchronizers, by the Thread object that holds them, are listed unless the map is nil.
func Text(threads *exec.Threads, classes *class.Universe, synchronizers map[heap.Ref][]heap.Ref) string {
	r := &report{classes: classes}
	all := Threads(threads)
	for _, t := range all {
		t.ReadStack(interp.MaxTraceDepth)
		r.thread(t)
		if synchronizers != nil {
			r.synchronizers(synchronizers[t.Object])
		}
	}
	r.deadlocks(Deadlocks(all, Monitor, Synchronizer, Join, Initialization))
	return r.String()
}

func (r *report) synchronizers(owned []heap.Ref) {
	r.line("   Locked ownable synchronizers:")
	if len(owned) == 0 {
		r.line("\t- None")
	}
	for _, ref := range owned {
		r.line("\t- %s", r.object(ref))
	}
	r.line("")
}

func (r *report) line(format string, args ...any) { fmt.Fprintf(r, format+"\n", args...) }

func (r *report) thread(t *Thread) {
	kind := ""
	if t.Virtual {
		kind = " virtual"
	} else if t.Daemon {
		kind = " daemon"
	}
	r.line("%q #%d%s prio=%d %s", t.Name, t.ID, kind, t.Priority, activity(t))
	r.line("   java.lang.Thread.State: %v", t.State)
	r.stack(t)
	r.line("")
}

func activity(t *Thread) string {
	switch {
	case t.Wait == Monitor:
		return "waiting for monitor entry"
	case t.Wait == Notification, t.Wait == Join:
		return "in Object.wait()"
	case t.Wait == Initialization:
		return "waiting for class initialization"
	case t.State == thread.Runnable:
		return "runnable"
	}
	return "waiting on condition"
}

func (r *report) stack(t *Thread) {
	locks := t.Locks
	for depth, frame := range t.Frames {
		r.line("\tat %v", frame)
		if depth == 0 {
			r.wait(t)
		}
		for ; len(locks) > 0 && locks[0].Depth == depth; locks = locks[1:] {
			r.line("\t- locked %s", r.object(locks[0].Object))
		}
	}
	if len(t.Frames) == 0 { // The main thread can wait for its class before it has a frame.
		r.wait(t)
	}
}

func (r *report) wait(t *Thread) {
	switch t.Wait {
	case NoWait:
	case Monitor:
		r.line("\t- waiting to lock %s", r.object(t.On))
	case Notification, Join:
		r.line("\t- waiting on %s", r.object(t.On))
	case Synchronizer:
		r.line("\t- parking to wait for  %s", r.object(t.On))
	case Initialization:
		by := ""
		if t.Holder != nil {
			by = fmt.Sprintf(", which %q is initializing", t.Holder.Name)
		}
		r.line("\t- waiting on the Class initialization monitor for %v%s", r.classes.Mirrored(t.On), by)
	}
}

func (r *report) object(ref heap.Ref) string {
	c := r.classes.ClassOf(ref)
	kind := c.String()
	if c == r.classes.Known.Class {
		kind += " for " + r.classes.Mirrored(ref).String()
	}
	return fmt.Sprintf("<0x%016x> (a %s)", uint64(ref)<<heap.RefShift, kind)
}

func (r *report) deadlocks(cycles [][]*Thread) {
	for _, cycle := range cycles {
		r.line("Found one Java-level deadlock:\n=============================")
		for _, t := range cycle {
			r.line("%q:\n  %s\n", t.Name, r.dependency(t))
		}
		r.line("Java stack information for the threads listed above:\n===================================================")
		for _, t := range cycle {
			r.line("%q:", t.Name)
			r.stack(t)
		}
		r.line("")
	}
	if len(cycles) == 1 {
		r.line("Found 1 deadlock.\n")
	} else if len(cycles) > 1 {
		r.line("Found %d deadlocks.\n", len(cycles))
	}
}

func (r *report) dependency(t *Thread) string {
	switch t.Wait {
	case Initialization:
		return fmt.Sprintf("waiting for the initialization of class %v,\n  which is being run by %q", r.classes.Mirrored(t.On), t.Holder.Name)
	case Join:
		return fmt.Sprintf("waiting for the end of thread %q", t.Holder.Name)
	case Synchronizer:
		return fmt.Sprintf("waiting for ownable synchronizer %s,\n  which is held by %q", r.object(t.On), t.Holder.Name)
	default:
		return fmt.Sprintf("waiting to lock monitor %s,\n  which is held by %q", r.object(t.On), t.Holder.Name)
	}
}
