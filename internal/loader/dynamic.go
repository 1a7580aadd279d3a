package loader

import (
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// The library does the work of java.lang.invoke; the VM hands it the resolved pieces.
const handleNatives = "java/lang/invoke/MethodHandleNatives"

// MaxConstantNesting is how deeply dynamic constants may be each other's arguments. Past it, as in
// a cycle, comes a StackOverflowError (JVMS §5.4.3.6).
const MaxConstantNesting = 1000

// A Site is a linked invokedynamic or signature-polymorphic call: it calls Code, with Appendix
// after the arguments.
type Site struct {
	Code     *Code
	Appendix heap.Ref
}

type siteKey struct {
	method uint16
	bci    ir.BCI
}

// ResolveConstant returns the value of a loadable constant (JVMS §5.1), which c keeps alive.
func (c *Class) ResolveConstant(t *Thread, i classfile.Index) (heap.Value, error) {
	pool := &c.File.Pool
	switch pool.Tag(i) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return heap.Value(pool.Bits(i)), nil
	case classfile.TagClass:
		class, err := c.ResolveClass(t, i, trace.Constant)
		if err != nil {
			return heap.Void, err
		}
		return class.Mirror.Value(), nil
	}
	r, err := c.resolve(t, i, func(r *resolution) (err error) {
		var object heap.Ref
		switch pool.Tag(i) {
		case classfile.TagString:
			object, err = t.Literal(pool.String(i))
		case classfile.TagMethodType:
			object, err = c.MethodType(t, pool.MethodType(i))
		case classfile.TagMethodHandle:
			object, err = c.methodHandle(t, i)
		default:
			object, err = c.dynamicConstant(t, i)
		}
		if err != nil {
			return err
		}
		if c.constantKind(i) != classfile.Reference {
			_, r.value = t.Classes.Unbox(object)
			return nil
		}
		r.value = object.Value()
		return c.Keep(t, object)
	})
	if err != nil {
		return heap.Void, err
	}
	return r.value, nil
}

func (c *Class) constantKind(i classfile.Index) classfile.Kind {
	switch tag := c.File.Pool.Tag(i); tag {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return classfile.Kind("IFJD"[tag-classfile.TagInteger])
	case classfile.TagDynamic:
		_, _, descriptor := c.File.Pool.Dynamic(i)
		return classfile.KindOf(descriptor)
	}
	return classfile.Reference
}

// accessibleType resolves a field descriptor in c, with an access check.
func (c *Class) accessibleType(t *Thread, descriptor string) (*Class, error) {
	class, err := c.Loader.ResolveType(t, descriptor, Why{trace.MethodHandle, c})
	if err != nil {
		return nil, err
	}
	return class, c.CheckClassAccess(class)
}

// A Signature is a method descriptor, with the classes that it names.
type Signature struct {
	Descriptor string
	Parameters []*Class
	Result     *Class
}

// ResolveSignature resolves the classes of a method descriptor in c (JVMS §5.4.3.5).
func (c *Class) ResolveSignature(t *Thread, descriptor string) (s Signature, err error) {
	s.Descriptor = descriptor
	for parameter := range classfile.Parameters(descriptor) {
		class, err := c.accessibleType(t, parameter)
		if err != nil {
			return s, err
		}
		s.Parameters = append(s.Parameters, class)
	}
	s.Result, err = c.accessibleType(t, classfile.ReturnType(descriptor))
	return s, err
}

// MethodType returns the MethodType of a method descriptor in c.
func (c *Class) MethodType(t *Thread, descriptor string) (heap.Ref, error) {
	s, err := c.ResolveSignature(t, descriptor)
	if err != nil {
		return heap.Null, err
	}
	mirrors := make([]heap.Ref, len(s.Parameters))
	for i, class := range s.Parameters {
		mirrors[i] = class.Mirror
	}
	parameters, err := t.NewArrayOf(t.Classes.Known.Class, mirrors...)
	if err != nil {
		return heap.Null, err
	}
	return t.upcall("findMethodHandleType", s.Result.Mirror.Value(), parameters.Value())
}

// upcallTarget finds a method of MethodHandleNatives by its name alone, as descriptors vary by release.
func (t *Thread) upcallTarget(name string) (*Method, error) {
	class, err := t.InitializedClass(handleNatives)
	if err != nil {
		return nil, err
	}
	for i := range class.Methods {
		if m := &class.Methods[i]; m.Name == name {
			return m, nil
		}
	}
	return nil, throw.New(throw.NoSuchMethodError, class.String()+"."+name)
}

func (t *Thread) upcall(name string, args ...heap.Value) (heap.Ref, error) {
	m, err := t.upcallTarget(name)
	if err != nil {
		return heap.Null, err
	}
	result, err := t.Runner.Call(m, args...)
	return result.Ref(), err
}

// nameAndType returns the objects for a member's name and its field or method descriptor.
func (c *Class) nameAndType(t *Thread, name, descriptor string) (nameObject, typeObject heap.Ref, err error) {
	var class *Class
	if descriptor[0] == '(' {
		typeObject, err = c.MethodType(t, descriptor)
	} else if class, err = c.accessibleType(t, descriptor); err == nil {
		typeObject = class.Mirror
	}
	if err == nil {
		nameObject, err = t.Literal(name)
	}
	return nameObject, typeObject, err
}

// methodHandle resolves a method handle constant (JVMS §5.4.3.5).
func (c *Class) methodHandle(t *Thread, i classfile.Index) (heap.Ref, error) {
	kind, member := c.File.Pool.MethodHandle(i)
	ref := c.File.Pool.Member(member)
	named, err := c.ResolveClass(t, ref.ClassIndex, trace.MethodHandle)
	if err == nil && c.release() > 8 {
		err = c.checkHandleTarget(t, i, named)
	}
	if err != nil {
		return heap.Null, err
	}
	name, typ, err := c.nameAndType(t, ref.Name, ref.Descriptor)
	if err != nil {
		return heap.Null, err
	}
	return t.upcall("linkMethodHandleConstant", c.Mirror.Value(), heap.Int(int32(kind)), named.Mirror.Value(), name.Value(), typ.Value())
}

// checkHandleTarget resolves the member of a method handle constant. The library will do so again,
// but would load the classes of its type first, and word the errors differently.
func (c *Class) checkHandleTarget(t *Thread, i classfile.Index, named *Class) error {
	pool := &c.File.Pool
	kind, member := pool.MethodHandle(i)
	ref, is, should := pool.Member(member), "MethodRef", "InterfaceMethodRef"
	switch tag := pool.Tag(member); {
	case tag == classfile.TagFieldref:
		_, err := named.FindField(t, nil, ref.Name, ref.Descriptor)
		return err
	case named.IsInterface() != (tag == classfile.TagInterfaceMethodref):
		problem := trace.NotAClass
		if !named.IsInterface() {
			problem, is, should = trace.NotAnInterface, should, is
		}
		return named.Blame(problem, c, incompatible("Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d is CONSTANT_%s and should be CONSTANT_%s",
			classfile.ToUTF8(named.Name), signature(ref.Name, ref.Descriptor), i, is, should))
	}
	m, err := named.FindMethod(t, c, ref.Name, ref.Descriptor)
	if err != nil {
		return err
	}
	return m.CheckStatic(named, kind == classfile.RefInvokeStatic)
}

// bootstrap has the library run the bootstrap method of a dynamic constant or call site (JVMS §5.4.3.6).
func (c *Class) bootstrap(t *Thread, upcall string, i classfile.Index, more ...heap.Value) (heap.Ref, error) {
	if t.constants++; t.constants > MaxConstantNesting {
		t.constants--
		return heap.Null, throw.New(throw.StackOverflowError, "")
	}
	defer func() { t.constants-- }()
	n, memberName, descriptor := c.File.Pool.Dynamic(i)
	handleIndex, argumentIndexes := c.File.Bootstrap(n)
	handle, err := c.ResolveConstant(t, handleIndex)
	if err != nil {
		return heap.Null, err
	}
	name, typ, err := c.nameAndType(t, memberName, descriptor)
	if err != nil {
		return heap.Null, err
	}
	arguments, err := c.staticArguments(t, argumentIndexes)
	if err != nil {
		return heap.Null, err
	}
	m, err := t.upcallTarget(upcall)
	if err != nil {
		return heap.Null, err
	}
	args := []heap.Value{c.Mirror.Value()}
	if strings.HasPrefix(m.Descriptor, "(Ljava/lang/Object;I") {
		args = append(args, heap.Int(int32(i)))
	}
	args = append(args, handle, name.Value(), typ.Value(), arguments.Value())
	result, err := t.Runner.Call(m, append(args, more...)...)
	return result.Ref(), err
}

func (c *Class) staticArguments(t *Thread, indexes []classfile.Index) (heap.Ref, error) {
	if len(indexes) == 0 {
		return heap.Null, nil
	}
	boxes := make([]heap.Ref, len(indexes))
	for n, i := range indexes {
		value, err := c.ResolveConstant(t, i)
		if err != nil {
			return heap.Null, err
		}
		if boxes[n], err = t.Box(c.constantKind(i), value); err != nil {
			return heap.Null, err
		}
	}
	return t.NewArrayOf(t.Classes.Known.Object, boxes...)
}

func (c *Class) dynamicConstant(t *Thread, i classfile.Index) (heap.Ref, error) {
	value, err := c.bootstrap(t, "linkDynamicConstant", i)
	return value, t.asBootstrapError(err)
}

// asBootstrapError wraps what a failed bootstrap threw, unless the JDK in use passes it on as it is.
func (t *Thread) asBootstrapError(err error) error {
	passes := throw.Class("java/lang/Error")
	if t.Classes.Release == 8 {
		passes = throw.BootstrapMethodError
	}
	if err == nil || t.Is(err, passes) || t.Classes.Release == 8 && !t.Is(err, throw.LinkageError) {
		return err
	}
	return t.Throw(throw.BootstrapMethodError, "(Ljava/lang/Throwable;)V", t.Runner.Throwable(err).Ref.Value())
}

// LinkCallSite links the invokedynamic at bci in m. Each instruction is a call site of its own.
func (m *Method) LinkCallSite(t *Thread, bci ir.BCI, i classfile.Index) (*Site, error) {
	c, key := m.Class, siteKey{m.Slot, bci}
	if r := c.settleSite(key, nil); r != nil {
		return r.site, r.err
	}
	site, err := c.linkDynamic(t, i)
	r := &resolution{site: site}
	if err = t.asBootstrapError(err); err != nil {
		remembered := t.failure(err)
		if remembered == nil || t.Classes.Release == 8 {
			return nil, err
		}
		r = &resolution{err: remembered}
	}
	if first := c.settleSite(key, r); first != r {
		return first.site, first.err
	}
	return site, err
}

func (c *Class) linkDynamic(t *Thread, i classfile.Index) (*Site, error) {
	if link := t.Classes.LinkDirectly; link != nil {
		if site, err := link(t, c, i); site != nil || err != nil {
			return site, err
		}
	}
	return c.linkSite(t, func(appendix heap.Ref) (heap.Ref, error) {
		return c.bootstrap(t, "linkCallSite", i, appendix.Value())
	})
}

// settleSite returns the outcome of a call site, which becomes r if it had none.
func (c *Class) settleSite(key siteKey, r *resolution) *resolution {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sites[key] == nil && r != nil {
		if c.sites == nil {
			c.sites = map[siteKey]*resolution{}
		}
		c.sites[key] = r
	}
	return c.sites[key]
}

// LinkPolymorphic links a call in c to a signature-polymorphic method, such as invokeExact (JVMS §2.9.3).
func (c *Class) LinkPolymorphic(t *Thread, i classfile.Index, named *Class) (*Site, error) {
	key := siteKey{uint16(i), ir.NoBCI}
	if r := c.settleSite(key, nil); r != nil {
		return r.site, nil
	}
	ref := c.File.Pool.Member(i)
	name, typ, err := c.nameAndType(t, ref.Name, ref.Descriptor)
	if err != nil {
		return nil, err
	}
	site, err := c.linkSite(t, func(appendix heap.Ref) (heap.Ref, error) {
		return t.upcall("linkMethod", c.Mirror.Value(), heap.Int(int32(classfile.RefInvokeVirtual)),
			named.Mirror.Value(), name.Value(), typ.Value(), appendix.Value())
	})
	if err != nil {
		return nil, err
	}
	return c.settleSite(key, &resolution{site: site}).site, nil
}

// linkSite runs an upcall that returns the MemberName to call and leaves the appendix in an array.
func (c *Class) linkSite(t *Thread, link func(appendix heap.Ref) (heap.Ref, error)) (*Site, error) {
	box, err := t.AllocateArray(t.Classes.Known.Objects, 1)
	if err != nil {
		return nil, err
	}
	member, err := link(box)
	if err != nil {
		return nil, err
	}
	site := &Site{Appendix: t.Heap.Element(box, 0)}
	if site.Code, err = t.Classes.MemberTarget(member).Executable(t); err != nil {
		return nil, err
	}
	if err := c.Keep(t, member); err != nil {
		return nil, err
	}
	return site, c.Keep(t, site.Appendix)
}

// MemberTarget returns the method that a resolved MemberName stands for.
func (u *Universe) MemberTarget(member heap.Ref) *Method {
	return u.MethodByID(MethodID(u.Object(member, memberNameClass).Long(TargetField)))
}

// IsTrustedFinal reports whether not even reflection may change the field, a rule since JDK 15.
func (f *Field) IsTrustedFinal() bool {
	c := f.Class
	if c.Loader.universe.Release < 15 || !f.Flags.Has(classfile.Final) {
		return false
	}
	_, isRecord := c.File.RecordComponents()
	return f.IsStatic() || c.Hidden && c.Host == nil || isRecord && c.Super.Name == "java/lang/Record"
}
