// Package vm assembles a virtual machine, boots the class library, runs main and shuts down.
package vm

import (
	"cmp"
	"fmt"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"gojava/internal/class"
	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/heap/malloc"
	"gojava/internal/interp"
	"gojava/internal/jdk"
	"gojava/internal/jit"
	"gojava/internal/loader"
	"gojava/internal/natives"
	"gojava/internal/natives/callsite"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/thread"
	"gojava/internal/trace"
	"gojava/internal/vm/logging"
)

const defaultStackSize = 1 << 20

// A VM is one Java virtual machine.
type VM struct {
	config  config.Config
	machine interp.Machine
	host    native.Host

	observer  Observer         // Nil if nobody watches.
	listeners []trace.Listener // Of class loading.
	atHalt    []func()         // Run in order when the VM ends, with every thread stopped.
	halted    chan int         // Gets the exit status.
	mainGroup heap.Ref         // Kept alive by the main thread.

	logs                    *logging.Logs
	initialHeap             int64 // The heap's size before anything was allocated.
	ranOutOfMemory, crashed atomic.Bool
}

// Run runs a program to its end, and returns the exit status. The threads that it started stay
// blocked, so the process should exit. The observer may be nil.
func Run(c config.Config, observer Observer, signals *sys.Signals) int {
	vm := &VM{config: c, observer: observer, halted: make(chan int, 1)}
	vm.host.Started = time.Now()
	vm.host.Signals, vm.host.ReduceSignalUsage = signals, c.ReduceSignalUsage
	main, err := vm.assemble()
	if err == nil {
		err = vm.printFlags()
	}
	if err != nil {
		fmt.Fprintf(os.Stdout, "Error occurred during initialization of VM\n%v\n", err)
		return 1
	}
	if !c.ReduceSignalUsage {
		signals.Set(syscall.SIGQUIT, sys.Action{Handler: vm.dumpThreads})
	}
	for _, sig := range []sys.Signal{syscall.SIGILL, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGSEGV} {
		signals.Set(sig, sys.Action{Handler: vm.abortFor})
	}
	go main.Guard(func() {
		main.Enter()
		vm.halt(main, vm.runMain(main))
	})
	return <-vm.halted
}

// assemble builds the parts, and returns the main thread.
func (vm *VM) assemble() (*interp.Thread, error) {
	c, m := &vm.config, &vm.machine
	if err := vm.openLogs(); err != nil {
		return nil, err
	}
	boot, err := NewBootSource(c)
	if err != nil {
		return nil, err
	}
	m.Registry = thread.NewRegistry()
	m.Heap, err = heap.New(heap.Options{
		Max: int64(c.MaxHeap), Initial: int64(c.InitialHeap), Hooks: collectorHooks{vm}, World: m.Registry, Log: vm.collected,
	})
	if err != nil {
		return nil, err
	}
	vm.initialHeap = cmp.Or(int64(c.InitialHeap), m.Heap.Stats().Total)
	m.Registry.Attach(m.Heap)
	if vm.logs.Wants(config.LogClasses) {
		vm.listeners = append(vm.listeners, vm.logClass)
	}
	hooks := vm.observe()
	m.Tracker.Listen(vm.listener(), vm.unheard())
	m.Loading, err = loader.New(m.Heap, boot, loader.Options{
		Options:    class.Options{Release: jdk.Release(c.JDK.Release), Preview: c.Preview, NoFinalization: c.NoFinalization},
		VerifyBoot: c.Verify == config.VerifyAll, VerifyRest: c.Verify != config.VerifyNone,
		MaxMetaspace: int64(c.MaxMetaspace),
	})
	if err != nil {
		return nil, err
	}
	m.Classes, m.Exhausted = m.Loading.Classes, vm.exhausted
	m.Patched = len(c.BootPrepend)+len(c.BootPath)+len(c.Patches) > 0
	folder, err := workingFolder()
	if err != nil {
		return nil, err
	}
	vm.describeHost(boot, folder)
	m.Binder = natives.NewBinder(append(natives.Tables(&vm.host), hooks...))
	if vm.observer != nil {
		m.WatchLookups()
	}
	m.StackSize = cmp.Or(int64(c.StackSize), defaultStackSize)
	m.TraceDepth = cmp.Or(c.TraceDepth, interp.MaxTraceDepth)
	m.ShowHiddenFrames, m.NoStackTraces = c.ShowHiddenFrames, c.NoStackTraces
	m.Crash, m.Warn = vm.crash, func(message string) { fmt.Fprint(os.Stderr, message) }
	m.Start()
	if c.Execution != config.Interpreted {
		vm.startCompiler()
	}
	vm.host.Properties = vmProperties(c) // They tell whether there is a compiler.
	callsite.Install(&vm.host)
	if c.CPUProfile != nil {
		vm.startSampling(c.CPUProfile)
	}
	main, err := m.NewThread(0)
	if err != nil {
		return nil, err
	}
	return main, main.ReserveKernelThread()
}

// ExecutionInThisBuild returns the mode that asking for e gives.
func ExecutionInThisBuild(e config.Execution) config.Execution {
	if !jit.Supported {
		return config.Interpreted
	}
	return e
}

// startCompiler falls back on interpreting, which runs the same programs.
func (vm *VM) startCompiler() {
	c := &vm.config
	options := jit.Options{Eager: c.Execution == config.Compiled}
	if c.PrintCompilation {
		options.Log = vm.output()
	}
	if err := vm.machine.UseCompiler(options, vm.host.Processors); err != nil {
		c.Execution = config.Interpreted
		if c.PrintCompilation {
			fmt.Fprintf(os.Stdout, "gojava interprets everything: %v\n", err)
		}
	}
}

func (vm *VM) describeHost(boot *BootSource, folder string) {
	c, h := &vm.config, &vm.host
	h.Release, h.JavaHome, h.Machine, h.Image = c.JDK.Release, c.JDK.JavaHome, &vm.machine, boot.Image
	h.VMOptions, h.HelpfulNullMessages, h.DisableExplicitGC = c.VMOptions, c.HelpfulNullMessages, c.DisableExplicitGC
	h.Processors = cmp.Or(c.ActiveProcessors, sys.Processors())
	h.Arena, h.Halt, h.Logs = malloc.New(), vm.halt, &logSwitches{vm, vm.logs.Wants(config.LogClasses)}
	h.Flags = vm.flagSettings
	h.Assertions = c.Assertions
	locale := currentLocale(os.Getenv, os.DirFS("/"))
	h.Encoding, h.Platform = locale.encoding, platformProperties(c, locale, folder)
}

// listener returns nil if nobody listens, so that events are not even made.
func (vm *VM) listener() trace.Listener {
	if len(vm.listeners) == 0 {
		return nil
	}
	return func(e *trace.Event) {
		for _, listen := range vm.listeners {
			listen(e)
		}
	}
}

// halt is the one way out: the end of main, System.exit and signals all come here.
func (vm *VM) halt(t *interp.Thread, status int) {
	t.StopTheWorld(func() {
		vm.finish()
		vm.halted <- status
		select {}
	})
}

// finish needs every thread to be stopped.
func (vm *VM) finish() {
	for _, finish := range vm.atHalt {
		finish()
	}
}

func (vm *VM) exhausted(t *interp.Thread, message string) {
	vm.outOfMemory(t, message)
}

// collectorHooks are the VM as the collector sees it.
type collectorHooks struct{ vm *VM }

func (h collectorHooks) Roots(visit func(heap.Ref)) {
	h.vm.machine.Classes.Roots(visit)
	h.vm.machine.Roots(visit)
	h.vm.host.Pending.Roots(visit)
}

func (h collectorHooks) Sweep(live func(heap.Ref) bool, full bool) {
	for _, c := range h.vm.machine.Loading.Sweep(live, full) {
		h.vm.machine.Unloaded(c)
	}
}

func (h collectorHooks) Pending(references []heap.Ref) { h.vm.host.Pending.Add(references) }
