package vm

import (
	"cmp"
	"slices"

	"gojava/internal/callsite"
	"gojava/internal/class"
	"gojava/internal/config"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/heap/malloc"
	"gojava/internal/interp"
	"gojava/internal/intrinsic"
	"gojava/internal/loader"
	"gojava/internal/natives"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/thread"
)

const defaultStackSize = 1 << 20

// assemble builds the parts, from the heap up, and returns the main thread.
func (vm *VM) assemble() (*exec.JavaThread, error) {
	c := &vm.config
	if err := vm.openLogs(); err != nil {
		return nil, err
	}
	if err := vm.readAgents(); err != nil {
		return nil, err
	}
	library := libraryStamp(c.JDK)
	boot, err := NewBootSource(c)
	if err != nil {
		return nil, err
	}
	vm.host.Processors = cmp.Or(c.ActiveProcessors, sys.Processors())
	vm.openCache(library, boot)
	source, memory := class.Source(boot), loader.Memory(nil)
	if vm.cache.memory != nil {
		source, memory = vm.cache.memory, vm.cache.memory
	}
	registry := thread.NewRegistry()
	h, err := heap.New(heap.Options{
		Max: int64(c.MaxHeap), Initial: int64(c.InitialHeap), Processors: vm.host.Processors,
		Hooks: collectorHooks{vm}, World: registry, Log: vm.collected,
	})
	if err != nil {
		return nil, err
	}
	vm.initialHeap = cmp.Or(int64(c.InitialHeap), h.Stats().Total)
	registry.Attach(h)
	vm.loading, err = loader.New(h, source, loader.Options{
		Options: class.Options{
			Release: c.JDK.Release, Preview: c.Preview, NoFinalization: c.NoFinalization,
			AddDeleteMethods: c.Flags.On("AllowRedefinitionToAddDeleteMethods"), Contended: contended(c),
		},
		VerifyBoot: c.Verify == config.VerifyAll, VerifyRest: c.Verify != config.VerifyNone,
		MaxMetaspace: int64(c.MaxMetaspace), Memory: memory,
	})
	if err != nil {
		return nil, err
	}
	vm.listen()
	if err := vm.describeHost(boot); err != nil {
		return nil, err
	}
	if err := vm.connectAgents(boot); err != nil {
		return nil, err
	}
	intrinsics := intrinsic.NewTable(vm.loading.Classes.Release, isPatched(c))
	linker, hooks := vm.linker()
	vm.machine = interp.NewMachine(interp.Options{
		Loading: vm.loading, Registry: registry, Tracker: &vm.tracker, Exhaustion: vm, Linker: linker,
		Binder: vm.binder(hooks), C: &vm.host.JNI, Transformer: vm.agents, Debugger: vm.newDebugger(),
		Intrinsics: intrinsics, Compiler: vm.startCompiler(registry, intrinsics), WatchLoadClass: vm.observer != nil,
		TraceDepth: cmp.Or(c.TraceDepth, interp.MaxTraceDepth), ShowHiddenFrames: c.ShowHiddenFrames, NoStackTraces: c.NoStackTraces,
	})
	if vm.cache.memory != nil {
		vm.machine.Memory = vm.cache.memory
		if vm.compiler != nil {
			vm.cache.memory.SetCompiler(vm.compiler)
		}
	}
	vm.prepareSnapshot()
	vm.threads = exec.NewThreads(vm.machine, vm, vm.stackSize())
	vm.host.Threads = vm.threads
	vm.connectJNI()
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

func (vm *VM) binder(hooks []native.Table) interp.Binder {
	tables := slices.Concat(natives.Tables(&vm.host), vm.agents.Tables(), vm.observe(), hooks)
	return prefixBinder{natives.NewBinder(vm.host.Release, tables), vm.agents}
}

// linker returns nil if all call sites are left to the library. Otherwise it may come with hooks for reflection.
func (vm *VM) linker() (interp.Linker, []native.Table) {
	c := &vm.config
	if callsite.IsTuned(c.Properties) {
		return nil, nil
	}
	l := callsite.NewLinker(c.JDK.Release)
	if !c.JDK.Release.ReflectsByMethodHandles() || isPatched(c) || c.Debugger != nil { // That would see a stand-in use a watched field.
		return l, nil
	}
	return l, []native.Table{
		{Class: callsite.StandInClass, Methods: []native.Method{{Method: callsite.RealHandleMethod, Func: callsite.RealHandle}}},
		{Class: callsite.AccessorFactoryClass, Hooks: []native.Hook{{Method: callsite.MethodHandleMaker, Func: l.MethodHandle}}},
		{Class: callsite.InvokeAccessClass, Hooks: []native.Hook{
			{Method: callsite.ConstructorHandleMaker, Func: l.ConstructorHandle},
			{Method: callsite.FieldHandleMaker, Func: l.FieldHandle},
		}},
	}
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
	if h.Allocator, err = malloc.New(); err != nil {
		return err
	}
	h.Assertions = c.Assertions
	locale := processLocale()
	h.Encoding = locale.encoding
	h.Platform = platformProperties(c, locale, folder)
	return nil
}
