package check

import (
	"cmp"
	"errors"
	"runtime"
	"sync"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/loader"
)

// A prefetcher lets the other processors load and link the classes that the queued methods of a
// [reach] name, which is most of the work. It reports nothing, and a failure to load or link is not
// remembered. So the search, on its one thread, finds the same chains with it as without.
//
// The search takes the oldest method and the prefetcher the newest, so they seldom work on one class.
type prefetcher struct {
	mu      sync.Mutex
	changed sync.Cond
	methods []*class.Method
	stopped bool

	tried sync.Map // The attempts that have failed. Another would take as long, and fail again.
}

// An attempt is to load a class, or to link it too.
type attempt struct {
	name  string
	links bool
}

// startPrefetcher returns a prefetcher, and the function that ends its threads.
func (c *checker) startPrefetcher() (_ *prefetcher, stop func() error) {
	p := new(prefetcher)
	p.changed.L = &p.mu
	var workers sync.WaitGroup
	errs := make([]error, runtime.GOMAXPROCS(0)-1)
	for i := range errs {
		workers.Go(func() { errs[i] = c.onThread(p.work) })
	}
	return p, func() error {
		p.mu.Lock()
		p.stopped = true
		p.mu.Unlock()
		p.changed.Broadcast()
		workers.Wait()
		return errors.Join(errs...)
	}
}

// add queues a method. The prefetcher may be nil.
func (p *prefetcher) add(m *class.Method) {
	if p == nil {
		return
	}
	p.mu.Lock()
	p.methods = append(p.methods, m)
	p.mu.Unlock()
	p.changed.Signal()
}

// next waits for a method, and returns nil when the search is over.
func (p *prefetcher) next() *class.Method {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.methods) == 0 && !p.stopped {
		p.changed.Wait()
	}
	if p.stopped {
		return nil
	}
	m := p.methods[len(p.methods)-1]
	p.methods = p.methods[:len(p.methods)-1]
	return m
}

func (p *prefetcher) work(e examiner) error {
	for {
		var m *class.Method
		e.Blocking(func() { m = p.next() })
		if m == nil {
			return nil
		}
		mark := e.Mark()
		p.fetch(e, m)
		e.ReleaseTo(mark)
	}
}

func (p *prefetcher) fetch(e examiner, m *class.Method) {
	pool := &m.Class.File.Pool
	code, _ := m.Code()
	for use := range code.Uses() {
		a := attempt{name: cmp.Or(pool.ClassName(use.Index), pool.Member(use.Index).Class), links: initializes(use.Op)}
		c := m.Class.Loader.Loaded(a.name)
		if a.name == "" || c != nil && (!a.links || c.State() >= class.Linked || !e.IsOwn(c)) {
			continue
		}
		if _, failed := p.tried.Load(a); failed {
			continue
		}
		c, err := e.Load(m.Class.Loader, a.name, loader.Why{For: m.Class})
		if c != nil && a.links && e.IsOwn(c) {
			err = e.Link(c, loader.Why{})
		}
		if c == nil || err != nil { // The search reports it, if it comes this way.
			p.tried.Store(a, true)
		}
	}
}

// initializes reports whether an instruction initialises a class (JVMS §5.5).
func initializes(op classfile.Opcode) bool {
	return op == classfile.OpNew || op == classfile.OpInvokestatic || op == classfile.OpGetstatic || op == classfile.OpPutstatic
}
