// Package native is what every area of native methods is written with.
package native

import (
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/throw"
)

// A Table holds the Go code behind the methods of one class of the JDK.
//
// Since and Until, here and in the rows, are the first and last of the tested releases that declare
// the methods. Zero leaves that end open. A row's range is narrowed by its table's.
// A class may have several tables.
type Table struct {
	Class        string
	Since, Until jdk.Release
	Methods      []Method
	Hooks        []Hook
	// AnyLoader binds a class of the JDK's tools, which the application's loaders define.
	AnyLoader bool
}

// A Method binds a native method, named with its descriptor as in "read0()I". If the method's meaning
// changed and its descriptor did not, it has a row for each meaning, the oldest first, and Since is exact.
type Method struct {
	Method       string
	Func         java.Native
	Since, Until jdk.Release
	// NoReceiver keeps the receiver from Func, which can then serve static and instance methods alike.
	NoReceiver bool
}

// A Hook puts Go code ahead of a Java method: to watch it, or to do the VM's part of it. Speed-ups are in package intrinsic.
type Hook struct {
	Method       string
	Func         java.Hook
	Since, Until jdk.Release
}

// Nothing is the body of a void method for which doing nothing is right.
func Nothing(*java.Env, java.Args) (heap.Value, error) { return heap.Void, nil }

// Constant returns the body of a method whose result is the same on every machine.
func Constant(v heap.Value) java.Native {
	return func(*java.Env, java.Args) (heap.Value, error) { return v, nil }
}

// Unsupported returns the body of a method that always throws.
func Unsupported(exception throw.Class, message string) java.Native {
	return func(*java.Env, java.Args) (heap.Value, error) { return heap.Void, throw.New(exception, message) }
}

// Object adapts a result such as that of NewString to a native's.
func Object(ref heap.Ref, err error) (heap.Value, error) { return ref.Value(), err }

// NullPointer returns a NullPointerException without a message.
func NullPointer() error { return throw.New(throw.NullPointerException, "") }
