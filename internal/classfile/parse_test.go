package classfile_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/throw"
)

var java17 = Options{Release: 17}

func encode(t testing.TB, c *writer.Class) []byte {
	t.Helper()
	data, err := c.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func attribute(name string, values ...Index) writer.Attribute {
	return writer.Attribute{Name: name, Contents: writer.U2(values...)}
}

// sample returns a class that has one of everything.
func sample(t testing.TB) []byte {
	t.Helper()
	c := writer.New("p/T", ObjectClass, "p/Face")
	c.Major = Java17
	p := &c.Pool
	c.Field(Static|Final, "big", "J", attribute("ConstantValue", p.Long(-2)), attribute("Signature", p.Utf8("TT;")))
	c.Field(0, "plain", "I", attribute("ConstantValue", p.Integer(1)))
	annotations := slices.Concat(writer.U2(2, p.Utf8("LA;"), 1, p.Utf8("value")), []byte("[\x00\x01@"), writer.U2(p.Utf8("LNested;"), 0, p.Utf8("LB;"), 0))
	code := c.Method(Public, "m", "(J)V", attribute("Exceptions", 1, p.Class("E")),
		writer.Attribute{Name: "RuntimeVisibleAnnotations", Contents: annotations}).Code(1, 3)
	code.Mark("a").Op(OpNop, OpNop, OpNop).Mark("b").Op(OpReturn).Catch("a", "b", "b", "")
	code.Attributes = []writer.Attribute{
		attribute("LineNumberTable", 2, 3, 30, 1, 10), attribute("LineNumberTable", 1, 1, 11),
		attribute("LocalVariableTable", 1, 1, 1, p.Utf8("x"), p.Utf8("J"), 1),
	}
	handle := p.MethodHandle(RefInvokeStatic, p.Member(TagMethodref, "B", "boot", "()V"))
	c.Bootstrap(handle, p.String("first"))
	p.Dynamic(TagInvokeDynamic, c.Bootstrap(handle, p.MethodType("()I"), p.Double(1)), "run", "()V")
	c.Attributes = []writer.Attribute{
		attribute("SourceFile", p.Utf8("T.java")), attribute("NestHost", p.Class("p/Host")),
		attribute("PermittedSubclasses", 1, p.Class("p/Sub")), attribute("EnclosingMethod", p.Class("p/Host"), 0),
		attribute("InnerClasses", 1, p.Class("p/T"), 0, p.Utf8("T"), Index(Private|Static)),
		attribute("Record", 1, p.Utf8("plain"), p.Utf8("I"), 0),
	}
	return encode(t, c)
}

func TestAccessors(t *testing.T) {
	for _, o := range []Options{java17, {Release: 17, Trusted: true}} {
		f, err := Parse(sample(t), o)
		if err != nil {
			t.Fatal(err)
		}
		p, m := &f.Pool, f.Methods[0]
		code, _ := m.Code()
		signature, _ := f.Fields[0].Attributes.Signature()
		handle, args := f.Bootstrap(1)
		kind, member := p.MethodHandle(handle)
		permitted, _ := f.PermittedSubclasses()
		enclosing, _, _ := f.EnclosingMethod()
		components, _ := f.RecordComponents()
		old := *f
		old.Major = Java8
		for _, tt := range []struct {
			rule      string
			got, want any
		}{
			{"hierarchy", []string{f.Name, f.Super, f.Interfaces[0]}, []string{"p/T", ObjectClass, "p/Face"}},
			{"a static field has its value", int64(p.Bits(f.Fields[0].ConstantValue)), int64(-2)},
			{"an instance field has none", f.Fields[1].ConstantValue, Index(0)},
			{"signature", signature, "TT;"},
			{"exceptions", p.ClassName(m.Attributes.Exceptions()[0]), "E"},
			{"annotations are found past nested ones", []bool{m.Attributes.HasAnnotation("LB;"), m.Attributes.HasAnnotation("LNested;")}, []bool{true, false}},
			{"handlers", code.Handlers, []Handler{{Start: 0, End: 3, Target: 3}}},
			{"the first exact line wins, then the last nearest", []int{code.Line(0), code.Line(1), code.Line(2), code.Line(3)}, []int{-1, 10, 11, 30}},
			{"a local is named within its scope", []string{code.LocalName(1, 0), code.LocalName(1, 1), code.LocalName(2, 1)}, []string{"", "x", ""}},
			{"bootstrap method", []any{kind, p.Member(member).Name, p.MethodType(args[0]), len(args)}, []any{RefInvokeStatic, "boot", "()I", 2}},
			{"source file", f.SourceFile(), "T.java"},
			{"related classes", []string{p.ClassName(f.NestHost()), p.ClassName(permitted[0]), p.ClassName(enclosing)}, []string{"p/Host", "p/Sub", "p/Host"}},
			{"inner classes", f.InnerClasses()[0].Flags, Private | Static},
			{"record components", components[0].Name + components[0].Descriptor, "plainI"},
			{"an attribute means nothing before its version", old.NestHost(), Index(0)},
			{"the wrong kind of constant is empty", p.String(f.This) + p.Utf8(65535), ""},
		} {
			if !reflect.DeepEqual(tt.got, tt.want) {
				t.Errorf("%s (%+v): got %v, want %v", tt.rule, o, tt.got, tt.want)
			}
		}
	}
}

func checkOutcome(t *testing.T, rule string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", rule, err, want)
	}
}

func TestVersions(t *testing.T) {
	for _, tt := range []struct {
		major, minor uint16
		o            Options
		want         string
	}{
		{52, 0, Options{Release: 8}, ""},
		{53, 0, Options{Release: 8}, "Unsupported class file version 53.0, this version of the Java Runtime only recognizes class file versions up to 52.0"},
		{52, 1, Options{Release: 8, Name: "T"}, "T has been compiled by a more recent version"},
		{62, 0, java17, "(class file version 62.0), this version of the Java Runtime only recognizes class file versions up to 61.0"},
		{44, 0, java17, "invalid major version"},
		{55, 7, java17, ""},
		{55, 7, Options{Release: 11}, "invalid non-zero minor"},
		{56, 7, java17, "invalid non-zero minor"},
		{61, 65535, java17, "Preview features are not enabled"},
		{61, 65535, Options{Release: 17, Preview: true}, ""},
		{60, 65535, Options{Release: 17, Preview: true}, "preview features that are unsupported"},
	} {
		c := writer.New("T", ObjectClass)
		c.Major, c.Minor = tt.major, tt.minor
		_, err := Parse(encode(t, c), tt.o)
		checkOutcome(t, strconv.Itoa(int(tt.major)), err, tt.want)
	}
}

func TestFormatChecks(t *testing.T) {
	type class = *writer.Class
	field := func(flags Flags, name, descriptor string) func(class) {
		return func(c class) { c.Field(flags, name, descriptor) }
	}
	method := func(flags Flags, name, descriptor string) func(class) {
		return func(c class) { c.Method(flags, name, descriptor).Code(0, 300).Op(OpReturn) }
	}
	code := func(c class) *writer.Code { return c.Method(Static, "m", "(I)V").Code(0, 1).Op(OpReturn) }
	// locals gives a method tables of local variables, each of which is a slot and a descriptor.
	locals := func(plain, generic string) func(class) {
		table := func(c class, name, variables string) writer.Attribute {
			values := []Index{Index(len(strings.Fields(variables)))}
			for _, v := range strings.Fields(variables) {
				values = append(values, 0, 1, c.Pool.Utf8("x"), c.Pool.Utf8(v[1:]), Index(v[0]-'0'))
			}
			return attribute(name, values...)
		}
		return func(c class) {
			c.Method(Static, "m", "()V").Code(0, 2).Op(OpReturn).Attributes = []writer.Attribute{
				table(c, "LocalVariableTable", plain), table(c, "LocalVariableTypeTable", generic),
			}
		}
	}
	manyFields := func(last string) func(class) {
		return func(c class) {
			for i := range 300 {
				c.Field(0, "x"+strconv.Itoa(i), "I")
			}
			c.Field(0, last, "I")
		}
	}
	for _, tt := range []struct {
		rule   string
		change func(class)
		want   string
	}{
		{"names may be odd", field(0, "1st <class>?", "La)b;"), ""},
		{"but not before Java 5", func(c class) { c.Major = Java4; c.Field(0, "1st", "I") }, "Illegal field name"},
		{"a field name has no slash", field(0, "a/b", "I"), "Illegal field name"},
		{"a method name has no angle brackets", method(0, "<a>", "()V"), "Illegal method name"},
		{"a class name has no dot", func(c class) { c.Pool.Class("a.b") }, "Illegal class name"},
		{"a class is no array", func(c class) { c.Name = "[I" }, "Bad class name"},
		{"a class has a superclass", func(c class) { c.Super = "" }, "Invalid superclass index 0"},
		{"text has no zero byte", func(c class) { c.Pool.Utf8("\x00") }, "Illegal UTF8"},
		{"nor overlong forms", func(c class) { c.Pool.Utf8("\xc1\x81") }, "Illegal UTF8"},
		{"tags are known", func(c class) { c.Pool.Raw(2, []byte{0, 0}) }, "Unknown constant tag 2"},
		{"and old enough", func(c class) { c.Major = Java6; c.Pool.MethodType("()V") }, "does not support constant tag 16"},
		{"a string refers to text", func(c class) { c.Pool.Raw(TagString, writer.U2(c.Pool.Integer(0))) }, "Invalid constant pool index 1"},
		{"a handle suits its kind", func(c class) { c.Pool.MethodHandle(RefGetField, c.Pool.Member(TagMethodref, "A", "m", "()V")) }, "(not a field)"},
		{"nothing refers to <clinit>", func(c class) { c.Pool.Member(TagMethodref, "A", ClassInit, "()V") }, "Bad method name"},
		{"a call site has a bootstrap method", func(c class) { c.Pool.Dynamic(TagInvokeDynamic, 0, "m", "()V") }, "Missing BootstrapMethods"},
		{"a field is not void", field(0, "x", "V"), "illegal signature"},
		{"255 dimensions", field(0, "x", strings.Repeat("[", 255)+"I"), ""},
		{"256 dimensions", field(0, "x", strings.Repeat("[", 256)+"I"), "more than 255 dimensions"},
		{"255 parameter slots", method(Static, "m", "("+strings.Repeat("J", 127)+"I)V"), ""},
		{"the receiver is one of them", method(0, "m", "("+strings.Repeat("J", 127)+"I)V"), "Too many arguments"},
		{"a parameter list ends", method(0, "m", "(I"), "illegal signature"},
		{"a constructor is void", method(0, InstanceInit, "()I"), "illegal signature"},
		{"<clinit> is static", method(0, ClassInit, "()V"), "not static"},
		{"a module is no class", func(c class) { c.Flags = Module }, "NoClassDefFoundError: <Unknown> is not a class"},
		{"final excludes abstract", func(c class) { c.Flags = Final | Abstract }, "Illegal class modifiers in class <Unknown>: 0x410"},
		{"and volatile", field(Final|Volatile, "x", "I"), "Illegal field modifiers"},
		{"one visibility", method(Public|Private, "m", "()V"), "illegal modifiers: 0x3"},
		{"an interface is listed once", func(c class) { c.Interfaces = []string{"A", "B", "A"} }, `Duplicate interface name "A"`},
		{"so is a field", func(c class) { c.Field(0, "x", "I"); c.Field(Static, "x", "I") }, "Duplicate field"},
		{"also among many", manyFields("x77"), `Duplicate field name "x77"`},
		{"which may all differ", manyFields("y"), ""},
		{"but the type counts", func(c class) { c.Field(0, "x", "I"); c.Field(0, "x", "J") }, ""},
		{"a value suits its field", func(c class) { c.Field(Static, "x", "J", attribute("ConstantValue", c.Pool.Integer(1))) }, "Inconsistent constant value"},
		{"a method has code", func(c class) { c.Method(0, "m", "()V") }, "Absent Code"},
		{"unless it is native", method(Native, "m", "()V"), "Code attribute in native"},
		{"code is not empty", func(c class) { c.Method(0, "m", "()V").Code(0, 1) }, "Invalid method Code length 0"},
		{"parameters fit the locals", func(c class) { code(c).MaxLocals = 0 }, "Arguments can't fit"},
		{"a handler's range is not empty", func(c class) { code(c).Mark("a").Catch("a", "a", "a", "") }, "Illegal exception table range"},
		{"lines are within the code", func(c class) { code(c).Attributes = []writer.Attribute{attribute("LineNumberTable", 1, 1, 1)} }, "Invalid pc"},
		{"variables come in any order", locals("1I 0J", "0TT;"), ""},
		{"both slots of a long are within the locals", locals("0J 1J", ""), "Invalid index 1 in LocalVariableTable"},
		{"a variable is listed once", locals("1I 0I 1F", ""), "Duplicated LocalVariableTable"},
		{"so is a generic one", locals("0I", "0TT; 0TU;"), "Duplicated LocalVariableTypeTable"},
		{"which is listed plainly too", locals("0I", "1TT;"), "does not match any LVT entry"},
		{"a generic signature is no descriptor", locals("0TT;", ""), "illegal signature"},
		{"one source file", func(c class) {
			c.Attributes = slices.Repeat([]writer.Attribute{attribute("SourceFile", c.Pool.Utf8("a"))}, 2)
		}, "Multiple SourceFile"},
		{"a nest member hosts none", func(c class) {
			c.Attributes = []writer.Attribute{attribute("NestHost", c.Pool.Class("A")), attribute("NestMembers", 0)}
		}, "Conflicting"},
		{"unknown attributes are ignored", func(c class) { c.Attribute("Mine", []byte{1, 2, 3}) }, ""},
	} {
		c := writer.New("T", ObjectClass)
		c.Major = Java17
		tt.change(c)
		_, err := Parse(encode(t, c), java17)
		checkOutcome(t, tt.rule, err, tt.want)
	}
}

func TestRelaxedSkipsOnlyNames(t *testing.T) {
	for descriptor, want := range map[string]string{"I": "", "II": "illegal signature"} {
		c := writer.New("a.b", ObjectClass)
		c.Field(0, "a;b", descriptor)
		_, err := Parse(encode(t, c), Options{Release: 17, Relaxed: true})
		checkOutcome(t, descriptor, err, want)
	}
}

func TestLengthIsExact(t *testing.T) {
	data := sample(t)
	for _, o := range []Options{java17, {Release: 17, Trusted: true}} {
		for n := range data {
			_, err := Parse(data[:n], o)
			checkOutcome(t, strconv.Itoa(n), err, "ClassFormatError: Truncated class file")
		}
		_, err := Parse(append(data, 0), o)
		checkOutcome(t, "one more", err, "Extra bytes")
	}
}

func TestTrustedParsingAllocatesLittle(t *testing.T) {
	data := sample(t)
	allocations := testing.AllocsPerRun(10, func() {
		if _, err := Parse(data, Options{Release: 17, Trusted: true}); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 5 {
		t.Errorf("%v allocations, want at most the file, pool, interfaces, fields and methods", allocations)
	}
}

// exercise parses data in each mode, and calls every accessor of what is accepted.
func exercise(t *testing.T, data []byte) {
	t.Helper()
	original := slices.Clone(data)
	for _, o := range []Options{java17, {Release: 8}, {Release: 17, Relaxed: true}, {Release: 17, Trusted: true}} {
		f, err := Parse(data, o)
		if err == nil {
			readAll(f)
		} else if _, ok := errors.AsType[*throw.Exception](err); !ok {
			t.Fatalf("%x: %v is no Java error", data, err)
		}
	}
	if !bytes.Equal(data, original) {
		t.Fatalf("%x was changed", original)
	}
}

func readAll(f *File) {
	for n := range f.Pool.Len() {
		i := Index(n)
		f.Pool.Bits(i)
		f.Pool.Member(i)
		f.Pool.MethodHandle(i)
		bootstrap, _, _ := f.Pool.Dynamic(i)
		f.Bootstrap(bootstrap)
		TypeName(ReturnType(ToUTF8(f.Pool.Utf8(i))))
	}
	f.InnerClasses()
	f.RecordComponents()
	f.NestMembers()
	for _, m := range f.Methods {
		m.Attributes.HasAnnotation("LB;")
		m.Attributes.Exceptions()
		code, _ := m.Code()
		for bci := range code.Bytes {
			InstructionLength(code.Bytes, bci)
		}
		code.Line(2)
		code.LocalName(1, 1)
	}
}

func TestMutantsEndInSuccessOrAJavaError(t *testing.T) {
	random, seed := rand.New(rand.NewPCG(1, 2)), sample(t)
	for range 20_000 {
		data := slices.Clone(seed)
		for range 1 + random.IntN(3) {
			data[random.IntN(len(data))] = byte(random.IntN(256) >> random.IntN(8))
		}
		exercise(t, data)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add(encode(f, writer.New("T", ObjectClass)))
	f.Fuzz(exercise)
}
