package foreign

import (
	"errors"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jni"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

const rawLibraryClass = "jdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl"

// openLibrary serves SymbolLookup.libraryLookup. Such a library belongs to no class loader, and its
// JNI_OnLoad does not run.
func (l *linker) openLibrary(t *java.Env, a java.Args) (heap.Value, error) {
	library, name := a[0].Ref(), a[1].Ref()
	if !c.Available { // This is the exception for a library that will not open, with the cause added.
		return heap.Void, throw.Newf(throw.IllegalArgumentException, "Cannot open library: %s: %v", t.GoString(name), c.ErrStatic)
	}
	path, err := l.host.PathBytes(t, name)
	if err != nil {
		return heap.Void, err
	}
	handle, _, err := l.host.JNI.Load(t, path, nil, false)
	if _, refused := errors.AsType[jni.OpenError](err); refused {
		return heap.Bool(false), nil
	}
	t.Fields(library, rawLibraryClass).SetLong("handle", int64(handle))
	return heap.Bool(true), err
}

func (l *linker) closeLibrary(t *java.Env, a java.Args) (heap.Value, error) {
	handle := c.Library(a[1].Long())
	return heap.Void, l.host.JNI.Unload(t, handle, false)
}
