package vm

import (
	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// An Observer follows a run from outside. It must not run Java code, and Java code cannot tell that it is there.
type Observer interface {
	// Unheard returns the events that it can do without.
	Unheard() trace.Kinds
	// Event is its [trace.Listener].
	Event(e *trace.Event)
	// Uncaught gets an exception, and then its causes, that has ended a thread or the launch and has been printed.
	Uncaught(chain []*throw.Exception)
	// Halt is called when the VM ends, with every thread stopped.
	Halt()
}

// observe connects the observer, and returns the hooks that it needs.
func (vm *VM) observe() []native.Table {
	observer := vm.observer
	if observer == nil {
		return nil
	}

	// The launcher prints why it has no main class, and exits.
	var refusal []*throw.Exception
	vm.atHalt = append(vm.atHalt, func() {
		observer.Uncaught(refusal)
		observer.Halt()
	})
	return []native.Table{{Class: launcherHelper, Hooks: []native.Hook{{
		Method: "abort(Ljava/lang/Throwable;Ljava/lang/String;[Ljava/lang/Object;)V",
		Func: func(t *java.Env, a java.Args) (heap.Value, bool, error) {
			refusal = causes(t, a[0].Ref())
			return heap.Void, false, nil
		},
	}}}}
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
		vm.observer.Uncaught(causes(t, thrown.Ref))
	}
}

// causes describes a Throwable, which may be null, and its causes.
func causes(t *java.Env, ref heap.Ref) (chain []*throw.Exception) {
	if ref != heap.Null {
		for thrown := range object.ThrownOf(t.Classes, ref).Chain() {
			chain = append(chain, thrown.Describe())
		}
	}
	return chain
}
