package invoke

import (
	"sync"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A resolver resolves MemberNames.
type resolver struct {
	stubs sync.Map // From a name and basic descriptor to its *class.Method.
}

// A lookup is on whose behalf a member is resolved.
type lookup struct {
	caller      *class.Class // Nil for the library itself, which may use anything.
	public      bool         // It is publicLookup, whose class imposes no loader constraints.
	speculative bool         // Failure gives null.
}

func callerOf(t *java.Env, mirror heap.Ref) *class.Class {
	if mirror == heap.Null {
		return nil
	}
	return t.Classes.Mirrored(mirror)
}

func (r *resolver) resolvePlain(t *java.Env, a java.Args) (heap.Value, error) {
	name, caller := a[0].Ref(), a[1].Ref()
	return r.resolve(t, name, lookup{caller: callerOf(t, caller)})
}

func (r *resolver) resolveSpeculatively(t *java.Env, a java.Args) (heap.Value, error) {
	name, caller, speculative := a[0].Ref(), a[1].Ref(), a[2].Bool()
	return r.resolve(t, name, lookup{caller: callerOf(t, caller), speculative: speculative})
}

func (r *resolver) resolveWithMode(t *java.Env, a java.Args) (heap.Value, error) {
	name, caller, lookupMode, speculative := a[0].Ref(), a[1].Ref(), a[2].Int(), a[3].Bool()
	const unconditional = 0x20
	return r.resolve(t, name, lookup{caller: callerOf(t, caller), public: lookupMode&unconditional != 0, speculative: speculative})
}

func (r *resolver) resolve(t *java.Env, memberName heap.Ref, l lookup) (heap.Value, error) {
	self := memberAt(t, memberName)
	if self.isResolved() {
		return memberName.Value(), nil
	}
	if self.Ref("clazz") == heap.Null || self.Ref("name") == heap.Null || self.Ref("type") == heap.Null {
		return heap.Void, throw.New(throw.IllegalArgumentException, "nothing to resolve")
	}
	ref := reference{
		kind: self.flags().kind(), named: t.Classes.Mirrored(self.Ref("clazz")),
		name: t.ModifiedString(self.Ref("name")), descriptor: DescriptorOf(t, self.Ref("type")),
	}
	if ref.named.File != nil {
		if err := t.Link(ref.named, loader.Why{Reason: trace.MethodHandle, For: l.caller}); err != nil {
			return heap.Void, err
		}
	}
	resolve := r.resolveMethod
	if self.flags()&isField != 0 {
		resolve = resolveField
	}
	err := resolve(t, self, ref, l)
	if err != nil && l.speculative {
		return heap.Null.Value(), nil
	}
	return memberName.Value(), err
}

// A reference is the symbolic part of a MemberName.
type reference struct {
	kind             classfile.RefKind
	named            *class.Class
	name, descriptor string
}

// resolveField leaves it to the library to check access, and whether the field should be static.
func resolveField(t *java.Env, self member, ref reference, l lookup) error {
	field, err := t.FindField(nil, ref.named, ref.name, ref.descriptor)
	if err == nil && l.caller != nil && !l.public {
		err = loader.ConstrainField(l.caller, field)
	}
	if err == nil {
		self.setField(field, ref.kind == classfile.RefPutField || ref.kind == classfile.RefPutStatic)
	}
	return err
}

func unresolved() error { return throw.New(throw.NoSuchMethodError, "method resolution failed") }

func (r *resolver) resolveMethod(t *java.Env, self member, ref reference, l lookup) error {
	if err := ref.checkClass(); err != nil {
		return err
	}
	caller := l.caller
	if l.public {
		if m := ref.named.LookupMethod(ref.name, ref.descriptor); m != nil && m.Flags.Has(classfile.Public) {
			caller = nil
		}
	}
	m, err := t.FindMethod(caller, ref.named, ref.name, ref.descriptor)
	if err == nil && m.IsStatic() != (ref.kind == classfile.RefInvokeStatic) {
		err = fault.WrongSortOfMethod(ref.named, m)
	}
	if err != nil {
		return err
	}
	if m.IsSignaturePolymorphic() {
		return r.resolvePolymorphic(t, self, m, ref.descriptor)
	}
	kind := dispatchOf(m, ref.named)
	if ref.kind == classfile.RefInvokeSpecial || ref.kind == classfile.RefNewInvokeSpecial {
		if caller == nil {
			caller = ref.named
		}
		if m, err = loader.SelectSpecial(caller, ref.named, m); err != nil {
			return err
		}
		kind = classfile.RefInvokeSpecial
	}
	self.setMethod(m, ref.named, kind)
	return nil
}

// checkClass takes the first step of JVMS §5.4.3.3 and §5.4.3.4.
func (ref reference) checkClass() error {
	switch {
	case ref.named.IsPrimitive() || ref.name == classfile.ClassInit:
		return unresolved()
	case ref.kind == classfile.RefInvokeInterface && !ref.named.IsInterface():
		return throw.Newf(throw.IncompatibleClassChangeError, "Found class %s, but interface was expected", ref.named)
	case ref.kind == classfile.RefInvokeVirtual && ref.named.IsInterface():
		return throw.Newf(throw.IncompatibleClassChangeError, "Found interface %s, but class was expected", ref.named)
	}
	return nil
}
