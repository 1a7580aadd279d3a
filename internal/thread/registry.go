package thread

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gojava/internal/heap"
	"gojava/internal/sys"
	"gojava/internal/sys/wakeup"
)

// ErrCannotCreate is wrapped by the errors of [Registry.New].
var ErrCannotCreate = errors.New("unable to create native thread")

// A Registry is the threads of one VM. It is the [heap.World] of their heap.
type Registry struct {
	race raceMirror //nolint:unused // Empty except under the race tag.
	heap *heap.Heap

	created time.Time

	stopping atomic.Int32  // The number of goroutines that have stopped the world or want to.
	world    sync.RWMutex  // Locked by the stopper; the threads that it stops queue as readers.
	arrived  chan struct{} // Tells the stopper that some thread has left Java state.

	monitors      monitorTable
	stacks        stackPool
	clock         clock
	poller        wakeup.Poller
	woken         atomic.Int32 // The threads that have been woken or started, and are yet to run.
	starting      startQueue
	scheduler     scheduler
	kernelThreads sys.ThreadBudget

	mu      sync.Mutex
	threads []*Thread // By number, with nil in free places and at 0.
	free    []uint32
	// active has the threads that are mounted, or have been since the last minor collection, or are newer than that.
	active          []*Thread
	idle            []*carrier
	allocatedByGone int64        // Bytes, by the carriers that are no more.
	busyOfExited    atomic.Int64 // See cpuAccount.
	peak            int          // The most threads since Go's memory was last returned.
	returnsSoon     bool         // Whether a timer is set for ReturnMemory.
}

// NewRegistry returns a Registry without threads, which must be attached before it has any.
func NewRegistry() *Registry {
	r := &Registry{created: time.Now(), arrived: make(chan struct{}, 1), threads: make([]*Thread, 1)}
	r.scheduler.mostResidents.Store(maxResidents)
	r.scheduler.mostBusy = int32(busyPerProcessor * runtime.GOMAXPROCS(0))
	return r
}

// Attach gives the registry the heap that was made with it as World.
func (r *Registry) Attach(h *heap.Heap) { r.heap = h }

// New registers a thread, which is Runnable but not yet in Java state. Its creator may call Keep
// for it until it starts. Its frames may be nil.
func (r *Registry) New(stackBytes int64, frames Frames) (*Thread, error) {
	t := r.newThread(stackBytes, frames)
	c, err := r.newCarrier(t.StackSize)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCannotCreate, err)
	}
	t.useCarrier(c)
	t.mounted = true
	if err := r.add(t); err != nil {
		t.dropCarrier()
		return nil, err
	}
	return t, nil
}

// NewVirtual is New for a virtual thread, which has a Stack and an Allocator only while it is mounted. Its
// creator is in Java state, and must give it its roots before the next safepoint.
func (r *Registry) NewVirtual(stackBytes int64, frames Frames) (*Thread, error) {
	t := r.newThread(stackBytes, frames)
	t.virtual = true
	if err := r.add(t); err != nil {
		return nil, err
	}
	return t, nil
}

func (r *Registry) newThread(stackBytes int64, frames Frames) *Thread {
	t := &Thread{registry: r, frames: frames, activeIndex: settled}
	t.StackSize = uintptr(min(max(stackBytes, 0), MaxStackSize)+7) &^ 7
	t.inMonitor.thread, t.inScheduler.thread = t, t
	t.state.Store(int32(Runnable))
	return t
}

func (r *Registry) add(t *Thread) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	number := uint32(len(r.threads))
	switch n := len(r.free); {
	case n > 0:
		number, r.free = r.free[n-1], r.free[:n-1]
	case number > maxThreads:
		return fmt.Errorf("%w: there are %d already", ErrCannotCreate, maxThreads)
	default:
		r.threads = append(r.threads, nil)
	}
	t.LockID = number << countBits
	r.threads[number] = t
	r.activate(t)
	r.peak = max(r.peak, r.count())
	return nil
}

func (r *Registry) count() int { return len(r.threads) - 1 - len(r.free) }

// settled is the activeIndex of a thread that is not among the active ones.
const settled = -1

func (r *Registry) activate(t *Thread) {
	if t.activeIndex == settled {
		t.activeIndex = int32(len(r.active))
		r.active = append(r.active, t)
	}
}

func (r *Registry) deactivate(t *Thread) {
	last := len(r.active) - 1
	moved := r.active[last]
	r.active[t.activeIndex] = moved
	moved.activeIndex = t.activeIndex
	t.activeIndex = settled
	r.active[last] = nil
	r.active = r.active[:last]
}

// mount comes before a virtual thread enters Java state, so that a stopper knows to wait for it.
func (r *Registry) mount(t *Thread) {
	r.mu.Lock()
	defer r.mu.Unlock()
	t.mounted = true
	r.activate(t)
}

func (r *Registry) remove(t *Thread) {
	r.busyOfExited.Add(int64(t.cpu.busyTime(r.age())))
	r.mu.Lock()
	defer r.mu.Unlock()
	number := t.LockID >> countBits
	r.threads[number] = nil
	r.free = append(r.free, number)
	r.deactivate(t)
	t.frames, t.kept, t.body = nil, nil, nil
	if r.hasEbbed() && !r.returnsSoon {
		const lull = 200 * time.Millisecond // Another wave of threads would use the memory again.
		r.returnsSoon = true
		time.AfterFunc(lull, r.ReturnMemory)
	}
}

// hasEbbed reports whether there have been many threads, of which few are left.
func (r *Registry) hasEbbed() bool { return r.peak >= 2*maxResidents && r.count() <= r.peak/8 }

// ReturnMemory gives the system what ended threads had in Go's heap, if that is much. Go by itself would
// keep it for minutes. The caller is not in Java state.
func (r *Registry) ReturnMemory() {
	r.mu.Lock()
	r.returnsSoon = false
	ebbed := r.hasEbbed()
	if ebbed {
		r.peak = r.count()
	}
	r.mu.Unlock()
	if ebbed {
		debug.FreeOSMemory()
	}
}

// All returns the registered threads.
func (r *Registry) All() []*Thread {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := make([]*Thread, 0, r.count())
	for _, t := range r.threads {
		if t != nil {
			all = append(all, t)
		}
	}
	return all
}

// AllFrames returns the frames of the registered threads, as they were given to New. The world is stopped.
func (r *Registry) AllFrames() (all []Frames) {
	for _, t := range r.All() {
		all = append(all, t.frames)
	}
	return all
}

// activeThreads returns a set that has every thread which may be in Java state.
func (r *Registry) activeThreads() []*Thread {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.active)
}

// allocators returns those of all carriers. The world is stopped.
func (r *Registry) allocators() (all []*heap.Allocator) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range r.active {
		if t.Allocator != nil {
			all = append(all, t.Allocator)
		}
	}
	for _, c := range r.idle {
		all = append(all, &c.allocator)
	}
	return all
}

// Allocated returns the bytes that all threads, past and present, have allocated. The world must be stopped.
func (r *Registry) Allocated() int64 {
	total := r.allocatedByGone
	for _, a := range r.allocators() {
		total += a.Allocated()
	}
	return total
}

// Threads implements [heap.World].
func (r *Registry) Threads(all bool, allocator func(*heap.Allocator), root func(heap.Ref)) {
	for _, a := range r.allocators() {
		allocator(a)
	}
	if all {
		for _, t := range r.All() {
			t.visitRoots(root)
		}
		return
	}
	for _, t := range r.activeThreads() {
		t.visitRoots(root)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range slices.Backward(r.active) {
		if !t.mounted {
			r.deactivate(t)
		}
	}
}
