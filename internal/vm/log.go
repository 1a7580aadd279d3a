package vm

import (
	"fmt"
	"io"
	"os"
	"time"

	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/trace"
	"gojava/internal/vm/logging"
)

// The lines of the logs have the form that the JDK in use gives them, for the scripts that read those.

// output is where the VM itself prints, apart from the logs of JDK 9 and later.
func (vm *VM) output() io.Writer {
	if vm.config.OutputToStderr {
		return os.Stderr
	}
	return os.Stdout
}

func (vm *VM) openLogs() (err error) {
	c := &vm.config
	stdout := io.Writer(os.Stdout)
	if !c.JDK.Modular() {
		stdout = vm.output()
	}
	vm.logs, err = logging.Open(c, vm.host.Started, stdout, os.Stderr)
	if err == nil && c.JDK.Modular() {
		vm.logs.Printf(config.LogGC, "Using gojava")
	}
	return err
}

// logClass is -verbose:class.
func (vm *VM) logClass(e *trace.Event) {
	switch modular := vm.config.JDK.Modular(); {
	case e.Err != nil:
	case e.Kind == trace.Load && modular:
		vm.logs.Printf(config.LogClassLoad, "%s source: %s", e.Class, e.Source)
	case e.Kind == trace.Load:
		vm.logs.Printf(config.LogClassLoad, "[Loaded %s from %s]", e.Class, e.Source)
	case e.Kind == trace.Unload && modular:
		vm.logs.Printf(config.LogClassUnload, "unloading class %s", e.Class)
	case e.Kind == trace.Unload:
		vm.logs.Printf(config.LogClassUnload, "[Unloading class %s]", e.Class)
	}
}

// collected follows each collection, and is -verbose:gc.
func (vm *VM) collected(c heap.Collection) {
	vm.host.Collections.Record(c)
	old, modern := "GC", "Young"
	if c.Full {
		old, modern = "Full GC", "Full"
	}
	if c.Concurrent {
		old, modern = "GC remark", "Remark"
	}
	switch {
	case !vm.logs.Wants(config.LogGC):
	case vm.config.JDK.Modular():
		vm.logs.Printf(config.LogGC, "GC(%d) Pause %s (%s) %dM->%dM(%dM) %.3fms", c.Number, modern, c.Cause,
			c.Before>>20, c.After>>20, c.Total>>20, c.Pause.Seconds()*1000)
	default:
		vm.logs.Printf(config.LogGC, "%s[%s (%s)  %dK->%dK(%dK), %.7f secs]", vm.gcStamps(), old, c.Cause,
			c.Before>>10, c.After>>10, c.Total>>10, c.Pause.Seconds())
	}
}

// gcStamps is JDK 8's -XX:+PrintGCDateStamps and -XX:+PrintGCTimeStamps.
func (vm *VM) gcStamps() (stamps string) {
	if vm.config.GCDateStamps {
		stamps = time.Now().Format(logging.TimeLayout) + ": "
	}
	if vm.config.GCTimeStamps {
		stamps += fmt.Sprintf("%.3f: ", time.Since(vm.host.Started).Seconds())
	}
	return stamps
}

// timed runs a phase of start-up, which -Xlog:startuptime reports.
func (vm *VM) timed(phase string, run func() error) error {
	started := time.Now()
	err := run()
	vm.logs.Printf(config.LogStartupTime, "%s, %.7f secs", phase, time.Since(started).Seconds())
	return err
}
