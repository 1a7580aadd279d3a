package thread

import (
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"gojava/internal/sys/pages"
)

const (
	// StackSlack is usable beyond StackSize on each side of a stack, for throwing StackOverflowError.
	StackSlack = 64 << 10
	// MaxStackSize is the largest StackSize. A request for more gets this.
	MaxStackSize = 1 << maxStackShift

	maxStackShift = 30
	minStackShift = 16
	maxStackChunk = 256 << 20

	// A stack's origin is in the middle of a page, so that a shallow thread touches only that one.
	originInPage = 2 << 10
	stackPadding = 64 << 10 // Makes room for that, and keeps regions aligned to any page size.
)

// A stackPool carves stacks from shared mappings, as Linux allows a process only 65,530 of those.
// There are no guard pages: frames are checked against StackSize.
type stackPool struct {
	mu      sync.Mutex
	warm    []stack // Free, but not given back to their chunks.
	classes [maxStackShift + 1]struct {
		roomy  []*stackChunk // Those with free stacks.
		mapped uintptr       // How many stacks its chunks have in all.
	}
}

// A stackChunk is one mapping. It is removed once all its stacks are free, since only that frees their page
// tables, which take as much memory as shallow stacks do.
type stackChunk struct {
	base   unsafe.Pointer
	class  int
	stacks uintptr
	free   []unsafe.Pointer // Origins.
}

type stack struct {
	origin unsafe.Pointer
	chunk  *stackChunk
}

func stackClass(size uintptr) int { return bits.Len64(uint64(max(size, 1<<minStackShift) - 1)) }

// stackRegion returns the size of the regions of a class, and where the origin is in each.
func stackRegion(class int) (size, origin uintptr) {
	side := uintptr(1)<<class + StackSlack
	return 2*side + stackPadding, side + originInPage
}

// newStackChunk maps room for up to so many stacks.
func newStackChunk(class int, count uintptr) (*stackChunk, error) {
	region, origin := stackRegion(class)
	count = max(min(count, maxStackChunk/region), 1)
	base, err := pages.Reserve(count * region)
	for err != nil && count > 1 { // The address space is nearly used up.
		count /= 2
		base, err = pages.Reserve(count * region)
	}
	if err != nil {
		return nil, err
	}
	pages.AdviseHuge(base, count*region, false)
	chunk := &stackChunk{base: base, class: class, stacks: count}
	for i := range count {
		chunk.free = append(chunk.free, unsafe.Add(base, i*region+origin))
	}
	return chunk, nil
}

// get returns a stack of any content.
func (p *stackPool) get(size uintptr) (stack, error) {
	class := stackClass(size)
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.warm, func(s stack) bool { return s.chunk.class == class }); i >= 0 {
		s := p.warm[i]
		p.warm = slices.Delete(p.warm, i, i+1)
		return s, nil
	}
	c := &p.classes[class]
	if len(c.roomy) == 0 {
		chunk, err := newStackChunk(class, max(c.mapped, 4))
		if err != nil {
			return stack{}, err
		}
		c.roomy = append(c.roomy, chunk)
		c.mapped += chunk.stacks
	}
	chunk := c.roomy[0]
	last := len(chunk.free) - 1
	origin := chunk.free[last]
	chunk.free = chunk.free[:last]
	if last == 0 {
		c.roomy = slices.Delete(c.roomy, 0, 1)
	}
	return stack{origin, chunk}, nil
}

// A few small stacks keep their pages, as giving one back and touching it again is a third of a short thread's cost.
const (
	maxWarmStacks = 4
	maxWarmClass  = 20
)

func (p *stackPool) keepWarm(s stack) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.chunk.class > maxWarmClass || len(p.warm) == maxWarmStacks {
		return false
	}
	p.warm = append(p.warm, s)
	return true
}

func (p *stackPool) put(s stack) {
	if p.keepWarm(s) {
		return
	}
	chunk := s.chunk
	region, origin := stackRegion(chunk.class)
	pages.Discard(unsafe.Add(s.origin, -int(origin)), region)
	p.mu.Lock()
	defer p.mu.Unlock()
	c := &p.classes[chunk.class]
	if len(chunk.free) == 0 {
		c.roomy = append(c.roomy, chunk)
	}
	chunk.free = append(chunk.free, s.origin)
	// The only chunk with room stays, or a thread that comes and goes might map one each time.
	if uintptr(len(chunk.free)) == chunk.stacks && len(c.roomy) > 1 && pages.Unmap(chunk.base, chunk.stacks*region) == nil {
		c.roomy = slices.DeleteFunc(c.roomy, func(other *stackChunk) bool { return other == chunk })
		c.mapped -= chunk.stacks
	}
}
