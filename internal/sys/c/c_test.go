//go:build !static

package c

import (
	"math"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"unsafe"
)

func newTestThread(t testing.TB) *Thread {
	thread, err := NewThread(0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(thread.Close)
	return thread
}

func newTestCallback(t testing.TB, handler Handler) Pointer {
	callback, err := NewCallback(handler)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(callback.Free)
	return callback.Address
}

func TestArgumentsInRegistersAndOnTheStack(t *testing.T) {
	thread := newTestThread(t)
	text := new([64]byte)
	snprintf := thread.Symbol(Process, "snprintf")
	thread.Frame.Floats[0] = math.Float64bits(2.5)
	n := thread.Call(snprintf, uintptr(unsafe.Pointer(text)), 64,
		uintptr(unsafe.Pointer(String("%d %d %d %.1f %d %d %d %d"))), 1, 2, 3, 4, 5, 6, 7)
	if got := string(text[:int32(n)]); got != "1 2 3 2.5 4 5 6 7" {
		t.Errorf("snprintf wrote %q", got)
	}
}

func TestErrors(t *testing.T) {
	thread := newTestThread(t)
	thread.Call(thread.Symbol(Process, "close"), math.MaxUint32)
	if thread.Errno() != syscall.EBADF {
		t.Errorf("close(-1) left errno %v", thread.Errno())
	}
	if _, err := thread.Open("/no/such/library.so", Lazy); err == nil {
		t.Error("a missing library was opened")
	}
}

func TestCallbacksMayCallCAndCollect(t *testing.T) {
	thread := newTestThread(t)
	abs := thread.Symbol(Process, "labs")
	byMagnitude := newTestCallback(t, func(thread *Thread, f *Frame) {
		runtime.GC()
		f.Ints[0] = uint64(thread.Call(abs, *At[uintptr](Pointer(f.Ints[0]))) - thread.Call(abs, *At[uintptr](Pointer(f.Ints[1]))))
	})
	numbers := &[...]int64{-3, 4, 1, -2}
	thread.Call(thread.Symbol(Process, "qsort"), uintptr(unsafe.Pointer(numbers)), 4, 8, uintptr(byMagnitude))
	if !slices.Equal(numbers[:], []int64{1, -2, -3, 4}) {
		t.Errorf("sorted as %v", numbers)
	}
}

func TestManyCallbacks(t *testing.T) {
	thread := newTestThread(t)
	for i := range uint64(2*thunksPerBlock + 1) {
		sum := newTestCallback(t, func(_ *Thread, f *Frame) {
			args, total := f.Arguments(0), i
			for range 10 {
				total += args.Int()
			}
			f.Ints[0] = total
		})
		if got := thread.Call(sum, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10); uint64(got) != 55+i {
			t.Fatalf("callback %d returned %d", i, got)
		}
	}
}

func TestThreadThatCMade(t *testing.T) {
	thread := newTestThread(t)
	for _, stays := range []bool{false, true} {
		exited := make(chan bool, 1)
		body := newTestCallback(t, func(foreign *Thread, f *Frame) {
			runtime.GC()
			if stays {
				foreign.OnExit = func() { exited <- true }
			}
			if foreign.IsForeign() {
				f.Ints[0]++
			}
		})
		id, result := new(uintptr), new(uintptr)
		thread.Call(thread.Symbol(Process, "pthread_create"), uintptr(unsafe.Pointer(id)), 0, uintptr(body), 41)
		thread.Call(thread.Symbol(Process, "pthread_join"), *id, uintptr(unsafe.Pointer(result)))
		if *result != 42 || (len(exited) == 1) != stays {
			t.Errorf("with OnExit %t: the result is %d, and OnExit ran %d times", stays, *result, len(exited))
		}
	}
}

func BenchmarkCall(b *testing.B) {
	thread := newTestThread(b)
	abs := thread.Symbol(Process, "labs")
	for b.Loop() {
		thread.Invoke(abs, nil)
	}
}

func BenchmarkCallAndCallback(b *testing.B) {
	thread := newTestThread(b)
	nothing := newTestCallback(b, func(*Thread, *Frame) {})
	for b.Loop() {
		thread.Invoke(nothing, nil)
	}
}

func TestStacksAreSmallUntilALibraryIsOpened(t *testing.T) {
	thread := newTestThread(t)
	defaultStack := func() uintptr {
		attributes, size := new(threadAttributes), new(uintptr)
		thread.Call(thread.Symbol(Process, "pthread_getattr_default_np"), uintptr(unsafe.Pointer(attributes)))
		thread.Call(thread.Symbol(Process, "pthread_attr_getstacksize"), uintptr(unsafe.Pointer(attributes)), uintptr(unsafe.Pointer(size)))
		return *size
	}
	usual := defaultStack()
	if err := SpareAddressSpace(); err != nil {
		t.Fatal(err)
	}
	small := defaultStack()
	if _, err := thread.Open("libc.so.6", Lazy); err != nil {
		t.Fatal(err)
	}
	if after := defaultStack(); small >= usual || after != usual {
		t.Errorf("the default stack went from %d to %d, and then to %d", usual, small, after)
	}
}
