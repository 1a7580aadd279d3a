package vm

import (
	"gojava/internal/config"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/inspect"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
	"gojava/internal/tracker"
)

// An Observer follows a run from outside. It must not run Java code, and Java code cannot tell that it is there.
type Observer interface {
	// Unheard returns the kinds of event that the observer does not need.
	Unheard() trace.Kinds
	// Event is the observer's [trace.Listener].
	Event(e *trace.Event)
	// Start is called before any Java code runs. The other methods, but for Deadlock, may call loaded.
	Start(loaded func() []trace.Party)
	// Uncaught gets an exception that has ended a thread or the launch, and has been printed.
	Uncaught(thrown *trace.Thrown)
	// Logged gets an exception whose stack trace the program is about to print.
	Logged(thrown *trace.Thrown)
	// Rethrown gets an error of class loading that is becoming the cause of an exception of another class.
	Rethrown(cause *trace.Thrown, as throw.Class)
	// Refused gets an InaccessibleObjectException as it is made. The program may yet catch it.
	Refused(thrown *trace.Thrown)
	// Deadlock gets threads that wait for class initialisation, perhaps on a goroutine that is no Java thread.
	Deadlock(d trace.Deadlock)
	// MetaspaceFull is called before the first OutOfMemoryError for want of metaspace, with every thread stopped.
	MetaspaceFull(h *inspect.Heap)
	// Exiting is called once before Halt, with every thread stopped. It comes before the shutdown hooks
	// take the program apart, and before the main thread drops its thread-locals if that is the last.
	Exiting(h *inspect.Heap)
	// Halt is called when the VM ends, with every thread stopped.
	Halt(status int)
}

const inaccessibleObject = "java/lang/reflect/InaccessibleObjectException"

// observe connects the observer, and returns the hooks that it needs.
func (vm *VM) observe() []native.Table {
	observer := vm.observer
	if observer == nil {
		return nil
	}
	observer.Start((&tracker.Roster{Universe: vm.loading.Classes}).Loaded)
	vm.tracker.OnDeadlock(observer.Deadlock)

	// The launcher prints why it has no main class, and exits.
	var refusal *trace.Thrown
	abort := func(t *java.Env, a java.Args) (heap.Value, bool, error) {
		if throwable := a[0].Ref(); throwable != heap.Null {
			refusal = tracker.Describe(t, throwable)
			frames := refusal.Frames()
			refusal.Frames = func() []trace.Frame { return frames }
		}
		return heap.Void, false, nil
	}
	vm.atHalt = append(vm.atHalt, func() {
		if refusal != nil {
			observer.Uncaught(refusal)
		}
		vm.announceExit()
		observer.Halt(vm.status)
	})
	show := func(t *java.Env, a java.Args) (heap.Value, bool, error) {
		throwable := a[0].Ref()
		if tracker.IsLogging(t) {
			observer.Logged(tracker.Describe(t, throwable))
		}
		return heap.Void, false, nil
	}
	// The library prints why it has no boot layer, and the VM ends.
	failBoot := func(t *java.Env, a java.Args) (heap.Value, bool, error) { return abort(t, a[3:]) }
	runHooks := func(t *java.Env, _ java.Args) (heap.Value, bool, error) {
		t.StopTheWorld(vm.announceExit)
		return heap.Void, false, nil
	}
	wrap := func(t *java.Env, a java.Args) (heap.Value, bool, error) {
		wrapper, cause := a[0].Ref(), a[len(a)-1].Ref()
		if tracker.IsRethrow(t.Classes, wrapper, cause) {
			observer.Rethrown(tracker.Describe(t, cause), throw.Class(t.Classes.ClassOf(wrapper).Name))
		}
		return heap.Void, false, nil
	}
	refuse := func(t *java.Env, a java.Args) (heap.Value, bool, error) {
		message := a[1].Ref()
		if message != heap.Null {
			observer.Refused(tracker.DescribeNew(t, throw.New(inaccessibleObject, t.GoString(message))))
		}
		return heap.Void, false, nil
	}
	return []native.Table{
		{Class: inaccessibleObject, Hooks: []native.Hook{{Method: "<init>(Ljava/lang/String;)V", Func: refuse}}},
		{Class: "java/lang/Shutdown", Hooks: []native.Hook{{Method: "runHooks()V", Func: runHooks}}},
		{Class: systemClass, Hooks: []native.Hook{{Method: "logInitException(ZZLjava/lang/String;Ljava/lang/Throwable;)V", Func: failBoot}}},
		{Class: launcherHelper, Hooks: []native.Hook{{Method: "abort(Ljava/lang/Throwable;Ljava/lang/String;[Ljava/lang/Object;)V", Func: abort}}},
		{Class: object.ThrowableClass, Hooks: []native.Hook{
			{Method: "printStackTrace(Ljava/io/PrintStream;)V", Func: show},
			{Method: "printStackTrace(Ljava/io/PrintWriter;)V", Func: show},
			{Method: "getStackTrace()[Ljava/lang/StackTraceElement;", Func: show},
			{Method: "<init>(Ljava/lang/Throwable;)V", Func: wrap},
			{Method: "<init>(Ljava/lang/String;Ljava/lang/Throwable;)V", Func: wrap},
			{Method: "initCause(Ljava/lang/Throwable;)Ljava/lang/Throwable;", Func: wrap},
		}},
	}
}

// announceExit calls the observer's Exiting, unless that has been done. The world is stopped.
func (vm *VM) announceExit() {
	if !vm.announcedExit {
		vm.announcedExit = true
		vm.observer.Exiting(vm.StoppedHeap())
	}
}

// endMain ends the main thread, and with it the program if all other threads are daemons.
func (vm *VM) endMain(main *exec.JavaThread, uncaught error) {
	if counts := vm.threads.Counts(); vm.observer != nil && counts.Live-counts.Daemons == 1 {
		main.StopTheWorld(vm.announceExit)
	}
	main.End(uncaught)
}

// listen connects the observer and the log of classes to the tracker. No Java thread is running.
func (vm *VM) listen() {
	var listeners []trace.Listener
	unheard := ^trace.Kinds(0)
	if vm.observer != nil {
		unheard = vm.observer.Unheard()
	}
	if vm.logs.Wants(config.LogClasses) {
		listeners = append(listeners, vm.logClass)
		unheard &^= trace.KindsOf(trace.Load, trace.Unload)
	}
	if vm.observer != nil {
		listeners = append(listeners, vm.observer.Event)
	}
	if len(listeners) > 0 { // Otherwise events are not even made.
		vm.tracker.Listen(func(e *trace.Event) {
			for _, listen := range listeners {
				listen(e)
			}
		}, unheard)
	}
}

// Uncaught implements [exec.Supervisor].
func (vm *VM) Uncaught(t *java.Env, thrown *object.Thrown) {
	if vm.observer != nil {
		vm.observer.Uncaught(tracker.Describe(t, thrown.Ref))
	}
}
