package thread

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"unsafe"

	"gojava/internal/heap"
)

func TestNothingRunsWhileTheWorldIsStopped(test *testing.T) {
	f := newFixture(test)
	var steps [4]int // Plain, so that the race detector checks the stop as well.
	var done atomic.Bool
	for i := range steps {
		f.start(func(t *Thread) {
			for !done.Load() {
				steps[i]++
				switch i {
				case 0:
					t.Poll()
				case 1:
					t.Blocking(t.Yield)
				case 2:
					t.StopTheWorld(func() { t.StopTheWorld(t.Poll) })
				default:
					f.start(func(*Thread) {})
					f.check(t.Sleep(1000))
				}
			}
		})
	}
	f.main.Blocking(func() {
		for range 300 {
			f.StopTheWorld(func() {
				before := steps
				f.main.Yield()
				if steps != before {
					test.Errorf("steps went from %v to %v", before, steps)
				}
			})
		}
	})
	done.Store(true)
}

// keepList makes much garbage around a list that only a frame refers to, and then checks the list.
func (f *fixture) keepList(t *Thread, head *heap.Ref, length, garbage int32) {
	for i := range length * garbage {
		mark, node := t.Mark(), f.object(t)
		*heap.Field[int32](f.heap, node, value) = i
		if i%garbage == 0 {
			f.heap.Store(node, next, *head)
			*head = node
		}
		t.ReleaseTo(mark)
		t.Poll()
	}
	node := *head
	for i := length - 1; i >= 0; i-- {
		if got := *heap.Field[int32](f.heap, node, value); got != i*garbage {
			f.tb.Errorf("node %d holds %d", i, got)
			return
		}
		node = f.heap.Load(node, next)
	}
}

func TestManyThreadsAllocate(test *testing.T) {
	for stress, length := range map[int]int32{0: 10_000, 50: 100} {
		f := newFixture(test)
		f.heap.SetStress(stress)
		for range 8 {
			var head heap.Ref
			t, err := f.New(0, variable{&head})
			f.check(err)
			f.group.Go(func() {
				t.Enter()
				defer t.Exit()
				f.keepList(t, &head, length, 17)
			})
		}
		f.join()
		f.main.Allocator.Collect(heap.Explicit)
		if s := f.heap.Stats(); s.MinorCount == 0 || s.Used != 0 || len(f.All()) != 1 {
			test.Errorf("stress %d: %d threads are left, with %+v", stress, len(f.All()), s)
		}
	}
}

func TestThreadsRunOutOfMemoryTogetherAndRecover(test *testing.T) {
	f := newFixture(test)
	array, err := f.heap.AddShape(heap.Shape{Array: true})
	f.check(err)
	for _, length := range []int32{100, 3000, 20_000, 200_000} {
		f.start(func(t *Thread) {
			for range 3 {
				var ref heap.Ref
				var err error
				for err == nil {
					t.Keep(ref)
					ref, err = t.Allocator.NewArray(array, length)
				}
				if s := f.heap.Stats(); !errors.Is(err, heap.ErrOutOfMemory) || s.Used > s.Max {
					test.Errorf("%v, with %+v", err, s)
				}
				t.ReleaseTo(0)
			}
		})
	}
	f.join()
	_, err = f.main.Allocator.NewArray(array, 15<<20)
	f.check(err)
}

func TestIdleThreadsHoldLittleOfTheHeap(test *testing.T) {
	const threads = 2000
	f := newFixture(test)
	for range threads {
		f.start(func(t *Thread) {
			f.object(t)
			f.check(t.Park(0))
		})
	}
	others := f.All()[1:]
	for _, t := range others {
		f.awaitState(t, Parked)
	}
	if used := f.heap.Stats().Used; used > threads*256 {
		test.Errorf("each holds %d bytes", used/threads)
	}
	for _, t := range others {
		t.Unpark()
	}
}

func TestStacksAreSeparateAndReusedClean(test *testing.T) {
	f := newFixture(test)
	f.stacks.warm = slices.Repeat([]stack{{chunk: new(stackChunk)}}, maxWarmStacks) // These leave no room for others.
	for _, size := range []int64{0, 100_001, 1 << 20} {
		first := map[unsafe.Pointer]bool{}
		for round := range 2 {
			var threads []*Thread
			for range 8 {
				t, err := f.New(size, nil)
				f.check(err)
				threads = append(threads, t)
				reach := int(t.StackSize + StackSlack)
				for _, at := range []int{-reach, 0, reach - 1} {
					p := (*byte)(unsafe.Add(t.Stack, at))
					if *p != 0 || int64(t.StackSize) < size {
						test.Fatalf("size %d: the stack is short, or the byte at %d in use", size, at)
					}
					*p = 1
				}
				if round == 1 && !first[t.Stack] {
					test.Errorf("size %d: a stack was not reused", size)
				}
				first[t.Stack] = true
			}
			for _, t := range threads {
				t.Exit()
			}
		}
	}
}

func BenchmarkBlocking(b *testing.B) {
	t := newFixture(b).main
	for b.Loop() {
		t.Blocking(func() {})
	}
}

func TestOnlyAFewSmallStacksKeepTheirPages(t *testing.T) {
	for size, want := range map[uintptr]int{1 << maxWarmClass: maxWarmStacks, 2 << maxWarmClass: 0} {
		var pool stackPool
		kept := 0
		for range 2 {
			stacks := make([]stack, 2*maxWarmStacks)
			for i := range stacks {
				var err error
				if stacks[i], err = pool.get(size); err != nil {
					t.Fatal(err)
				}
				kept += *(*int)(stacks[i].origin)
				*(*int)(stacks[i].origin) = 1
			}
			for _, s := range stacks {
				pool.put(s)
			}
		}
		if kept != want {
			t.Errorf("%d stacks of %d bytes kept their pages, want %d", kept, size, want)
		}
	}
}
