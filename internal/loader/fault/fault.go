// Package fault makes the errors of loading, linking and initialising. Each has the class and message
// that the JDK in use would give it, which wording.go holds as data, and a [Fault] that says which
// class is to blame, which only gojava's explanations see.
package fault

import (
	"errors"

	"gojava/internal/class"
	"gojava/internal/throw"
	"gojava/internal/trace"
	"gojava/internal/verify"
)

// A Fault is the [throw.Detail] of a linkage error. It costs a few pointers until somebody asks, when
// it becomes a [trace.Fault], which describes the parts.
type Fault struct {
	Problem          trace.Problem
	About            class.Subject
	User             *class.Class
	Name, Descriptor string
	Version          uint16
	Flaw             *verify.Flaw
	Rivals           []*class.Method
}

// Subject implements [throw.Detail].
func (f *Fault) Subject() string { return f.About.String() }

// Of returns the fault of an error that is not yet an object, or nil.
func Of(err error) *Fault {
	if e, ok := errors.AsType[*throw.Exception](err); ok {
		f, _ := e.Detail.(*Fault)
		return f
	}
	return nil
}

// on gives the fault to an error that the VM has just made, unless that has one, and returns the error.
func (f Fault) on(err error) error {
	if e, ok := errors.AsType[*throw.Exception](err); ok && e.Detail == nil {
		e.Detail = &f
	}
	return err
}

// blame returns a fault whose culprit is c. User is as [trace.Problem] says, or nil.
func blame(problem trace.Problem, c, user *class.Class) Fault {
	return Fault{Problem: problem, About: c.Subject(), User: user}
}

// member narrows a fault to a field or method.
func (f Fault) member(name, descriptor string) Fault {
	f.Name, f.Descriptor = name, descriptor
	return f
}

func blameMethod(problem trace.Problem, m *class.Method, user *class.Class) Fault {
	return blame(problem, m.Class, user).member(m.Name, m.Descriptor)
}

func blameField(problem trace.Problem, f *class.Field, user *class.Class) Fault {
	return blame(problem, f.Class, user).member(f.Name, f.Descriptor)
}
