//go:build !race

package jit_test

import (
	"regexp"
	"runtime"
	"slices"
	"testing"

	"gojava/internal/class"
	cf "gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/throw"
)

// What the listing of machine code says of a call that is not inlined, and of a guard on the receiver.
const aCall, aGuard = "; call in T::m", "(unexpected receiver)"

func area(c *writer.Code) *writer.Code {
	return c.Op(cf.OpAload0).Invoke(cf.OpInvokevirtual, "Shape", "area", "()I")
}

func callback(c *writer.Code) *writer.Code {
	return c.Invoke(cf.OpInvokestatic, "T", "callback", "()V")
}

func returnArea(_ *writer.Class, c *writer.Code) { area(c).Op(cf.OpIreturn) }

func TestOneImplementationNeedsNoGuard(t *testing.T) {
	f := newFixture(t, nil)
	first := f.instance(f.define(shape("Shape", cf.ObjectClass, 1), false))
	m := f.program("(LShape;)I", returnArea)
	f.expect(m, 1, first)
	f.expectCode("T::m", aCall, false)
	f.expectCode("T::m", aGuard, false)

	for _, name := range []string{"A", "B", "C"} {
		f.expect(m, 1, f.instance(f.define(shape(name, "Shape", 0), false)))
	}
	f.expectCode("T::m", aCall, false)
	f.expectCode("T::m", aGuard, false)

	compilations := len(f.listings("T::m"))
	f.expect(m, 1, f.instance(f.define(shape("D", "A", 0), false)))
	if got := len(f.listings("T::m")); got != compilations {
		t.Errorf("a subclass that inherits the method caused %d compilations", got-compilations)
	}

	f.expect(m, 2, f.instance(f.define(shape("Other", "D", 2), false)))
	f.expect(m, 1, first)
	f.expectCode("T::m", aGuard, true)
}

// The callback defines a subclass and puts an instance in the field, while m has Shape.area inlined.
func TestFramesOfInvalidCodeAreDeoptimized(t *testing.T) {
	for rule, thrown := range map[string]error{
		"when the callee returns": nil,
		"when the callee throws":  throw.New(throw.StackOverflowError, ""),
	} {
		t.Run(rule, func(t *testing.T) {
			f := newFixture(t, nil)
			first := f.instance(f.define(shape("Shape", cf.ObjectClass, 1), false))
			m := f.program("(I)I", func(w *writer.Class, c *writer.Code) {
				w.Field(cf.Static, "shape", "LShape;")
				sum := func() {
					c.Field(cf.OpGetstatic, "T", "shape", "LShape;").Invoke(cf.OpInvokevirtual, "Shape", "area", "()I").Op(cf.OpIadd, cf.OpIreturn)
				}
				c.Op(cf.OpIload0).Jump(cf.OpIfeq, "bottom")
				c.Op(cf.OpIload0, cf.OpIconst1, cf.OpIsub).Invoke(cf.OpInvokestatic, "T", "m", "(I)I")
				sum()
				callback(c.Mark("bottom")).Mark("after").Op(cf.OpIconst0)
				sum()
				c.Mark("handler").Op(cf.OpPop).Jump(cf.OpGoto, "after").Catch("bottom", "after", "handler", "")
			})
			field := m.Class.DeclaredField("shape", "")
			field.Set(m.Class.Mirror, first)
			f.expect(m, 10, heap.Int(9))
			f.expectCode("T::m", aGuard, false)
			f.expectInvalidation("T::m", "a new subclass", false)

			f.callback = func() error {
				field.Set(m.Class.Mirror, f.instance(f.define(shape("Late", "Shape", 7), false)))
				f.Allocator.Collect(heap.Explicit) // It walks the redirected frames.
				return thrown
			}
			f.expectOnce(m, 70, heap.Int(9))
			f.expectInvalidation("T::m", "a new subclass", true)
		})
	}
}

func TestFinalIsFoldedUntilAssigned(t *testing.T) {
	f := newFixture(t, nil)
	m := f.program("()I", func(w *writer.Class, c *writer.Code) {
		w.Field(cf.Static|cf.Final, "k", "I")
		w.Method(cf.Static, "<clinit>", "()V").Code(1, 0).Op(cf.OpBipush).Raw(0x55).Field(cf.OpPutstatic, "T", "k", "I").Op(cf.OpReturn)
		c.Field(cf.OpGetstatic, "T", "k", "I").Op(cf.OpIreturn)
	})
	const constant = "mov eax, 0x55"
	f.expect(m, 0x55)
	f.expectCode("T::m", constant, true)

	field := m.Class.DeclaredField("k", "")
	f.Reassign(field)
	f.expect(m, 0x55)
	f.expectCode("T::m", constant, false)
	field.Set(m.Class.Mirror, heap.Int(3))
	f.expectOnce(m, 3)
}

func TestInvalidatingAMethodReachesItsInliners(t *testing.T) {
	f := newFixture(t, nil)
	c := f.define(shape("Shape", cf.ObjectClass, 1), false)
	m := f.program("(LShape;)I", returnArea)
	f.expect(m, 1, f.instance(c))
	f.compiler.Invalidate(f.Thread, c.DeclaredMethod("area", "()I"))
	f.expectInvalidation("T::m", "a method changed", true)
	if m.Translated.Load().Compiled != f.compiler.Uncompiled() {
		t.Error("calls still go to compiled code")
	}
}

func TestReplacedCodeIsFreed(t *testing.T) {
	f := newFixture(t, nil)
	c := f.define(shape("Shape", cf.ObjectClass, 1), false)
	m := f.program("(LShape;)I", returnArea)
	f.expect(m, 1, f.instance(c)) // The first code had the call unresolved.
	f.expectInvalidation("T::m", "replaced", false)
	f.Allocator.Collect(heap.Explicit)
	f.expectInvalidation("T::m", "replaced", true)

	address := regexp.MustCompile(`bytes at (0x\w+)`)
	var places []string
	for range 20 {
		f.compiler.Invalidate(f.Thread, m)
		f.expect(m, 1, f.instance(c))
	}
	for _, listing := range f.listings("T::m") {
		places = append(places, address.FindStringSubmatch(listing)[1])
	}
	slices.Sort(places)
	if units, distinct := len(places), len(slices.Compact(places)); units < 20 || distinct > 3 {
		t.Errorf("%d units went to %d places", units, distinct)
	}
}

func TestProfilesHoldAnyClass(t *testing.T) {
	f := newFixture(t, nil)
	for range 70_000 {
		_, err := f.Heap.AddShape(heap.Shape{Size: heap.HeaderSize})
		f.must(err)
	}
	first := f.instance(f.define(shape("Shape", cf.ObjectClass, 1), false))
	second := f.instance(f.define(shape("Second", "Shape", 2), false))
	m := f.program("(LShape;)I", returnArea)
	f.expect(m, 1, first)
	f.expect(m, 2, second)
	f.expect(m, 1, first)
	f.expectCode("T::m", aGuard, true)
	f.expectCode("T::m", aCall, false)
}

func TestInlinedClassIsUnloaded(t *testing.T) {
	f := newFixture(t, nil)
	f.define(shape("Shape", cf.ObjectClass, 1), false)
	m := f.program("(LShape;)I", returnArea)
	mark := f.Mark()
	passing := f.define(shape("Passing", "Shape", 2), true)
	f.expect(m, 2, f.instance(passing))
	f.expectCode("T::m", aCall, false)

	const reason = "a class or constant is gone"
	f.Allocator.Collect(heap.Explicit)
	f.expectInvalidation("T::m", reason, false)
	f.ReleaseTo(mark)
	f.Allocator.Collect(heap.Explicit)
	f.expectInvalidation("T::m", reason, true)
	if f.Classes.ClassByID(passing.ID) == passing {
		t.Fatal("the class is still loaded")
	}
	f.expect(m, 3, f.instance(f.define(shape("Next", "Shape", 3), true))) // It gets the same ID.
}

func TestExcludedMethodIsNeitherCompiledNorInlined(t *testing.T) {
	f := newFixture(t, func(m *class.Method) bool { return m.Name == "area" })
	c := f.define(shape("Shape", cf.ObjectClass, 1), false)
	f.expect(f.program("(LShape;)I", returnArea), 1, f.instance(c))
	f.expectCode("T::m", aCall, true)
	if listings := f.listings("Shape::area"); listings != nil {
		t.Errorf("compiled %s", listings)
	}
}

func TestNullIsCheckedOnce(t *testing.T) {
	f := newFixture(t, nil)
	m := f.program("(LT;)I", func(w *writer.Class, c *writer.Code) {
		w.Field(0, "x", "I")
		c.Op(cf.OpAload0).Field(cf.OpGetfield, "T", "x", "I").Op(cf.OpAload0).Field(cf.OpGetfield, "T", "x", "I").Op(cf.OpIadd, cf.OpIreturn)
	})
	f.expect(m, 0, f.instance(m.Class))
	f.expectCode("T::m", "deoptimise in T::m @1\n", true)
	f.expectCode("T::m", "in T::m @5\n", false)
}

// If a loop did not return to Go now and then, this would hang.
func TestSpinningHoldsUpNoCollector(t *testing.T) {
	f := newFixture(t, nil)
	m := f.program("()I", func(w *writer.Class, c *writer.Code) {
		w.Field(cf.Static, "spinning", "I")
		w.Field(cf.Static|cf.Volatile, "done", "I")
		c.Mark("spin").Op(cf.OpIconst1).Field(cf.OpPutstatic, "T", "spinning", "I")
		c.Field(cf.OpGetstatic, "T", "done", "I").Jump(cf.OpIfeq, "spin").Op(cf.OpIconst1, cf.OpIreturn)
	})
	spinning, done, statics := m.Class.DeclaredField("spinning", ""), m.Class.DeclaredField("done", ""), m.Class.Mirror
	done.Set(statics, heap.Int(1))
	f.expect(m, 1)
	f.expectCode("T::m", "unresolved", false)

	done.Set(statics, heap.Int(0))
	spinning.Set(statics, heap.Int(0))
	go func() {
		for seen := 0; seen < 2; { // So that one of Go's collections falls between.
			runtime.GC()
			f.Machine.Registry.StopTheWorld(func() {
				seen += int(spinning.Get(statics).Int())
				done.Set(statics, heap.Bool(seen == 2))
			})
		}
	}()
	f.expectOnce(m, 1)
}
