package vm

import (
	"fmt"
	"os"
	"time"

	"gojava/internal/config"
	"gojava/internal/exec/dump"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
)

// dumpThreads answers SIGQUIT with a thread dump on standard output. It needs no Java thread, so
// it works when the heap is full or the program is stuck.
func (vm *VM) dumpThreads(sys.Signal) {
	fmt.Fprintf(vm.output(), "%s\nFull thread dump gojava (%s %v):\n\n%s", time.Now().Format(time.DateTime), config.Version, vm.config.Execution, dump.Text(vm.threads, vm.loading.Classes))
}

func topicsOf(log native.Log) config.Topics {
	if log == native.GCLog {
		return config.LogGC
	}
	return config.LogClasses
}

// IsLogging implements [native.VM].
func (vm *VM) IsLogging(log native.Log) bool { return *vm.logs.Console()&topicsOf(log) != 0 }

// SetLogging lets the management beans change -verbose:class and -verbose:gc in a running program.
func (vm *VM) SetLogging(log native.Log, on bool) {
	vm.logs.Console().Turn(topicsOf(log), on)
	vm.listen()
}

// Warn implements [exec.Supervisor].
func (vm *VM) Warn(message string) { fmt.Fprint(os.Stderr, message) }
