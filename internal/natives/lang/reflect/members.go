package reflect

import (
	"encoding/binary"
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

const (
	annotationsAttribute     = "RuntimeVisibleAnnotations"
	typeAnnotationsAttribute = "RuntimeVisibleTypeAnnotations"
)

// attributeBytes returns the contents of an attribute that Java 5 or later defines, or null.
func attributeBytes(t *java.Env, c *class.Class, attributes classfile.Attributes, name string) (heap.Ref, error) {
	if contents, ok := c.ReflectedAttribute(attributes, name); ok && c.File.Major >= classfile.Java5 {
		return t.NewBytes(contents)
	}
	return heap.Null, nil
}

func signatureOf(t *java.Env, c *class.Class, attributes classfile.Attributes) (heap.Ref, error) {
	if signature, ok := attributes.Signature(); ok && c.File.Major >= classfile.Java5 {
		return t.NewModifiedString(signature)
	}
	return heap.Null, nil
}

// A builder fills in the object for a member. After an error it does nothing more.
type builder struct {
	*layout
	t     *java.Env
	owner *class.Class
	ref   heap.Ref
	err   error
}

// build starts an object with the parts that all kinds of member have.
func (l *layout) build(t *java.Env, owner *class.Class, name string, attributes classfile.Attributes) builder {
	b := builder{layout: l, t: t, owner: owner}
	b.ref, b.err = t.Allocate(l.objectClass)
	b.set(l.declarer, func() (heap.Ref, error) { return owner.Mirror, nil })
	b.set(l.name, func() (heap.Ref, error) { return t.Literal(name) })
	b.set(l.signature, func() (heap.Ref, error) { return signatureOf(t, owner, attributes) })
	b.setAttribute(l.annotations, attributes, annotationsAttribute)
	return b
}

// set stores a part, which it makes only if the object has a place for it.
func (b *builder) set(at heap.Offset, part func() (heap.Ref, error)) {
	if at == 0 || b.err != nil {
		return
	}
	var ref heap.Ref
	ref, b.err = part()
	if b.err == nil {
		b.t.Heap.Store(b.ref, at, ref)
	}
}

func (b *builder) setAttribute(at heap.Offset, attributes classfile.Attributes, name string) {
	b.set(at, func() (heap.Ref, error) { return attributeBytes(b.t, b.owner, attributes, name) })
}

func (b *builder) setType(descriptor string) {
	b.set(b.valueType, func() (heap.Ref, error) { return b.resolveType(descriptor) })
}

func (b *builder) resolveType(descriptor string) (heap.Ref, error) {
	mirror, err := native.Mirror(b.t.RequireType(b.owner.Loader, descriptor, loader.Why{Reason: trace.Reflection, For: b.owner}))
	return mirror.Ref(), err
}

func (b *builder) finish(slot uint16, flags classfile.Flags) (heap.Ref, error) {
	if b.err == nil {
		*heap.Field[int32](b.t.Heap, b.ref, b.slot) = int32(slot)
		*heap.Field[int32](b.t.Heap, b.ref, b.modifiers) = int32(flags)
	}
	return b.ref, b.err
}

func (l *layout) newField(t *java.Env, f *class.Field) (heap.Ref, error) {
	b := l.build(t, f.Class, f.Name, f.Attributes)
	b.setType(f.Descriptor)
	if b.err == nil && l.trustedFinal != 0 && f.Flags.Has(classfile.Final) {
		*heap.Field[bool](t.Heap, b.ref, l.trustedFinal) = f.IsStatic() || isHidden(f.Class) || isRecord(f.Class)
	}
	return b.finish(f.Slot, f.Flags)
}

func (l *layout) newExecutable(t *java.Env, m *class.Method) (heap.Ref, error) {
	b := l.build(t, m.Class, m.Name, m.Attributes)
	b.set(l.parameterTypes, func() (heap.Ref, error) {
		descriptors := slices.AppendSeq(make([]string, 0, 8), classfile.Parameters(m.Descriptor))
		return arrayOf(t, t.Classes.Known.Class, descriptors, b.resolveType)
	})
	b.setType(classfile.ReturnType(m.Descriptor))
	b.set(l.exceptionTypes, func() (heap.Ref, error) {
		return arrayOf(t, t.Classes.Known.Class, m.Attributes.Exceptions(), func(i classfile.Index) (heap.Ref, error) {
			mirror, err := native.Mirror(resolve(t, m.Version, i))
			return mirror.Ref(), err
		})
	})
	b.setAttribute(l.parameterAnnotations, m.Attributes, "RuntimeVisibleParameterAnnotations")
	b.setAttribute(l.defaults, m.Attributes, "AnnotationDefault")
	return b.finish(m.Slot, m.Flags)
}

// prepare links a class whose members are asked for, as HotSpot does.
func (r *reflection) prepare(t *java.Env, c *class.Class, kind memberKind) (*layout, error) {
	if err := t.Link(c, reflecting()); err != nil {
		return nil, err
	}
	return r.layouts.of(t, kind)
}

func (r *reflection) declaredFields(t *java.Env, a java.Args) (heap.Value, error) {
	publicOnly := a[1].Bool()
	c := self(t, a)
	l, err := r.prepare(t, c, fieldKind)
	if err != nil {
		return heap.Void, err
	}
	fields := make([]*class.Field, 0, len(c.Fields))
	for i := range c.Fields {
		if f := &c.Fields[i]; !isConcealed(t, f) && (!publicOnly || f.Flags.Has(classfile.Public)) {
			fields = append(fields, f)
		}
	}
	return native.Object(arrayOf(t, l.objectClass, fields, func(f *class.Field) (heap.Ref, error) { return l.newField(t, f) }))
}

// isConcealed reports whether the VM keeps a field from reflection.
func isConcealed(t *java.Env, f *class.Field) bool {
	return f.Injected || t.Classes.Release.ConcealsBacktrace() && f.Name == "backtrace" && f.Class.Name == "java/lang/Throwable"
}

func kindOf(m *class.Method) memberKind {
	if m.Name == classfile.InstanceInit {
		return constructorKind
	}
	return methodKind
}

func (r *reflection) declaredExecutables(kind memberKind) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		publicOnly := a[1].Bool()
		c := self(t, a)
		l, err := r.prepare(t, c, kind)
		if err != nil {
			return heap.Void, err
		}
		methods := make([]*class.Method, 0, len(c.Methods))
		for i := range c.Methods {
			if m := &c.Methods[i]; kindOf(m) == kind && !m.IsInternal() && (!publicOnly || m.Flags.Has(classfile.Public)) {
				methods = append(methods, m)
			}
		}
		return native.Object(arrayOf(t, l.objectClass, methods, func(m *class.Method) (heap.Ref, error) { return l.newExecutable(t, m) }))
	}
}

// reflectMethod returns a new Method or Constructor object.
func (r *reflection) reflectMethod(t *java.Env, m *class.Method) (heap.Ref, error) {
	l, err := r.layouts.of(t, kindOf(m))
	if err != nil {
		return heap.Null, err
	}
	return l.newExecutable(t, m)
}

func (r *reflection) recordComponents(t *java.Env, c *class.Class) (heap.Ref, error) {
	components, ok := c.File.RecordComponents()
	if !ok {
		return heap.Null, nil
	}
	l, err := r.layouts.of(t, componentKind)
	if err != nil {
		return heap.Null, err
	}
	return arrayOf(t, l.objectClass, components, func(component classfile.RecordComponent) (heap.Ref, error) {
		b := l.build(t, c, component.Name, component.Attributes)
		b.setType(component.Descriptor)
		if signature, ok := component.Attributes.Signature(); ok {
			b.set(l.signature, func() (heap.Ref, error) { return t.Literal(signature) }) // HotSpot interns the signatures of record components only.
		}
		b.setAttribute(l.typeAnnotations, component.Attributes, typeAnnotationsAttribute)
		if accessor := c.DeclaredMethod(component.Name, "()"+component.Descriptor); accessor != nil {
			b.set(l.accessor, func() (heap.Ref, error) { return r.reflectMethod(t, accessor) })
		}
		return b.ref, b.err
	})
}

// executable returns the method behind a Method or Constructor object.
func (r *reflection) executable(t *java.Env, ref heap.Ref) (*class.Method, error) {
	kind := methodKind
	if t.Classes.ClassOf(ref).Name == "java/lang/reflect/Constructor" {
		kind = constructorKind
	}
	l, err := r.layouts.of(t, kind)
	if err != nil {
		return nil, err
	}
	return l.method(t, ref), nil
}

func (r *reflection) executableTypeAnnotations(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	m, err := r.executable(t, this)
	if err != nil {
		return heap.Void, err
	}
	return native.Object(attributeBytes(t, m.Class, m.Attributes, typeAnnotationsAttribute))
}

func (r *reflection) fieldTypeAnnotations(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	l, err := r.layouts.of(t, fieldKind)
	if err != nil {
		return heap.Void, err
	}
	c, slot := l.member(t, this)
	return native.Object(attributeBytes(t, c, c.Fields[slot].Attributes, typeAnnotationsAttribute))
}

// parameters reads the MethodParameters attribute (JVMS §4.7.24), whose constants nothing has checked.
func (r *reflection) parameters(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	const entrySize = 4
	m, err := r.executable(t, this)
	if err != nil {
		return heap.Void, err
	}
	contents, _ := m.Attributes.Find("MethodParameters")
	if len(contents)%entrySize != 1 {
		return heap.Null.Value(), nil
	}
	c, err := t.BootClass("java/lang/reflect/Parameter")
	if err != nil {
		return heap.Void, err
	}
	pool := &m.Version.File.Pool
	position := int32(-1)
	return native.Object(arrayOf(t, c, slices.Collect(slices.Chunk(contents[1:], entrySize)), func(entry []byte) (name heap.Ref, err error) {
		if i := classfile.Index(binary.BigEndian.Uint16(entry)); i != 0 {
			if err = checkConstant(pool, int32(i), classfile.TagUtf8); err == nil {
				name, err = t.NewModifiedString(pool.Utf8(i))
			}
		}
		if err != nil {
			return heap.Null, err
		}
		position++
		flags := heap.Int(int32(binary.BigEndian.Uint16(entry[2:])))
		return t.Construct(c, "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V", name.Value(), flags, this.Value(), heap.Int(position))
	}))
}

// checkConstant makes sure that an index names a constant with one of the tags, or with any if none is given.
func checkConstant(pool *classfile.Pool, i int32, tags ...classfile.Tag) error {
	switch {
	case i < 1 || int(i) >= pool.Len():
		return throw.New(throw.IllegalArgumentException, "Constant pool index out of bounds")
	case len(tags) > 0 && !slices.Contains(tags, pool.Tag(classfile.Index(i))):
		return throw.New(throw.IllegalArgumentException, "Wrong type at constant pool index")
	}
	return nil
}
