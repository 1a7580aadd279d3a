package fault

import (
	"cmp"
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jdk"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file has the errors that depend on the class of an object: of selecting a method, and of casts.

// A Selection is a call that found nothing to run in a class.
type Selection struct {
	Receiver    *class.Class // Where the search began.
	Named       *class.Class
	Resolved    *class.Method
	Selected    *class.Method   // The abstract method that it found, if any.
	Conflicting []*class.Method // Or the default methods.
}

// Unimplemented is for an invokevirtual or invokeinterface.
func Unimplemented(s Selection) error {
	skipsOverpass := s.Named.IsInterface() && s.Named.Release().ItablesSkipOverpasses()
	if s.Selected == nil && !skipsOverpass && hasOverpass(s.Receiver, s.Resolved) {
		return s.overpassError()
	}
	through, selected := s.Named, ""
	if s.Named.IsInterface() {
		through = s.Receiver
	}
	if s.Selected != nil && s.Selected != s.Resolved {
		selected = " Selected method is 'abstract " + s.Selected.String()[1:] + "."
	}
	return s.fault().on(abstractMethod.New(s.Named.Release(), jdk.Parts{
		"receiver": s.Receiver.String(), "method": methodThrough(through, s.Resolved), "selected": selected,
		"abstract":  modifier(s.Resolved.Flags, classfile.Abstract, "abstract"),
		"signature": class.SourceSignature(s.Resolved.Name, s.Resolved.Descriptor),
		"kind":      kind(s.Resolved.Class), "declarer": s.Resolved.Class.String(),
	}))
}

// UnimplementedSpecial is for an invokespecial.
func UnimplementedSpecial(caller *class.Class, s Selection) error {
	if s.Selected == nil && hasOverpass(s.Receiver, s.Resolved) {
		return s.overpassError()
	}
	named := s.Named
	if s.Selected == nil && named != caller && !named.IsInterface() && named.Release().HasDetailedLinkageErrors() {
		named = s.Resolved.Class
	}
	return s.fault().on(throw.New(throw.AbstractMethodError, methodThrough(named, s.Resolved)))
}

// fault blames conflicting defaults if there are any, even where HotSpot calls the method abstract.
func (s Selection) fault() Fault {
	if len(s.Conflicting) > 1 {
		m := s.Conflicting[1]
		f := blame(trace.DefaultsConflict, s.Receiver, m.Class).member(m.Name, m.Descriptor)
		f.Rivals = s.Conflicting
		return f
	}
	m := cmp.Or(s.Selected, s.Resolved)
	return blame(trace.Unimplemented, s.Receiver, m.Class).member(m.Name, m.Descriptor)
}

// hasOverpass reports whether HotSpot would give c an overpass: a method of its own that only throws, in
// place of an interface's. It does so where there are default methods about, and the errors read differently.
func hasOverpass(c *class.Class, m *class.Method) bool {
	if !m.Class.IsInterface() || !m.IsOverridable() || c == m.Class || len(c.DefaultMethods(m.Name, m.Descriptor)) == 1 {
		return false
	}
	offers := func(i *class.Class) bool { return i.LookupMethod(m.Name, m.Descriptor).IsOverridable() }
	for in := c; in != nil; in = in.Super {
		if (in.HasDefaults() || slices.ContainsFunc(in.AllInterfaces(), (*class.Class).HasDefaults)) && slices.ContainsFunc(in.Interfaces, offers) {
			return true
		}
	}
	return false
}

func (s Selection) overpassError() error {
	if len(s.Conflicting) == 0 {
		method := s.Receiver.Name + "." + s.Resolved.Name + s.Resolved.Descriptor
		return s.fault().on(throw.New(throw.AbstractMethodError, "Method "+classfile.ToUTF8(method)+" is abstract"))
	}
	message := "Conflicting default methods:"
	for _, m := range s.Conflicting {
		message += " " + classfile.ToUTF8(m.Class.Name+"."+m.Name)
	}
	return s.fault().on(throw.New(throw.IncompatibleClassChangeError, message))
}

// NotPublicImplementation is for an invokeinterface that selects a method which is not public.
func NotPublicImplementation(receiver, named *class.Class, selected *class.Method) error {
	return blameMethod(trace.Inaccessible, selected, named).on(throw.New(throw.IllegalAccessError, methodThrough(receiver, selected)))
}

// NotImplemented is for an invokeinterface on an object that does not implement the interface.
func NotImplemented(receiver, named *class.Class) error {
	return blame(trace.NotASubtype, receiver, named).on(incompatible("Class %s does not implement the requested interface %s", receiver, named))
}

// WrongReceiver is for an interface's invokespecial on an object that does not implement it.
func WrongReceiver(receiver, caller *class.Class) error {
	return wrongReceiver.New(caller.Release(), jdk.Parts{
		"receiver": receiver.String(), "receiver_": internal(receiver), "caller": caller.String(), "caller_": internal(caller),
	})
}

// BadCast is for an instance of one class that is no instance of another.
func BadCast(from, to *class.Class) error {
	err := badCast.New(from.Release(), jdk.Parts{"from": from.String(), "to": to.String(), "homes": homes(from, to)})
	// The namesake may be a supertype, as when a plugin has its own copy of the host's interface.
	for super := range from.Element().Supertypes() {
		if wanted := to.Element(); super.Name == wanted.Name && super != wanted {
			return blame(trace.SameName, super, wanted).on(err)
		}
	}
	return err
}
