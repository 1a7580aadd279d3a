package heap

import (
	"slices"
	"testing"
)

// newVerified returns a fixture that verifies each full marking, and never collects by itself for that.
func newVerified(t *testing.T) *fixture {
	f := newFixture(t, 64<<20)
	f.SetStress(1 << 40)
	return f
}

func TestACycleFindsWhatTheProgramHides(t *testing.T) {
	into := func(length int) func(f *fixture) func(Ref) {
		return func(f *fixture) func(Ref) {
			array := f.root(f.newRefs(length))
			return func(o Ref) { f.SetElement(array, length-1, o) }
		}
	}
	// Each makes a place before the cycle begins, and returns what puts an object there.
	for place, prepare := range map[string]func(f *fixture) func(Ref){
		"a root":         func(f *fixture) func(Ref) { return func(o Ref) { f.root(o) } },
		"a small array":  into(3),
		"a medium array": into(1000),
		"a large array":  into(100_000),
		"a field": func(f *fixture) func(Ref) {
			holder := f.root(f.newNode())
			return func(o Ref) { f.Store(holder, left, o) }
		},
		"a new object, without a barrier": func(f *fixture) func(Ref) {
			holder := f.root(f.newNode())
			return func(o Ref) {
				fresh := f.newNode()
				*Field[Ref](f.Heap, fresh, left) = o
				f.Store(holder, left, fresh)
			}
		},
		"a soft reference": func(f *fixture) func(Ref) {
			soft := f.reference(Soft, Null)
			return func(o Ref) { f.Store(soft, referent, o) }
		},
	} {
		for minors := range 3 {
			f := newVerified(t)
			hide := prepare(f)
			object, part := f.newNode(), f.newNode()
			f.Store(object, left, part)
			weak := f.reference(Weak, f.root(object))
			f.minor()
			f.unroot(object)
			f.beginCycle()
			f.cycle.drain(unlimited)
			hide(f.Load(weak, referent))
			for range minors {
				f.cycle.own.mark(f.root(f.oldNode())) // Work that is left keeps the cycle going.
				f.cycle.drain(0)
				f.minor()
			}
			f.finishCycle()
			if !f.survived(object) || !f.survived(part) || f.Load(weak, referent) != object {
				t.Errorf("an object in %s was lost, after %d minor collections", place, minors)
			}
		}
	}
}

// oldNode returns an old object without references that a cycle in progress has not reached.
func (f *fixture) oldNode() Ref {
	node := f.newNode()
	f.marks.set(node)
	return node
}

func TestACycleFreesOldObjects(t *testing.T) {
	f := newVerified(t)
	id, mirror := f.shape(Shape{Size: HeaderSize}), f.newNode()
	f.SetOwner(id, mirror)
	instance := f.root(f.must(f.a.New(id, HeaderSize)))
	f.root(f.newBytes(1 << 20))
	f.minor()
	unloaded := false
	f.onSweep = func(live func(Ref) bool, full bool) { unloaded = unloaded || full && !live(mirror) }
	f.roots = []Ref{instance}
	f.concurrent()
	if used := f.Stats().Used; unloaded || used != HeaderSize+int64(nodeSize) {
		t.Errorf("%d bytes survived, and the class of an instance was unloaded: %v", used, unloaded)
	}
	f.roots = nil
	f.concurrent()
	if last := f.log[len(f.log)-1]; !unloaded || last.After != 0 || !last.Full || !last.Concurrent {
		t.Errorf("unloaded: %v, in %+v", unloaded, last)
	}
}

func TestACycleProcessesOldReferences(t *testing.T) {
	f := newVerified(t)
	object, part, cached := f.root(f.newNode()), f.newNode(), f.newNode()
	f.Store(object, left, part)
	weak, phantom, final := f.reference(Weak, part), f.reference(Phantom, part), f.reference(Final, object)
	f.reference(Soft, cached)
	f.minor()
	f.unroot(object)
	f.concurrent()
	f.expectPending(weak, final)
	f.concurrent()
	f.expectPending()
	if !f.survived(part) || !f.survived(cached) {
		t.Error("an object was freed before its finalizer ran, or a soft referent while there is room")
	}
	f.unroot(final)
	f.concurrent()
	f.expectPending(phantom)
}

func TestAFullCollectionReplacesACycle(t *testing.T) {
	f := newVerified(t)
	floating := f.root(f.newNode())
	f.beginCycle()
	f.cycle.drain(unlimited)
	f.roots = nil
	f.full()
	if f.survived(floating) || f.cycle.active {
		t.Error("what the cycle had reached survived, or the cycle goes on")
	}
	f.concurrent()
	if f.survived(floating) {
		t.Error("the next cycle began with the marks of the last")
	}
}

func TestWhichHeapsAreMarkedBesideTheProgram(t *testing.T) {
	for _, tt := range []struct {
		rule             string
		processors, live int
		concurrent       bool
	}{
		{"a large one", 2, minCycleBytes, true},
		{"not a small one", 2, minCycleBytes / 8, false},
		{"none on one processor", 1, minCycleBytes, false},
	} {
		const size = 1 << 20
		f := newFixture(t, 256<<20)
		f.options.Processors = tt.processors
		for range tt.live / size {
			f.root(f.newBytes(size))
		}
		f.full()
		f.log = nil
		for i := range 4 * len(f.roots) {
			f.roots[i%len(f.roots)] = f.newBytes(size)
		}
		full := slices.DeleteFunc(f.log, func(c Collection) bool { return !c.Full })
		if len(full) == 0 || slices.ContainsFunc(full, func(c Collection) bool { return c.Concurrent != tt.concurrent }) {
			t.Errorf("%s: the full collections were %+v", tt.rule, full)
		}
	}
}

func TestTheVerifierExposesAMissingBarrier(t *testing.T) {
	f := newVerified(t)
	holder, lost := f.root(f.newNode()), f.root(f.newNode())
	f.minor()
	f.unroot(lost)
	f.beginCycle()
	f.cycle.drain(unlimited)
	*Field[Ref](f.Heap, holder, left) = lost
	defer func() {
		if got := recover(); got != (unmarkedRef{holder, lost}) {
			t.Errorf("the verifier reported %v", got)
		}
	}()
	f.finishCycle()
}

func TestParallelMarkersMarkEachObjectOnce(t *testing.T) {
	const n = 200_000
	f := newFixture(t, 64<<20)
	f.options.Processors = maxMarkers
	array := f.root(f.newRefs(n))
	for i := range n {
		node := f.newNode()
		f.SetElement(array, i, node)
		f.Store(node, left, f.Element(array, i/2))
		f.Store(node, right, f.Element(array, i*7919%(i+1)))
	}
	for range 5 {
		f.full()
		f.verify()
		if f.marking.marked != n+1 {
			t.Fatalf("%d objects were marked, of %d", f.marking.marked, n+1)
		}
	}
}
