package classpath

import (
	"sync"
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// A slab hands out memory from huge pages of Go's heap. JDK 8 reads over 3 MB of rt.jar to start,
// and a fault for each ordinary page of that would add a tenth to the time.
type slab struct {
	mu   sync.Mutex
	free []byte
}

// take returns fresh memory. A nil slab allocates as usual.
func (s *slab) take(size int64) []byte {
	if s == nil {
		return make([]byte, size)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if size > int64(len(s.free)) {
		s.free = hugePages(size/hugePage + 2)
	}
	taken := s.free[:size:size]
	s.free = s.free[size:]
	return taken
}

func hugePages(count int64) []byte {
	memory := make([]byte, (count+1)*hugePage)
	skip := -uintptr(unsafe.Pointer(&memory[0])) % hugePage
	memory = memory[skip:][:count*hugePage]
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // Only advice: ordinary pages work too.
	return memory
}
