package thread

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Body is the work of a virtual thread.
type Body interface {
	// Run calls Enter, and goes on until it has called Exit or Unmount. It is called anew after each Unmount.
	Run()
	// PrepareToUnmount reports whether the thread, which is waiting, can do without its goroutine and its stack.
	// If so, the wait fails with ErrUnmounting. It is a safepoint.
	PrepareToUnmount() bool
}

// IsAmongMany reports whether the thread is virtual, and more of those are mounted than may wait so.
func (t *Thread) IsAmongMany() bool {
	s := &t.registry.scheduler
	return t.virtual && s.working.Load() > s.mostResidents.Load()
}

// IsVirtual reports whether [Registry.NewVirtual] made the thread. Any goroutine may call it.
func (t *Thread) IsVirtual() bool { return t.virtual }

// StartVirtual has a virtual thread's body run. Its creator calls it. Bodies begin in the order of the calls.
func (t *Thread) StartVirtual(body Body) {
	t.body = body
	t.registry.scheduler.submit(t)
}

// YieldOrUnmount is Thread.yield. Among very many mounted threads, a virtual one fails with [ErrUnmounting].
func (t *Thread) YieldOrUnmount() error {
	switch {
	case t.resumes():
	case t.IsAmongMany() && t.body.PrepareToUnmount():
		t.wake.Store(signalled)
		t.resuming = true
		return ErrUnmounting
	default:
		t.Yield()
	}
	return nil
}

// Unmount gives up a virtual thread's carrier after [ErrUnmounting]. Its frames must be elsewhere by then.
// The goroutine must not use the thread again, as another may already be running it.
func (t *Thread) Unmount() {
	r := t.registry
	t.dropCarrier()
	t.cpu.pause(r.age())
	r.mu.Lock()
	t.mounted = false
	r.mu.Unlock()
	t.leaveJava()
	if !t.wake.CompareAndSwap(awake, unmounted) {
		r.scheduler.submit(t)
	}
}

const (
	// maxResidents is how many virtual threads may wait with their goroutines and carriers, at about 20 KB each.
	// Those wake sooner than unmounted ones, and keep their compiled frames.
	maxResidents = 1024
	// maxIdleWorkers wait for more threads to run, as a new goroutine must first grow its stack.
	maxIdleWorkers = 64
)

// A scheduler finds goroutines, its workers, for the virtual threads that are ready and have none. It leaves
// the rest of scheduling to Go.
//
// While a thread is ready, one worker has been summoned and has yet to begin. That one takes the oldest thread
// and summons the next. So a thousand threads that become ready at once get their workers only as fast as there
// are processors to run them.
//
// Workers that queue for one of the VM's mutexes would all be replaced, and the queue would only grow. So while
// a few for each processor are busy, the summons is put off until one of them waits, or a millisecond has passed.
// No thread has to wait for another to block or end.
type scheduler struct {
	mu        sync.Mutex
	ready     queue
	residents queue // Mounted threads in a wait that allows unmounting, the longest waiting first.
	crowded   uint  // How often there has been no room among them.
	idle      []chan struct{}

	mostResidents atomic.Int32 // maxResidents, unless address space has run out.

	working  atomic.Int32 // The workers that have a thread.
	waiting  atomic.Int32 // Those of them that are in Thread.Waiting.
	mostBusy int32
	summoned bool
	putOff   atomic.Bool
	timerSet bool // For a summons that was put off.
}

const busyPerProcessor = 4

func (s *scheduler) isBusy() bool { return s.working.Load()-s.waiting.Load() >= s.mostBusy }

// submit makes a thread without a goroutine ready.
func (s *scheduler) submit(t *Thread) {
	s.mu.Lock()
	s.ready.push(&t.inScheduler)
	s.unlockAndSummon(false)
}

func (s *scheduler) unlockAndSummon(overdue bool) {
	if s.summoned || s.ready.length == 0 || !overdue && s.putsOff() {
		s.mu.Unlock()
		return
	}
	s.summoned = true
	s.putOff.Store(false)
	last := len(s.idle) - 1
	if last < 0 {
		s.mu.Unlock()
		go s.work()
		return
	}
	worker := s.idle[last]
	s.idle = s.idle[:last]
	s.mu.Unlock()
	worker <- struct{}{}
}

// putsOff reports whether it has put off a summons. It writes putOff and then reads waiting, and beginWaiting
// does the opposite, so one of them sees the other.
func (s *scheduler) putsOff() bool {
	s.putOff.Store(true)
	if !s.isBusy() {
		return false
	}
	if !s.timerSet {
		s.timerSet = true
		time.AfterFunc(time.Millisecond, func() {
			s.mu.Lock()
			s.timerSet = false
			s.unlockAndSummon(true)
		})
	}
	return true
}

// beginWaiting and endWaiting go around each wait of a virtual thread.
func (s *scheduler) beginWaiting() {
	s.waiting.Add(1)
	if s.putOff.Load() {
		s.mu.Lock()
		s.putOff.Store(false)
		s.unlockAndSummon(false)
	}
}

func (s *scheduler) endWaiting() { s.waiting.Add(-1) }

// work is the life of a worker.
func (s *scheduler) work() {
	summons := make(chan struct{}, 1)
	for {
		s.mu.Lock()
		s.summoned = false
		for t := s.ready.pop(); t != nil; t = s.ready.pop() {
			s.working.Add(1)
			s.unlockAndSummon(false)
			t.body.Run()
			s.mu.Lock()
			s.working.Add(-1)
			if s.isBusy() { // A summons is under way, or its timer is set.
				break
			}
		}
		if len(s.idle) == maxIdleWorkers {
			s.mu.Unlock()
			return
		}
		s.idle = append(s.idle, summons)
		s.mu.Unlock()
		<-summons
	}
}

// admit reports whether it has made a thread that is about to wait a resident.
//
// When there is no room it mostly refuses, since in a flood of threads the newcomer would only be evicted in
// its turn. Now and then it evicts the oldest instead, so that threads which often wait get the places of those
// that never wake.
func (s *scheduler) admit(t *Thread) bool {
	const evictEvery = 16
	s.mu.Lock()
	full := s.residents.length >= int(s.mostResidents.Load())
	if full {
		s.crowded++
	}
	admitted := !full || s.crowded%evictEvery == 0
	if admitted {
		s.residents.push(&t.inScheduler)
	}
	s.mu.Unlock()
	if admitted && full {
		s.evictOldest()
	}
	return admitted
}

// removeResident reports false if the thread has been evicted.
func (s *scheduler) removeResident(t *Thread) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return t.inScheduler.remove()
}

// makeRoom is for when there is no address space for another stack. It halves the residents, for good.
func (s *scheduler) makeRoom() {
	s.mu.Lock()
	residents := s.residents.length
	s.mostResidents.Store(min(s.mostResidents.Load(), int32(residents/2)))
	s.mu.Unlock()
	for range residents - residents/2 {
		s.evictOldest()
	}
}

// evictOldest asks the resident that has waited longest, if any, to unmount.
func (s *scheduler) evictOldest() {
	s.mu.Lock()
	oldest := s.residents.pop()
	s.mu.Unlock()
	if oldest != nil {
		oldest.Signal()
	}
}
