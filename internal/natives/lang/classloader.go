package lang

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

const classLoaderClass = "java/lang/ClassLoader"

func (l *lang) loaderTables() []native.Table {
	const rest = "IILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"
	return []native.Table{
		{Class: classLoaderClass, Methods: []native.Method{
			// The loader is the receiver on JDK 8 and the first parameter later, which comes to the same.
			{Method: "defineClass0(Ljava/lang/String;[BIILjava/security/ProtectionDomain;)Ljava/lang/Class;", Func: defineFromArray},
			{Method: "defineClass1(Ljava/lang/String;[B" + rest, Func: defineFromArray},
			{Method: "defineClass2(Ljava/lang/String;Ljava/nio/ByteBuffer;" + rest, Func: defineFromBuffer},
			{Method: "defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[B" + rest, Func: defineFromArray},
			{Method: "defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;" + rest, Func: defineFromBuffer},
			{Method: "defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;", Func: defineForLookup},
			{Method: "findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;", Func: findBootstrapClass},
			{Method: "findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;", Func: findLoadedClass},
			{Method: "resolveClass0(Ljava/lang/Class;)V", Func: resolveClass},
			{Method: "retrieveDirectives()Ljava/lang/AssertionStatusDirectives;", Func: l.assertionDirectives},
		}},
		{Class: "java/lang/Package", Methods: []native.Method{
			{Method: "getSystemPackage0(Ljava/lang/String;)Ljava/lang/String;", Func: l.bootPackageLocation},
			{Method: "getSystemPackages0()[Ljava/lang/String;", Func: bootPackages("/")},
		}},
		{Class: "jdk/internal/loader/BootLoader", Methods: []native.Method{
			{Method: "getSystemPackageLocation(Ljava/lang/String;)Ljava/lang/String;", Func: l.bootPackageLocation},
			{Method: "getSystemPackageNames()[Ljava/lang/String;", Func: bootPackages("")},
			{Method: "setBootLoaderUnnamedModule0(Ljava/lang/Module;)V", Func: setBootUnnamedModule},
		}},
		{Class: "jdk/internal/jimage/NativeImageBuffer", Methods: []native.Method{
			{Method: "getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;", Func: l.imageBuffer},
		}},
		// There is no class-data archive, so no cache of look-ups either.
		{Class: "sun/misc/URLClassPath", Methods: []native.Method{
			{Method: "getLookupCacheURLs(Ljava/lang/ClassLoader;)[Ljava/net/URL;", Func: null()},
			{Method: "getLookupCacheForClassLoader(Ljava/lang/ClassLoader;Ljava/lang/String;)[I", Func: null()},
			{Method: "knownToNotExist0(Ljava/lang/ClassLoader;Ljava/lang/String;)Z", Func: never()},
		}},
	}
}

// copyOfRange returns a private copy of part of a byte[], which a class can keep.
func copyOfRange(t *java.Env, array heap.Ref, offset, length int32) ([]byte, error) {
	if array == heap.Null {
		return nil, native.NullPointer()
	}
	data := t.Heap.Bytes(array)
	switch end := int(offset) + int(length); {
	case offset >= 0 && length >= 0 && end <= len(data):
		return bytes.Clone(data[offset:end]), nil
	case length >= 0 && t.Classes.Release > 8:
		return nil, throw.Newf(throw.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d", offset, end, len(data))
	}
	return nil, throw.New(throw.ArrayIndexOutOfBoundsException, "")
}

func defineFromArray(t *java.Env, a java.Args) (heap.Value, error) {
	data, err := copyOfRange(t, a[2].Ref(), a[3].Int(), a[4].Int())
	if err != nil {
		return heap.Void, err
	}
	return define(t, a, data)
}

func defineFromBuffer(t *java.Env, a java.Args) (heap.Value, error) {
	address := t.Object(a[2].Ref(), "java/nio/Buffer").Long("address")
	return define(t, a, bytes.Clone(native.Memory(address+int64(a[3].Int()), int(a[4].Int()))))
}

// define takes the loader, name, domain and source from the arguments of defineClass1 or its like.
func define(t *java.Env, a java.Args, data []byte) (heap.Value, error) {
	d := loader.Definition{Data: data, Domain: a[5].Ref(), Source: "__JVM_DefineClass__"}
	if name := a[1].Ref(); name != heap.Null {
		d.Name = t.InternalName(name)
		d.Blank = d.Name == ""
	}
	if len(a) > 6 {
		d.Source = cmp.Or(t.GoString(a[6].Ref()), d.Source)
	}
	return mirror(t.Define(t.Classes.LoaderOf(a[0].Ref()), d))
}

func mirror(c *class.Class, err error) (heap.Value, error) {
	if c == nil || err != nil {
		return heap.Null.Value(), err
	}
	return c.Mirror.Value(), nil
}

// defineForLookup is behind Lookup.defineClass and defineHiddenClass.
func defineForLookup(t *java.Env, a java.Args) (heap.Value, error) {
	const nestmate, hidden, strong = 1, 2, 4
	data, err := copyOfRange(t, a[3].Ref(), a[4].Int(), a[5].Int())
	if err != nil {
		return heap.Void, err
	}
	lookup, flags := t.Classes.Mirrored(a[1].Ref()), a[8].Int()
	d := loader.Definition{
		Data: data, Source: lookup.String(), Domain: a[6].Ref(), ClassData: a[9].Ref(),
		Hidden: flags&hidden != 0, Strong: flags&strong != 0,
	}
	if name := a[2].Ref(); name != heap.Null {
		d.Name = t.InternalName(name)
	}
	if flags&nestmate != 0 {
		if d.NestHost, err = t.NestHost(lookup); err != nil {
			return heap.Void, err
		}
	}
	c, err := t.Define(t.Classes.LoaderOf(a[0].Ref()), d)
	switch why := (loader.Why{Reason: trace.Reflection}); {
	case err != nil:
		return heap.Void, err
	case a[7].Bool():
		return mirror(c, t.Initialize(c, why))
	default:
		return mirror(c, t.Link(c, why))
	}
}

// findBootstrapClass is an instance method up to JDK 11, so its argument is the last.
func findBootstrapClass(t *java.Env, a java.Args) (heap.Value, error) {
	text := a[len(a)-1].Ref()
	if text == heap.Null {
		return heap.Null.Value(), nil
	}
	name := t.InternalName(text)
	if !classfile.ValidClassName(name) {
		return heap.Null.Value(), nil
	}
	return mirror(t.Load(t.Classes.Boot, name, loader.Why{Reason: trace.LoadClass}))
}

func findLoadedClass(t *java.Env, a java.Args) (heap.Value, error) {
	if a[1].Ref() == heap.Null {
		return heap.Null.Value(), nil
	}
	return mirror(t.Classes.LoaderOf(a[0].Ref()).Loaded(t.InternalName(a[1].Ref())), nil)
}

// resolveClass links nothing, as in HotSpot: linking waits until the class is used.
func resolveClass(_ *java.Env, a java.Args) (heap.Value, error) {
	if a[1].Ref() == heap.Null {
		return heap.Void, native.NullPointer()
	}
	return heap.Void, nil
}

func (l *lang) assertionDirectives(t *java.Env, _ java.Args) (heap.Value, error) {
	const className = "java/lang/AssertionStatusDirectives"
	directives, err := t.New(className, "()V")
	if err != nil {
		return heap.Void, err
	}
	fields := t.Object(directives, className)
	fields.SetBool("deflt", l.Assertions.User)
	if err := setRules(t, fields, "classes", "classEnabled", l.Assertions.Classes); err != nil {
		return heap.Void, err
	}
	return directives.Value(), setRules(t, fields, "packages", "packageEnabled", l.Assertions.Packages)
}

func setRules(t *java.Env, directives loader.Object, namesField, flagsField string, rules []config.AssertionRule) error {
	flags, err := t.NewArray("[Z", len(rules))
	if err != nil {
		return err
	}
	texts := make([]string, len(rules))
	for i, rule := range rules {
		texts[i], heap.Elements[bool](t.Heap, flags)[i] = rule.Name, rule.Enabled
	}
	names, err := t.NewStrings(texts)
	directives.SetRef(namesField, names)
	directives.SetRef(flagsField, flags)
	return err
}

// bootPackageLocation returns the module's location, or the entry of the boot path, that a package came from.
func (l *lang) bootPackageLocation(t *java.Env, a java.Args) (heap.Value, error) {
	c := t.Classes.BootPackages()[strings.TrimSuffix(t.ModifiedString(a[0].Ref()), "/")]
	if c == nil {
		return heap.Null.Value(), nil
	}
	return native.Object(l.PathString(t, cmp.Or(c.Module.Location, c.Source)))
}

func bootPackages(suffix string) java.Native {
	return func(t *java.Env, _ java.Args) (heap.Value, error) {
		names := slices.Sorted(maps.Keys(t.Classes.BootPackages()))
		for i := range names {
			names[i] = classfile.ToUTF8(names[i]) + suffix
		}
		return native.Object(t.NewStrings(names))
	}
}

func setBootUnnamedModule(t *java.Env, a java.Args) (heap.Value, error) {
	t.Classes.Boot.Unnamed.Object = a[0].Ref()
	return heap.Void, nil
}

// imageBuffer lends the library the VM's mapping of the module image.
func (l *lang) imageBuffer(t *java.Env, a java.Args) (heap.Value, error) {
	path, err := l.PathBytes(t, a[0].Ref())
	if err != nil || path != l.Image.String() {
		return heap.Null.Value(), err
	}
	data := l.Image.Bytes()
	descriptor := "(JI)V"
	if l.Release >= 21 {
		descriptor = "(JJ)V"
	}
	return native.Object(t.New("java/nio/DirectByteBuffer", descriptor, heap.Long(native.Address(data)), heap.Long(int64(len(data)))))
}
