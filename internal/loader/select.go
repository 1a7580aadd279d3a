package loader

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/loader/fault"
)

// Select returns the method that invokevirtual or invokeinterface runs on an instance of the receiver
// class, when its reference resolved to a method through the class or interface named (JVMS §5.4.6).
func Select(receiver, named *class.Class, resolved *class.Method) (*class.Method, error) {
	if resolved.IsFinal() {
		return resolved, nil
	}
	resolved = resolved.Current()
	takesPrivate := named.IsInterface() && !named.Release().InvokesPrivateInterfaceMethods()
	selected, conflicting := receiver.Implementation(resolved, func(m *class.Method) bool {
		return m.Overrides(resolved) || takesPrivate && !m.IsStatic()
	})
	switch {
	case selected != nil && named.IsInterface() && !selected.Flags.Has(classfile.Public):
		return nil, fault.NotPublicImplementation(receiver, named, selected)
	case selected == nil || selected.Flags.Has(classfile.Abstract):
		return nil, fault.Unimplemented(fault.Selection{Receiver: receiver, Named: named, Resolved: resolved, Selected: selected, Conflicting: conflicting})
	}
	return selected, nil
}

// SelectSpecial is Select for an invokespecial in the caller (JVMS §6.5 invokespecial).
func SelectSpecial(caller, named *class.Class, resolved *class.Method) (*class.Method, error) {
	if resolved.Name == classfile.InstanceInit {
		if resolved.Class != named {
			return nil, fault.NoSuchConstructor(caller, named, resolved)
		}
		return resolved, nil
	}
	from := named
	if named.IsInterface() {
		host := rightsOf(caller)
		if !caller.IsReflectionAccessor() && named != host && named != caller && !slices.Contains(host.Interfaces, named) {
			return nil, fault.IndirectSuperinterface(caller, named, resolved)
		}
	} else if named != caller && caller.Super != nil && !caller.IsInterface() && caller.IsSubtypeOf(named) {
		from = caller.Super
	}
	selected, conflicting := from.Implementation(resolved, func(m *class.Method) bool { return !m.IsStatic() })
	if selected == nil || selected.Flags.Has(classfile.Abstract) {
		return nil, fault.UnimplementedSpecial(caller, fault.Selection{Receiver: from, Named: named, Resolved: resolved, Selected: selected, Conflicting: conflicting})
	}
	return selected, nil
}
