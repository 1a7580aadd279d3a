package heap

import (
	"slices"
	"testing"
)

// The layout of the test shapes.
const (
	left     Offset = 8
	right    Offset = 12
	tag      Offset = 16
	nodeSize Offset = 24
	referent Offset = 8
)

// A fixture is a VM of one thread.
type fixture struct {
	*Heap
	tb testing.TB
	a  Allocator

	roots   []Ref
	pending []Ref
	log     []Collection
	onSweep func(live func(Ref) bool, full bool)

	node, bytes, refs ShapeID
}

func newFixture(tb testing.TB, maxSize int64) *fixture {
	f := &fixture{tb: tb}
	h, err := New(Options{Max: maxSize, Hooks: f, World: f, Log: func(c Collection) { f.log = append(f.log, c) }})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := h.Close(); err != nil {
			tb.Error(err)
		}
	})
	f.Heap = h
	f.a.Init(h, f)
	f.node = f.shape(Shape{Size: nodeSize, Refs: []Offset{left, right}})
	f.bytes = f.shape(Shape{Array: true})
	f.refs = f.shape(Shape{Array: true, ElementShift: 2, ElementRefs: true})
	return f
}

func (f *fixture) Poll()                                               {}
func (f *fixture) StopTheWorld(run func())                             { run() }
func (f *fixture) Threads(_ bool, visit func(*Allocator), _ func(Ref)) { visit(&f.a) }
func (f *fixture) SweepMonitors(func(Ref) bool)                        {}
func (f *fixture) Pending(references []Ref)                            { f.pending = append(f.pending, references...) }

func (f *fixture) Roots(visit func(Ref)) {
	for _, ref := range f.roots {
		visit(ref)
	}
}

func (f *fixture) Sweep(live func(Ref) bool, full bool) {
	if f.onSweep != nil {
		f.onSweep(live, full)
	}
}

func (f *fixture) shape(s Shape) ShapeID {
	id, err := f.AddShape(s)
	if err != nil {
		f.tb.Fatal(err)
	}
	return id
}

func (f *fixture) must(ref Ref, err error) Ref {
	if err != nil {
		f.tb.Fatalf("%v, with %+v", err, f.Stats())
	}
	return ref
}

func (f *fixture) newNode() Ref       { return f.must(f.a.New(f.node, nodeSize)) }
func (f *fixture) newBytes(n int) Ref { return f.must(f.a.NewArray(f.bytes, int32(n))) }
func (f *fixture) newRefs(n int) Ref  { return f.must(f.a.NewArray(f.refs, int32(n))) }

func (f *fixture) root(ref Ref) Ref {
	f.roots = append(f.roots, ref)
	return ref
}

func (f *fixture) unroot(ref Ref) {
	f.roots = slices.DeleteFunc(f.roots, func(r Ref) bool { return r == ref })
}

func (f *fixture) minor() { f.collect(request{cause: AllocationFailure}) }
func (f *fixture) full()  { f.a.Collect(Explicit) }

func (f *fixture) beginCycle()  { f.collect(request{cause: AllocationFailure, startCycle: true}) }
func (f *fixture) finishCycle() { f.collect(request{cause: AllocationFailure, endCycle: true}) }

// concurrent runs a whole cycle.
func (f *fixture) concurrent() {
	f.beginCycle()
	f.cycle.drain(unlimited)
	f.finishCycle()
}

// survived is valid just after a collection.
func (f *fixture) survived(ref Ref) bool { return f.marks.has(ref) }

// inBothCollections runs a test once with minor collections and once with full ones.
func inBothCollections(t *testing.T, test func(t *testing.T, f *fixture, collect func())) {
	t.Run("minor", func(t *testing.T) {
		f := newFixture(t, 64<<20)
		test(t, f, f.minor)
	})
	t.Run("full", func(t *testing.T) {
		f := newFixture(t, 64<<20)
		test(t, f, f.full)
	})
}
