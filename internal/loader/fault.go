package loader

import (
	"cmp"
	"encoding/binary"
	"errors"

	"gojava/internal/classfile"
	"gojava/internal/throw"
	"gojava/internal/trace"
	"gojava/internal/verify"
)

// A fault is the [throw.Detail] of a linkage error. It costs a few pointers, until somebody asks.
type fault struct {
	problem          trace.Problem
	about            subject
	user             *Class
	name, descriptor string
	version          uint16
	flaw             *verify.Flaw
	rivals           []*Method
}

// Subject implements [throw.Detail].
func (f *fault) Subject() string { return f.about.String() }

// FaultOf returns what is known of a linkage error that is not yet an object, or nil.
func FaultOf(err error) *trace.Fault {
	if e, ok := errors.AsType[*throw.Exception](err); ok {
		if f, ok := e.Detail.(*fault); ok {
			return f.describe()
		}
	}
	return nil
}

func (f *fault) describe() *trace.Fault {
	described := &trace.Fault{
		Problem: f.problem, Class: f.about.party(), Version: f.version,
		Name: classfile.ToUTF8(f.name), Descriptor: classfile.ToUTF8(f.descriptor),
	}
	for _, m := range f.rivals {
		described.Rivals = append(described.Rivals, m.Class.String())
	}
	if f.flaw != nil {
		described.Offset, described.Reason = f.flaw.Offset, classfile.ToUTF8(f.flaw.Reason)
	}
	if f.problem == trace.NotFound && f.about.loader.Loaded(f.about.name) != nil {
		described.Problem = trace.FoundTooLate
	}
	if f.user != nil {
		described.User = f.user.subject().party()
	}
	return described
}

func (s subject) party() trace.Party {
	return trace.Party{Name: s.String(), Source: s.source, Loader: s.loader.describe()}
}

// attach gives the fault to an error that the VM has just made, unless it has one, and returns the error.
func (f fault) attach(err error) error {
	if e, ok := errors.AsType[*throw.Exception](err); ok && e.Detail == nil {
		e.Detail = &f
	}
	return err
}

// Blame records in an error that c is its culprit. User is as [trace.Problem] says, or nil.
func (c *Class) Blame(problem trace.Problem, user *Class, err error) error {
	return fault{problem: problem, about: c.subject(), user: user}.attach(err)
}

// Blame is [Class.Blame] for a method.
func (m *Method) Blame(problem trace.Problem, user *Class, err error) error {
	return m.Class.blameMember(problem, user, m.Name, m.Descriptor, err)
}

func (f *Field) blame(problem trace.Problem, user *Class, err error) error {
	return f.Class.blameMember(problem, user, f.Name, f.Descriptor, err)
}

func (c *Class) blameMember(problem trace.Problem, user *Class, name, descriptor string, err error) error {
	return fault{problem: problem, about: c.subject(), user: user, name: name, descriptor: descriptor}.attach(err)
}

// blameDefaults is for a class that inherits several bodies for one method.
func (c *Class) blameDefaults(defaults []*Method, err error) error {
	m := defaults[1]
	return fault{problem: trace.DefaultsConflict, about: c.subject(), user: m.Class, name: m.Name, descriptor: m.Descriptor, rivals: defaults}.attach(err)
}

// blameAccess is for a class that the user may not name. Reason is that of canAccessClass.
func (c *Class) blameAccess(user *Class, reason string, err error) error {
	if reason == "" {
		return c.Blame(trace.Inaccessible, user, err)
	}
	return c.blameMember(trace.Encapsulated, user, c.Module.Name, "", err)
}

// blameFile is for a class file that does not parse.
func (l *Loader) blameFile(d Definition, err error) error {
	f := fault{problem: trace.Malformed, about: subject{name: cmp.Or(d.Name, "<Unknown>"), source: d.Source, loader: l}}
	if throw.Is(err, throw.UnsupportedClassVersionError) && len(d.Data) >= 8 {
		f.problem, f.version = trace.TooNew, binary.BigEndian.Uint16(d.Data[6:])
	}
	return f.attach(err)
}

// blameCode is for an error that came out of verifying c.
func (c *Class) blameCode(err error) error {
	if e, ok := errors.AsType[*throw.Exception](err); ok {
		if flaw, ok := e.Detail.(*verify.Flaw); ok {
			e.Detail = &fault{problem: trace.Unverifiable, about: c.subject(), name: flaw.Method, descriptor: flaw.Descriptor, flaw: flaw}
		}
	}
	return c.Blame(trace.Unverifiable, nil, err)
}

// blameConstraint is for two loaders that have each loaded a class of that name. One may be only
// bound to its class by another constraint, and then nothing is known.
func blameConstraint(a, b *Loader, name string, err error) error {
	if first, second := a.Loaded(name), b.Loaded(name); first != nil && second != nil {
		return first.Blame(trace.Constraint, second, err)
	}
	return err
}
