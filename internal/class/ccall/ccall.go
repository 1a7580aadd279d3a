// Package ccall describes how a native method calls C: where each argument and result goes. The
// interpreter's calls follow a [Plan] step by step, and the compiler makes a wrapper from it.
package ccall

import "gojava/internal/classfile"

// An Area is a part of a C call's frame, or one of the arguments that only the VM sees.
type Area uint8

// The areas.
const (
	IntegerRegister Area = iota
	FloatRegister
	StackBytes
	ExtraRegister // On arm64, the address of a large result. On amd64 the count of float registers, which is always set.
	TargetAddress // Of the function.
	ReturnBuffer  // Where several results go, one after another.
	CapturedState // Where errno goes.
	BaseOffset    // The argument is an offset into the array that the one before it holds.
)

// A Location is the place of one value.
type Location struct {
	Area  Area
	Index int // Of a register among those that carry arguments, or results. On the stack an offset, which Linux aligns to 8.
}

// The sizes of registers in a return buffer.
const (
	IntegerSize = 8
	FloatSize   = 16
)

// Size returns the room that a result takes in a return buffer.
func (l Location) Size() int {
	if l.Area == FloatRegister {
		return FloatSize
	}
	return IntegerSize
}

// A Plan is the arrangement of one native method's call.
type Plan struct {
	// IsJNI says that the function is the one that the method is bound to. It takes the JNIEnv first, and
	// then the class if the method is static. A reference travels as a jobject, and not as an address.
	IsJNI bool

	Parameters []classfile.Kind
	Result     classfile.Kind
	Arguments  []Location // One for each parameter.
	Results    []Location // A single one is the method's own, and several go to the return buffer.
	StackWords int
}

// Add appends the location of the next parameter.
func (p *Plan) Add(at Location) {
	p.Arguments = append(p.Arguments, at)
	if at.Area == StackBytes {
		p.StackWords = max(p.StackWords, at.Index/8+1)
	}
}

// A jobject has its object's reference in the high half, and its kind in the two lowest bits. See package jni.
const (
	HandleShift = 32
	KindMask    = 3
	LocalKind   = 1
	WeakKind    = 3 // Such a jobject lacks the reference.
)
