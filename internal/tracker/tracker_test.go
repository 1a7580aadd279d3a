package tracker_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gojava/internal/heap"
	"gojava/internal/interp/interptest"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/loader/loadertest"
	"gojava/internal/trace"
	"gojava/internal/tracker"
)

// run runs some code in Main.main, and returns the events about other classes of the program's.
func run(t *testing.T, unheard trace.Kinds, code string, others ...string) (events []*trace.Event) {
	vm := interptest.New(t, append(others, "class Main | static main ()V = "+code+", return")...)
	vm.Machine.Tracker.Listen(func(e *trace.Event) {
		if e.Class != "Main" && !strings.HasPrefix(e.Class, "java.") {
			events = append(events, e)
		}
	}, unheard)
	_, _ = vm.Main() // What it throws is among the events.
	return events
}

func expect(t *testing.T, events []*trace.Event, describe func(*trace.Event) string, want ...string) {
	t.Helper()
	var got []string
	for _, e := range events {
		got = append(got, describe(e))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEachStepHasItsCauseAndDepth(t *testing.T) {
	events := run(t, trace.KindsOf(trace.Delegate, trace.Miss, trace.Loading, trace.Linking, trace.InitDone), "new Dog", "class Dog extends Animal", "class Animal")
	expect(t, events, func(e *trace.Event) string { return fmt.Sprintf("%d %s %s: %s", e.Depth, e.Kind, e.Class, e.Cause) },
		"1 load Animal: superclass of Dog",
		"0 load Dog: new at Main.main",
		"1 link Animal: superclass of Dog",
		"0 link Dog: new at Main.main",
		"0 init Dog: new at Main.main",
		"1 init Animal: superclass of Dog")
}

func TestARequestIsFollowedFromLoaderToLoader(t *testing.T) {
	expect(t, run(t, 0, "getstatic Ghost f I"), func(e *trace.Event) string {
		return fmt.Sprintf("%s %s, %d hops: %s", e.Kind, e.Loader.Name, e.Hops, e.Cause)
	},
		"delegate app, 0 hops: static field at Main.main",
		"delegate bootstrap, 1 hops: static field at Main.main",
		"miss bootstrap, 1 hops: static field at Main.main",
		"miss app, 0 hops: static field at Main.main",
		"fail app, 0 hops: use at Main.main")
}

func TestAFailureIsHeardByAListenerThatWantsNothing(t *testing.T) {
	const everything = ^trace.Kinds(0)
	for _, tt := range []struct {
		code, class string
		want        trace.Problem
	}{
		{"invokestatic A gone ()V", "class A", trace.NoMember},
		{"new A", "abstract class A", trace.NotConcrete},
		{"new A", "class A | m ()I = return", trace.Unverifiable},
		{"new A", "class A | static <clinit> ()V", trace.InitThrew},
	} {
		events := run(t, everything, tt.code, tt.class)
		if len(events) == 0 || events[0].Fault == nil || events[0].Fault.Problem != tt.want || events[0].Fault.Class.Name != "A" || events[0].Asker.Name != "Main" {
			t.Errorf("%s with %s: got %d events, want problem %d first", tt.code, tt.class, len(events), tt.want)
		}
	}
}

func TestAClassThatHasSinceBeenFoundWasTooLate(t *testing.T) {
	l := loadertest.New(t, 17).NewLoader(nil, "class A")
	err := fault.NotFound(l.Loader, "A", nil, nil)
	before := tracker.FaultOf(err).Problem
	l.Class("A")
	if after := tracker.FaultOf(err).Problem; before != trace.NotFound || after != trace.FoundTooLate {
		t.Errorf("the problem is %d, and then %d", before, after)
	}
}

func TestTomcatsLoaderIsKnownByItsFields(t *testing.T) {
	const base = "org/apache/catalina/loader/WebappClassLoaderBase"
	vm := loadertest.New(t, 17)
	app := vm.System.PathLoader(t, "class "+base+" extends java/lang/ClassLoader | delegate Z | resources LRoot;",
		"class Root | main Lx/DirResourceSet;", "class x/DirResourceSet | base Ljava/lang/String;")
	ref, err := vm.NewString("/web/my shop")
	loadertest.Must(t, err)
	for _, name := range []string{"x/DirResourceSet", "Root", base} { // Each has the one before in its last field.
		c, err := vm.Require(app, name, loader.Why{})
		loadertest.Must(t, err)
		inner := ref
		ref, err = vm.Allocate(c)
		loadertest.Must(t, err)
		c.Fields[len(c.Fields)-1].Set(ref, inner.Value())
	}
	got := tracker.FaultOf(fault.NotFound(vm.Classes.LoaderOf(ref), "A", nil, nil)).Class.Loader
	if got.Order != trace.ChildFirst || !got.IgnoresClassPath || !slices.Equal(got.URLs, []string{"file:/web/my%20shop/WEB-INF/classes/"}) {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyADefinedClassIsReportedAsUnloaded(t *testing.T) {
	vm := loadertest.New(t, 17)
	mark := vm.Mark()
	vm.NewLoader(nil, "class A").Class("[LA;")
	vm.ReleaseTo(mark)
	vm.Allocator.Collect(heap.Explicit)
	var events []*trace.Event
	var tr tracker.Tracker
	tr.Listen(func(e *trace.Event) { events = append(events, e) }, 0)
	for _, c := range vm.System.Unloaded {
		tr.Unloaded(c)
	}
	expect(t, events, func(e *trace.Event) string { return fmt.Sprint(e.Kind, " ", e.Class, " ", e.Loader.Name) },
		"unload A java.lang.ClassLoader#1")
}
