package lang

import (
	"errors"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jni"
	"gojava/internal/object"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// builtInHandle is the handle of a library whose natives are Go code.
const builtInHandle c.Library = 1

// A loadRequest is the arguments of the native that opens a library, which vary by release.
type loadRequest struct {
	library, name    heap.Ref
	isBuiltIn, isJNI bool
	mustThrow        bool // Otherwise a file that does not open only makes the result false.
}

func (l *lang) loadLibraryOrThrow(t *java.Env, a java.Args) (heap.Value, error) {
	return l.load(t, loadRequest{library: a[0].Ref(), name: a[1].Ref(), isBuiltIn: a[2].Bool(), isJNI: true, mustThrow: true})
}

func (l *lang) loadLibrary(t *java.Env, a java.Args) (heap.Value, error) {
	return l.load(t, loadRequest{library: a[0].Ref(), name: a[1].Ref(), isBuiltIn: a[2].Bool(), isJNI: true, mustThrow: a[3].Bool()})
}

func (l *lang) loadAnyLibrary(t *java.Env, a java.Args) (heap.Value, error) {
	return l.load(t, loadRequest{library: a[0].Ref(), name: a[1].Ref(), isBuiltIn: a[2].Bool(), isJNI: a[3].Bool(), mustThrow: a[4].Bool()})
}

func libraryFields(t *java.Env, library heap.Ref) object.Fields {
	return t.Fields(library, t.Classes.ClassOf(library).Name)
}

func (l *lang) load(t *java.Env, r loadRequest) (heap.Value, error) {
	fields := libraryFields(t, r.library)
	handle, version := builtInHandle, int32(0x00010008)
	if !r.isBuiltIn {
		path, err := l.PathBytes(t, r.name)
		if err != nil {
			return heap.Void, err
		}
		handle, version, err = l.JNI.Load(t, path, t.Classes.Mirrored(fields.Ref("fromClass")), r.isJNI)
		if refusal, refused := errors.AsType[jni.OpenError](err); refused {
			if !r.mustThrow {
				return heap.Bool(false), nil
			}
			err = throw.Newf(throw.UnsatisfiedLinkError, "%s: %v", t.GoString(r.name), refusal)
		}
		if err != nil {
			return heap.Void, err
		}
	}
	fields.SetLong("handle", int64(handle))
	fields.SetInt("jniVersion", version)
	if fields.Has("loaded") {
		fields.SetBool("loaded", true)
	}
	return heap.Bool(true), nil
}

func (l *lang) findEntry(t *java.Env, a java.Args) (heap.Value, error) {
	library, name := a[0].Ref(), a[1].Ref()
	return l.symbol(t, c.Library(libraryFields(t, library).Long("handle")), name)
}

func (l *lang) findEntryByHandle(t *java.Env, a java.Args) (heap.Value, error) {
	handle, name := a[0].Long(), a[1].Ref()
	return l.symbol(t, c.Library(handle), name)
}

func (l *lang) symbol(t *java.Env, library c.Library, name heap.Ref) (heap.Value, error) {
	if library == builtInHandle {
		return heap.Long(0), nil
	}
	address, err := l.JNI.Symbol(t, library, t.ModifiedString(name))
	return heap.Long(int64(address)), err
}

func (l *lang) unloadOwnHandle(t *java.Env, a java.Args) (heap.Value, error) {
	library := a[0].Ref()
	return l.unload(t, libraryFields(t, library).Long("handle"), true)
}

func (l *lang) unloadLibrary(t *java.Env, a java.Args) (heap.Value, error) {
	handle := a[2].Long()
	return l.unload(t, handle, true)
}

func (l *lang) unloadAnyLibrary(t *java.Env, a java.Args) (heap.Value, error) {
	isJNI, handle := a[2].Bool(), a[3].Long()
	return l.unload(t, handle, isJNI)
}

func (l *lang) unload(t *java.Env, handle int64, isJNI bool) (heap.Value, error) {
	if c.Library(handle) == builtInHandle {
		return heap.Void, nil
	}
	return heap.Void, l.JNI.Unload(t, c.Library(handle), isJNI)
}
