package jit

import (
	"errors"
	"fmt"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/unix"

	"gojava/internal/sys/pages"
)

const (
	spaceSize = 256 << 20 // When it is full, methods stay interpreted.
	granule   = 64
)

// A space is the memory for code: one file, mapped once to write and once to run.
type space struct {
	writable   []byte
	executable uintptr
	owners     *[spaceSize / granule]*unit // Out of sight of Go's collector; the code cache keeps the units.
	used       int
	free       map[int][]int // Offsets, by size.
}

func (s *space) reserve() error {
	if !Supported {
		return errors.New("this build has no compiler")
	}
	if err := thisProcessor().prepare(); err != nil {
		return err
	}
	file, err := unix.MemfdCreate("gojava-code", unix.MFD_CLOEXEC)
	if err != nil {
		return fmt.Errorf("creating memory for code: %w", err)
	}
	defer unix.Close(file)
	if err := unix.Ftruncate(file, spaceSize); err != nil {
		return fmt.Errorf("sizing memory for code: %w", err)
	}
	executable, err := unix.MmapPtr(file, 0, nil, spaceSize, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED)
	if err != nil {
		return fmt.Errorf("mapping code to run: %w", err)
	}
	writable, err := unix.MmapPtr(file, 0, nil, spaceSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return errors.Join(fmt.Errorf("mapping code to write: %w", err), pages.Unmap(executable, spaceSize))
	}
	owners, err := pages.Reserve(unsafe.Sizeof(*s.owners))
	if err != nil {
		return errors.Join(err, pages.Unmap(executable, spaceSize), pages.Unmap(writable, spaceSize))
	}
	s.writable, s.executable, s.owners = pages.Bytes(writable, spaceSize), uintptr(executable), (*[spaceSize / granule]*unit)(owners)
	s.free = map[int][]int{}
	return nil
}

// roomFor rounds a size up to one of eight per doubling, so that freed room finds another use.
func roomFor(size int) int {
	step := max(granule, 1<<bits.Len(uint(size))/16)
	return (size + step - 1) &^ (step - 1)
}

// install copies code into the space, if there is room and the system lets it run. The unit is nil for code that is no method's.
func (s *space) install(code []byte, u *unit) (address uintptr, ok bool) {
	room, offset := roomFor(len(code)), s.used
	switch free := s.free[room]; {
	case len(free) > 0 && thisProcessor().reclaim(s.executable+uintptr(free[len(free)-1]), room) == nil:
		offset, s.free[room] = free[len(free)-1], free[:len(free)-1]
	case s.used+room <= spaceSize:
		s.used += room
	default:
		return 0, false
	}
	copy(s.writable[offset:], code)
	if thisProcessor().publish(s.executable+uintptr(offset), len(code)) != nil {
		s.free[room] = append(s.free[room], offset)
		return 0, false
	}
	for i := offset / granule; i < (offset+room)/granule; i++ {
		s.owners[i] = u
	}
	return s.executable + uintptr(offset), true
}

func (s *space) release(address uintptr, size int) {
	room, offset := roomFor(size), int(address-s.executable)
	clear(s.owners[offset/granule : (offset+room)/granule])
	s.free[room] = append(s.free[room], offset)
}

func (s *space) unitAt(address uintptr) *unit { return s.owners[(address-s.executable)/granule] }
