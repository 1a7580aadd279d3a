package thread

import (
	"sync/atomic"
	"time"
	"unsafe"

	"gojava/internal/heap"
)

// A Thread is one Java thread.
type Thread struct {
	Allocator heap.Allocator

	// LockID is the lock word of an object that this thread has locked once. It is never zero.
	LockID uint32

	// Stack is the middle of a region with StackSize+StackSlack usable bytes on each side.
	// Registers grow up from it, and frame records down.
	Stack     unsafe.Pointer
	StackSize uintptr

	registry        *Registry
	roots           func(visit func(heap.Ref))
	kept            []heap.Ref
	inJava          atomic.Bool
	polling         atomic.Bool // Whether it is waiting in Poll.
	hasKernelThread bool        // Whether one is reserved for it.
	stopper         bool        // Whether it is inside its own StopTheWorld.

	// A token on wake tells a blocked thread to look again at whatever it waits for.
	wake      chan struct{}
	timer     *time.Timer
	permit    atomic.Bool
	interrupt atomic.Pointer[byte] // The flag, if it is in the heap.
	ownFlag   atomic.Bool

	state           atomic.Int32
	statusField     atomic.Pointer[int32]
	waitingFor      atomic.Uint32
	blocked, waited atomic.Int64
	delays          Delays
	since           time.Time // When it last entered a state other than Runnable.

	cpu cpuAccount

	spare      *monitor
	queue      *queue // The one it is in. These three are guarded by that queue's monitor.
	prev, next *Thread
}

// Enter puts a new thread in Java state.
func (t *Thread) Enter() {
	t.enterJava()
	t.cpu.resume(t.registry.age())
}

// Exit unregisters the thread and frees its stack. A thread that never entered may exit too.
// Other goroutines may still call Unpark and Interrupt, to no effect.
func (t *Thread) Exit() {
	t.enterJava() // No collection is reading its roots from here on.
	t.UseStatusField(nil)
	t.Terminate()
	t.cpu.unpin()
	t.Allocator.Release()
	if t.spare != nil {
		t.registry.monitors.put(t.spare)
	}
	t.registry.remove(t)
	t.leaveJava()
	if t.hasKernelThread {
		t.registry.kernelThreads.Release()
	}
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
	if t.roots != nil {
		t.roots(visit)
	}
}
