package jni

import (
	"gojava/internal/class"
	"gojava/internal/java"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// The versions of JNI that matter here.
const (
	version1_1 = 0x00010001
	version1_2 = 0x00010002
)

// An OpenError is the dynamic linker's refusal of a library.
type OpenError struct{ error }

// Load opens a library for a class, runs its JNI_OnLoad, and returns the version of JNI that it needs.
// The class library sees to it that one loader at a time has a library. The error is an [OpenError]
// or an exception. A library that is not for JNI is only opened.
func (vm *VM) Load(t *java.Env, path string, from *class.Class, isJNI bool) (library c.Library, version int32, err error) {
	if !c.Available {
		return 0, 0, throw.Newf(throw.UnsatisfiedLinkError, "%s: %v", path, c.ErrStatic)
	}
	e, err := vm.Enter(t)
	if err != nil {
		return 0, 0, err
	}
	defer e.Leave()
	e.Outside(func() { library, err = e.open(path) })
	if err != nil {
		return 0, 0, OpenError{err}
	}
	if !isJNI {
		return library, 0, nil
	}
	vm.Supervisor.LibraryLoaded(t, path, from)
	if err = e.prepareLibjava(); err == nil {
		version, err = e.runHook(library, "JNI_OnLoad")
	}
	if err == nil && !t.Classes.Release.SupportsJNI(version) {
		err = throw.Newf(throw.UnsatisfiedLinkError, "unsupported JNI version 0x%08X required by %s", uint32(version), path)
	}
	if err != nil {
		e.Outside(func() { _ = e.C.Unload(library) }) // The first error is the one to tell.
		return 0, 0, err
	}
	return library, version, nil
}

// Unload runs a library's JNI_OnUnload, and closes it.
func (vm *VM) Unload(t *java.Env, library c.Library, isJNI bool) error {
	e, err := vm.Enter(t)
	if err != nil {
		return err
	}
	defer e.Leave()
	if isJNI {
		_, err = e.runHook(library, "JNI_OnUnload")
	}
	e.Outside(func() { _ = e.C.Unload(library) }) // It fails only for a handle that is not open.
	return err
}

// runHook calls JNI_OnLoad or JNI_OnUnload. A library without the hook needs the first version of JNI.
func (e *Env) runHook(library c.Library, name string) (version int32, err error) {
	e.depth++
	outer := e.begin()
	version = version1_1
	e.Outside(func() {
		if hook := e.C.Symbol(library, name); hook != 0 {
			version = int32(e.C.Call(hook, uintptr(e.vm.JavaVM()), 0))
			c.MendHandlers()
		}
	})
	return version, e.end(outer)
}

// Symbol returns the address of a symbol in a library, or 0.
func (vm *VM) Symbol(t *java.Env, library c.Library, name string) (address c.Pointer, err error) {
	e, err := vm.Enter(t)
	if err != nil {
		return 0, err
	}
	defer e.Leave()
	e.Outside(func() { address = e.C.Symbol(library, name) }) // It waits while another thread runs a library's constructors.
	return address, nil
}
