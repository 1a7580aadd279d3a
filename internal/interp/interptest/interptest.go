// Package interptest interprets assembled classes in tests that have no JDK. Package loadertest has
// the syntax of their declarations, and the library.
package interptest

import (
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/intrinsic"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
	"gojava/internal/tracker"
)

// A VM has one thread, and no compiler.
type VM struct {
	*interp.Interpreter
	App     *class.Loader
	Natives Natives

	test testing.TB
}

// Natives are the bodies of native methods, by name.
type Natives map[string]java.Native

// Native implements [interp.Binder].
func (n Natives) Native(m *class.Method) java.Native { return n[m.Name] }

// Hook implements [interp.Binder]. Object's constructor has one, as in a real VM, which here does nothing.
func (Natives) Hook(m *class.Method) java.Hook {
	if m.Class.Name != classfile.ObjectClass || m.Name != classfile.InstanceInit {
		return nil
	}
	return func(*java.Env, java.Args) (heap.Value, bool, error) { return heap.Void, false, nil }
}

// New returns a VM of release 17 whose application loader finds some declared classes.
func New(t testing.TB, declarations ...string) *VM {
	t.Helper()
	const release = 17
	system := loadertest.NewSystem(t, release)
	vm := &VM{App: system.PathLoader(t, declarations...), Natives: Natives{}, test: t}
	machine := interp.NewMachine(interp.Options{
		Loading: system.System, Registry: system.Registry, Tracker: new(tracker.Tracker), Binder: vm.Natives,
		Intrinsics: intrinsic.NewTable(release, false), TraceDepth: interp.MaxTraceDepth,
	})
	system.MoreRoots = machine.Roots
	var err error
	vm.Interpreter, err = machine.NewInterpreter(0)
	loadertest.Must(t, err)
	vm.Enter()
	t.Cleanup(vm.Exit)
	loadertest.Must(t, vm.Bootstrap())
	return vm
}

// Class returns one of the application's classes, which must load.
func (vm *VM) Class(name string) *class.Class {
	vm.test.Helper()
	c, err := vm.Require(vm.App, name, loader.Why{})
	loadertest.Must(vm.test, err)
	return c
}

// Main initialises the class Main, and calls its first method.
func (vm *VM) Main(args ...heap.Value) (heap.Value, error) {
	vm.test.Helper()
	main := vm.Class("Main")
	if err := vm.Initialize(main, loader.Why{}); err != nil {
		return heap.Void, err
	}
	return vm.Call(&main.Methods[0], args...)
}
