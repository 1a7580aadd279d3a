package native

import (
	"sync"

	"gojava/internal/heap"
)

// Pending is a queue from the collector to the library's reference handler. It is a root.
type Pending struct {
	mu         sync.Mutex
	references []heap.Ref
	arrived    chan struct{}
}

// Add queues references. The world is stopped.
func (p *Pending) Add(references []heap.Ref) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.references = append(p.references, references...)
	if p.arrived != nil {
		close(p.arrived)
		p.arrived = nil
	}
}

// Roots reports the queued references. The world is stopped.
func (p *Pending) Roots(visit func(heap.Ref)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, ref := range p.references {
		visit(ref)
	}
}

// Take removes a reference, or returns null. The caller must root it before its next safepoint.
func (p *Pending) Take() heap.Ref {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.references) == 0 {
		return heap.Null
	}
	taken := p.references[0]
	p.references = p.references[1:]
	return taken
}

// Len returns how many references are queued.
func (p *Pending) Len() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.references)
}

// Await blocks until the queue is not empty. The caller must not be in Java state.
func (p *Pending) Await() {
	p.mu.Lock()
	if len(p.references) > 0 {
		p.mu.Unlock()
		return
	}
	if p.arrived == nil {
		p.arrived = make(chan struct{})
	}
	arrived := p.arrived
	p.mu.Unlock()
	<-arrived
}
