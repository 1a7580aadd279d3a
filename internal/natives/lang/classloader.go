package lang

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/loader"
	"gojava/internal/natives/native"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

const classLoaderClass = "java/lang/ClassLoader"

func (l *lang) loaderTables() []native.Table {
	const rest = "IILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"
	return []native.Table{
		{Class: classLoaderClass, Methods: []native.Method{
			// The loader is the receiver on JDK 8 and the first parameter later, which comes to the same.
			{Method: "defineClass0(Ljava/lang/String;[BIILjava/security/ProtectionDomain;)Ljava/lang/Class;", Func: defineWithoutSource, Until: 8},
			{Method: "defineClass1(Ljava/lang/String;[B" + rest, Func: defineFromArray, Until: 8},
			{Method: "defineClass2(Ljava/lang/String;Ljava/nio/ByteBuffer;" + rest, Func: defineFromBuffer, Until: 8},
			{Method: "defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[B" + rest, Func: defineFromArray, Since: 11},
			{Method: "defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;" + rest, Func: defineFromBuffer, Since: 11},
			{Method: "defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;", Func: defineForLookup, Since: 17},
			{Method: "findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;", Func: findBootstrapClass, NoReceiver: true},
			{Method: "findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;", Func: findLoadedClass},
			{Method: "resolveClass0(Ljava/lang/Class;)V", Func: resolveClass, Until: 8},
			{Method: "retrieveDirectives()Ljava/lang/AssertionStatusDirectives;", Func: l.assertionDirectives},
		}},
		{Class: "java/lang/Package", Until: 8, Methods: []native.Method{
			{Method: "getSystemPackage0(Ljava/lang/String;)Ljava/lang/String;", Func: l.bootPackageLocation},
			{Method: "getSystemPackages0()[Ljava/lang/String;", Func: bootPackages("/")},
		}},
		{Class: "jdk/internal/loader/BootLoader", Since: 11, Methods: []native.Method{
			{Method: "getSystemPackageLocation(Ljava/lang/String;)Ljava/lang/String;", Func: l.bootPackageLocation},
			{Method: "getSystemPackageNames()[Ljava/lang/String;", Func: bootPackages("")},
			{Method: "setBootLoaderUnnamedModule0(Ljava/lang/Module;)V", Func: setBootUnnamedModule},
		}},
		{Class: "jdk/internal/jimage/NativeImageBuffer", Since: 11, Methods: []native.Method{
			{Method: "getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;", Func: l.imageBuffer},
		}},
		// There is no class-data archive, so no cache of look-ups either.
		{Class: "sun/misc/URLClassPath", Until: 8, Methods: []native.Method{
			{Method: "getLookupCacheURLs(Ljava/lang/ClassLoader;)[Ljava/net/URL;", Func: null()},
			{Method: "getLookupCacheForClassLoader(Ljava/lang/ClassLoader;Ljava/lang/String;)[I", Func: null()},
			{Method: "knownToNotExist0(Ljava/lang/ClassLoader;Ljava/lang/String;)Z", Func: never()},
		}},
	}
}

var badRegion = jdk.Wording{
	{Since: 9, Class: throw.ArrayIndexOutOfBoundsException, Text: "Array region ${start}..${end} out of bounds for length ${length}"},
	{Since: jdk.Oldest, Class: throw.ArrayIndexOutOfBoundsException},
}

// rangeOf returns part of a byte[], in place.
func rangeOf(t *java.Env, array heap.Ref, offset, length int32) ([]byte, error) {
	if array == heap.Null {
		return nil, native.NullPointer()
	}
	data := t.Heap.Bytes(array)
	switch end := int(offset) + int(length); {
	case offset >= 0 && length >= 0 && end <= len(data):
		return data[offset:end], nil
	case length >= 0:
		return nil, badRegion.New(t.Classes.Release, jdk.Parts{
			"start": strconv.Itoa(int(offset)), "end": strconv.Itoa(end), "length": strconv.Itoa(len(data)),
		})
	}
	return nil, throw.New(throw.ArrayIndexOutOfBoundsException, "")
}

func defineFromArray(t *java.Env, a java.Args) (heap.Value, error) {
	classLoader, name, array, offset, length := a[0].Ref(), a[1].Ref(), a[2].Ref(), a[3].Int(), a[4].Int()
	domain, source := a[5].Ref(), a[6].Ref()
	data, err := rangeOf(t, array, offset, length)
	if err != nil {
		return heap.Void, err
	}
	return define(t, classLoader, name, data, domain, source)
}

func defineWithoutSource(t *java.Env, a java.Args) (heap.Value, error) {
	classLoader, name, array, offset, length, domain := a[0].Ref(), a[1].Ref(), a[2].Ref(), a[3].Int(), a[4].Int(), a[5].Ref()
	data, err := rangeOf(t, array, offset, length)
	if err != nil {
		return heap.Void, err
	}
	return define(t, classLoader, name, data, domain, heap.Null)
}

func defineFromBuffer(t *java.Env, a java.Args) (heap.Value, error) {
	classLoader, name, buffer, offset, length := a[0].Ref(), a[1].Ref(), a[2].Ref(), a[3].Int(), a[4].Int()
	domain, source := a[5].Ref(), a[6].Ref()
	address := t.Fields(buffer, "java/nio/Buffer").Long("address")
	data := native.Memory(address+int64(offset), int(length))
	return define(t, classLoader, name, data, domain, source)
}

// define is ClassLoader.defineClass. The name, domain and source may be null.
func define(t *java.Env, classLoader, name heap.Ref, data []byte, domain, source heap.Ref) (heap.Value, error) {
	d := loader.Definition{Data: data, Lent: true, Domain: domain, Source: cmp.Or(t.GoString(source), "__JVM_DefineClass__")}
	if name != heap.Null {
		d.Name = t.InternalName(name)
		d.Blank = d.Name == ""
	}
	return native.Mirror(t.Define(t.Classes.LoaderOf(classLoader), d))
}

// defineForLookup is behind Lookup.defineClass and defineHiddenClass.
func defineForLookup(t *java.Env, a java.Args) (heap.Value, error) {
	classLoader, lookupClass, name, array, offset := a[0].Ref(), a[1].Ref(), a[2].Ref(), a[3].Ref(), a[4].Int()
	length, domain, initialize, flags, classData := a[5].Int(), a[6].Ref(), a[7].Bool(), a[8].Int(), a[9].Ref()
	const nestmate, hidden, strong = 1, 2, 4
	data, err := rangeOf(t, array, offset, length)
	if err != nil {
		return heap.Void, err
	}
	lookup := t.Classes.Mirrored(lookupClass)
	d := loader.Definition{
		Data: data, Lent: true, Source: lookup.String(), Domain: domain, ClassData: classData,
		Hidden: flags&hidden != 0, Strong: flags&strong != 0,
	}
	if name != heap.Null {
		d.Name = t.InternalName(name)
	}
	if flags&nestmate != 0 {
		if d.NestHost, err = t.NestHost(lookup); err != nil {
			return heap.Void, err
		}
	}
	c, err := t.Define(t.Classes.LoaderOf(classLoader), d)
	why := loader.Why{Reason: trace.Reflection}
	switch {
	case err != nil:
		return heap.Void, err
	case initialize:
		return native.Mirror(c, t.Initialize(c, why))
	default:
		return native.Mirror(c, t.Link(c, why))
	}
}

func findBootstrapClass(t *java.Env, a java.Args) (heap.Value, error) {
	text := a[0].Ref()
	if text == heap.Null {
		return heap.Null.Value(), nil
	}
	name := t.InternalName(text)
	if !classfile.ValidClassName(name) {
		return heap.Null.Value(), nil
	}
	return native.Mirror(t.Load(t.Classes.Boot, name, loader.Why{Reason: trace.LoadClass}))
}

func findLoadedClass(t *java.Env, a java.Args) (heap.Value, error) {
	classLoader, name := a[0].Ref(), a[1].Ref()
	if name == heap.Null {
		return heap.Null.Value(), nil
	}
	return native.Mirror(t.Classes.LoaderOf(classLoader).Loaded(t.InternalName(name)), nil)
}

// resolveClass links nothing, as in HotSpot: linking waits until the class is used.
func resolveClass(_ *java.Env, a java.Args) (heap.Value, error) {
	mirror := a[1].Ref()
	if mirror == heap.Null {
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
	fields := t.Fields(directives, className)
	fields.SetBool("deflt", l.Assertions.User)
	if err := setRules(t, fields, "classes", "classEnabled", l.Assertions.Classes); err != nil {
		return heap.Void, err
	}
	return directives.Value(), setRules(t, fields, "packages", "packageEnabled", l.Assertions.Packages)
}

func setRules(t *java.Env, directives object.Fields, namesField, flagsField string, rules []config.AssertionRule) error {
	flags, err := t.NewArray("[Z", len(rules))
	if err != nil {
		return err
	}
	texts := make([]string, len(rules))
	for i, rule := range rules {
		texts[i] = rule.Name
		heap.Elements[bool](t.Heap, flags)[i] = rule.Enabled
	}
	names, err := t.NewStrings(texts)
	directives.SetRef(namesField, names)
	directives.SetRef(flagsField, flags)
	return err
}

// bootPackageLocation returns the module's location, or the entry of the boot path, that a package came from.
func (l *lang) bootPackageLocation(t *java.Env, a java.Args) (heap.Value, error) {
	name := a[0].Ref()
	c := t.Classes.BootPackages()[strings.TrimSuffix(t.ModifiedString(name), "/")]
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
	module := a[0].Ref()
	t.Classes.Boot.Unnamed.Object = module
	return heap.Void, nil
}

// imageBuffer lends the library the VM's mapping of the module image.
func (l *lang) imageBuffer(t *java.Env, a java.Args) (heap.Value, error) {
	imagePath := a[0].Ref()
	path, err := l.PathBytes(t, imagePath)
	if err != nil || path != l.Image.String() {
		return heap.Null.Value(), err
	}
	data := l.Image.Bytes()
	return native.Object(native.NewDirectBuffer(t, native.Address(data), int64(len(data))))
}
