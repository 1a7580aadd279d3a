package jdwp

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

func referenceTypeCommands() map[byte]handler {
	onType := func(handle func(*command, *class.Class)) handler { return on((*command).class, handle) }
	return map[byte]handler{
		1:  onType(func(c *command, k *class.Class) { c.out.classSignature(k, false) }),
		2:  onType(func(c *command, k *class.Class) { c.out.object(k.Loader.Object) }),
		3:  onType(modifiers),
		4:  onType(func(c *command, k *class.Class) { fields(c, k, false) }),
		5:  onType(func(c *command, k *class.Class) { methods(c, k, false) }),
		6:  onType(func(c *command, _ *class.Class) { getFieldValues(c, heap.Null) }),
		7:  onType(sourceFile),
		8:  onType(nestedTypes),
		9:  onType(func(c *command, k *class.Class) { c.out.status(k) }),
		10: onType(interfaces),
		11: onType(func(c *command, k *class.Class) { c.out.object(k.Mirror) }),
		12: onType(sourceDebugExtension),
		13: onType(func(c *command, k *class.Class) { c.out.classSignature(k, true) }),
		14: onType(func(c *command, k *class.Class) { fields(c, k, true) }),
		15: onType(func(c *command, k *class.Class) { methods(c, k, true) }),
		16: onType(instances),
		17: onType(classFileVersion),
		18: onType(constantPool),
		19: onType(moduleOf),
	}
}

func modifiers(c *command, k *class.Class) {
	c.out.Int(int(k.Modifiers() | k.Flags&classfile.Super))
}

func moduleOf(c *command, k *class.Class) {
	if c.require(c.config.JDK.Modular(), notImplemented) {
		c.out.object(c.own.Fields(k.Mirror, "java/lang/Class").Ref("module"))
	}
}

func (w *encoder) declaration(name, descriptor string, flags classfile.Flags, a classfile.Attributes, generic bool) {
	w.name(name)
	w.name(descriptor)
	if generic {
		w.genericSignature(a)
	}
	bits := uint64(flags)
	if _, marked := a.Find("Synthetic"); marked || flags.Has(classfile.Synthetic) {
		bits |= syntheticBits
	}
	w.Unsigned(bits, 4)
}

func fields(c *command, k *class.Class, generic bool) {
	c.require(k.File == nil || k.State() >= class.Linked, classNotPrepared)
	declared := slices.DeleteFunc(slices.Clone(k.Fields), func(f class.Field) bool { return f.Injected })
	list(&c.out, declared, func(f class.Field) {
		c.out.member(k, f.Slot)
		c.out.declaration(f.Name, f.Descriptor, f.Flags, f.Attributes, generic)
	})
}

func methods(c *command, k *class.Class, generic bool) {
	c.require(k.File == nil || k.State() >= class.Linked, classNotPrepared)
	var declared []*class.Method
	for i := range k.Methods {
		if m := &k.Methods[i]; !m.IsDeleted() {
			declared = append(declared, m)
		}
	}
	list(&c.out, declared, func(m *class.Method) {
		c.out.member(k, m.Slot)
		c.out.declaration(m.Name, m.Descriptor, m.Flags, m.Attributes, generic)
	})
}

func sourceFile(c *command, k *class.Class) {
	if c.require(k.File != nil && k.File.SourceFile() != "", absentInformation) {
		c.out.name(k.File.SourceFile())
	}
}

func sourceDebugExtension(c *command, k *class.Class) {
	if c.require(k.File != nil, absentInformation) {
		text, found := k.File.Attributes.Find(sourceMapAttribute)
		c.require(found, absentInformation)
		c.out.name(string(text))
	}
}

// nestedTypes goes by names, as java does: Outer$Inner, and Outer$1Local but not the anonymous Outer$1.
func nestedTypes(c *command, outer *class.Class) {
	list(&c.out, c.listedClasses(func(k *class.Class) bool {
		rest, isInside := strings.CutPrefix(k.Name, outer.Name+"$")
		rest = strings.TrimLeft(rest, "0123456789")
		return isInside && k.Loader == outer.Loader && rest != "" && !strings.Contains(rest, "$")
	}), c.out.taggedClass)
}

func interfaces(c *command, k *class.Class) {
	direct := k.Interfaces
	if k.IsArray() {
		direct = nil
	}
	list(&c.out, direct, func(i *class.Class) { c.out.object(i.Mirror) })
}

func superclass(c *command, k *class.Class) {
	if k.Super == nil || k.IsInterface() {
		c.out.object(heap.Null)
	} else {
		c.out.object(k.Super.Mirror)
	}
}

func classFileVersion(c *command, k *class.Class) {
	if c.require(k.File != nil, absentInformation) {
		c.out.Int(int(k.File.Major))
		c.out.Int(int(k.File.Minor))
	}
}

func constantPool(c *command, k *class.Class) {
	if c.require(k.File != nil, absentInformation) {
		c.out.Int(k.File.Pool.Len())
		c.out.Text(string(k.File.Pool.Raw()))
	}
}

// visibleClasses lists the classes that a loader has initiated, and the arrays of those and of primitive types.
func visibleClasses(c *command, ref heap.Ref) {
	initiated := map[*class.Class]bool{}
	if l := c.own.Classes.KnownLoader(ref); l != nil {
		for _, k := range l.Initiated() {
			initiated[k] = true
		}
	}
	list(&c.out, slices.DeleteFunc(c.own.Classes.Classes(), func(k *class.Class) bool {
		return !initiated[k.Element()] && (!k.IsArray() || !k.Element().IsPrimitive())
	}), c.out.taggedClass)
}

func methodCommands() map[byte]handler {
	onMethod := func(handle func(*command, *class.Method)) handler { return on((*command).classAndMethod, handle) }
	return map[byte]handler{
		1: onMethod(lineTable),
		2: onMethod(func(c *command, m *class.Method) { variableTable(c, m, false) }),
		3: onMethod(bytecodes),
		4: on((*command).class, func(c *command, _ *class.Class) { c.out.Bool(c.in.Long() == 0) }), // IsObsolete
		5: onMethod(func(c *command, m *class.Method) { variableTable(c, m, true) }),
	}
}

func lineTable(c *command, m *class.Method) {
	c.require(!m.IsNative(), nativeMethod)
	code, _ := m.Code()
	last := len(code.Bytes) - 1
	c.out.Long(uint64(min(0, last)))
	c.out.Long(uint64(last))
	list(&c.out, code.Lines(), func(line classfile.Line) {
		c.out.Long(uint64(line.Start))
		c.out.Int(line.Number)
	})
}

func variableTable(c *command, m *class.Method, generic bool) {
	code, hasCode := m.Code()
	if !c.require(!m.IsNative(), nativeMethod) || !c.require(hasCode, absentInformation) {
		return
	}
	_, hasTable := code.Attributes.Find("LocalVariableTable")
	c.require(hasTable || code.MaxLocals == 0, absentInformation)
	slots := classfile.ParameterSlots(m.Descriptor)
	if !m.IsStatic() {
		slots++
	}
	c.out.Int(slots)
	list(&c.out, code.Variables(), func(v classfile.Variable) {
		c.out.Long(uint64(v.Start))
		c.out.name(v.Name)
		c.out.name(v.Descriptor)
		if generic {
			c.out.name(v.Signature)
		}
		c.out.Int(v.Length)
		c.out.Int(v.Slot)
	})
}

func bytecodes(c *command, m *class.Method) {
	code, _ := m.Code()
	c.out.Text(string(code.Bytes))
}
