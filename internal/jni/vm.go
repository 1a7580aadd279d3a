package jni

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys/c"
)

// A Supervisor is what native code needs of the VM as a whole.
type Supervisor interface {
	// CrashedInC reports a fault in C, or its call of FatalError. The thread may be nil. It does not return.
	CrashedInC(t *java.Env, problem string)
	// LibraryLoaded hears of a library that a class has loaded for its loader.
	LibraryLoaded(t *java.Env, path string, from *class.Class)
	// Wrapper returns the method whose name a native method had before agents gave it a prefix, or nil.
	Wrapper(m *class.Method) *class.Method
	// Prefixed returns the native method that a Wrapper wraps, or nil.
	Prefixed(wrapper *class.Method) *class.Method
}

// A Reflector makes the objects of java.lang.reflect.
type Reflector interface {
	Method(t *java.Env, m *class.Method) (heap.Ref, error)
	Field(t *java.Env, f *class.Field) (heap.Ref, error)
}

// A VM is the native interface of one virtual machine. It touches C only once a program does.
type VM struct {
	Supervisor Supervisor
	Reflector  Reflector
	Threads    *exec.Threads
	JDK        JDKLibraries

	starting sync.Once
	errStart error
	halted   atomic.Bool

	// C has pointers to these three. JavaVM* is the address of invocation.
	functions  [slotCount]c.Pointer
	inGo       [slotCount]c.Pointer // The same, without the routines that stay out of Go.
	invocation *[invocationSlots]c.Pointer

	mu            sync.Mutex // Never held across a safepoint.
	envs          map[*Env]struct{}
	globals, weak table
}

// start makes the tables of functions.
func (vm *VM) start() error {
	vm.starting.Do(func() {
		vm.envs = map[*Env]struct{}{}
		vm.invocation = new([invocationSlots]c.Pointer)
		vm.errStart = fill(vm.invocation[:], vm.invocationHandlers())
		if vm.errStart != nil {
			return
		}
		handlers := make([]c.Handler, slotCount)
		for slot, f := range functions() {
			if f != nil {
				handlers[slot] = vm.handler(f)
			}
		}
		vm.errStart = fill(vm.inGo[:], handlers)
		vm.functions = vm.inGo
		for slot, routine := range directRoutines() {
			vm.functions[slot] = routine
		}
		c.CatchFaults(vm.crashed)
	})
	return vm.errStart
}

func fill(table []c.Pointer, handlers []c.Handler) error {
	for slot, handler := range handlers {
		if handler == nil {
			continue
		}
		callback, err := c.NewCallback(handler)
		if err != nil {
			return err
		}
		table[slot] = callback.Address
	}
	return nil
}

// JavaVM returns the JavaVM* that C knows the VM by.
func (vm *VM) JavaVM() c.Pointer { return c.Pointer(unsafe.Pointer(&vm.invocation)) }

// Halt says that Java code will never run again, so that C's exit handlers are refused rather than kept waiting.
func (vm *VM) Halt() { vm.halted.Store(true) }

// Roots reports the objects that C holds. The world is stopped.
func (vm *VM) Roots(visit func(heap.Ref)) {
	vm.mu.Lock()
	defer vm.mu.Unlock()
	for _, ref := range vm.globals.refs {
		visit(ref)
	}
	for e := range vm.envs {
		visit(e.pending)
		for _, ref := range e.locals.refs {
			visit(ref)
		}
		for _, ref := range e.monitors {
			visit(ref)
		}
	}
}

// Sweep clears the weak references to dead objects. The world is stopped.
func (vm *VM) Sweep(live func(heap.Ref) bool) {
	vm.mu.Lock()
	defer vm.mu.Unlock()
	for i, ref := range vm.weak.refs {
		if ref != heap.Null && !live(ref) {
			vm.weak.refs[i] = heap.Null
		}
	}
}
