package jni

import (
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"unsafe"

	"gojava/internal/jdk/libjvm"
	"gojava/internal/sys/c"
)

// JDKLibraries is what the JDK's own C libraries need, to run on a VM other than HotSpot.
type JDKLibraries struct {
	Folder   string
	Encoding string // sun.jnu.encoding

	standingIn  sync.Once
	errStandIn  error
	hasEncoding atomic.Bool
}

// open is dlopen, outside Java state. Any library may be linked against libjvm.so, and the dynamic
// linker must never go looking for the JDK's.
func (e *Env) open(path string) (c.Library, error) {
	jdk := &e.vm.JDK
	jdk.standingIn.Do(func() { jdk.errStandIn = e.loadStandIn() })
	if jdk.errStandIn != nil {
		return 0, fmt.Errorf("making the stand-in for libjvm.so: %w", jdk.errStandIn)
	}
	return e.C.Open(path, c.Lazy)
}

func (e *Env) loadStandIn() error {
	vm := e.vm
	return libjvm.Load(e.C, vm.JDK.Folder, libjvm.VM{
		Release:           e.Classes.Release,
		GetCreatedJavaVMs: vm.GetCreatedJavaVMs,
		Absent:            func(name string) { vm.Supervisor.CrashedInC(nil, "a library called "+name+", which only HotSpot has") },
	})
}

// prepareLibjava tells libjava.so the system's encoding, once another library has brought it in. Under
// java the natives of System do that. On JDK 8 it finds out by itself.
func (e *Env) prepareLibjava() error {
	jdk := &e.vm.JDK
	if jdk.hasEncoding.Load() {
		return nil
	}
	e.depth++
	outer := e.begin()
	e.Outside(func() {
		libjava, err := e.C.Open(filepath.Join(jdk.Folder, "libjava.so"), c.Lazy|c.NoLoad)
		if err != nil {
			return
		}
		if initialize := e.C.Symbol(libjava, "InitializeEncoding"); initialize != 0 {
			e.C.Call(initialize, uintptr(e.pointer()), uintptr(unsafe.Pointer(c.String(jdk.Encoding))))
		}
		jdk.hasEncoding.Store(true)
	})
	return e.end(outer)
}
