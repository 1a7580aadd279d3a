package vm

import (
	"fmt"
	"time"

	"gojava/internal/natives/dump"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
)

// dumpThreads answers SIGQUIT with a thread dump on standard output. It needs no Java thread, so
// it works when the heap is full or the program is stuck.
func (vm *VM) dumpThreads(sys.Signal) {
	fmt.Printf("%s\nFull thread dump gojava (%s %v):\n\n%s", time.Now().Format(time.DateTime), vm.config.Version, vm.config.Execution, dump.Text(&vm.machine))
}

// logSwitches let the management beans change -verbose:class and -verbose:gc in a running program.
type logSwitches struct {
	vm        *VM
	listening bool // Whether logClass is among the VM's listeners.
}

func (s *logSwitches) setting(log native.Log) *bool {
	if log == native.GCLog {
		return &s.vm.config.VerboseGC
	}
	return &s.vm.config.VerboseClass
}

func (s *logSwitches) IsOn(log native.Log) bool { return *s.setting(log) }

func (s *logSwitches) Turn(log native.Log, on bool) {
	vm := s.vm
	if *s.setting(log) = on; vm.config.VerboseClass && !s.listening {
		s.listening, vm.listeners = true, append(vm.listeners, vm.logClass)
		vm.machine.Classes.Listener, vm.machine.Classes.Unheard = vm.listener(), vm.unheard()
	}
}
