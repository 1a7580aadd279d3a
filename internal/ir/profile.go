package ir

import (
	"sync/atomic"
	"unsafe"
)

// This file has what the interpreter and compiled code note in instructions for the compiler to read.
// Threads that race may lose a note, which the next execution makes again.

// A ClassID is the number in an object's header. It is positive.
type ClassID int32

// The Y of a CallVirtual is the profile of its receivers. After one class it is that class's ID, which
// the interpreter checks with one comparison. Two IDs do not fit, so they go in a [ReceiverPair] past
// the method's last instruction, and Y is minus the distance to that in bytes. After three it is ManyReceivers.
const ManyReceivers = -1

// A ReceiverPair is the classes that a bimorphic call has met.
type ReceiverPair [2]ClassID

// withRoomForPairs returns a copy of some instructions, followed in memory by a pair for each virtual call.
//
// A spare instruction comes before them. The interpreter's loop points there as it enters a method, and Go's collector
// would take a pointer outside the allocation for one to its neighbour, which may be free.
func withRoomForPairs(insns []Insn) ([]Insn, []ReceiverPair) {
	const pairsPerInsn = InsnSize / int(unsafe.Sizeof(ReceiverPair{}))
	calls := 0
	for _, in := range insns {
		if in.Op == InvokeVirtual || in.Op == InvokeInterface {
			calls++
		}
	}
	all := make([]Insn, 1+len(insns)+(calls+pairsPerInsn-1)/pairsPerInsn)[1:]
	n := copy(all, insns)
	if calls == 0 {
		return all, nil
	}
	return all[:n:n], unsafe.Slice((*ReceiverPair)(unsafe.Pointer(&all[n])), calls)
}

// Receivers returns the classes that the CallVirtual at in has met, the first first. There are none
// if it has met more than two.
func (in *Insn) Receivers() []ClassID {
	switch profile := in.Snapshot().Y; {
	case profile > 0:
		return []ClassID{ClassID(profile)}
	case profile < ManyReceivers:
		return in.pair(profile)[:]
	}
	return nil
}

func (in *Insn) pair(profile int32) *ReceiverPair {
	return (*ReceiverPair)(unsafe.Add(unsafe.Pointer(in), -profile))
}

// ProfileWith returns the Y for the virtual call at in, once it has met a class.
//
//go:norace
func (b *Body) ProfileWith(in *Insn, id ClassID) int32 {
	seen := in.Snapshot()
	switch profile := seen.Y; {
	case seen.Op != CallVirtual, profile == int32(id):
		return int32(id)
	case profile > 0:
		n := int(b.pairsUsed.Add(1))
		if n > len(b.pairs) {
			return ManyReceivers
		}
		b.pairs[n-1] = ReceiverPair{ClassID(profile), id}
		return int32(uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(&b.pairs[n-1])))
	case profile < ManyReceivers && (in.pair(profile)[0] == id || in.pair(profile)[1] == id):
		return profile
	}
	return ManyReceivers
}

// reached is the Aux of a symbolic instruction that compiled code has met.
const reached = 1

// MarkReached notes that an instruction is about to run, if it is symbolic, and reports whether it is.
func (in *Insn) MarkReached() bool {
	word := (*uint32)(unsafe.Pointer(in))
	first := atomic.LoadUint32(word)
	if !Op(first).IsSymbolic() {
		return false
	}
	if marked := first | reached<<8; marked != first {
		atomic.CompareAndSwapUint32(word, first, marked)
	}
	return true
}

// IsReached reports whether a symbolic instruction has been marked.
func (in *Insn) IsReached() bool { return in.Aux == reached }
