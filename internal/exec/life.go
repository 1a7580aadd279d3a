package exec

import (
	"runtime/debug"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/object"
	"gojava/internal/throw"
)

// A JavaThread is an interpreter on a goroutine of its own, and what the VM knows of its Thread object.
type JavaThread struct {
	*interp.Interpreter
	threads *Threads
	daemon  bool
	begun   bool // Whether a virtual thread has ever been mounted.
	serial  int64
}

// New returns a thread with no frames and no Thread object, not yet in Java state. A stack size
// that is not positive stands for the default.
func (ts *Threads) New(stackSize int64) (*JavaThread, error) {
	if stackSize <= 0 {
		stackSize = ts.stackSize
	}
	interpreter, err := ts.machine.NewInterpreter(stackSize)
	if err != nil {
		return nil, err
	}
	return &JavaThread{Interpreter: interpreter, threads: ts}, nil
}

// IsDaemon reports whether the VM can exit while the thread runs.
func (t *JavaThread) IsDaemon() bool { return t.daemon }

// StackTrace returns the frames that a stack trace shows, innermost first, and never nil. Another
// thread may ask only while the world is stopped.
func (t *JavaThread) StackTrace() []class.Frame {
	frames := []class.Frame{}
	for frame := range t.Frames() {
		if len(frames) == t.Machine.TraceDepth {
			break
		}
		if !t.Hides(frame.Method) {
			frames = append(frames, frame)
		}
	}
	return frames
}

// Settings returns the fields of a Thread object that JDK 21 moved to a holder: its priority,
// daemon flag, stack size, group and status.
func Settings(u *class.Universe, ref heap.Ref) (holder heap.Ref, fields object.Fields) {
	fields = object.FieldsOf(u, ref, object.ThreadClass)
	if fields.Has("holder") && fields.Ref("holder") != heap.Null {
		holder = fields.Ref("holder")
		return holder, object.FieldsOf(u, holder, "java/lang/Thread$FieldHolder")
	}
	return ref, fields
}

// Attach gives a thread that Go started a Thread object. The constructor asks for the current
// thread and its priority, so the object becomes the current thread before its constructor runs.
func (t *JavaThread) Attach(group heap.Ref, name string, daemon bool) error {
	const normalPriority = 5
	c, err := t.InitializedClass(object.ThreadClass)
	if err != nil {
		return err
	}
	self, err := t.Allocate(c)
	if err != nil {
		return err
	}
	text, err := t.NewString(name)
	if err != nil {
		return err
	}
	t.Self = self
	if fields := t.Fields(self, object.ThreadClass); fields.Has("priority") {
		fields.SetInt("priority", normalPriority)
	}
	constructor := c.DeclaredMethod(classfile.InstanceInit, "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
	if name == "" { // The library then numbers the thread.
		constructor, text = c.DeclaredMethod(classfile.InstanceInit, "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"), heap.Null
	}
	if _, err := t.Call(constructor, self.Value(), group.Value(), text.Value()); err != nil {
		return err
	}
	_, settings := Settings(t.Classes, self)
	settings.SetBool("daemon", daemon)
	t.adopt(self)
	isMain := t.serial == 1 // The library adds that one itself.
	if add := t.Classes.ClassOf(group).DeclaredMethod("add", "(Ljava/lang/Thread;)V"); add != nil && !isMain {
		_, err = t.Call(add, group.Value(), self.Value())
	}
	return err
}

// adopt makes a constructed Thread object the thread's own, and alive.
func (t *JavaThread) adopt(self heap.Ref) {
	holder, settings := Settings(t.Classes, self)
	t.Self = self
	t.daemon = settings.Bool("daemon")
	t.UseStatusField(heap.Field[int32](t.Heap, holder, settings.Offset("threadStatus")))
	if fields := object.FieldsOf(t.Classes, self, object.ThreadClass); fields.Has("interrupted") {
		t.UseInterruptFlag(t.Heap.Pointer(self, fields.Offset("interrupted")))
	}
	t.threads.add(t)
}

// IsVirtual reports whether a Thread object is that of a virtual thread.
func IsVirtual(u *class.Universe, ref heap.Ref) bool {
	return u.ClassOf(ref).Ancestor("java/lang/BaseVirtualThread") != nil
}

var cannotStart = jdk.Wording{
	{Since: 9, Class: throw.OutOfMemoryError, Text: "unable to create native thread: possibly out of memory or process/resource limits reached"},
	{Since: 8, Class: throw.OutOfMemoryError, Text: "unable to create new native thread"},
}

// Start is Thread.start0: it runs the run method of a Thread object on a new thread.
func (ts *Threads) Start(caller *java.Env, ref heap.Ref) error {
	_, settings := Settings(caller.Classes, ref)
	if settings.Int("threadStatus") != 0 {
		return throw.New(throw.IllegalThreadStateException, "")
	}
	if IsVirtual(caller.Classes, ref) {
		return ts.startVirtual(caller, ref)
	}
	t, err := ts.New(settings.Long("stackSize"))
	if err == nil {
		caller.Blocking(func() {
			if err = t.ReserveKernelThread(); err != nil {
				t.Exit()
			}
		})
	}
	if err != nil {
		return cannotStart.New(caller.Classes.Release, nil)
	}
	t.adopt(ref)
	ts.Registry.Start(func() {
		t.Guard(func() {
			t.Enter()
			t.announce()
			_, err := t.CallVirtual(ref, "run()V")
			t.finish(err)
		})
	})
	return nil
}

// announce tells the debugger, if any, that the thread has started.
func (t *JavaThread) announce() {
	if d := t.Machine.Debugger; d != nil {
		d.Started(t.Interpreter)
	}
}

// finish is all that follows the end of a thread's run method.
func (t *JavaThread) finish(uncaught error) {
	t.End(uncaught)
	if t.CSide != nil {
		t.CSide.ThreadEnded()
	}
	t.Exit()
}

// Guard runs the whole of a thread's work, and reports a Go panic or memory fault in it as a crash.
func (t *JavaThread) Guard(work func()) {
	debug.SetPanicOnFault(true)
	defer func() {
		if problem := recover(); problem != nil {
			t.threads.Supervisor.Crashed(&t.Env, problem)
		}
	}()
	work()
}

// Stop is Thread.stop0: it makes the thread throw an exception, and interrupts it in case it waits.
// The world is stopped.
func (t *JavaThread) Stop(caller *java.Env, exception heap.Ref) {
	t.RequestException(exception)
	if caller != &t.Env {
		t.InterruptForVM()
	}
}

// InterruptForVM is Thread.interrupt without its Java code, which sets the flag on some releases.
func (t *JavaThread) InterruptForVM() {
	if fields := object.FieldsOf(t.Classes, t.Self, object.ThreadClass); fields.Has("interrupted") {
		fields.SetBool("interrupted", true)
	}
	t.Interrupt()
}

// End reports the uncaught exception, if any, and ends the life of the Thread object.
func (t *JavaThread) End(uncaught error) {
	base := t.Classes.ClassOf(t.Self).Ancestor(object.ThreadClass)
	if uncaught != nil {
		thrown := t.Throwable(uncaught)
		if _, err := t.Call(base.DeclaredMethod("dispatchUncaughtException", "(Ljava/lang/Throwable;)V"), t.Self.Value(), thrown.Ref.Value()); err != nil {
			t.threads.Supervisor.Warn("\nException: " + t.Throwable(err).Class.String() + " thrown from the UncaughtExceptionHandler in thread \"" + t.Name() + "\"\n")
		}
		t.threads.Supervisor.Uncaught(&t.Env, thrown)
	}
	if d := t.Machine.Debugger; d != nil {
		d.Ending(t.Interpreter)
	}
	if exit := base.DeclaredMethod("exit", "()V"); exit != nil {
		_, _ = t.Call(exit, t.Self.Value()) // Nobody is left to tell.
	}
	t.Lock(t.Self)
	t.Terminate()
	t.threads.remove(t)
	_ = t.NotifyAll(t.Self) // Neither can fail in the owner.
	_ = t.Unlock(t.Self)
}
