package thread

import (
	"sync"
	"testing"
	"time"

	"gojava/internal/heap"
)

// The layout of the test object.
const (
	next       heap.Offset = 8
	value      heap.Offset = 12
	objectSize heap.Offset = 24
)

type fixture struct {
	*Registry
	tb    testing.TB
	shape heap.ShapeID
	main  *Thread
	group sync.WaitGroup
}

func (*fixture) Roots(func(heap.Ref))            {}
func (*fixture) Sweep(func(heap.Ref) bool, bool) {}
func (*fixture) Pending([]heap.Ref)              {}

// newFixture makes a VM, with the caller as its main thread.
func newFixture(tb testing.TB) *fixture {
	f := &fixture{Registry: NewRegistry(), tb: tb}
	h, err := heap.New(heap.Options{Max: 16 << 20, Hooks: f, World: f.Registry})
	f.check(err)
	f.Attach(h)
	f.shape, err = h.AddShape(heap.Shape{Size: objectSize, Refs: []heap.Offset{next}})
	f.check(err)
	f.main = f.thread()
	f.main.Enter()
	tb.Cleanup(func() {
		if !tb.Failed() {
			f.join()
			f.check(h.Close())
		}
	})
	return f
}

func (f *fixture) check(err error) {
	f.tb.Helper()
	if err != nil {
		f.tb.Error(err)
	}
}

func (f *fixture) thread() *Thread {
	t, err := f.New(1<<20, nil)
	if err != nil {
		panic(err)
	}
	return t
}

func (f *fixture) start(body func(t *Thread)) *Thread {
	t := f.thread()
	f.group.Go(func() {
		t.Enter()
		defer t.Exit()
		body(t)
	})
	return t
}

func (f *fixture) join() { f.main.Blocking(f.group.Wait) }

// object returns a new object, which t keeps.
func (f *fixture) object(t *Thread) heap.Ref {
	ref, err := t.Allocator.New(f.shape, objectSize)
	if err != nil {
		panic(err)
	}
	t.Keep(ref)
	return ref
}

func (f *fixture) awaitState(t *Thread, want State) {
	f.tb.Helper()
	for deadline := time.Now().Add(time.Minute); t.State() != want; {
		if time.Now().After(deadline) {
			f.tb.Fatalf("the thread is %v, and never became %v", t.State(), want)
		}
		f.check(f.main.Sleep(100 * time.Microsecond))
	}
}

func (f *fixture) synchronized(t *Thread, ref heap.Ref, body func()) {
	t.Lock(ref)
	body()
	if err := t.Unlock(ref); err != nil {
		f.tb.Error(err)
	}
}

// A variable is frames with one root.
type variable struct{ ref *heap.Ref }

func (v variable) Roots(visit func(heap.Ref)) { visit(*v.ref) }
