package vm

import (
	"fmt"
	"time"

	"gojava/internal/heap"
	"gojava/internal/trace"
)

// The logs go to standard output unbuffered, so they are in order with the program's own output.
// Their lines have the form that the JDK in use gives them, for the scripts that read those.

func (vm *VM) log(tags, format string, args ...any) {
	fmt.Printf("[%.3fs][info][%s] %s\n", time.Since(vm.host.Started).Seconds(), tags, fmt.Sprintf(format, args...))
}

// logClass is -verbose:class.
func (vm *VM) logClass(e *trace.Event) {
	switch modular := vm.config.JDK.Modular(); {
	case e.Err != nil, !vm.config.VerboseClass:
	case e.Kind == trace.Load && modular:
		vm.log("class,load", "%s source: %s", e.Class, e.Source)
	case e.Kind == trace.Load:
		fmt.Printf("[Loaded %s from %s]\n", e.Class, e.Source)
	case e.Kind == trace.Unload && modular:
		vm.log("class,unload", "unloading class %s", e.Class)
	case e.Kind == trace.Unload:
		fmt.Printf("[Unloading class %s]\n", e.Class)
	}
}

// collected follows each collection, and is -verbose:gc.
func (vm *VM) collected(c heap.Collection) {
	vm.host.Collections.Record(c)
	old, modern := "GC", "Young"
	if c.Full {
		old, modern = "Full GC", "Full"
	}
	switch {
	case !vm.config.VerboseGC:
	case vm.config.JDK.Modular():
		vm.log("gc", "GC(%d) Pause %s (%s) %dM->%dM(%dM) %.3fms", c.Number, modern, c.Cause,
			c.Before>>20, c.After>>20, c.Total>>20, c.Pause.Seconds()*1000)
	default:
		fmt.Printf("[%s (%s)  %dK->%dK(%dK), %.7f secs]\n", old, c.Cause, c.Before>>10, c.After>>10, c.Total>>10, c.Pause.Seconds())
	}
}

// timed runs a phase of start-up, which -Xlog:startuptime reports.
func (vm *VM) timed(phase string, run func() error) error {
	started := time.Now()
	err := run()
	if vm.config.StartupTime {
		vm.log("startuptime", "%s, %.7f secs", phase, time.Since(started).Seconds())
	}
	return err
}
