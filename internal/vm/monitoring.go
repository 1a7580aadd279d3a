package vm

import (
	"fmt"
	"time"

	"gojava/internal/config"
	"gojava/internal/natives/dump"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
)

// dumpThreads answers SIGQUIT with a thread dump on standard output. It needs no Java thread, so
// it works when the heap is full or the program is stuck.
func (vm *VM) dumpThreads(sys.Signal) {
	fmt.Fprintf(vm.output(), "%s\nFull thread dump gojava (%s %v):\n\n%s", time.Now().Format(time.DateTime), vm.config.Version, vm.config.Execution, dump.Text(&vm.machine))
}

// logSwitches let the management beans change -verbose:class and -verbose:gc in a running program.
type logSwitches struct {
	vm        *VM
	listening bool // Whether logClass is among the VM's listeners.
}

func topicsOf(log native.Log) config.Topics {
	if log == native.GCLog {
		return config.LogGC
	}
	return config.LogClasses
}

func (s *logSwitches) IsOn(log native.Log) bool { return *s.vm.logs.Console()&topicsOf(log) != 0 }

func (s *logSwitches) Turn(log native.Log, on bool) {
	vm := s.vm
	vm.logs.Console().Turn(topicsOf(log), on)
	if vm.logs.Wants(config.LogClasses) && !s.listening {
		s.listening, vm.listeners = true, append(vm.listeners, vm.logClass)
		vm.machine.Tracker.Listen(vm.listener(), vm.unheard())
	}
}
