package vm

import (
	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/loader"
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
	vm.listeners = append(vm.listeners, observer.Event)
	vm.machine.Uncaught = func(t *interp.Thread, thrown *loader.Thrown) { observer.Uncaught(causes(t, thrown.Ref)) }

	// The launcher prints why it has no main class, and exits.
	var refusal []*throw.Exception
	vm.atHalt = append(vm.atHalt, func() {
		observer.Uncaught(refusal)
		observer.Halt()
	})
	return []native.Table{{Class: launcherHelper, Hooks: []native.Hook{{
		Method: "abort(Ljava/lang/Throwable;Ljava/lang/String;[Ljava/lang/Object;)V",
		Func: func(t *interp.Thread, a interp.Args) (heap.Value, bool, error) {
			refusal = causes(t, a[0].Ref())
			return heap.Void, false, nil
		},
	}}}}
}

// unheard returns the events that no listener needs.
func (vm *VM) unheard() trace.Kinds {
	unheard := ^trace.Kinds(0)
	if vm.observer != nil {
		unheard = vm.observer.Unheard()
	}
	if vm.logs.Wants(config.LogClasses) {
		unheard &^= trace.KindsOf(trace.Load, trace.Unload)
	}
	return unheard
}

// causes describes a Throwable, which may be null, and its causes.
func causes(t *interp.Thread, ref heap.Ref) (chain []*throw.Exception) {
	if ref != heap.Null {
		for thrown := range object.ThrownOf(t.Classes, ref).Chain() {
			chain = append(chain, thrown.Describe())
		}
	}
	return chain
}
