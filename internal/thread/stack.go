package thread

import (
	"math/bits"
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
	classes [maxStackShift + 1]struct {
		free   []unsafe.Pointer // Origins.
		carved uintptr
	}
}

// stackClass returns the class of a stack size, and the reach of its regions on each side.
func stackClass(size uintptr) (class int, side uintptr) {
	class = bits.Len64(uint64(max(size, 1<<minStackShift) - 1))
	return class, 1<<class + StackSlack
}

// get returns the origin of a zeroed stack.
func (p *stackPool) get(size uintptr) (unsafe.Pointer, error) {
	class, side := stackClass(size)
	p.mu.Lock()
	defer p.mu.Unlock()
	c := &p.classes[class]
	if len(c.free) == 0 {
		region := 2*side + stackPadding
		count := max(min(max(c.carved, 4), maxStackChunk/region), 1)
		chunk, err := pages.Reserve(count * region)
		for err != nil && count > 1 { // The address space is nearly used up.
			count /= 2
			chunk, err = pages.Reserve(count * region)
		}
		if err != nil {
			return nil, err
		}
		pages.AdviseHuge(chunk, count*region, false)
		for i := range count {
			c.free = append(c.free, unsafe.Add(chunk, i*region+side+originInPage))
		}
		c.carved += count
	}
	origin := c.free[len(c.free)-1]
	c.free = c.free[:len(c.free)-1]
	return origin, nil
}

func (p *stackPool) put(origin unsafe.Pointer, size uintptr) {
	class, side := stackClass(size)
	pages.Discard(unsafe.Add(origin, -int(side+originInPage)), 2*side+stackPadding)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.classes[class].free = append(p.classes[class].free, origin)
}
