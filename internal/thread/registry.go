package thread

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"gojava/internal/heap"
	"gojava/internal/sys"
)

// ErrCannotCreate is wrapped by the errors of [Registry.New].
var ErrCannotCreate = errors.New("unable to create native thread")

// A Registry is the threads of one VM. It is the [heap.World] of their heap.
type Registry struct {
	race raceMirror //nolint:unused // Empty except under the race tag.
	heap *heap.Heap

	created      time.Time
	busyOfExited atomic.Int64 // See cpuAccount.

	stopping atomic.Int32  // The number of goroutines that have stopped the world or want to.
	world    sync.RWMutex  // Locked by the stopper; the threads that it stops queue as readers.
	arrived  chan struct{} // Tells the stopper that some thread has left Java state.

	monitors      monitorTable
	stacks        stackPool
	sleepers      sleepers
	starting      startQueue
	kernelThreads sys.ThreadBudget

	mu      sync.Mutex
	threads []*Thread // By number, with nil in free places and at 0.
	free    []uint32
	exited  int64 // The bytes allocated by threads that have exited.
}

// NewRegistry returns a Registry without threads, which must be attached before it has any.
func NewRegistry() *Registry {
	return &Registry{created: time.Now(), arrived: make(chan struct{}, 1), threads: make([]*Thread, 1)}
}

// Attach gives the registry the heap that was made with it as World.
func (r *Registry) Attach(h *heap.Heap) { r.heap = h }

// New registers a thread, which is Runnable but not yet in Java state. Its creator may call Keep
// for it until it starts. Roots, if not nil, reports its frames while the world is stopped.
func (r *Registry) New(stackBytes int64, roots func(visit func(heap.Ref))) (*Thread, error) {
	t := &Thread{registry: r, roots: roots, wake: make(chan struct{}, 1)}
	t.StackSize = uintptr(min(max(stackBytes, 0), MaxStackSize)+7) &^ 7
	t.Allocator.Init(r.heap, t)
	t.state.Store(int32(Runnable))
	var err error
	if t.Stack, err = r.stacks.get(t.StackSize); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCannotCreate, err)
	}
	if !r.add(t) {
		r.stacks.put(t.Stack, t.StackSize)
		return nil, fmt.Errorf("%w: there are %d already", ErrCannotCreate, maxThreads)
	}
	return t, nil
}

func (r *Registry) add(t *Thread) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	number := uint32(len(r.threads))
	switch n := len(r.free); {
	case n > 0:
		number, r.free = r.free[n-1], r.free[:n-1]
	case number > maxThreads:
		return false
	default:
		r.threads = append(r.threads, nil)
	}
	t.LockID = number << countBits
	r.threads[number] = t
	return true
}

func (r *Registry) remove(t *Thread) {
	r.mu.Lock()
	number := t.LockID >> countBits
	r.threads[number] = nil
	r.free = append(r.free, number)
	r.exited += t.Allocator.Allocated()
	r.busyOfExited.Add(int64(t.cpu.busyTime(r.age())))
	r.mu.Unlock()
	r.stacks.put(t.Stack, t.StackSize)
	t.Stack, t.roots, t.kept = nil, nil, nil
}

// All returns the registered threads.
func (r *Registry) All() []*Thread {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := make([]*Thread, 0, len(r.threads)-len(r.free))
	for _, t := range r.threads {
		if t != nil {
			all = append(all, t)
		}
	}
	return all
}

// Allocated returns the bytes that all threads, past and present, have allocated. The world must be stopped.
func (r *Registry) Allocated() int64 {
	total := r.exited
	for _, t := range r.All() {
		total += t.Allocator.Allocated()
	}
	return total
}

// Threads implements [heap.World].
func (r *Registry) Threads(allocator func(*heap.Allocator), root func(heap.Ref)) {
	for _, t := range r.All() {
		allocator(&t.Allocator)
		t.visitRoots(root)
	}
}
