package vm

import (
	"fmt"
	"os"

	"gojava/internal/exec"
	"gojava/internal/interp"
	"gojava/internal/jdwp"
)

// newDebugger returns nil unless the options ask for one.
func (vm *VM) newDebugger() interp.Debugger {
	if vm.config.Debugger == nil {
		return nil
	}
	vm.debugger = jdwp.New(&vm.config, vm)
	return vm.debugger
}

// startDebugger comes before any code of the program or its agents. It halts the VM if there is no connection to be had.
func (vm *VM) startDebugger(main *exec.JavaThread) {
	const transportFailed = 2
	if vm.debugger == nil {
		return
	}
	if err := vm.debugger.Start(vm.threads, main); err != nil {
		fmt.Fprintf(os.Stderr, "ERROR: transport error 202: %v\nERROR: JDWP Transport dt_socket failed to initialize, TRANSPORT_INIT(510)\n", err)
		vm.Halt(&main.Env, transportFailed)
	}
}
