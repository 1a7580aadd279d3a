package main

import (
	"math"
	"runtime/debug"
	"syscall"

	"gojava/internal/config"
	"gojava/internal/sys"
	"gojava/internal/sys/c"
	"gojava/internal/sys/pages"
)

// prepareProcess makes the process what a Java program expects, where Go's runtime has made it
// otherwise. It returns the signals, which the program may change further.
func prepareProcess(cfg *config.Config, profilingGo bool) *sys.Signals {
	debug.SetMaxThreads(math.MaxInt32) // A thread blocked in a system call holds one of the system's.
	debug.SetMaxStack(math.MaxInt)     // Recursion through Go is charged to the Java stack.
	prepareGoHeap()
	if sys.AddressSpaceLeft() != sys.Unlimited {
		_ = c.SpareAddressSpace() // If there is no room even for that, the VM will say so.
	}

	setFileLimit := sys.RaiseFileLimit
	if cfg.KeepFDLimit {
		setFileLimit = sys.RestoreFileLimit
	}
	_ = setFileLimit() // Like java, go on with the limit that there is.

	if profilingGo {
		return javaSignals(syscall.SIGPROF)
	}
	return javaSignals()
}

// prepareGoHeap spares a short program the page faults and collections of Go's heap.
func prepareGoHeap() {
	pages.PutOffGoCollection(pages.FirstGoHeap)
	if sys.AddressSpaceLeft() == sys.Unlimited {
		pages.AdviseHugeGoHeap()
	}
}

// javaSignals leaves each signal as the process inherited it, apart from those that HotSpot catches
// and those in keep. The VM adds SIGQUIT and the faults, and the class library SIGHUP, SIGINT and SIGTERM.
func javaSignals(keep ...sys.Signal) *sys.Signals {
	dropped := []sys.Signal{syscall.SIGPIPE, syscall.SIGXFSZ, syscall.SIGUSR2}
	signals := sys.NewSignals(append(keep, dropped...)...)
	for _, sig := range dropped {
		// Ignoring them instead would pass that on to child processes.
		signals.Set(sig, sys.Action{Handler: func(sys.Signal) {}})
	}
	return signals
}
