package assume

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// This file takes fields that do not change for constants. That is what turns a method handle or a
// VarHandle in a static final field into a plain call or access.

// A Constant is the value that a field keeps.
type Constant struct {
	Value heap.Value
	// Stable says that the value is an array whose elements, once they are not null, do not change either.
	Stable bool
}

// StaticValue returns the value of a static final field, as JLS §17.5.3 allows for all but System's streams.
func StaticValue(a Assumer, f *class.Field) (Constant, bool) {
	if !f.Flags.Has(classfile.Final) || !f.Class.IsInitialized() || f.Class.Name == "java/lang/System" || !a.StaysFinal(f) {
		return Constant{}, false
	}
	return constant(a, f, f.Get(f.Class.Mirror)), true
}

// FieldValue returns the value of an object's field, if it is one that the JDK counts on the VM to fold:
// it is immutable, is marked as stable and has been set, or is the target of a call site.
func FieldValue(a Assumer, holder heap.Ref, f *class.Field) (Constant, bool) {
	switch {
	case f.Injected:
		return Constant{}, false
	case !IsInvokeClass(f.Class):
		if !IsImmutable(f) {
			return Constant{}, false
		}
	case f.Class.Name == "java/lang/invoke/CallSite":
		if f.Name != "target" || f.Get(holder) == 0 || !a.KeepsTarget(holder) {
			return Constant{}, false
		}
	case f.Class.Name == class.MethodHandleClass && f.Name == "form":
		if !isCustomized(f.Class.Universe(), f.Get(holder).Ref()) {
			return Constant{}, false
		}
	case isStable(f) && f.Get(holder) != 0:
		return constant(a, f, f.Get(holder)), true
	case !f.Flags.Has(classfile.Final):
		return Constant{}, false
	}
	return constant(a, f, f.Get(holder)), true
}

func constant(a Assumer, f *class.Field, v heap.Value) Constant {
	if f.Kind == classfile.Reference && v.Ref() != heap.Null {
		a.Refers(v.Ref())
	}
	return Constant{v, IsInvokeClass(f.Class) && isStable(f)}
}

// IsImmutable reports whether an instance field keeps what its constructor gave it. Reflection may
// change other final fields, and serialisation does.
func IsImmutable(f *class.Field) bool {
	c := f.Class
	if !f.Flags.Has(classfile.Final) || f.IsStatic() {
		return false
	}
	return c.Hidden || f.IsTrustedFinal() || c.Unwrapped() != classfile.Reference
}

// isCustomized reports whether a lambda form is one handle's own. The library replaces any other once
// the handle is hot, although the field is final, and would go on doing so if the old form were folded.
func isCustomized(u *class.Universe, form heap.Ref) bool {
	if form == heap.Null {
		return false
	}
	owner := u.ClassOf(form).DeclaredField("customized", "")
	return owner != nil && owner.Get(form) != 0
}

func isStable(f *class.Field) bool {
	return f.Attributes.HasAnnotation("Ljdk/internal/vm/annotation/Stable;") || f.Attributes.HasAnnotation("Ljava/lang/invoke/Stable;")
}

// IsInvokeClass reports whether a class is part of the JDK's method handles.
func IsInvokeClass(c *class.Class) bool { return c.Package == "java/lang/invoke" && c.Loader.IsBoot() }

// ElementValue returns an element of a stable array of references, if it has been set.
func ElementValue(a Assumer, h *heap.Heap, array heap.Ref, index int32) (heap.Ref, bool) {
	if index < 0 || index >= h.Length(array) {
		return heap.Null, false
	}
	element := h.Element(array, int(index))
	if element != heap.Null {
		a.Refers(element)
	}
	return element, element != heap.Null
}

// MemberTarget returns the method that a resolved MemberName names, or the one that runs a method handle.
// The library may replace a handle's form or entry, but only with what does the same. It is nil if there is none yet.
func MemberTarget(a Assumer, u *class.Universe, member heap.Ref, isHandle bool) *class.Method {
	h, layout := u.Heap, u.Known.Handles
	if isHandle {
		member = h.Load(h.Load(member, layout.Form), layout.Entry)
		if member == heap.Null {
			return nil
		}
	}
	target := u.MethodByID(*heap.Field[class.MethodID](h, member, layout.Target))
	Loaded(a, target.Class)
	return target
}
