// Package assume is what a compiler may take for granted about the running program, on condition that
// its code is invalidated before that changes.
package assume

import (
	"gojava/internal/class"
	"gojava/internal/heap"
)

// An Assumer lets one compilation rely on what is true now, and invalidates its code before that changes.
type Assumer interface {
	// OnlyClass returns the one concrete class among root and its subclasses, or nil.
	OnlyClass(root *class.Class) *class.Class
	// OnlyImplementation returns the code that a call selects in root and all its subclasses, or nil.
	OnlyImplementation(root *class.Class, selector class.Selector) *class.Code
	// StaysFinal reports whether a static final field of an initialised class keeps the value that it has after this call.
	StaysFinal(f *class.Field) bool
	// KeepsTarget is StaysFinal for the target of a java.lang.invoke.CallSite.
	KeepsTarget(callSite heap.Ref) bool
	// Compiles notes that the code is made from a method's, or is bound to call it.
	Compiles(m *class.Method)
	// Refers notes that the code is valid only while an object is alive.
	Refers(object heap.Ref)
}

// Loaded must be told of each class whose ID or address the code has, unless a compiled method's class
// or a constant keeps it loaded.
func Loaded(a Assumer, c *class.Class) {
	if c.IsUnloadable() {
		a.Refers(c.Mirror)
	}
}
