package reflect

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// A constant is an entry of a class's constant pool, as a thread asks for it.
type constant struct {
	t     *java.Env
	owner *class.Version
	pool  *classfile.Pool
	index classfile.Index
}

// constantPool makes ConstantPool objects, whose handle on the pool is the Class object.
func constantPool(className string) fileQuery {
	return func(t *java.Env, c *class.Class) (heap.Ref, error) {
		pool, err := t.New(className, "()V")
		if err == nil {
			t.Fields(pool, className).SetRef("constantPoolOop", c.Mirror)
		}
		return pool, err
	}
}

// reading makes a native of the arguments (handle, index) that reads a constant with one of the tags.
func reading(read func(constant) (heap.Value, error), tags ...classfile.Tag) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		handle, index := a[1].Ref(), a[2].Int()
		c := t.Classes.Mirrored(handle)
		pool, i := c.ReflectedConstant(int(index))
		if err := checkConstant(pool, int32(i), tags...); err != nil {
			return heap.Void, err
		}
		return read(constant{t, c.First(), pool, classfile.Index(i)})
	}
}

const (
	fieldRef     = classfile.TagFieldref
	methodRef    = classfile.TagMethodref
	interfaceRef = classfile.TagInterfaceMethodref
)

func (r *reflection) poolMethods() []native.Method {
	return []native.Method{
		{Method: "getSize0(Ljava/lang/Object;)I", Func: poolSize},
		{Method: "getUTF8At0(Ljava/lang/Object;I)Ljava/lang/String;", Func: reading(constant.utf8, classfile.TagUtf8)},
		{Method: "getStringAt0(Ljava/lang/Object;I)Ljava/lang/String;", Func: reading(constant.literal, classfile.TagString)},
		{Method: "getIntAt0(Ljava/lang/Object;I)I", Func: reading(constant.number, classfile.TagInteger)},
		{Method: "getLongAt0(Ljava/lang/Object;I)J", Func: reading(constant.number, classfile.TagLong)},
		{Method: "getFloatAt0(Ljava/lang/Object;I)F", Func: reading(constant.number, classfile.TagFloat)},
		{Method: "getDoubleAt0(Ljava/lang/Object;I)D", Func: reading(constant.number, classfile.TagDouble)},
		{Method: "getClassAt0(Ljava/lang/Object;I)Ljava/lang/Class;", Func: reading(constant.mirror, classfile.TagClass)},
		{Method: "getClassAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/Class;", Func: reading(ifLoaded(constant.mirror), classfile.TagClass)},
		{Method: "getMethodAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;", Func: reading(r.methodAt, methodRef, interfaceRef)},
		{Method: "getMethodAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;", Func: reading(ifLoaded(r.methodAt), methodRef, interfaceRef)},
		{Method: "getFieldAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;", Func: reading(r.fieldAt, fieldRef)},
		{Method: "getFieldAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;", Func: reading(ifLoaded(r.fieldAt), fieldRef)},
		{Method: "getMemberRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;", Func: reading(constant.memberInfo, fieldRef, methodRef, interfaceRef)},
	}
}

// newPoolMethods are those that JDK 9 added.
func newPoolMethods() []native.Method {
	return []native.Method{
		{Method: "getTagAt0(Ljava/lang/Object;I)B", Func: reading(constant.tag)},
		{Method: "getClassRefIndexAt0(Ljava/lang/Object;I)I", Func: reading(constant.classIndex, fieldRef, methodRef, interfaceRef)},
		{Method: "getNameAndTypeRefIndexAt0(Ljava/lang/Object;I)I", Func: reading(constant.nameAndTypeIndex, fieldRef, methodRef, interfaceRef, classfile.TagInvokeDynamic)},
		{Method: "getNameAndTypeRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;", Func: reading(constant.nameAndType, classfile.TagNameAndType)},
	}
}

func poolSize(t *java.Env, a java.Args) (heap.Value, error) {
	handle := a[1].Ref()
	return heap.Int(int32(t.Classes.Mirrored(handle).First().File.Pool.Len())), nil
}

func (k constant) tag() (heap.Value, error)    { return heap.Int(int32(k.pool.Tag(k.index))), nil }
func (k constant) number() (heap.Value, error) { return heap.Value(k.pool.Bits(k.index)), nil }

func (k constant) utf8() (heap.Value, error) {
	return native.Object(k.t.NewModifiedString(k.pool.Utf8(k.index)))
}

func (k constant) literal() (heap.Value, error) { return k.t.ResolveConstant(k.owner, k.index) }
func (k constant) mirror() (heap.Value, error)  { return native.Mirror(resolve(k.t, k.owner, k.index)) }

func (k constant) classIndex() (heap.Value, error) {
	return heap.Int(int32(k.pool.Member(k.index).ClassIndex)), nil
}

func (k constant) nameAndTypeIndex() (heap.Value, error) {
	return heap.Int(int32(k.pool.NameAndTypeOf(k.index))), nil
}

func (k constant) nameAndType() (heap.Value, error) { return k.strings(k.pool.NameAndType(k.index)) }

func (k constant) memberInfo() (heap.Value, error) {
	ref := k.pool.Member(k.index)
	return k.strings(ref.Class, ref.Name, ref.Descriptor)
}

func (k constant) strings(texts ...string) (heap.Value, error) {
	return native.Object(arrayOf(k.t, k.t.Classes.Known.String, texts, k.t.NewModifiedString))
}

// ifLoaded gives null for a class, or a member of one, that the pool's loader has not met yet.
func ifLoaded(read func(constant) (heap.Value, error)) func(constant) (heap.Value, error) {
	return func(k constant) (heap.Value, error) {
		name := max(k.pool.ClassName(k.index), k.pool.Member(k.index).Class)
		if name != k.owner.File.Name && k.owner.Loader.Loaded(name) == nil {
			return heap.Null.Value(), nil
		}
		return read(k)
	}
}

func (r *reflection) methodAt(k constant) (heap.Value, error) {
	ref := k.pool.Member(k.index)
	named, err := resolve(k.t, k.owner, ref.ClassIndex)
	if err != nil {
		return heap.Void, err
	}
	m := named.DeclaredMethod(ref.Name, ref.Descriptor)
	if m == nil {
		return heap.Void, throw.New("java/lang/RuntimeException", "Unable to look up method in target class")
	}
	return native.Object(r.reflectMethod(k.t, m))
}

func (r *reflection) fieldAt(k constant) (heap.Value, error) {
	ref := k.pool.Member(k.index)
	named, err := resolve(k.t, k.owner, ref.ClassIndex)
	if err != nil {
		return heap.Void, err
	}
	f := named.LookupField(ref.Name, ref.Descriptor)
	if f == nil {
		return heap.Void, throw.New("java/lang/RuntimeException", "Unable to look up field in target class")
	}
	l, err := r.layouts.of(k.t, fieldKind)
	if err != nil {
		return heap.Void, err
	}
	return native.Object(l.newField(k.t, f))
}
