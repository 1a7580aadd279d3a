package loader_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"testing"

	"gojava/internal/class"
	cf "gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jdk"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
	"gojava/internal/throw"
)

// resolve resolves the first instruction of a class's first method, and returns the class that it leads to:
// the declarer of a member, or of the method that an invokespecial selects.
func resolve(vm *loadertest.VM, caller *class.Class) (*class.Class, error) {
	from := &caller.Methods[0]
	code, _ := from.Code()
	i := cf.Index(binary.BigEndian.Uint16(code.Bytes[1:]))
	switch op := map[cf.Opcode]ir.Op{
		cf.OpNew: ir.New, cf.OpGetfield: ir.GetField, cf.OpPutfield: ir.PutField, cf.OpGetstatic: ir.GetStatic, cf.OpPutstatic: ir.PutStatic,
		cf.OpInvokevirtual: ir.InvokeVirtual, cf.OpInvokespecial: ir.InvokeSpecial, cf.OpInvokestatic: ir.InvokeStatic, cf.OpInvokeinterface: ir.InvokeInterface,
	}[cf.Opcode(code.Bytes[0])]; {
	case op == ir.New:
		return vm.ResolveNew(caller.Current, i)
	case op.IsInvoke():
		named, m, err := vm.ResolveMethod(caller.Current, i, op)
		if err == nil && op == ir.InvokeSpecial {
			m, err = loader.SelectSpecial(caller, named, m)
		}
		if err != nil {
			return nil, err
		}
		return m.Class, nil
	default:
		f, err := vm.ResolveField(from, i, op)
		if err != nil {
			return nil, err
		}
		return f.Class, nil
	}
}

// A reference is an instruction in a class, with the classes around it. It leads to a class or an error.
type reference struct {
	rule                              string
	release                           jdk.Release
	caller, instruction, others, want string
}

func testReferences(t *testing.T, rows []reference) {
	for _, tt := range rows {
		t.Run(tt.rule, func(t *testing.T) {
			vm := loadertest.New(t, tt.release)
			l := vm.NewLoader(nil, declarations(fmt.Sprintf("class A %s | run ()V = %s & %s", tt.caller, tt.instruction, tt.others))...)
			c, err := resolve(vm, l.Class("A"))
			got := loadertest.Outcome(err)
			if err == nil {
				got = c.Name
			}
			if got != tt.want {
				t.Errorf("got %s (%v), want %s", got, err, tt.want)
			}
			if c != nil && c.State() != class.Loaded {
				t.Errorf("resolving has linked or initialised %s", c)
			}
		})
	}
}

const changed, illegal = "IncompatibleClassChangeError", "IllegalAccessError"

func TestResolution(t *testing.T) {
	const constant, abstract = " | public static final f I", " | public abstract m ()V"
	testReferences(t, []reference{
		{"new takes a concrete class", 17, "", "new B", "class B", "B"},
		{"not an abstract one", 17, "", "new B", "abstract class B", "InstantiationError"},
		{"nor Class", 17, "", "new java/lang/Class", "class B", illegal},

		{"a field is inherited", 17, "", "getfield B f I", "class B extends C & class C | f I", "C"},
		{"an interface's comes before the superclass's", 17, "", "getstatic B f I", "class B extends C implements I & class C | static f I & interface I" + constant, "I"},
		{"its type is a part of its name", 17, "", "getfield B f J", "class B | f I", "NoSuchFieldError"},
		{"getfield takes no static field", 17, "", "getfield B f I", "class B | static f I", changed},
		{"getstatic takes no other", 17, "", "getstatic B f I", "class B | f I", changed},
		{"a final field is not assigned by another class", 17, "", "putfield B f I", "class B | final f I", illegal},
		{"any method of an old class assigns its own", 17, "version 52", "putfield A f I | final f I", "class B", "A"},
		{"from version 53 only an initialiser does", 17, "version 53", "putfield A f I | final f I", "class B", illegal},

		{"a superclass's method comes before a default", 17, "", "invokevirtual B m ()V", "class B extends C implements I & class C | m ()V & interface I | public m ()V", "C"},
		{"the most specific default is found", 17, "", "invokevirtual B m ()V", "class B implements I J & interface I | public m ()V & interface J implements I | public m ()V", "J"},
		{"a default comes before an abstract method", 17, "", "invokevirtual B m ()V", "class B implements I J & interface J | public m ()V & interface I" + abstract, "J"},
		{"an interface's static method is not inherited", 17, "", "invokestatic B m ()V", "class B implements I & interface I | public static m ()V", "NoSuchMethodError"},
		{"an interface has Object's public methods", 17, "", "invokeinterface I hashCode ()I", "interface I", "java/lang/Object"},
		{"but not its protected ones", 17, "", "invokeinterface I clone ()Ljava/lang/Object;", "interface I", "NoSuchMethodError"},
		{"an array's clone is public", 17, "", "invokevirtual [I clone ()Ljava/lang/Object;", "class B", "java/lang/Object"},
		{"invokevirtual names no interface", 17, "", "invokevirtual I m ()V", "interface I" + abstract, changed},
		{"invokeinterface names no class", 17, "", "invokeinterface B m ()V", "class B | public m ()V", changed},
		{"a Methodref names no interface", 11, "", "invokestatic I m ()V", "interface I | public static m ()V", changed},
		{"though JDK 8 lets invokestatic", 8, "", "invokestatic I m ()V", "interface I | public static m ()V", "I"},
		{"invokestatic takes no instance method", 17, "", "invokestatic B m ()V", "class B | m ()V", changed},
		{"invokevirtual takes no static one", 17, "", "invokevirtual B m ()V", "class B | static m ()V", changed},

		{"a constructor is not inherited", 17, "", "invokespecial B <init> ()V", "class B", "NoSuchMethodError"},
		{"a super call starts at the direct superclass", 17, "extends B", "invokespecial C m ()V", "class B extends C | m ()V & class C | m ()V", "B"},
		{"and must find code", 17, "extends B", "invokespecial B m ()V", "abstract class B" + abstract, "AbstractMethodError"},
		{"it may name a direct superinterface", 17, "implements I", "invokespecial interface I m ()V", "interface I implements J & interface J | public m ()V", "J"},
		{"but no indirect one", 17, "implements I", "invokespecial interface J m ()V", "interface I implements J & interface J | public m ()V", changed},
	})
}

func TestAccess(t *testing.T) {
	const family = "public class p/B | protected f I | protected static s I & public class Sibling extends p/B & class Child extends A"
	testReferences(t, []reference{
		{"a class of another package must be public", 17, "", "new p/B", "class p/B", illegal},
		{"an array is as public as its element type", 17, "", "invokevirtual [Lp/B; hashCode ()I", "class p/B", illegal},
		{"a public member is for all", 17, "", "getfield p/B f I", "public class p/B | public f I", "p/B"},
		{"a package-private one is not even for subclasses", 17, "extends p/B", "getfield p/B f I", "public class p/B | f I", illegal},
		{"a protected one is for its package", 17, "", "getfield B f I", "class B | protected f I", "B"},
		{"not for strangers", 17, "", "getfield p/B f I", "public class p/B | protected f I", illegal},
		{"a subclass names it through a superclass", 17, "extends p/B", "getfield p/B f I", family, "p/B"},
		{"or a subclass", 17, "extends p/B", "getfield Child f I", family, "p/B"},
		{"not through a sibling", 17, "extends p/B", "getfield Sibling f I", family, illegal},
		{"unless it is static", 17, "extends p/B", "getstatic Sibling s I", family, "p/B"},
		{"a private member is not for the package", 17, "", "invokevirtual B m ()V", "class B | private m ()V", illegal},
		{"but for the nest", 17, "host H", "getfield B f I", "class B host H | private f I & class H members A B", "B"},
		{"whose host must list the member", 17, "host B", "getfield B f I", "class B members C | private f I", illegal},
		{"on JDK 11 that is an error of its own", 11, "host B", "getfield B f I", "class B members C | private f I", changed},
		{"a missing host leaves a class alone", 17, "host H", "getfield B f I", "class B host H | private f I", illegal},
		{"on JDK 11 it is not found", 11, "host H", "getfield B f I", "class B host H | private f I", "NoClassDefFoundError"},
		{"a nest is within one package", 17, "host p/B", "getfield p/B f I", "public class p/B members A | private f I", illegal},
	})
}

func TestAPackageDoesNotSpanLoaders(t *testing.T) {
	vm := loadertest.New(t, 17)
	l := vm.NewLoader(vm.NewLoader(nil, "class p/B"), "class p/A | run ()V = new p/B")
	_, err := resolve(vm, l.Class("p/A"))
	expect(t, err, illegal)
}

func TestAModuleMustReadAndTheOtherExport(t *testing.T) {
	for _, tt := range []struct {
		reads, exports bool
		want           string
	}{{false, false, illegal}, {true, false, illegal}, {false, true, illegal}, {true, true, "ok"}} {
		vm := loadertest.New(t, 17)
		l := vm.NewLoader(nil, "class a/A | run ()V = new b/B", "public class b/B")
		module := func(name string) *class.Module {
			m := &class.Module{Name: name, Loader: l.Loader, Object: vm.Instance(cf.ObjectClass)}
			loadertest.Must(t, vm.DefineModule(m, []string{name}))
			return m
		}
		a, b := module("a"), module("b")
		if tt.reads {
			a.AddReads(b)
		}
		if tt.exports {
			loadertest.Must(t, b.Export("b", a))
		}
		_, err := resolve(vm, l.Class("a/A"))
		expect(t, err, tt.want)
	}
}

func TestOnlyALinkageErrorIsRemembered(t *testing.T) {
	for _, tt := range []struct {
		release                jdk.Release
		thrown                 throw.Class
		first, second, because string
	}{
		{17, throw.ClassNotFoundException, "NoClassDefFoundError", "NoClassDefFoundError", "ClassNotFoundException"},
		{11, throw.ClassNotFoundException, "NoClassDefFoundError", "NoClassDefFoundError", "ok"},
		{17, throw.VerifyError, "VerifyError", "VerifyError", "ok"},
		{17, throw.OutOfMemoryError, "OutOfMemoryError", "ok", "ok"},
	} {
		t.Run(fmt.Sprint(tt.thrown, " on ", tt.release), func(t *testing.T) {
			vm := loadertest.New(t, tt.release)
			l := vm.NewLoader(nil, "class A | run ()V = new B", "class Other | run ()V = new B", "class B")
			caller := l.Class("A")
			l.LoadClass = func(string) (*class.Class, error) { return nil, throw.New(tt.thrown, "") }
			_, err := resolve(vm, caller)
			expect(t, err, tt.first)

			l.LoadClass = nil
			_, err = resolve(vm, l.Class("Other")) // The failure belongs to one constant, not to the name.
			expect(t, err, "ok")
			_, err = resolve(vm, caller)
			expect(t, err, tt.second)
			expect(t, errors.Unwrap(err), tt.because)
		})
	}
}

func TestAStringConstantIsInternedAndLivesWithItsClass(t *testing.T) {
	vm := loadertest.New(t, 17)
	l := vm.NewLoader(nil, "class A | run ()V = ldc_w text")
	a := l.Class("A")
	code, _ := a.Methods[0].Code()
	mark := vm.Mark()
	constant, err := vm.ResolveConstant(a.Current, cf.Index(binary.BigEndian.Uint16(code.Bytes[1:])))
	loadertest.Must(t, err)
	vm.ReleaseTo(mark)
	vm.Allocator.Collect(heap.Explicit)
	copied, err := vm.NewString("text")
	loadertest.Must(t, err)
	if interned := vm.Intern(copied); interned != constant.Ref() || interned == copied {
		t.Errorf("the constant is %v, the copy %v, and interning it gives %v", constant.Ref(), copied, interned)
	}
}

func TestLoaderConstraints(t *testing.T) {
	const shared = "public class B | public f LT; | public m ([LT;)V | public plain ()V & public interface I | public abstract m ([LT;)V & public class T"
	use := func(vm *loadertest.VM, c *class.Class) error {
		_, err := resolve(vm, c)
		return err
	}
	link := func(vm *loadertest.VM, c *class.Class) error { return vm.Link(c, loader.Why{}) }
	for _, tt := range []struct {
		rule, class string
		step        func(*loadertest.VM, *class.Class) error
		want        string
	}{
		{"a field's type is constrained", "class A | run ()V = getfield B f LT;", use, "LinkageError"},
		{"so are a method's, also within arrays", "class A | run ()V = invokevirtual B m ([LT;)V", use, "LinkageError"},
		{"and an overriding method's", "class A extends B | public m ([LT;)V", link, "LinkageError"},
		{"and an implementing one's", "class A implements I | public m ([LT;)V", link, "LinkageError"},
		{"other members do not matter", "class A | run ()V = invokevirtual B plain ()V", use, "ok"},
		{"nor does a method that overrides nothing", "class A extends B | private m ([LT;)V", link, "ok"},
	} {
		// Whichever comes last fails: the step, or the loading of the second T.
		for loadedBefore := range 3 {
			t.Run(fmt.Sprint(tt.rule, " after ", loadedBefore), func(t *testing.T) {
				vm := loadertest.New(t, 17)
				parent := vm.NewLoader(nil, declarations(shared)...)
				child := vm.NewLoader(parent, tt.class, "public class T")
				var err error
				for i, l := range []*loadertest.Loader{parent, child, nil} {
					if i == loadedBefore {
						err = tt.step(vm, child.Class("A"))
					}
					if l != nil {
						loadertest.Must(t, err)
						_, err = vm.Require(l.Loader, "T", loader.Why{})
					}
				}
				expect(t, err, tt.want)
			})
		}
	}
}

func TestSelection(t *testing.T) {
	const (
		withDefault = " | public m ()V"
		abstract    = " | public abstract m ()V"
	)
	for _, tt := range []struct{ rule, classes, named, want string }{
		{"the nearest override runs", "class R extends B & class B extends C | m ()V & class C | m ()V", "C", "B"},
		{"a private method overrides nothing", "class R extends C | private m ()V & class C | m ()V", "C", "C"},
		{"nor does a static one", "class R extends C | static m ()V & class C | m ()V", "C", "C"},
		{"a private method is never overridden", "class R extends C | public m ()V & class C | private m ()V", "C", "C"},
		{"a package-private one not from outside", "class R extends p/C | public m ()V & public class p/C | m ()V", "p/C", "p/C"},
		{"unless a method in between opens it up", "class R extends p/B | public m ()V & public class p/B extends p/C | public m ()V & public class p/C | m ()V", "p/C", "R"},
		{"a method may be made abstract again", "class R extends B & abstract class B extends C" + abstract + " & class C | public m ()V", "C", "AbstractMethodError"},
		{"a class's method beats a default", "class R extends B implements I & class B | public m ()V & interface I" + withDefault, "I", "B"},
		{"but must be public", "class R implements I | m ()V & interface I" + withDefault, "I", illegal},
		{"the most specific default runs", "class R implements I J & interface J implements I" + withDefault + " & interface I" + withDefault, "I", "J"},
		{"an unrelated abstract method is no rival", "class R implements I J & interface J" + withDefault + " & interface I" + abstract, "I", "J"},
		{"two defaults conflict", "class R implements I J & interface J" + withDefault + " & interface I" + withDefault, "R", changed},
		{"there may be nothing to run", "class R implements I & interface I" + abstract, "I", "AbstractMethodError"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			l := loadertest.New(t, 17).NewLoader(nil, declarations(tt.classes)...)
			named := l.Class(tt.named)
			m, err := loader.Select(l.Class("R"), named, named.LookupMethod("m", "()V"))
			got := loadertest.Outcome(err)
			if err == nil {
				got = m.Class.Name
			}
			if got != tt.want {
				t.Errorf("got %s (%v), want %s", got, err, tt.want)
			}
		})
	}
}
