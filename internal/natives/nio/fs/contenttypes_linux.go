package fs

import (
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys/session"
	"gojava/internal/throw"
)

// On JDK 8, Files.probeContentType asks GIO, then the lists of extensions, and then libmagic.

func gioTable() native.Table {
	return native.Table{Class: "sun/nio/fs/GnomeFileTypeDetector", Until: 8, Methods: []native.Method{
		{Method: "initializeGio()Z", Func: isPresent(session.HasGIO)},
		{Method: "probeUsingGio(J)[B", Func: probe(session.ContentType)},
		// GIO replaced GnomeVFS in 2008.
		{Method: "initializeGnomeVfs()Z", Func: native.Constant(heap.Bool(false))},
		{Method: "probeUsingGnomeVfs(J)[B", Func: native.Unsupported(throw.UnsatisfiedLinkError, "gojava does not use GnomeVFS")},
	}}
}

func magicTable() native.Table {
	return native.Table{Class: "sun/nio/fs/MagicFileTypeDetector", Until: 8, Methods: []native.Method{
		{Method: "initialize0()Z", Func: isPresent(session.HasMagic)},
		{Method: "probe0(J)[B", Func: probe(session.MagicType)},
	}}
}

func isPresent(hasLibrary func() bool) java.Native {
	return value(func(args) (heap.Value, error) { return heap.Bool(hasLibrary()), nil })
}

func probe(typeOf func(path string) string) java.Native {
	return name(func(a args) (string, error) { return typeOf(a.string(0)), nil })
}
