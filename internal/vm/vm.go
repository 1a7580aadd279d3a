// Package vm assembles a virtual machine, boots the class library, runs main and shuts down.
package vm

import (
	"cmp"
	"fmt"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"gojava/internal/callsite"
	"gojava/internal/class"
	"gojava/internal/config"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/heap/malloc"
	"gojava/internal/interp"
	"gojava/internal/intrinsic"
	"gojava/internal/java"
	"gojava/internal/jit"
	"gojava/internal/loader"
	"gojava/internal/natives"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/thread"
	"gojava/internal/tracker"
	"gojava/internal/vm/logging"
)

const defaultStackSize = 1 << 20

// A VM is one Java virtual machine.
type VM struct {
	config   config.Config
	loading  *loader.System
	tracker  tracker.Tracker
	machine  *interp.Machine
	compiler *jit.Compiler // Nil if all is interpreted.
	threads  *exec.Threads
	host     native.Host

	observer  Observer // Nil if nobody watches.
	atHalt    []func() // Run in order when the VM ends, with every thread stopped.
	halted    chan int // Gets the exit status.
	status    int      // What Halt was given.
	mainGroup heap.Ref // Kept alive by the main thread.

	logs                    *logging.Logs
	initialHeap             int64 // The heap's size before anything was allocated.
	ranOutOfMemory, crashed atomic.Bool
	announcedExit           bool // See announceExit.
	ranOutOfMetaspace       atomic.Bool
}

// Run runs a program to its end, and returns the exit status. The threads that it started stay
// blocked, so the process should exit. The observer may be nil.
func Run(c config.Config, observer Observer, signals *sys.Signals) int {
	vm := &VM{config: c, observer: observer, halted: make(chan int, 1)}
	vm.host.Started = time.Now()
	vm.host.Signals = signals
	vm.host.ReduceSignalUsage = c.ReduceSignalUsage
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
		vm.Halt(&main.Env, vm.runMain(main))
	})
	return <-vm.halted
}

// assemble builds the parts, from the heap up, and returns the main thread.
func (vm *VM) assemble() (*exec.JavaThread, error) {
	c := &vm.config
	if err := vm.openLogs(); err != nil {
		return nil, err
	}
	boot, err := NewBootSource(c)
	if err != nil {
		return nil, err
	}
	registry := thread.NewRegistry()
	h, err := heap.New(heap.Options{
		Max: int64(c.MaxHeap), Initial: int64(c.InitialHeap), Hooks: collectorHooks{vm}, World: registry, Log: vm.collected,
	})
	if err != nil {
		return nil, err
	}
	vm.initialHeap = cmp.Or(int64(c.InitialHeap), h.Stats().Total)
	registry.Attach(h)
	vm.loading, err = loader.New(h, boot, loader.Options{
		Options:    class.Options{Release: c.JDK.Release, Preview: c.Preview, NoFinalization: c.NoFinalization},
		VerifyBoot: c.Verify == config.VerifyAll, VerifyRest: c.Verify != config.VerifyNone,
		MaxMetaspace: int64(c.MaxMetaspace),
	})
	if err != nil {
		return nil, err
	}
	vm.listen()
	if err := vm.describeHost(boot); err != nil {
		return nil, err
	}
	isPatched := len(c.BootPrepend)+len(c.BootPath)+len(c.Patches) > 0
	intrinsics := intrinsic.NewTable(vm.loading.Classes.Release, isPatched)
	vm.machine = interp.NewMachine(interp.Options{
		Loading: vm.loading, Registry: registry, Tracker: &vm.tracker, Exhaustion: vm, Linker: vm.linker(),
		Binder:     natives.NewBinder(append(natives.Tables(&vm.host), vm.observe()...)),
		Intrinsics: intrinsics, Compiler: vm.startCompiler(registry, intrinsics), WatchLoadClass: vm.observer != nil,
		TraceDepth: cmp.Or(c.TraceDepth, interp.MaxTraceDepth), ShowHiddenFrames: c.ShowHiddenFrames, NoStackTraces: c.NoStackTraces,
	})
	vm.threads = exec.NewThreads(vm.machine, vm, vm.stackSize())
	vm.host.Threads = vm.threads
	vm.host.Properties = vmProperties(c) // They tell whether there is a compiler.
	if c.CPUProfile != nil {
		vm.startSampling(c.CPUProfile)
	}
	main, err := vm.threads.New(0)
	if err != nil {
		return nil, err
	}
	return main, main.ReserveKernelThread()
}

func (vm *VM) stackSize() int64 { return cmp.Or(int64(vm.config.StackSize), defaultStackSize) }

// linker returns nil if all call sites are left to the library.
func (vm *VM) linker() interp.Linker {
	if callsite.IsTuned(vm.config.Properties) {
		return nil
	}
	return callsite.NewLinker(vm.config.JDK.Release)
}

func (vm *VM) describeHost(boot *BootSource) error {
	folder, err := workingFolder()
	if err != nil {
		return err
	}
	c := &vm.config
	h := &vm.host
	h.VM = vm
	h.Classes = vm.loading.Classes
	h.Release = c.JDK.Release
	h.JavaHome = c.JDK.JavaHome
	h.Image = boot.Image
	h.VMOptions = c.VMOptions
	h.HelpfulNullMessages = c.HelpfulNullMessages
	h.DisableExplicitGC = c.DisableExplicitGC
	h.Processors = cmp.Or(c.ActiveProcessors, sys.Processors())
	h.Arena = malloc.New()
	h.Assertions = c.Assertions
	locale := currentLocale(os.Getenv, os.DirFS("/"))
	h.Encoding = locale.encoding
	h.Platform = platformProperties(c, locale, folder)
	return nil
}

// Halt is the one way out: the end of main, System.exit and signals all come here.
func (vm *VM) Halt(t *java.Env, status int) {
	t.StopTheWorld(func() {
		vm.status = status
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

// collectorHooks are the VM as the collector sees it.
type collectorHooks struct{ vm *VM }

func (h collectorHooks) Roots(visit func(heap.Ref)) {
	h.vm.loading.Classes.Roots(visit)
	h.vm.threads.Roots(visit)
	h.vm.host.Pending.Roots(visit)
}

func (h collectorHooks) Sweep(live func(heap.Ref) bool, full bool) {
	unloaded := h.vm.loading.Sweep(live, full)
	if h.vm.compiler != nil {
		h.vm.compiler.Sweep(live, full, unloaded)
	}
	for _, c := range unloaded {
		h.vm.tracker.Unloaded(c)
	}
}

func (h collectorHooks) Pending(references []heap.Ref) { h.vm.host.Pending.Add(references) }
