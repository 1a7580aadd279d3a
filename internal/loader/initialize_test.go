package loader_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gojava/internal/class"
	"gojava/internal/jdk"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// withInitializers returns a loader of some classes, each of which is given a <clinit>.
func withInitializers(vm *loadertest.VM, classes string) *loadertest.Loader {
	all := declarations(classes)
	for i := range all {
		all[i] += " | static <clinit> ()V"
	}
	return vm.NewLoader(nil, all...)
}

func TestInitializationOrder(t *testing.T) {
	const withDefault = " | public m ()V"
	for _, tt := range []struct{ rule, classes, want string }{
		{"superclasses come first", "class A extends B & class B extends C & class C", "C B A"},
		{"an interface without defaults is left alone", "class A implements I & interface I | public abstract m ()V | public static s ()V", "A"},
		{"those with defaults follow the superclass, in their order", "class A extends B implements J I & class B & interface I" + withDefault + " & interface J" + withDefault, "B J I A"},
		{"each after its own superinterfaces", "class A implements I & interface I implements J" + withDefault + " & interface J implements K & interface K" + withDefault, "K I A"},
		{"an interface initialises no superinterface", "interface A implements I & interface I" + withDefault, "A"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			vm := loadertest.New(t, 17)
			a := withInitializers(vm, tt.classes).Class("A")
			for range 2 {
				loadertest.Must(t, vm.Initialize(a, loader.Why{}))
			}
			if got := strings.Join(vm.Initialized, " "); got != tt.want || !a.IsInitialized() {
				t.Errorf("ran %q, want %q; the state is %d", got, tt.want, a.State())
			}
		})
	}
}

func TestARecursiveRequestSeesConstantsAndReturnsAtOnce(t *testing.T) {
	vm := loadertest.New(t, 17)
	a := withInitializers(vm, "class A extends B | static final n I = 7 | static final s Ljava/lang/String; = seven & class B").Class("A")
	vm.Clinits["B"] = func() error {
		err := vm.Initialize(a, loader.Why{})
		if statics := vm.StaticsOf(a); a.State() != class.Initializing || statics.Int("n") != 7 || vm.GoString(statics.Ref("s")) != "seven" {
			t.Errorf("the superclass sees the state %d, and n = %d", a.State(), statics.Int("n"))
		}
		return err
	}
	loadertest.Must(t, vm.Initialize(a, loader.Why{}))
	if !slices.Equal(vm.Initialized, []string{"B", "A"}) {
		t.Errorf("ran %v", vm.Initialized)
	}
}

func TestInitializationFailure(t *testing.T) {
	const wrapped = "ExceptionInInitializerError"
	for _, tt := range []struct {
		rule                     string
		release                  jdk.Release
		thrower                  string
		thrown                   throw.Class
		first, cause, laterCause string
	}{
		{"an exception is wrapped", 11, "A", throw.ArithmeticException, wrapped, "ArithmeticException", "ok"},
		{"an error is not", 11, "A", throw.InternalError, "InternalError", "ok", "ok"},
		{"later attempts have a cause from JDK 17", 17, "A", throw.InternalError, "InternalError", "ok", wrapped},
		{"a superclass's failure is its subclass's too", 17, "B", throw.InternalError, "InternalError", "ok", wrapped},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			vm := loadertest.New(t, tt.release)
			a := withInitializers(vm, "class A extends B & class B").Class("A")
			vm.Clinits[tt.thrower] = func() error { return throw.New(tt.thrown, "") }
			err := vm.Initialize(a, loader.Why{})
			expect(t, err, tt.first)
			expect(t, errors.Unwrap(err), tt.cause)

			err = vm.Initialize(a, loader.Why{})
			expect(t, err, "NoClassDefFoundError")
			expect(t, errors.Unwrap(err), tt.laterCause)
			if slices.Index(vm.Initialized, tt.thrower) != len(vm.Initialized)-1 {
				t.Errorf("ran %v, which goes on after the failure", vm.Initialized)
			}
		})
	}
}

func TestLinkingCanBeTriedAgain(t *testing.T) {
	vm := loadertest.New(t, 17)
	l := withInitializers(vm, "class A | static up (LSub;)LSuper; = aload_0, areturn & class Sub extends Super & class Super & class Bad | m ()I = return")
	expect(t, vm.Initialize(l.Class("Bad"), loader.Why{}), "VerifyError")
	a, sub := l.Class("A"), l.Files["Sub"]
	delete(l.Files, "Sub")
	expect(t, vm.Initialize(a, loader.Why{}), "NoClassDefFoundError")
	l.Files["Sub"] = sub
	expect(t, vm.Initialize(a, loader.Why{}), "ok")
	if !slices.Equal(vm.Initialized, []string{"A"}) {
		t.Errorf("ran %v", vm.Initialized)
	}
}

// A waitObserver tells when its thread is about to wait.
type waitObserver struct{ waits chan *class.Class }

func (o waitObserver) BeginWait(c *class.Class, _ loader.Why)       { o.waits <- c }
func (waitObserver) EndWait()                                       {}
func (waitObserver) Begin(loader.Event)                             {}
func (waitObserver) Report(loader.Event)                            {}
func (waitObserver) End()                                           {}
func (waitObserver) BeginRequest(*class.Loader, string, loader.Why) {}
func (waitObserver) EndRequest()                                    {}

func TestAnotherThreadWaitsForTheOutcome(t *testing.T) {
	for want, failure := range map[string]error{"ok": nil, "NoClassDefFoundError": throw.New(throw.InternalError, "")} {
		vm := loadertest.New(t, 17)
		a := withInitializers(vm, "class A").Class("A")
		observer, outcome := waitObserver{make(chan *class.Class)}, make(chan error, 1)
		other := vm.NewThread(observer)
		vm.Clinits["A"] = func() error {
			go func() {
				other.Enter()
				defer other.Exit()
				outcome <- other.Initialize(a, loader.Why{Reason: trace.New})
			}()
			select {
			case <-observer.waits:
			case err := <-outcome:
				t.Fatalf("the other thread did not wait: %v", err)
			}
			return failure
		}
		expect(t, vm.Initialize(a, loader.Why{}), loadertest.Outcome(failure))
		expect(t, <-outcome, want)
		if len(vm.Initialized) != 1 {
			t.Errorf("ran %v", vm.Initialized)
		}
	}
}
