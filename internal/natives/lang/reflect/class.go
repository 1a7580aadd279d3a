package reflect

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const classClass = "java/lang/Class"

func (r *reflection) classMethods() []native.Method {
	return []native.Method{
		{Method: "isInstance(Ljava/lang/Object;)Z", Func: isInstance},
		{Method: "isAssignableFrom(Ljava/lang/Class;)Z", Func: isAssignableFrom},
		{Method: "isInterface()Z", Func: predicate((*class.Class).IsInterface), Until: 21},
		{Method: "isArray()Z", Func: predicate((*class.Class).IsArray), Until: 21},
		{Method: "isPrimitive()Z", Func: predicate((*class.Class).IsPrimitive), Until: 21},
		{Method: "isHidden()Z", Func: predicate(isHidden), Since: 17},
		{Method: "isRecord0()Z", Func: predicate(isRecord), Since: 17},
		{Method: "getSuperclass()Ljava/lang/Class;", Func: superclass},
		{Method: "getInterfaces0()[Ljava/lang/Class;", Func: interfaces},
		{Method: "getComponentType()Ljava/lang/Class;", Func: componentType, Until: 8},
		{Method: "getModifiers()I", Func: modifiers, Until: 21},
		{Method: "getClassAccessFlagsRaw0()I", Func: accessFlags, Since: 21},
		{Method: "getClassFileVersion0()I", Func: fileVersion, Since: 21},
		{Method: "getName0()Ljava/lang/String;", Func: className, Until: 8},
		{Method: "initClassName()Ljava/lang/String;", Func: className, Since: 11},
		{Method: "forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;", Func: forName},
		{Method: "getPrimitiveClass(Ljava/lang/String;)Ljava/lang/Class;", Func: primitiveClass},
		{Method: "desiredAssertionStatus0(Ljava/lang/Class;)Z", Func: r.assertionStatus},
		{Method: "getSigners()[Ljava/lang/Object;", Func: signers, Until: 21},
		{Method: "setSigners([Ljava/lang/Object;)V", Func: setSigners, Until: 21},
		{Method: "getProtectionDomain0()Ljava/security/ProtectionDomain;", Func: protectionDomain, Until: 21},

		{Method: "getGenericSignature0()Ljava/lang/String;", Func: fromFile(genericSignature)},
		{Method: "getRawAnnotations()[B", Func: fromFile(rawAttribute(annotationsAttribute))},
		{Method: "getRawTypeAnnotations()[B", Func: fromFile(rawAttribute(typeAnnotationsAttribute))},
		{Method: "getConstantPool()Lsun/reflect/ConstantPool;", Func: fromFile(constantPool("sun/reflect/ConstantPool")), Until: 8},
		{Method: "getConstantPool()Ljdk/internal/reflect/ConstantPool;", Func: fromFile(constantPool("jdk/internal/reflect/ConstantPool")), Since: 11},

		{Method: "getDeclaredFields0(Z)[Ljava/lang/reflect/Field;", Func: r.declaredFields},
		{Method: "getDeclaredMethods0(Z)[Ljava/lang/reflect/Method;", Func: r.declaredExecutables(methodKind)},
		{Method: "getDeclaredConstructors0(Z)[Ljava/lang/reflect/Constructor;", Func: r.declaredExecutables(constructorKind)},
		{Method: "getRecordComponents0()[Ljava/lang/reflect/RecordComponent;", Func: fromFile(r.recordComponents), Since: 17},

		{Method: "getDeclaredClasses0()[Ljava/lang/Class;", Func: declaredClasses},
		{Method: "getDeclaringClass0()Ljava/lang/Class;", Func: fromFile(declaringClass)},
		{Method: "getEnclosingMethod0()[Ljava/lang/Object;", Func: fromFile(enclosingMethod)},
		{Method: "getSimpleBinaryName0()Ljava/lang/String;", Func: fromFile(simpleBinaryName), Since: 11},
		{Method: "getNestHost0()Ljava/lang/Class;", Func: nestHost, Since: 11},
		{Method: "getNestMembers0()[Ljava/lang/Class;", Func: nestMembers, Since: 11},
		{Method: "getPermittedSubclasses0()[Ljava/lang/Class;", Func: fromFile(permittedSubclasses), Since: 17},
	}
}

// self returns the class that the first argument, a Class object, stands for.
func self(t *java.Env, a java.Args) *class.Class { return t.Classes.Mirrored(a[0].Ref()) }

func predicate(test func(*class.Class) bool) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) { return heap.Bool(test(self(t, a))), nil }
}

// A fileQuery answers a question about a class that has a class file.
type fileQuery func(*java.Env, *class.Class) (heap.Ref, error)

// fromFile makes a native that gives null for arrays and primitive types.
func fromFile(query fileQuery) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		if c := self(t, a); c.File != nil {
			return native.Object(query(t, c))
		}
		return heap.Null.Value(), nil
	}
}

func isInstance(t *java.Env, a java.Args) (heap.Value, error) {
	obj := a[1].Ref()
	return heap.Bool(self(t, a).IsInstance(obj)), nil
}

func isAssignableFrom(t *java.Env, a java.Args) (heap.Value, error) {
	mirror := a[1].Ref()
	other, err := native.Class(t, mirror)
	return heap.Bool(err == nil && other.IsSubtypeOf(self(t, a))), err
}

func isHidden(c *class.Class) bool { return c.Hidden && c.Host == nil }

func isRecord(c *class.Class) bool {
	if c.Super == nil || c.Super.Name != "java/lang/Record" || !c.Flags.Has(classfile.Final) {
		return false
	}
	_, ok := c.File.RecordComponents()
	return ok
}

func superclass(t *java.Env, a java.Args) (heap.Value, error) {
	if c := self(t, a); !c.IsInterface() {
		return native.Mirror(c.Super, nil)
	}
	return heap.Null.Value(), nil
}

func interfaces(t *java.Env, a java.Args) (heap.Value, error) {
	return native.Object(mirrors(t, self(t, a).Interfaces))
}

func componentType(t *java.Env, a java.Args) (heap.Value, error) {
	return native.Mirror(self(t, a).Component, nil)
}

func modifiers(t *java.Env, a java.Args) (heap.Value, error) {
	return heap.Int(int32(self(t, a).Modifiers())), nil
}

// fileVersion gives a primitive type the version of the JDK.
func fileVersion(t *java.Env, a java.Args) (heap.Value, error) {
	if file := self(t, a).Element().File; file != nil {
		return heap.Int(int32(file.Minor)<<16 | int32(file.Major)), nil
	}
	return heap.Int(int32(classfile.Java8 - 8 + t.Classes.Release)), nil
}

func className(t *java.Env, a java.Args) (heap.Value, error) {
	c := self(t, a)
	text := []byte(classfile.BinaryName(c.Name)) // Class.String would lose a lone surrogate.
	if c.Element().Hidden {
		text[strings.LastIndexByte(c.Name, '/')] = '/'
	}
	name, err := t.Literal(string(text))
	if err == nil {
		t.Fields(c.Mirror, classClass).SetRef("name", name)
	}
	return name.Value(), err
}

func forName(t *java.Env, a java.Args) (heap.Value, error) {
	className, initialize, classLoader := a[0].Ref(), a[1].Bool(), a[2].Ref()
	if className == heap.Null {
		return heap.Void, native.NullPointer()
	}
	name := t.ModifiedString(className)
	if name == "" || strings.Contains(name, "/") {
		return heap.Void, t.Throw(throw.ClassNotFoundException, "(Ljava/lang/String;)V", className.Value())
	}
	name = strings.ReplaceAll(name, ".", "/")
	var c *class.Class
	var err error
	if classfile.ValidClassName(strings.TrimSuffix(name, "/")) { // HotSpot lets a last dot through to the loader.
		c, err = t.Load(t.Classes.LoaderOf(classLoader), name, reflecting())
	}
	switch {
	case err != nil:
	case c == nil:
		err = throw.New(throw.ClassNotFoundException, classfile.ToUTF8(name))
	case initialize:
		err = t.Initialize(c, reflecting())
	}
	return native.Mirror(c, err)
}

func primitiveClass(t *java.Env, a java.Args) (heap.Value, error) {
	name := t.GoString(a[0].Ref())
	for _, c := range t.Classes.Known.Primitives {
		if c.Name == name {
			return c.Mirror.Value(), nil
		}
	}
	return heap.Void, throw.New(throw.ClassNotFoundException, name)
}

func (r *reflection) assertionStatus(t *java.Env, a java.Args) (heap.Value, error) {
	c := self(t, a)
	enabled := r.host.Assertions.Enabled
	return heap.Bool(c.File != nil && enabled != nil && enabled(c.String(), c.Loader.IsBoot())), nil
}

func signers(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	if array := t.Fields(this, classClass).Ref("signers"); array != heap.Null {
		return native.Object(t.Clone(array))
	}
	return heap.Null.Value(), nil
}

func setSigners(t *java.Env, a java.Args) (heap.Value, error) {
	this, array := a[0].Ref(), a[1].Ref()
	if self(t, a).File != nil {
		t.Fields(this, classClass).SetRef("signers", array)
	}
	return heap.Void, nil
}

func protectionDomain(t *java.Env, a java.Args) (heap.Value, error) {
	return self(t, a).Domain().Value(), nil
}

func genericSignature(t *java.Env, c *class.Class) (heap.Ref, error) {
	return signatureOf(t, c, c.File.Attributes)
}

func rawAttribute(name string) fileQuery {
	return func(t *java.Env, c *class.Class) (heap.Ref, error) {
		return attributeBytes(t, c, c.File.Attributes, name)
	}
}
