package baseline

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// This file takes fields that do not change for constants. That is what turns a method handle or a
// VarHandle in a static final field into a plain call or access.

// fold makes a value the current instruction's result.
func (c *compilation) fold(kind classfile.Kind, v heap.Value) {
	if kind == classfile.Reference && v.Ref() != heap.Null {
		c.assume.Refers(v.Ref())
	}
	c.setConstant(c.in.A, kind, v.Long())
}

// refer must be told of each class whose ID or address the code has, unless a compiled method's class
// or a constant keeps it loaded.
func (c *compilation) refer(known *class.Class) {
	if known.IsUnloadable() {
		c.assume.Refers(known.Mirror)
	}
}

// foldStatic folds a static final field, as JLS §17.5.3 allows for all but System's streams.
func (c *compilation) foldStatic() bool {
	f := c.resolvedField()
	if !f.Flags.Has(classfile.Final) || !f.Class.IsInitialized() || f.Class.Name == "java/lang/System" || !c.assume.StaysFinal(f) {
		return false
	}
	c.fold(f.Kind, f.Get(f.Class.Mirror))
	return true
}

// foldField folds a field of a constant from java.lang.invoke. That package counts on the VM to do so if
// the field is final, is marked as stable and has been set, or is the target of a call site.
func (c *compilation) foldField() bool {
	s := c.slot(c.in.B)
	if !s.has(constant) || s.bits == 0 {
		return false
	}
	holder := heap.Ref(s.bits)
	f := c.classes.ClassOf(holder).FieldAt(heap.Offset(c.in.X))
	if f == nil || f.Injected || !isInvokeClass(f.Class) {
		return false
	}
	switch {
	case f.Class.Name == "java/lang/invoke/CallSite":
		if f.Name != "target" || f.Get(holder) == 0 || !c.assume.KeepsTarget(holder) {
			return false
		}
	case f.Class.Name == class.MethodHandleClass && f.Name == "form":
		if !c.isCustomized(f.Get(holder).Ref()) {
			return false
		}
	case isStable(f) && f.Get(holder) != 0:
		c.fold(f.Kind, f.Get(holder))
		c.learn(c.in.A, stable, 0)
		return true
	case !f.Flags.Has(classfile.Final):
		return false
	}
	c.fold(f.Kind, f.Get(holder))
	return true
}

// isCustomized reports whether a lambda form is one handle's own. The library replaces any other once
// the handle is hot, although the field is final, and would go on doing so if the old form were folded.
func (c *compilation) isCustomized(form heap.Ref) bool {
	if form == heap.Null {
		return false
	}
	owner := c.classes.ClassOf(form).DeclaredField("customized", "")
	return owner != nil && owner.Get(form) != 0
}

func isStable(f *class.Field) bool {
	return f.Attributes.HasAnnotation("Ljdk/internal/vm/annotation/Stable;") || f.Attributes.HasAnnotation("Ljava/lang/invoke/Stable;")
}

func isInvokeClass(c *class.Class) bool { return c.Package == "java/lang/invoke" && c.Loader.IsBoot() }

// foldElement folds an element of a stable array of references, if it has been set.
func (c *compilation) foldElement() bool {
	array, index, h := c.slot(c.in.B), c.slot(c.in.C), c.classes.Heap
	if !array.has(constant) || !array.has(stable) || !index.has(constant) || c.kind() != classfile.Reference {
		return false
	}
	i := int32(index.bits) + c.in.X
	if i < 0 || i >= h.Length(heap.Ref(array.bits)) {
		return false
	}
	element := h.Element(heap.Ref(array.bits), int(i))
	if element != heap.Null {
		c.fold(classfile.Reference, element.Value())
	}
	return element != heap.Null
}
