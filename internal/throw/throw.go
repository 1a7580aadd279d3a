// Package throw represents the exceptions that the VM raises as Go errors.
//
// An Exception is only a description. The interpreter turns it into an object when it reaches
// Java code, so packages that know nothing of the heap can still throw.
package throw

import (
	"errors"
	"fmt"
	"strings"
)

// A Class is the internal name of a subclass of Throwable that the bootstrap or platform loader defines.
type Class string

// String returns the binary name, as Java prints it.
func (c Class) String() string { return strings.ReplaceAll(string(c), "/", ".") }

// An Exception is a Throwable raised by the VM.
type Exception struct {
	Class   Class
	Message string // As HotSpot words it, because programs match on it. Empty stands for null.
	Cause   error
	Detail  Detail // For people. Java code never sees it.
}

// A Detail is what the VM knew when it threw, kept as it was until somebody asks.
type Detail interface {
	// Subject returns the binary name of the class at fault.
	Subject() string
}

// New returns an exception with the given message, or with none if it is empty.
func New(class Class, message string) *Exception {
	return &Exception{Class: class, Message: message}
}

// Newf returns an exception with a formatted message.
func Newf(class Class, format string, args ...any) *Exception {
	return New(class, fmt.Sprintf(format, args...))
}

// Because sets the exception's cause and returns the exception.
func (e *Exception) Because(cause error) *Exception {
	e.Cause = cause
	return e
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class.String()
	}
	return e.Class.String() + ": " + e.Message
}

func (e *Exception) Unwrap() error { return e.Cause }

// Is reports whether err is an Exception of exactly the given class.
func Is(err error, class Class) bool {
	e, ok := errors.AsType[*Exception](err)
	return ok && e.Class == class
}
