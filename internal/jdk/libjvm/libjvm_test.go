//go:build !static

package libjvm

import (
	"path/filepath"
	"syscall"
	"testing"
	"unsafe"

	"gojava/internal/jdk/jdktest"
	"gojava/internal/sys/c"
)

// A process can have only one stand-in, so this takes one JDK.
func TestLibjavaLoadsAgainstTheStandIn(t *testing.T) {
	all := jdktest.All(t)
	folder := all[len(all)-1].LibDir()
	thread, err := c.NewThread(0)
	if err != nil {
		t.Fatal(err)
	}
	defer thread.Close()
	var called string
	if err := Load(thread, folder, VM{Absent: func(name string) { called = name }}); err != nil {
		t.Fatal(err)
	}
	libjava, err := thread.Open(filepath.Join(folder, "libjava.so"), c.Now)
	if err != nil {
		t.Fatal(err)
	}
	thread.Call(thread.Symbol(libjava, "Java_java_lang_Runtime_gc"), 0, 0)
	if called != "JVM_GC" {
		t.Errorf("Runtime.gc reached %q; want JVM_GC", called)
	}
	text := new([8]byte)
	lastError := thread.Symbol(c.Process, "JVM_GetLastErrorString")
	thread.SetErrno(syscall.ENOENT)
	if length := thread.Call(lastError, uintptr(unsafe.Pointer(text)), 8); string(text[:length+1]) != "No such\x00" {
		t.Errorf("the last error is %q, of length %d", text, length)
	}
}
