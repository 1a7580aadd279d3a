package abi

import (
	"sync/atomic"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/sys/c"
)

// A Need is what a native wrapper wants of Go. It stops as for [Calling], with its method's frame innermost.
type Need uint32

// The needs. For all but the first two, the thread may be outside Java state.
const (
	NoNeed       Need = iota // No wrapper has stopped.
	Admission                // Let the thread call C, and go on at Resume.
	WholeCall                // Make the call, which has not begun.
	RestOfCall               // Finish the call. C has called back, or has returned.
	RestOfMethod             // Interpret what follows the call.
)

// A WrapperState is the part of a [Context] that is for native wrappers. See package wrapper.
type WrapperState struct {
	CallsLeft int32 // Of this admission. It is zero while Go runs.
	Need      Need
	Resume    uintptr
	FromC     uintptr // Where package c returns to, when C needs Go.

	// These are set at each admission.
	Env uintptr // The JNIEnv*.
	c.Direct

	// These are the thread's for good.
	Position *frame.Position
	Caller   uintptr // The Record.Caller of a method that compiled code has called.
	InJava   *atomic.Bool
	Stopping *atomic.Int32
	Asked    *bool
}

const wrapperState = int32(unsafe.Offsetof(Context{}.Wrapper))

// Offsets in a Context, for native wrappers.
const (
	WrapperCallsLeft = wrapperState + int32(unsafe.Offsetof(WrapperState{}.CallsLeft))
	WrapperNeed      = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Need))
	WrapperResume    = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Resume))
	WrapperFromC     = wrapperState + int32(unsafe.Offsetof(WrapperState{}.FromC))
	WrapperEnv       = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Env))
	WrapperThread    = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Thread))
	WrapperStack     = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Stack))
	WrapperErrno     = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Errno))
	WrapperReturn    = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Return))
	WrapperPosition  = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Position))
	WrapperCaller    = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Caller))
	WrapperInJava    = wrapperState + int32(unsafe.Offsetof(WrapperState{}.InJava))
	WrapperStopping  = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Stopping))
	WrapperAsked     = wrapperState + int32(unsafe.Offsetof(WrapperState{}.Asked))

	StubEntryReturn = int32(unsafe.Offsetof(Context{}.Stubs)) + int32(unsafe.Offsetof(Stubs{}.EntryReturn))
)

// Offsets in a frame.Position and a frame.Record.
const (
	PositionPC   = int32(unsafe.Offsetof(frame.Position{}.PC))
	PositionFP   = int32(unsafe.Offsetof(frame.Position{}.FP))
	PositionTop  = int32(unsafe.Offsetof(frame.Position{}.Top))
	RecordCaller = int32(unsafe.Offsetof(frame.Record{}.Caller))
	RecordCode   = int32(unsafe.Offsetof(frame.Record{}.Code))
)

// The offsets that lead from a native method's class.Code to its instructions, function and class.
const (
	NativeEntry    = int32(unsafe.Offsetof(class.Code{}.Entry))
	NativeMethod   = int32(unsafe.Offsetof(class.Code{}.Method))
	NativeFunction = int32(unsafe.Offsetof(class.Method{}.CFunction))
	NativeClass    = int32(unsafe.Offsetof(class.Method{}.Class))
)
