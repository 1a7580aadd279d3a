package jit

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader"
)

// This file takes fields that cannot change for constants. That is what turns a method handle or a
// VarHandle in a static final field into a plain call or access.

// fold makes a value the current instruction's result, and reports whether it could.
//
// Should the field be given another object all the same, the old one must stay alive. The compiler
// keeps it for ever, which does no harm only where the unit's class does too.
func (c *compilation) fold(kind classfile.Kind, v heap.Value, owner *loader.Class) bool {
	if kind == classfile.Reference && v.Ref() != heap.Null && !c.keep(v.Ref(), owner) {
		return false
	}
	c.setConstant(c.in.A, kind, v.Long())
	return true
}

func (c *compilation) keep(ref heap.Ref, owner *loader.Class) bool {
	permanent := owner.IsPermanent() || c.unit.code.Method.Class.IsPermanent()
	if permanent {
		c.compiler.constants[ref] = true
	}
	return permanent
}

// foldStatic folds a static final field, as JLS §17.5.3 allows for all but System's streams.
func (c *compilation) foldStatic() bool {
	f := c.resolvedField()
	return f.Flags.Has(classfile.Final) && f.Class.IsInitialized() && f.Class.Name != "java/lang/System" &&
		!c.compiler.isReassigned(f) && c.fold(f.Kind, f.Get(f.Class.Mirror), f.Class)
}

// isReassigned reports whether a method other than <clinit> may assign a static final field. Class
// files before version 53 allow that to the field's own class (JVMS §6.5 putstatic).
func (c *Compiler) isReassigned(f *loader.Field) bool {
	file := f.Class.File
	if file.Major >= classfile.Java9 {
		return false
	}
	names, known := c.reassigned[f.Class]
	if !known {
		for i := range file.Methods {
			code, _ := file.Methods[i].Code()
			for use := range code.Uses() {
				if use.Op == classfile.OpPutstatic && file.Methods[i].Name != classfile.ClassInit {
					names = append(names, file.Pool.Member(use.Index).Name)
				}
			}
		}
		c.reassigned[f.Class] = names
	}
	return slices.Contains(names, f.Name)
}

// foldField folds a field of a constant from java.lang.invoke. That package counts on the VM to do
// so if the field is final, or is marked as stable and has been set.
func (c *compilation) foldField() bool {
	holder := c.slot(c.in.B)
	if !holder.has(constant) || holder.bits == 0 {
		return false
	}
	f := c.compiler.classes.ClassByID(holder.class).FieldAt(heap.Offset(c.in.X))
	if f == nil || f.Injected || !isInvokeClass(f.Class) || isReplaced(f) {
		return false
	}
	v := f.Get(heap.Ref(holder.bits))
	isStable := v != 0 && (f.Attributes.HasAnnotation("Ljdk/internal/vm/annotation/Stable;") ||
		f.Attributes.HasAnnotation("Ljava/lang/invoke/Stable;"))
	if !isStable && !f.Flags.Has(classfile.Final) || !c.fold(f.Kind, v, c.unit.code.Method.Class) {
		return false
	}
	if isStable {
		c.learn(c.in.A, stable, 0)
	}
	return true
}

// isReplaced reports whether the library changes a final field through Unsafe. Were a handle's old
// form folded, the library would go on making it new ones.
func isReplaced(f *loader.Field) bool {
	return f.Class.Name == "java/lang/invoke/CallSite" || f.Class.Name == "java/lang/invoke/MethodHandle" && f.Name == "form"
}

func isInvokeClass(c *loader.Class) bool { return c.Package == "java/lang/invoke" && c.Loader.IsBoot() }

// foldElement folds an element of a stable array of references, if it has been set.
func (c *compilation) foldElement() bool {
	array, index, h := c.slot(c.in.B), c.slot(c.in.C), c.compiler.classes.Heap
	if !array.has(constant) || !array.has(stable) || !index.has(constant) || c.kind() != classfile.Reference {
		return false
	}
	i := int32(index.bits) + c.in.X
	if i < 0 || i >= h.Length(heap.Ref(array.bits)) {
		return false
	}
	element := h.Element(heap.Ref(array.bits), int(i))
	return element != heap.Null && c.fold(classfile.Reference, element.Value(), c.unit.code.Method.Class)
}
