package thread

import (
	"sync/atomic"
	"time"
	"unsafe"

	"gojava/internal/heap"
)

// Frames are what runs on a thread.
type Frames interface {
	// Roots reports what they refer to. The world is stopped.
	Roots(visit func(heap.Ref))
}

// A Thread is one Java thread.
type Thread struct {
	// Allocator is nil while a virtual thread is unmounted, and so is Stack.
	Allocator *heap.Allocator

	// Stack is the middle of a region with StackSize+StackSlack usable bytes on each side.
	// Registers grow up from it, and frame records down.
	Stack     unsafe.Pointer
	StackSize uintptr

	// LockID is the lock word of an object that this thread has locked once. It is never zero.
	LockID uint32

	activeIndex int32 // These two are guarded by the registry's mutex.
	mounted     bool

	polls           uint8
	virtual         bool
	resuming        bool // Whether a call has failed with ErrUnmounting, and is yet to be repeated.
	hasKernelThread bool // Whether one is reserved for it.
	stopper         bool // Whether it is inside its own StopTheWorld.
	notified        bool // Whether notify took it out of the last wait set that it was in.

	inJava    atomic.Bool
	polling   atomic.Bool // Whether it is waiting in Poll.
	wake      atomic.Uint32
	permit    atomic.Bool
	inWaitSet atomic.Bool
	ownFlag   atomic.Bool
	interrupt atomic.Pointer[byte] // The flag, if it is in the heap.
	alarm     alarm

	state           atomic.Int32
	waitingFor      atomic.Uint32
	statusField     atomic.Pointer[int32]
	blocked, waited atomic.Int64
	delays          Delays
	since           time.Duration // The registry's age when it last entered a state other than Runnable.
	contendedAt     time.Duration // The same, when it last got a lock that it had found held.
	sliceStart      time.Duration // The same, when it last resumed work or looked whether to give way.
	cpu             cpuAccount

	registry *Registry
	carrier  *carrier
	body     Body // Of a virtual thread.
	frames   Frames
	kept     []heap.Ref

	entries                int // How often it had entered the monitor that it waits on.
	inMonitor, inScheduler link
}

// Enter puts a new thread in Java state. It also mounts a virtual thread, new or not.
func (t *Thread) Enter() {
	if t.virtual {
		t.registry.mount(t)
	}
	t.enterJava()
	t.resumeWork()
	if t.virtual {
		t.takeCarrier()
	}
}

// Exit unregisters the thread and frees its stack. A platform thread that never entered may exit too.
// Other goroutines may still call Unpark and Interrupt, to no effect.
func (t *Thread) Exit() {
	t.enterJava() // No collection is reading its roots from here on.
	t.UseStatusField(nil)
	t.Terminate()
	t.cpu.unpin()
	t.dropCarrier()
	t.registry.remove(t)
	t.leaveJava()
	if t.hasKernelThread {
		t.registry.kernelThreads.Release()
	}
}

// Allocated returns the bytes that a platform thread has allocated, and 0 for a virtual one. Another thread
// may ask only while the world is stopped.
func (t *Thread) Allocated() int64 {
	if t.virtual {
		return 0
	}
	return t.Allocator.Allocated()
}

// Keep makes ref a root until ReleaseTo is called with an earlier mark.
func (t *Thread) Keep(ref heap.Ref) { t.kept = append(t.kept, ref) }

// Kept returns the references that are kept. Another thread may ask only while the world is stopped.
func (t *Thread) Kept() []heap.Ref { return t.kept }

// Mark returns the height of the stack of kept references.
func (t *Thread) Mark() int { return len(t.kept) }

// ReleaseTo drops the references that were kept since Mark returned mark.
func (t *Thread) ReleaseTo(mark int) { t.kept = t.kept[:mark] }

func (t *Thread) visitRoots(visit func(heap.Ref)) {
	visit(t.WaitingFor())
	for _, ref := range t.kept {
		visit(ref)
	}
	if t.frames != nil {
		t.frames.Roots(visit)
	}
}
