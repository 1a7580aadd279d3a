//go:build !race

package jit_test

import (
	"regexp"
	"strings"
	"testing"

	"gojava/internal/class"
	cf "gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/classpath"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/intrinsic"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
	"gojava/internal/jit"
	"gojava/internal/loader"
	"gojava/internal/thread"
	"gojava/internal/tracker"
)

// A fixture is a VM with one thread that compiles each method at its first call. It loads a few of a
// JDK's classes, but does not boot the library. Assembled classes go to the bootstrap loader, unverified.
type fixture struct {
	*interp.Interpreter
	test     *testing.T
	library  func(file string) ([]byte, error)
	loading  *loader.System
	compiler *jit.Compiler
	log      strings.Builder
	callback func() error // The body of every native method named "callback".
}

func newFixture(t *testing.T, excluded jit.Filter) *fixture {
	t.Helper()
	f := &fixture{test: t, callback: func() error { return nil }}
	release := f.openLibrary(jdktest.All(t)[0])
	registry := thread.NewRegistry()
	h, err := heap.New(heap.Options{Max: 16 << 20, Hooks: collector{f}, World: registry})
	f.must(err)
	registry.Attach(h)
	f.loading, err = loader.New(h, source{f}, loader.Options{Options: class.Options{Release: release}})
	f.must(err)
	intrinsics := intrinsic.NewTable(release, false)
	f.compiler, err = jit.New(f.loading.Classes, intrinsics, jit.Options{
		Eager: true, Excluded: excluded, Log: &f.log, PrintUnits: true, PrintAssembly: func(*class.Method) bool { return true },
	})
	f.must(err)
	machine := interp.NewMachine(interp.Options{
		Loading: f.loading, Registry: registry, Tracker: new(tracker.Tracker), Binder: binder{f},
		Intrinsics: intrinsics, Compiler: f.compiler, TraceDepth: interp.MaxTraceDepth,
	})
	f.Interpreter, err = machine.NewInterpreter(0)
	f.must(err)
	f.Enter()
	t.Cleanup(f.Exit)
	f.must(f.Bootstrap())
	return f
}

func (f *fixture) must(err error) {
	f.test.Helper()
	if err != nil {
		f.test.Fatal(err)
	}
}

func (f *fixture) openLibrary(j jdk.JDK) jdk.Release {
	if j.Modular() {
		image, err := classpath.OpenImage(j.Image())
		f.must(err)
		f.library = func(file string) ([]byte, error) { return image.Read("java.base", file) }
	} else {
		jar, err := classpath.OpenJar(j.JavaHome + "/lib/rt.jar")
		f.must(err)
		f.library = jar.Read
	}
	return j.Release
}

type source struct{ f *fixture }

func (s source) Find(name, _ string) ([]byte, string, error) {
	data, err := s.f.library(name + ".class")
	return data, "", err
}

type binder struct{ f *fixture }

func (binder) Hook(*class.Method) java.Hook { return nil }

func (b binder) Native(m *class.Method) java.Native {
	switch m.Name {
	case "callback":
		return func(*java.Env, java.Args) (heap.Value, error) { return heap.Void, b.f.callback() }
	case "registerNatives":
		return func(*java.Env, java.Args) (heap.Value, error) { return heap.Void, nil }
	}
	return nil
}

type collector struct{ f *fixture }

func (c collector) Roots(visit func(heap.Ref)) {
	c.f.Classes.Roots(visit)
	c.f.Machine.Roots(visit)
}

func (c collector) Sweep(live func(heap.Ref) bool, full bool) {
	c.f.compiler.Sweep(live, full, c.f.loading.Sweep(live, full))
}

func (collector) Pending([]heap.Ref) {}

// define defines and initialises a class. A hidden one can be unloaded.
func (f *fixture) define(c *writer.Class, hidden bool) *class.Class {
	f.test.Helper()
	data, err := c.Bytes()
	f.must(err)
	defined, err := f.Define(f.Classes.Boot, loader.Definition{Data: data, Hidden: hidden, Trusted: true})
	f.must(err)
	f.must(f.Initialize(defined, loader.Why{}))
	return defined
}

func (f *fixture) instance(c *class.Class) heap.Value {
	f.test.Helper()
	ref, err := f.Allocate(c)
	f.must(err)
	return ref.Value()
}

// expect calls a static method often enough for its code to settle, and checks each result.
func (f *fixture) expect(m *class.Method, want int32, arguments ...heap.Value) {
	f.test.Helper()
	for range 50 {
		f.expectOnce(m, want, arguments...)
	}
}

func (f *fixture) expectOnce(m *class.Method, want int32, arguments ...heap.Value) {
	f.test.Helper()
	got, err := f.Call(m, arguments...)
	if err != nil || got.Int() != want {
		f.test.Fatalf("%s = %d, %v; want %d\n%s", m, got.Int(), err, want, &f.log)
	}
}

// listings returns the machine code that a method, as in "T::m", has been given so far, oldest first.
func (f *fixture) listings(method string) []string {
	unit := regexp.MustCompile(`  ` + regexp.QuoteMeta(method) + ` \(\d+ bytes.*\n(?:  0x.*\n| +; .*\n)*`)
	return unit.FindAllString(f.log.String(), -1)
}

// expectCode checks whether a method's latest code has some text.
func (f *fixture) expectCode(method, text string, want bool) {
	f.test.Helper()
	all := f.listings(method)
	if len(all) == 0 {
		f.test.Fatalf("%s was not compiled", method)
	}
	if latest := all[len(all)-1]; strings.Contains(latest, text) != want {
		f.test.Errorf("has %q: %v, want %v\n%s", text, !want, want, latest)
	}
}

func (f *fixture) expectInvalidation(method, reason string, want bool) {
	f.test.Helper()
	if strings.Contains(f.log.String(), method+" made not entrant: "+reason) != want {
		f.test.Errorf("%s invalidated for %q: %v, want %v\n%s", method, reason, !want, want, &f.log)
	}
}

// shape returns a class whose area is a constant, or inherited if that is zero.
func shape(name, super string, area byte) *writer.Class {
	c := writer.New(name, super)
	if area != 0 {
		c.Method(cf.Public, "area", "()I").Code(1, 1).Op(cf.OpBipush).Raw(area).Op(cf.OpIreturn)
	}
	return c
}

// program defines the class T, with a native callback and a static method m, which it returns.
func (f *fixture) program(descriptor string, assemble func(*writer.Class, *writer.Code)) *class.Method {
	f.test.Helper()
	c := writer.New("T", cf.ObjectClass)
	c.Method(cf.Static|cf.Native, "callback", "()V")
	assemble(c, c.Method(cf.Static, "m", descriptor).Code(4, 4))
	return f.define(c, false).DeclaredMethod("m", descriptor)
}
