package heap

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// An identity hash comes from an object's address, which differs from run to run. Hash tables that one run saves for the
// next need hashes that do not. So while the class library boots, an object gets the next serial when it is first hashed,
// and that stands in for its address ever after. An object that later takes a dead one's cell inherits the serial.

// A Serial counts from 1. Zero is none.
type Serial uint32

// serialRange bounds the references that can have a serial: those in the first 16 MB of the heap.
const serialRange = 1 << 21

// SerialTableSize is the bytes that [Heap.BeginSerials] needs.
const SerialTableSize = serialRange * RefSize

type serials struct {
	issuing atomic.Bool
	limit   atomic.Uint32     // Above every reference that has a serial.
	table   *[serialRange]Ref // What to XOR a reference with to get its stand-in, which is the complement of its serial.

	mu     sync.Mutex
	last   Serial
	missed bool // An object outside the range was hashed.
}

// BeginSerials must precede any identity hash, and no code may be compiled until [Heap.EndSerials]. The table is all zeros.
func (h *Heap) BeginSerials(table unsafe.Pointer) {
	h.serials.table = (*[serialRange]Ref)(table)
	h.serials.issuing.Store(true)
}

// EndSerials leaves the objects that have no serial to be hashed by address.
func (h *Heap) EndSerials() {
	h.serials.mu.Lock()
	defer h.serials.mu.Unlock()
	h.serials.issuing.Store(false)
}

// LastSerial returns the latest serial, and whether every object that has been hashed has one.
func (h *Heap) LastSerial() (last Serial, complete bool) {
	h.serials.mu.Lock()
	defer h.serials.mu.Unlock()
	return h.serials.last, !h.serials.missed
}

// SerialOf returns an object's serial.
func (h *Heap) SerialOf(ref Ref) Serial {
	h.serials.mu.Lock()
	defer h.serials.mu.Unlock()
	return h.serials.of(ref)
}

// SetSerial gives a serial to an object that has not been hashed, and reports whether it could.
func (h *Heap) SetSerial(ref Ref, serial Serial) bool {
	h.serials.mu.Lock()
	defer h.serials.mu.Unlock()
	return h.serials.set(ref, serial)
}

// CanHaveSerial reports whether [Heap.SetSerial] would succeed.
func CanHaveSerial(ref Ref) bool { return ref < serialRange }

// SerialTable is for compiled code, which XORs a reference below the limit with its element of the table before hashing it.
func (h *Heap) SerialTable() (table unsafe.Pointer, limit Ref) {
	return unsafe.Pointer(h.serials.table), Ref(h.serials.limit.Load())
}

func (s *serials) of(ref Ref) Serial {
	if uint32(ref) >= s.limit.Load() || s.table[ref] == 0 {
		return 0
	}
	return Serial(^(ref ^ s.table[ref]))
}

func (s *serials) set(ref Ref, serial Serial) bool {
	if !CanHaveSerial(ref) {
		s.missed = true
		return false
	}
	s.table[ref] = ref ^ ^Ref(serial)
	s.last = max(s.last, serial)
	s.limit.Store(max(s.limit.Load(), uint32(ref)+1))
	return true
}

// standIn returns what is hashed for an object.
func (s *serials) standIn(ref Ref) Ref {
	if s.issuing.Load() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.issuing.Load() && s.of(ref) == 0 {
			s.set(ref, s.last+1)
		}
	}
	if uint32(ref) < s.limit.Load() {
		return ref ^ s.table[ref]
	}
	return ref
}
