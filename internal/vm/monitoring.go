package vm

import (
	"fmt"
	"os"

	"gojava/internal/config"
	"gojava/internal/natives/native"
)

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
