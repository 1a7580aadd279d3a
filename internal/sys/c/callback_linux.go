package c

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Handler is the body of a callback. It finds the arguments in f, and leaves the results there.
type Handler func(t *Thread, f *Frame)

// A Callback is a C function that runs a Handler.
type Callback struct {
	Address Pointer
	number  uint32
}

// The callbacks that the assembly files make by themselves.
const (
	faultCallback = iota
	exitCallback
	firstCallback
)

// A block of code has the address of callbackEntry, and then a thunk for each of its callbacks.
const (
	thunkSize      = 16
	blockSize      = 64 << 10
	thunksPerBlock = blockSize/thunkSize - 1
)

type handlerBlock [thunksPerBlock]atomic.Pointer[Handler]

var callbacks struct {
	handlers atomic.Pointer[[]*handlerBlock]

	mu   sync.Mutex
	free []Callback
}

func handlerOf(number uint64) Handler {
	switch number {
	case faultCallback:
		return faulted
	case exitCallback:
		return exiting
	}
	return *handlerSlot(uint32(number)).Load()
}

func handlerSlot(number uint32) *atomic.Pointer[Handler] {
	number -= firstCallback
	return &(*callbacks.handlers.Load())[number/thunksPerBlock][number%thunksPerBlock]
}

// NewCallback returns a function that C may call on any thread, with any signature, until it is freed.
func NewCallback(handler Handler) (Callback, error) {
	if err := Load(); err != nil {
		return Callback{}, err
	}
	callbacks.mu.Lock()
	defer callbacks.mu.Unlock()
	if len(callbacks.free) == 0 {
		if err := addBlock(); err != nil {
			return Callback{}, fmt.Errorf("making room for callbacks: %w", err)
		}
	}
	last := len(callbacks.free) - 1
	callback := callbacks.free[last]
	callbacks.free = callbacks.free[:last]
	handlerSlot(callback.number).Store(&handler)
	return callback, nil
}

// Free lets the callback's address be used again.
func (c Callback) Free() {
	callbacks.mu.Lock()
	defer callbacks.mu.Unlock()
	handlerSlot(c.number).Store(nil)
	callbacks.free = append(callbacks.free, c)
}

// addBlock writes all of a block's code before it becomes executable, at which point the kernel
// brings the instruction cache up to date.
func addBlock() error {
	var blocks []*handlerBlock
	if old := callbacks.handlers.Load(); old != nil {
		blocks = slices.Clone(*old)
	}
	code, err := unix.Mmap(-1, 0, blockSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return err
	}
	binary.LittleEndian.PutUint64(code, uint64(callbackEntry))
	added := make([]Callback, thunksPerBlock)
	for i := range added {
		offset := (i + 1) * thunkSize
		added[i] = Callback{Pointer(unsafe.Pointer(&code[offset])), uint32(firstCallback + len(blocks)*thunksPerBlock + i)}
		writeThunk(code[offset:], added[i].number, offset)
	}
	if err := unix.Mprotect(code, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		_ = unix.Munmap(code) // It is a whole mapping.
		return err
	}
	blocks = append(blocks, new(handlerBlock))
	callbacks.handlers.Store(&blocks)
	callbacks.free = added
	return nil
}
