package inspect

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/thread"
)

// A fixture is a heap with a small class library, and no interpreter.
type fixture struct {
	*testing.T
	*Heap
	context  loader.Context
	library  map[string]*writer.Class
	internal heap.Ref // A root that only the collector knows.
}

const objectType = "Ljava/lang/Object;"

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, library: map[string]*writer.Class{}}
	declare := func(name, super string, fields ...string) *writer.Class {
		c := writer.New(name, super)
		for _, field := range fields {
			c.Field(0, field, objectType)
		}
		f.library[name] = c
		return c
	}
	const object = classfile.ObjectClass
	declare(object, "")
	declare(class.ClassClass, object, "classLoader")
	for _, name := range []string{"java/lang/Cloneable", "java/io/Serializable", "java/lang/String"} {
		declare(name, object)
	}
	declare("java/lang/ref/Reference", object, "referent")
	declare("java/lang/ref/WeakReference", "java/lang/ref/Reference")
	declare("Node", object, "next").Field(classfile.Static, "first", objectType)
	declare("Fork", "Node", "other")

	registry := thread.NewRegistry()
	objects, err := heap.New(heap.Options{Max: 32 << 20, Initial: 32 << 20, Hooks: f, World: registry})
	f.must(err)
	t.Cleanup(func() { f.must(objects.Close()) })
	registry.Attach(objects)
	system, err := loader.New(objects, f, loader.Options{Options: class.Options{Release: 8}})
	f.must(err)
	main, err := registry.New(1<<12, nil)
	f.must(err)
	main.Enter()
	f.Heap, f.context = &Heap{Classes: system.Classes}, system.NewContext(main, nil, nil)
	f.must(f.context.Startup())
	return f
}

func (f *fixture) Find(name, _ string) ([]byte, string, error) {
	if f.library[name] == nil {
		return nil, "", fs.ErrNotExist
	}
	return classtest.Bytes(f, f.library[name]), "", nil
}

func (f *fixture) Roots(visit func(heap.Ref)) {
	f.Classes.Roots(visit)
	visit(f.internal)
}
func (f *fixture) Sweep(func(heap.Ref) bool, bool) {}
func (f *fixture) Pending([]heap.Ref)              {}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) class(name string) *class.Class {
	c, err := f.context.BootClass(name)
	f.must(err)
	return c
}

// object returns a new object, which is no root, with its reference fields set from its own class up.
func (f *fixture) object(name string, values ...heap.Ref) heap.Ref {
	defer f.context.ReleaseTo(f.context.Mark())
	ref, err := f.context.Allocate(f.class(name))
	f.must(err)
	for i, value := range values {
		f.referenceFields(f.class(name))[i].Set(ref, value.Value())
	}
	return ref
}

func (f *fixture) array(length, index int, value heap.Ref) heap.Ref {
	defer f.context.ReleaseTo(f.context.Mark())
	ref, err := f.context.AllocateArray(f.Classes.Known.Objects, int32(length))
	f.must(err)
	f.Classes.Heap.SetElement(ref, index, value)
	return ref
}

func (f *fixture) setFirst(ref heap.Ref) {
	node := f.class("Node")
	node.DeclaredField("first", "").Set(node.Mirror, ref.Value())
}

func (f *fixture) walk(filter Filter) *Walk {
	w, err := f.Walk(filter)
	f.must(err)
	f.Cleanup(func() { f.must(w.Close()) })
	return w
}

func spell(p Path) string {
	var steps []string
	for _, r := range p.References {
		if r.Kind == Element {
			steps = append(steps, fmt.Sprint(r.Index))
		} else {
			steps = append(steps, r.Field.String())
		}
	}
	return strings.Join(steps, " ")
}

func TestPathIsTheShortestThatPassesTheFilter(t *testing.T) {
	f := newFixture(t)
	target := f.object("Node")
	long := f.object("Node", f.array(10_000, 9_999, f.object("Node", target))) // A large object.
	f.setFirst(f.object("Fork", long, f.object("java/lang/ref/WeakReference", target)))
	for _, tt := range []struct {
		filter Filter
		want   string
	}{
		{Filter{}, "Node.first Node.next java.lang.ref.Reference.referent"},
		{Filter{Reference: IsStrong}, "Node.first Fork.other Node.next 9999 Node.next"},
	} {
		path := f.walk(tt.filter).PathTo(target)
		if got := spell(path); got != tt.want || path.Root.Kind != SystemClass {
			t.Errorf("the path is %q from a root of kind %d; want %q from a system class", got, path.Root.Kind, tt.want)
		}
	}
}

func TestWalkFindsWhatTheCollectorKeeps(t *testing.T) {
	f := newFixture(t)
	ring := f.object("Node")
	f.class("Node").DeclaredField("next", "").Set(ring, f.object("Fork", ring, ring).Value())
	f.setFirst(ring)
	f.internal = f.array(3, 1, f.object("Node"))
	garbage := f.object("Node", ring)

	found := slices.Sorted(f.walk(Filter{}).Objects())
	var kept []heap.Ref
	f.context.Allocator.Inspect(func(ref heap.Ref) { kept = append(kept, ref) })
	slices.Sort(kept)
	if !slices.Equal(found, kept) || slices.Contains(found, garbage) {
		t.Errorf("the walk found %v; the collector kept %v", found, kept)
	}
}

func TestRootsSayWhoHoldsThem(t *testing.T) {
	f := newFixture(t)
	self, local, kept := f.object("Node"), f.object("Node"), f.object("Node")
	f.internal = f.object("Node")
	inner, outer := class.Frame{Method: &class.Method{Class: f.class("Node")}}, class.Frame{Method: &class.Method{Class: f.class("Fork")}}
	worker := &Thread{Object: self, Kept: []heap.Ref{heap.Null, kept}, Frames: func(yield func(class.Frame, []heap.Ref) bool) {
		_ = yield(inner, nil) && yield(outer, []heap.Ref{local})
	}}
	f.Threads = []*Thread{worker}
	w := f.walk(Filter{})
	for _, want := range []Root{
		{RunningClass, f.class("Node").Mirror, worker, inner, 0},
		{Local, local, worker, outer, 1},
		{Kind: ThreadObject, Object: self, Thread: worker},
		{Kind: NativeLocal, Object: kept, Thread: worker},
		{Kind: Internal, Object: f.internal},
	} {
		if got := w.PathTo(want.Object).Root; got != want {
			t.Errorf("the root is %+v; want %+v", got, want)
		}
	}
	if f.walk(Filter{Root: func(r Root) bool { return r.Kind != Local }}).Reached(local) {
		t.Error("a root that was left out is reached")
	}
}
