package loader

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file resolves loadable constants and call sites (JVMS §5.4.3.5 and §5.4.3.6). The library does
// the work of java.lang.invoke; the VM hands it the resolved pieces.

// MaxConstantNesting is how deeply dynamic constants may be each other's arguments. Past it, as in
// a cycle, comes a StackOverflowError.
const MaxConstantNesting = 1000

// A Signature is a method descriptor, with the classes that it names.
type Signature struct {
	Descriptor string
	Parameters []*class.Class
	Result     *class.Class
}

// A Member is a field or method as java.lang.invoke takes it.
type Member struct {
	Named      *class.Class
	Name, Type heap.Ref // A String, and a Class or MethodType.
}

// A Bootstrap is a call of a bootstrap method, with all its constants resolved.
type Bootstrap struct {
	Caller     *class.Version
	Index      classfile.Index // Of the dynamic constant or call site.
	Method     heap.Ref        // A MethodHandle.
	Name, Type heap.Ref
	Arguments  heap.Ref // An Object[], or null if there are none.
}

// ResolveConstant returns the value of a loadable constant (JVMS §5.1), which the caller keeps alive.
func (t *Context) ResolveConstant(caller *class.Version, i classfile.Index) (heap.Value, error) {
	pool := &caller.File.Pool
	switch pool.Tag(i) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return heap.Value(pool.Bits(i)), nil
	case classfile.TagClass:
		c, err := t.ResolveClass(caller, i, trace.Constant)
		if err != nil {
			return heap.Void, err
		}
		return c.Mirror.Value(), nil
	}
	r, err := t.resolve(caller, i, func(r *class.Resolution) error {
		ref, err := t.constantObject(caller, i)
		if err != nil {
			return err
		}
		if constantKind(pool, i) != classfile.Reference {
			_, r.Value = t.Unbox(ref)
			return nil
		}
		r.Value = ref.Value()
		return t.KeepWithVersion(caller, ref)
	})
	if err != nil {
		return heap.Void, err
	}
	return r.Value, nil
}

func (t *Context) constantObject(caller *class.Version, i classfile.Index) (heap.Ref, error) {
	switch pool := &caller.File.Pool; pool.Tag(i) {
	case classfile.TagString:
		return t.Literal(pool.String(i))
	case classfile.TagMethodType:
		return t.MethodType(caller.Class, pool.MethodType(i))
	case classfile.TagMethodHandle:
		return t.methodHandle(caller, i)
	}
	var value heap.Ref
	err := t.bootstrap(caller, i, func(b Bootstrap) (err error) {
		value, err = t.runtime.DynamicConstant(b)
		return err
	})
	return value, t.asBootstrapError(err)
}

func constantKind(pool *classfile.Pool, i classfile.Index) classfile.Kind {
	switch pool.Tag(i) {
	case classfile.TagInteger:
		return classfile.Int
	case classfile.TagFloat:
		return classfile.Float
	case classfile.TagLong:
		return classfile.Long
	case classfile.TagDouble:
		return classfile.Double
	case classfile.TagDynamic:
		_, _, descriptor := pool.Dynamic(i)
		return classfile.KindOf(descriptor)
	}
	return classfile.Reference
}

// resolveType resolves a field descriptor, with an access check.
func (t *Context) resolveType(caller *class.Class, descriptor string) (*class.Class, error) {
	c, err := t.RequireType(caller.Loader, descriptor, Why{trace.MethodHandle, caller})
	if err != nil {
		return nil, err
	}
	return c, t.CheckClassAccess(caller, c)
}

// ResolveSignature resolves the classes of a method descriptor.
func (t *Context) ResolveSignature(caller *class.Class, descriptor string) (s Signature, err error) {
	s.Descriptor = descriptor
	for parameter := range classfile.Parameters(descriptor) {
		c, err := t.resolveType(caller, parameter)
		if err != nil {
			return s, err
		}
		s.Parameters = append(s.Parameters, c)
	}
	s.Result, err = t.resolveType(caller, classfile.ReturnType(descriptor))
	return s, err
}

// MethodType returns the MethodType of a method descriptor.
func (t *Context) MethodType(caller *class.Class, descriptor string) (heap.Ref, error) {
	s, err := t.ResolveSignature(caller, descriptor)
	if err != nil {
		return heap.Null, err
	}
	return t.runtime.MethodType(s)
}

// nameAndType returns the objects for a member's name and its field or method descriptor.
func (t *Context) nameAndType(caller *class.Class, name, descriptor string) (nameObject, typeObject heap.Ref, err error) {
	var fieldType *class.Class
	if descriptor[0] == '(' {
		typeObject, err = t.MethodType(caller, descriptor)
	} else if fieldType, err = t.resolveType(caller, descriptor); err == nil {
		typeObject = fieldType.Mirror
	}
	if err == nil {
		nameObject, err = t.Literal(name)
	}
	return nameObject, typeObject, err
}

func (t *Context) methodHandle(caller *class.Version, i classfile.Index) (heap.Ref, error) {
	kind, member := caller.File.Pool.MethodHandle(i)
	ref := caller.File.Pool.Member(member)
	named, err := t.ResolveClass(caller, ref.ClassIndex, trace.MethodHandle)
	if err == nil && caller.Release().ChecksReferenceKinds() {
		err = t.checkHandleTarget(caller, i, named)
	}
	if err != nil {
		return heap.Null, err
	}
	name, typ, err := t.nameAndType(caller.Class, ref.Name, ref.Descriptor)
	if err != nil {
		return heap.Null, err
	}
	return t.runtime.MethodHandle(caller.Class, kind, Member{named, name, typ})
}

// checkHandleTarget resolves the member of a method handle constant. The library will do so again,
// but would load the classes of its type first, and word the errors differently.
func (t *Context) checkHandleTarget(caller *class.Version, i classfile.Index, named *class.Class) error {
	kind, member := caller.File.Pool.MethodHandle(i)
	ref := caller.File.Pool.Member(member)
	if caller.File.Pool.Tag(member) == classfile.TagFieldref {
		_, err := t.FindField(nil, named, ref.Name, ref.Descriptor)
		return err
	}
	if !matchesKind(caller, member, named) {
		return fault.WrongKindOfHandle(caller.Class, named, i, ref)
	}
	m, err := t.FindMethod(caller.Class, named, ref.Name, ref.Descriptor)
	if err == nil && m.IsStatic() != (kind == classfile.RefInvokeStatic) {
		return fault.WrongSortOfMethod(named, m)
	}
	return err
}

// bootstrap resolves the bootstrap method, type and arguments of a dynamic constant or call site, in
// that order, and passes them to run.
func (t *Context) bootstrap(caller *class.Version, i classfile.Index, run func(Bootstrap) error) error {
	if t.constants == MaxConstantNesting {
		return throw.New(throw.StackOverflowError, "")
	}
	t.constants++
	defer func() { t.constants-- }()

	n, name, descriptor := caller.File.Pool.Dynamic(i)
	handleIndex, arguments := caller.File.Bootstrap(n)
	handle, err := t.ResolveConstant(caller, handleIndex)
	if err != nil {
		return err
	}
	b := Bootstrap{Caller: caller, Index: i, Method: handle.Ref()}
	if b.Name, b.Type, err = t.nameAndType(caller.Class, name, descriptor); err != nil {
		return err
	}
	if b.Arguments, err = t.staticArguments(caller, arguments); err != nil {
		return err
	}
	return run(b)
}

func (t *Context) staticArguments(caller *class.Version, indexes []classfile.Index) (heap.Ref, error) {
	if len(indexes) == 0 {
		return heap.Null, nil
	}
	boxes := make([]heap.Ref, len(indexes))
	for n, i := range indexes {
		value, err := t.ResolveConstant(caller, i)
		if err != nil {
			return heap.Null, err
		}
		if boxes[n], err = t.runtime.Box(constantKind(&caller.File.Pool, i), value); err != nil {
			return heap.Null, err
		}
	}
	return t.NewArrayOf(t.Classes.Known.Object, boxes...)
}

// asBootstrapError wraps what a failed bootstrap threw, unless the JDK in use passes it on as it is.
func (t *Context) asBootstrapError(err error) error {
	if err == nil {
		return nil
	}
	var wraps bool
	if t.Classes.Release.PassesBootstrapErrors() {
		wraps = !t.Is(err, "java/lang/Error")
	} else {
		wraps = !t.Is(err, throw.BootstrapMethodError) && t.Is(err, throw.LinkageError)
	}
	if wraps {
		return t.runtime.Wrap(throw.BootstrapMethodError, t.runtime.Throwable(err))
	}
	return err
}

// LinkCallSite links the invokedynamic that a frame is at, whose constant is i.
func (t *Context) LinkCallSite(at class.Frame, i classfile.Index) (*class.CallSite, error) {
	caller, key := at.Method.Version, class.DynamicSite(at)
	if r := caller.ResolvedSite(key); r != nil {
		return r.Site, r.Err
	}
	site, err := t.runtime.DirectCallSite(caller, i)
	if site == nil && err == nil {
		err = t.bootstrap(caller, i, func(b Bootstrap) (err error) {
			site, err = t.runtime.DynamicCallSite(b)
			return err
		})
	}
	r := &class.Resolution{Site: site}
	if err != nil {
		err = t.asBootstrapError(err)
		if !t.Is(err, throw.LinkageError) || !caller.Release().RemembersFailedCallSites() {
			return nil, err
		}
		r = &class.Resolution{Err: detached(err)}
	}
	if first := caller.SettleSite(key, r); first != r {
		return first.Site, first.Err
	}
	return r.Site, err
}

// LinkPolymorphic links a call of a signature-polymorphic method, such as invokeExact (JVMS §2.9.3).
func (t *Context) LinkPolymorphic(caller *class.Version, i classfile.Index, named *class.Class) (*class.CallSite, error) {
	key := class.PolymorphicSite(i)
	if r := caller.ResolvedSite(key); r != nil {
		return r.Site, nil
	}
	site, err := t.runtime.DirectCallSite(caller, i)
	if site == nil && err == nil {
		site, err = t.linkThroughLibrary(caller, named, caller.File.Pool.Member(i))
	}
	if err != nil {
		return nil, err
	}
	return caller.SettleSite(key, &class.Resolution{Site: site}).Site, nil
}

func (t *Context) linkThroughLibrary(caller *class.Version, named *class.Class, ref classfile.MemberRef) (*class.CallSite, error) {
	name, typ, err := t.nameAndType(caller.Class, ref.Name, ref.Descriptor)
	if err != nil {
		return nil, err
	}
	return t.runtime.PolymorphicCallSite(caller, Member{named, name, typ})
}
