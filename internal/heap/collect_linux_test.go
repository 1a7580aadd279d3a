package heap

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestOnlyAFullCollectionFreesOldObjects(t *testing.T) {
	f := newFixture(t, 64<<20)
	old := f.root(f.newNode())
	f.minor()
	f.unroot(old)
	young := f.newNode()
	f.minor()
	if !f.survived(old) || f.survived(young) {
		t.Errorf("after a minor collection, old lives: %v, young lives: %v", f.survived(old), f.survived(young))
	}
	f.full()
	if f.survived(old) || f.Stats().Used != 0 {
		t.Errorf("a full collection left %d bytes", f.Stats().Used)
	}
}

func TestEveryStoreHasABarrier(t *testing.T) {
	f := newFixture(t, 64<<20)
	for name, store := range map[string]func(array Ref, i int, v Ref){
		"Store":      func(array Ref, i int, v Ref) { f.Store(array, ElementsOffset+Offset(i)*RefSize, v) },
		"SetElement": f.SetElement,
		"Remember": func(array Ref, i int, v Ref) {
			slot := &Elements[Ref](f.Heap, array)[i]
			*slot = v
			f.Remember(unsafe.Pointer(slot))
		},
		"CopyRefs": func(array Ref, i int, v Ref) {
			source := f.newRefs(i + 1)
			f.SetElement(source, i, v)
			f.CopyRefs(array, 0, source, 0, i+1)
		},
	} {
		for _, length := range []int{1, 1000, 100_000} {
			old := f.root(f.newRefs(length))
			for _, i := range []int{0, length / 2, length - 1} {
				f.minor()
				young := f.newNode()
				store(old, i, young)
				f.minor()
				if !f.survived(young) {
					t.Errorf("%s at %d of %d: the young object was freed", name, i, length)
				}
			}
		}
	}
}

func TestAnObjectKeepsItsShapesOwner(t *testing.T) {
	inBothCollections(t, func(t *testing.T, f *fixture, collect func()) {
		id, mirror := f.shape(Shape{Array: true}), f.newNode()
		f.SetOwner(id, mirror)
		array := f.root(f.must(f.a.NewArray(id, 3)))
		f.onSweep = func(live func(Ref) bool, _ bool) {
			if !live(mirror) {
				f.RemoveShape(id)
			}
		}
		collect()
		if !f.survived(mirror) {
			t.Fatal("the owner was freed")
		}
		f.unroot(array)
		f.full()
		if f.shape(Shape{Size: 8}) != id {
			t.Error("the shape was not unloaded, or its id not reused")
		}
	})
}

func TestAnAllocationKeepsItsInputs(t *testing.T) {
	f := newFixture(t, 64<<20)
	f.SetStress(1)
	mirror := f.newNode()
	f.SetOwner(f.bytes, mirror)
	original := f.newBytes(1)
	f.Bytes(original)[0] = 42
	if clone := f.must(f.a.Clone(original)); f.Bytes(clone)[0] != 42 || !f.survived(mirror) {
		t.Error("the original or the owner was freed")
	}
}

func TestStressExposesAMissingRoot(t *testing.T) {
	f := newFixture(t, 64<<20)
	f.SetStress(1)
	lost := f.newNode()
	f.newNode()
	f.root(lost)
	defer func() {
		if stray, ok := recover().(strayRef); !ok || stray.ref != lost {
			t.Errorf("the collector did not report %#x", lost)
		}
	}()
	f.newNode()
}

func TestDeepAndWideGraphs(t *testing.T) {
	const n = 300_000
	f := newFixture(t, 64<<20)
	wide := f.root(f.newRefs(n))
	f.root(Null)
	for i := range n {
		f.SetElement(wide, i, f.newNode())
		head := f.newNode()
		f.Store(head, left, f.roots[1])
		f.roots[1] = head
	}
	f.full()
	if f.Stats().Used != 2*n*int64(nodeSize)+cellSize(f.SizeOf(wide)) {
		t.Errorf("%d bytes survived", f.Stats().Used)
	}
}

// fill chains arrays to the last root until that fails.
func (f *fixture) fill(length int32) error {
	head := &f.roots[len(f.roots)-1]
	for {
		link, err := f.a.NewArray(f.refs, length)
		if err != nil {
			return err
		}
		f.SetElement(link, 0, *head)
		*head = link
	}
}

func TestOutOfMemory(t *testing.T) {
	const limit = 16 << 20
	f := newFixture(t, limit)
	f.root(Null)
	for _, length := range []int32{50, 2500, 100_000} {
		for range 3 { // A program may catch the error and go on filling.
			if err, used := f.fill(length), f.Stats().Used; !errors.Is(err, ErrOutOfMemory) || used < limit*9/10 || used > limit {
				t.Fatalf("length %d: %v with %d bytes used", length, err, used)
			}
			for range 1000 { // Its handler makes more garbage than the reserve holds.
				f.newBytes(1000)
			}
		}
		f.roots[0] = Null
		f.newBytes(limit * 3 / 4)
	}
	if len(f.log) > 400 {
		t.Errorf("that took %d collections", len(f.log))
	}
}

func TestHugeArrays(t *testing.T) {
	f := newFixture(t, 16<<20)
	longs := f.shape(Shape{Array: true, ElementShift: 3})
	for length, want := range map[int32]error{
		math.MaxInt32: ErrArrayTooLarge, MaxArrayLength: ErrOutOfMemory, 1 << 29: ErrOutOfMemory, 1 << 20: nil,
	} {
		if _, err := f.a.NewArray(longs, length); !errors.Is(err, want) {
			t.Errorf("long[%d]: got %v, want %v", length, err, want)
		}
	}
}

func TestScatteredSurvivorsLeaveRoomForLargeArrays(t *testing.T) {
	f := newFixture(t, 16<<20)
	random := rand.New(rand.NewPCG(1, 2))
	for _, smallest := range []int{100, 400, 1600, 6400, 25_600} {
		kept := len(f.roots)
		for total := 0; total < 8<<20; {
			total += int(f.SizeOf(f.root(f.newBytes(smallest + random.IntN(smallest)))))
		}
		f.full()
		for i := kept; i < len(f.roots); i++ {
			if i%50 != 0 {
				f.roots[i] = Null
			}
		}
		f.newBytes(12 << 20)
	}
	if s := f.Stats(); s.Used > s.Total || s.Total > s.Max {
		t.Errorf("inconsistent figures: %+v", s)
	}
}

// resident returns the bytes of the region that are in memory.
func (f *fixture) resident() (size int64) {
	page := os.Getpagesize()
	reach := min(1<<26, f.End()/2&^(pageUnits-1))
	for _, r := range []Span{{blockUnits, reach}, {f.End() - reach, f.End()}} {
		length := uintptr(r.End-r.Next) << RefShift
		vector := make([]byte, int(length)/page+1)
		if _, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(f.Pointer(r.Next, 0)), length, uintptr(unsafe.Pointer(&vector[0]))); errno != 0 {
			f.tb.Fatal(errno)
		}
		for _, v := range vector {
			size += int64(v&1) * int64(page)
		}
	}
	return size
}

func TestMemoryFollowsLiveData(t *testing.T) {
	for _, size := range []int{1000, 100_000} {
		f := newFixture(t, 1<<30)
		allocate := func(total int, keep bool) {
			for range total / size {
				array := f.newBytes(size)
				clear(f.Bytes(array))
				if keep {
					f.root(array)
				}
			}
		}
		allocate(3<<20, true)
		if len(f.log) != 0 {
			t.Errorf("size %d: a boot's worth of allocation collected", size)
		}
		allocate(100<<20, false)
		if f.resident() > 18<<20 {
			t.Errorf("size %d: garbage grew the heap to %d MB", size, f.resident()>>20)
		}
		allocate(80<<20, true)
		grown := f.resident()
		f.roots = nil
		f.full()
		if grown < 80<<20 || f.resident() > 16<<20 {
			t.Errorf("size %d: the heap went from %d MB to %d MB", size, grown>>20, f.resident()>>20)
		}
	}
}

func TestExternalMemoryCausesAFullCollection(t *testing.T) {
	f := newFixture(t, 64<<20)
	f.NoteExternal(minExternal + 1)
	f.newNode()
	f.newBytes(100)
	if !slices.EqualFunc(f.log, []Cause{Metadata}, func(c Collection, want Cause) bool { return c.Full && c.Cause == want }) {
		t.Errorf("collections: %+v", f.log)
	}
}

func TestScatteredSurvivorsKeepTheFootprintNearTheMaximum(t *testing.T) {
	const limit = 16 << 20
	for _, tt := range []struct {
		rule    string
		spacing int // The bytes between survivors.
		large   bool
	}{
		{"free pages are given back", 60_000, false},
		{"also for large arrays", 60_000, true},
		{"new survivors share the pages that old ones have pinned", 16_000, true},
		{"holes within pages are lent to other sizes", 4000, false},
	} {
		f := newFixture(t, limit)
		var most int64
		for size := 16; size < 400; size += size/7 + 8 {
			kept, step := len(f.roots), tt.spacing/(size+ElementsOffset)
			for range limit / 2 / (size + 24) {
				f.Bytes(f.root(f.newBytes(size)))[size-1] = byte(size)
			}
			most = max(most, f.resident())
			round := f.roots[kept:]
			f.roots = f.roots[:kept]
			for i := 0; i < len(round); i += step {
				f.root(round[i])
			}
			if tt.large {
				array := f.Bytes(f.newBytes(limit / 2))
				for i := 0; i < len(array); i += pageSize {
					array[i] = 1
				}
				most = max(most, f.resident())
			}
		}
		if bound := f.budget.maxFootprint() + 2*hugePage; most > bound {
			t.Errorf("%s: %d MB were in memory, want at most %d", tt.rule, most>>20, bound>>20)
		}
		for _, array := range f.roots {
			if data := f.Bytes(array); data[len(data)-1] != byte(len(data)) {
				t.Fatalf("%s: a survivor is damaged", tt.rule)
			}
		}
	}
}
