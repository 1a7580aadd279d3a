// Package vm assembles a virtual machine, boots the class library, runs main and shuts down.
package vm

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"gojava/internal/attach"
	"gojava/internal/config"
	"gojava/internal/diagnostic"
	"gojava/internal/exec"
	"gojava/internal/interp"
	"gojava/internal/java"
	"gojava/internal/jdwp"
	"gojava/internal/jit"
	"gojava/internal/loader"
	"gojava/internal/natives/instrument"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/tracker"
	"gojava/internal/vm/logging"
)

// A VM is one Java virtual machine.
type VM struct {
	config       config.Config
	loading      *loader.System
	tracker      tracker.Tracker
	machine      *interp.Machine
	compiler     *jit.Compiler // Nil if all is interpreted.
	threads      *exec.Threads
	host         native.Host
	agents       *instrument.Agents
	debugger     *jdwp.Agent            // Nil unless one may attach.
	firstAgents  []*instrument.Manifest // Those of -javaagent.
	cache        startupCache
	endpoint     *attach.Endpoint
	changedFlags sync.Map // Of flags.Setting by name: those that were set in the running VM.

	observer Observer      // Nil if nobody watches.
	atHalt   []func()      // Run in order when the VM ends, with every thread stopped.
	booted   chan struct{} // Closed once Java code can run on other threads.
	halted   chan int      // Gets the exit status.
	status   int           // What Halt was given.

	logs                            *logging.Logs
	initialHeap                     int64 // The heap's size before anything was allocated.
	ranOutOfMemory, crashed         atomic.Bool
	announcedExit                   bool // See announceExit.
	ranOutOfMetaspace, wasExhausted atomic.Bool
}

// Run runs a program to its end, and returns the exit status. The threads that it started stay
// blocked, so the process should exit. The observer may be nil.
func Run(c config.Config, observer Observer, explainer diagnostic.Explainer, signals *sys.Signals) int {
	vm := &VM{config: c, observer: observer, booted: make(chan struct{}), halted: make(chan int, 1)}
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
	vm.host.Commands = &diagnostic.Commands{
		VM: vm, Config: &vm.config, Threads: vm.threads, Started: vm.host.Started, Output: vm.output(), Explainer: explainer,
	}
	vm.endpoint = attach.NewEndpoint(attach.TempFolder, vm.serveTool)
	defer vm.closeToTools()
	if !c.ReduceSignalUsage {
		signals.Set(syscall.SIGQUIT, sys.Action{Handler: vm.answerQuit})
	}
	for _, sig := range []sys.Signal{syscall.SIGILL, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGSEGV} {
		signals.Set(sig, sys.Action{Handler: vm.abortFor})
	}
	go main.Guard(func() {
		growStack(0)
		main.Enter()
		vm.Halt(&main.Env, vm.runMain(main))
	})
	vm.openToTools()
	return <-vm.halted
}

// growStack gives a goroutine the stack that nested initialisers take. Go would otherwise double it five times, and
// each time adjust every frame.
//
//go:noinline
func growStack(at int) byte {
	var room [96 << 10]byte
	return room[at]
}

// Halt is the one way out: the end of main, System.exit and signals all come here.
func (vm *VM) Halt(t *java.Env, status int) {
	if vm.debugger != nil {
		vm.debugger.Dying(t)
	}
	t.StopTheWorld(func() {
		vm.status = status
		vm.finish()
		vm.halted <- status
		select {}
	})
}

// finish runs what is to be done at the halt. The world is stopped.
func (vm *VM) finish() {
	for _, finish := range vm.atHalt {
		finish()
	}
}
