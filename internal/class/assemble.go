package class

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// Assemble fills in all that follows from the class's file and its supertypes, which are set: its
// members, what it inherits, and the layout of its instances.
func (c *Class) Assemble() {
	c.makeMembers()
	c.inherit()
	c.layOutInstances()
}

// NewArray returns a class of arrays of c, which is in no universe yet (JVMS §5.3.3).
func (c *Class) NewArray() *Class {
	known := &c.Universe().Known
	array := &Class{
		Name: "[" + c.Descriptor(), Package: c.Package, Loader: c.Loader, Module: c.Module, Component: c,
		Super: known.Object, Interfaces: known.ArrayInterfaces, Kind: classfile.Reference,
		Flags: c.Flags&classfile.Public | classfile.Final | classfile.Abstract,
		shape: heap.Shape{Array: true, ElementShift: SizeShift(c.Kind), ElementRefs: !c.IsPrimitive()},
	}
	array.resolution.Class = array
	array.inherit()
	array.state.Store(uint32(Initialized))
	return array
}

func (c *Class) makeMembers() {
	if c.Current == nil {
		c.originate()
	}
	c.Methods = c.Current.Methods
	for i := range c.Methods {
		m := &c.Methods[i]
		if c.IsInterface() && !m.Flags.Has(classfile.Abstract|classfile.Static) && m.Name != classfile.ClassInit {
			c.hasDefaults = true
		}
	}
	injected := c.injectedFields()
	c.Fields = make([]Field, len(c.File.Fields)+len(injected))
	for i := range c.Fields {
		f := &c.Fields[i]
		f.Injected = i >= len(c.File.Fields)
		if f.Injected {
			f.Field = &injected[i-len(c.File.Fields)]
		} else {
			f.Field = &c.File.Fields[i]
		}
		f.Class, f.Slot, f.Kind = c, uint16(i), classfile.KindOf(f.Descriptor)
	}
}

func (c *Class) inherit() {
	if super := c.Super; super != nil {
		c.Display = super.Display
		c.allInterfaces = slices.Clip(super.allInterfaces)
		c.Finalizable = super.Finalizable
		c.accessor = super.accessor || c.Loader.IsBoot() && c.isReflectionClass("MagicAccessorImpl")
		c.Trusted = c.Trusted || c.accessor
		c.Depth = DisplaySize
		if !c.IsInterface() && !c.IsArray() {
			c.Depth = min(super.Depth+1, DisplaySize)
		}
	}
	if c.Depth < DisplaySize {
		c.Display[c.Depth] = c
	}
	c.inheritInterfaces()
	if finalize := c.DeclaredMethod("finalize", "()V"); finalize != nil && !finalize.IsStatic() && !c.Universe().NoFinalization {
		code, _ := finalize.Code()
		c.Finalizable = len(code.Bytes) != 1 // An empty finalizer needs no call.
	}
}

// isReflectionClass reports whether c has a simple name in the package that implements reflection.
func (c *Class) isReflectionClass(simpleName string) bool {
	return c.Package == c.Release().ReflectionPackage() && c.Name[len(c.Package)+1:] == simpleName
}

// inheritInterfaces appends the superinterfaces that are new, each before its own (JVMS §5.4.3.2).
func (c *Class) inheritInterfaces() {
	if len(c.Interfaces) == 0 {
		return
	}
	seen := make(map[*Class]bool, 8)
	for _, i := range c.allInterfaces {
		seen[i] = true
	}
	add := func(i *Class) {
		if !seen[i] {
			seen[i] = true
			c.allInterfaces = append(c.allInterfaces, i)
		}
	}
	for _, direct := range c.Interfaces {
		add(direct)
		for _, i := range direct.allInterfaces {
			add(i)
		}
	}
}
