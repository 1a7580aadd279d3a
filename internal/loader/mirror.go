package loader

import (
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
)

const (
	objectClass       = "java/lang/Object"
	classClass        = "java/lang/Class"
	methodHandleClass = "java/lang/invoke/MethodHandle"
	memberNameClass   = "java/lang/invoke/MemberName"
)

// Known holds the classes and offsets that the VM uses all the time.
type Known struct {
	Object, Class, String *Class
	Cloneable             *Class
	Objects               *Class // Object[]
	Bytes, Booleans       *Class // byte[] and boolean[]
	Chars                 *Class

	// StringValue and StringCoder are the offsets of String's fields. JDK 8 has no coder: it is 0.
	StringValue, StringCoder heap.Offset

	primitives      [9]*Class
	arrayInterfaces []*Class
	noAnswers       [2]Answer
	mirror          struct{ id, statics, kept, loader, domain, component, module, modifiers, primitive heap.Offset }
}

type primitive struct {
	kind          classfile.Kind
	name, wrapper string
}

func primitives() [9]primitive {
	return [...]primitive{
		{classfile.Boolean, "boolean", "java/lang/Boolean"}, {classfile.Char, "char", "java/lang/Character"},
		{classfile.Float, "float", "java/lang/Float"}, {classfile.Double, "double", "java/lang/Double"},
		{classfile.Byte, "byte", "java/lang/Byte"}, {classfile.Short, "short", "java/lang/Short"},
		{classfile.Int, "int", "java/lang/Integer"}, {classfile.Long, "long", "java/lang/Long"},
		{classfile.Void, "void", "java/lang/Void"},
	}
}

func primitiveOf(kind classfile.Kind) primitive {
	for _, p := range primitives() {
		if p.kind == kind {
			return p
		}
	}
	panic("no primitive type " + string(rune(kind)))
}

// Wrapper returns the name of the class that boxes a primitive type.
func Wrapper(kind classfile.Kind) string { return primitiveOf(kind).wrapper }

// Unwrapped returns the kind that c boxes, or Reference if it is no wrapper.
func (c *Class) Unwrapped() classfile.Kind {
	if c.Loader.IsBoot() {
		for _, p := range primitives() {
			if p.wrapper == c.Name && p.kind != classfile.Void {
				return p.kind
			}
		}
	}
	return classfile.Reference
}

// Primitives returns the primitive types in the order of newarray's operand, from 4 up, then void.
func (u *Universe) Primitives() []*Class { return u.Known.primitives[:] }

// Primitive returns the primitive type of a kind, or nil if there is none.
func (u *Universe) Primitive(kind classfile.Kind) *Class {
	for _, c := range u.Known.primitives {
		if c.Kind == kind {
			return c
		}
	}
	return nil
}

// Bootstrap loads the classes without which no other can exist. It runs no Java code.
func (t *Thread) Bootstrap() (err error) {
	u, k := t.Classes, &t.Classes.Known
	load := func(name string) (c *Class) {
		if err == nil {
			c, err = t.BootClass(name)
		}
		return c
	}
	k.Object = load(objectClass)
	k.Class = load(classClass)
	k.Cloneable = load("java/lang/Cloneable")
	k.arrayInterfaces = []*Class{k.Cloneable, load("java/io/Serializable")}
	if err != nil {
		return err
	}
	if err := t.makeFirstMirrors(); err != nil {
		return err
	}
	for i, p := range primitives() {
		c := &Class{
			Name: p.name, Kind: p.kind, Loader: u.Boot, Module: k.Object.Module, Depth: DisplaySize,
			Flags: classfile.Public | classfile.Final | classfile.Abstract,
		}
		c.state.Store(uint32(initialized))
		k.primitives[i] = c
		if err := t.install(c, heap.Null); err != nil {
			return err
		}
	}
	k.Objects, k.Bytes, k.Booleans, k.Chars = load("[Ljava/lang/Object;"), load("[B"), load("[Z"), load("[C")
	if k.String = load("java/lang/String"); err == nil {
		k.StringValue, k.StringCoder = k.String.offsetOf("value"), k.String.offsetOf("coder")
	}
	return err
}

// offsetOf returns the offset of a field, or 0 if this release does not have it.
func (c *Class) offsetOf(field string) heap.Offset {
	if f := c.DeclaredField(field, ""); f != nil {
		return f.Offset
	}
	return 0
}

// makeFirstMirrors serves the classes that were loaded before the layout of Class was known.
func (t *Thread) makeFirstMirrors() error {
	u := t.Classes
	class, m := u.Known.Class, &u.Known.mirror
	m.id, m.statics, m.kept = class.offsetOf(idField), class.offsetOf(staticsField), class.offsetOf(keptField)
	m.loader, m.domain, m.component = class.offsetOf("classLoader"), class.offsetOf("protectionDomain"), class.offsetOf("componentType")
	m.module, m.modifiers, m.primitive = class.offsetOf("module"), class.offsetOf("modifiers"), class.offsetOf("primitive")
	for _, c := range u.permanent {
		if err := t.makeMirror(c, heap.Null); err != nil {
			return err
		}
	}
	return nil
}

// install gives a class its ID and its Class object, which is kept on the thread.
func (t *Thread) install(c *Class, domain heap.Ref) (err error) {
	u := t.Classes
	if !t.hasMetaspace() {
		return t.outOf("Metaspace")
	}
	if c.ID, err = t.Heap.AddShape(c.shape); err != nil {
		return t.outOf("Metaspace")
	}
	c.Test, c.answers = u.newSelector(), u.Known.noAnswers[:]
	c.Answers.Store(&c.answers[0])
	if u.Known.mirror.id != 0 {
		if err := t.makeMirror(c, domain); err != nil {
			t.Heap.RemoveShape(c.ID)
			return err
		}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.table.classes[c.ID] = c
	if !c.IsUnloadable() {
		u.permanent = append(u.permanent, c)
	} else {
		u.mortal = append(u.mortal, c)
		u.metaspace.Add(c.metaspace)
		t.Heap.SetOwner(c.ID, c.Mirror)
	}
	return nil
}

func (t *Thread) makeMirror(c *Class, domain heap.Ref) (err error) {
	h, class, m := t.Heap, t.Classes.Known.Class, &t.Classes.Known.mirror
	references, size := c.layOutStatics(class.Size)
	if c.Mirror, err = t.allocated(t.Allocator.New(class.ID, size)); err != nil {
		return err
	}
	*heap.Field[heap.ShapeID](h, c.Mirror, m.id), *heap.Field[int32](h, c.Mirror, m.statics) = c.ID, references
	h.Store(c.Mirror, m.loader, c.Loader.Object)
	h.Store(c.Mirror, m.domain, domain)
	if c.IsArray() {
		h.Store(c.Mirror, m.component, c.Component.Mirror)
	}
	if m.module != 0 {
		h.Store(c.Mirror, m.module, c.Module.Object)
	}
	if m.modifiers != 0 {
		*heap.Field[uint16](h, c.Mirror, m.modifiers) = uint16(c.Modifiers())
	}
	if m.primitive != 0 {
		*heap.Field[bool](h, c.Mirror, m.primitive) = c.IsPrimitive()
	}
	return nil
}

// Domain returns the class's ProtectionDomain, or null.
func (c *Class) Domain() heap.Ref {
	u := c.Loader.universe
	return u.Heap.Load(c.Mirror, u.Known.mirror.domain)
}

// Modifiers returns what Class.getModifiers does: for a nested class, the flags of its declaration.
func (c *Class) Modifiers() classfile.Flags {
	switch {
	case c.IsArray():
		return c.Element().Modifiers()&(classfile.Public|classfile.Private|classfile.Protected) | classfile.Final | classfile.Abstract
	case c.IsPrimitive():
		return c.Flags
	}
	if known := c.modifiers.Load(); known != 0 {
		return classfile.Flags(known - 1)
	}
	flags := c.Flags
	for _, inner := range c.File.InnerClasses() {
		if inner.Inner != 0 && c.File.Pool.ClassName(inner.Inner) == c.File.Name {
			flags = inner.Flags
			break
		}
	}
	flags &^= classfile.Super | classfile.Module
	c.modifiers.Store(uint32(flags) + 1)
	return flags
}

// Keep makes an object live as long as the class, whose code may then hold the reference itself.
func (c *Class) Keep(t *Thread, ref heap.Ref) error {
	return t.keepIn(c.Mirror, t.Classes.Known.mirror.kept, ref)
}

// keptPerArray makes the arrays of keepIn 48 bytes each.
const keptPerArray = 8

// keepIn adds ref to a list that starts in a field of holder. The list is a chain of arrays, each
// of which has the next as its first element. It takes no lock, as it allocates.
func (t *Thread) keepIn(holder heap.Ref, field heap.Offset, ref heap.Ref) error {
	if ref == heap.Null {
		return nil
	}
	for {
		head := heap.Ref(atomic.LoadUint32(heap.Field[uint32](t.Heap, holder, field)))
		for i := heap.Offset(1); head != heap.Null && i < keptPerArray; i++ {
			if t.exchange(head, heap.ElementsOffset+i*heap.RefSize, heap.Null, ref) {
				return nil
			}
		}
		array, err := t.AllocateArray(t.Classes.Known.Objects, keptPerArray)
		if err != nil {
			return err
		}
		t.Heap.SetElement(array, 0, head)
		t.exchange(holder, field, head, array)
	}
}

func (t *Thread) exchange(object heap.Ref, offset heap.Offset, old, ref heap.Ref) bool {
	slot := heap.Field[uint32](t.Heap, object, offset)
	if atomic.LoadUint32(slot) != uint32(old) || !atomic.CompareAndSwapUint32(slot, uint32(old), uint32(ref)) {
		return false
	}
	t.Heap.Remember(t.Heap.Pointer(object, offset))
	return true
}
