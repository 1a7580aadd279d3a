package heap

import (
	"errors"
	"slices"
	"testing"
)

// reference makes a rooted Reference. It assumes that there is room without collecting.
func (f *fixture) reference(strength Strength, to Ref) Ref {
	ref := f.root(f.must(f.a.New(f.shape(Shape{Size: 16, Strength: strength, Referent: referent}), 16)))
	f.Store(ref, referent, to)
	return ref
}

func (f *fixture) expectPending(want ...Ref) {
	f.tb.Helper()
	if !slices.Equal(f.pending, want) {
		f.tb.Errorf("pending %v, want %v", f.pending, want)
	}
	f.pending = nil
}

func TestReferences(t *testing.T) {
	for _, tt := range []struct {
		rule              string
		strength          Strength
		held              bool
		reported, cleared bool
	}{
		{"soft stays while there is room", Soft, false, false, false},
		{"weak is cleared", Weak, false, true, true},
		{"weak stays while its referent is held", Weak, true, false, false},
		{"final is reported and not cleared", Final, false, true, false},
		{"final waits while its referent is held", Final, true, false, false},
		{"phantom is cleared", Phantom, false, true, true},
		{"phantom stays while its referent is held", Phantom, true, false, false},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			inBothCollections(t, func(t *testing.T, f *fixture, collect func()) {
				// The Reference is old and on a dirty card, and the referent is young.
				ref := f.reference(tt.strength, Null)
				collect()
				object := f.newNode()
				f.Store(ref, referent, object)
				if tt.held {
					f.root(object)
				}
				collect()
				reported, cleared := len(f.pending) == 1, f.Load(ref, referent) == Null
				if reported != tt.reported || cleared != tt.cleared || f.survived(object) == cleared {
					t.Errorf("reported %v, cleared %v, referent lives %v", reported, cleared, f.survived(object))
				}
			})
		})
	}
}

func TestAnUnreachableReferenceIsNotReported(t *testing.T) {
	inBothCollections(t, func(_ *testing.T, f *fixture, collect func()) {
		f.unroot(f.reference(Weak, f.newNode()))
		collect()
		f.expectPending()
	})
}

func TestFinalizationOrder(t *testing.T) {
	inBothCollections(t, func(t *testing.T, f *fixture, collect func()) {
		object, part := f.newNode(), f.newNode()
		f.Store(object, left, part)
		weak, phantom := f.reference(Weak, part), f.reference(Phantom, part)
		first, second := f.reference(Final, object), f.reference(Final, part)
		collect()
		f.expectPending(weak, first, second)
		f.full()
		f.expectPending()
		if !f.survived(part) {
			t.Error("an object was freed before its finalizer ran")
		}
		f.unroot(first)
		f.unroot(second)
		f.full()
		f.expectPending(phantom)
		if len(f.reported) != 0 {
			t.Error("dead Final references are remembered, so their cells' next users would be inactive")
		}
	})
}

func TestSoftReferencesGiveWayBeforeOutOfMemory(t *testing.T) {
	f := newFixture(t, 16<<20)
	held := f.reference(Soft, f.root(f.newNode()))
	var last Ref
	for range 100 {
		last = f.reference(Soft, Null)
		f.Store(last, referent, f.newBytes(1<<20))
	}
	if len(f.pending) < 80 || f.Load(held, referent) == Null {
		t.Errorf("%d were cleared; the held one has %#x", len(f.pending), f.Load(held, referent))
	}
	if _, err := f.a.NewArray(f.bytes, 1<<30); !errors.Is(err, ErrOutOfMemory) || f.Load(last, referent) != Null {
		t.Errorf("got %v, with a soft reference to %#x", err, f.Load(last, referent))
	}
}
