package heap

import "unsafe"

// An Offset is a distance in bytes from the start of an object.
type Offset uint32

// The layout of every object, and of arrays.
const (
	ShapeOffset    = 0  // The object's ShapeID.
	LockOffset     = 4  // The lock word, which belongs to package thread.
	HeaderSize     = 8  // Where an instance's fields begin.
	LengthOffset   = 8  // An array's length, an int32.
	ElementsOffset = 16 // An array's first element.

	RefShift = 3 // A Ref shifted left by this is a byte offset from Base.
	RefSize  = 4 // The bytes that a Ref takes in a field or element.
)

// The write barrier follows each store of a reference:
//
//	*(*byte)(base + CardTableOffset + slotByteOffsetFromBase>>CardShift) = CardDirty
//
// No safepoint may come between the store and its barrier. Young objects lie among old ones, and a minor
// collection scans every old object on a dirty card. So cards are small, and hot code leaves the card alone
// if the object that it writes to is young: see [Heap.MarksOffset].
const (
	CardShift       = 7
	CardDirty       = 1
	CardTableOffset = -(maxRegion >> CardShift)
)

// maxRegion is what references can address.
const maxRegion = 1 << (32 + RefShift)

// Base returns the address that references are relative to.
func (h *Heap) Base() unsafe.Pointer { return h.base }

// MarksOffset returns the distance from the base to the marks, which never move. The bit whose index is an
// object's Ref is set if the object is old. It changes only while the world is stopped.
func (h *Heap) MarksOffset() int32 { return int32(uintptr(h.marks.start) - uintptr(h.base)) }

// Pointer returns the address of the byte at off in an object.
func (h *Heap) Pointer(ref Ref, off Offset) unsafe.Pointer {
	return unsafe.Add(h.base, uintptr(ref)<<RefShift+uintptr(off))
}

// ShapeOf returns the shape that an object was allocated with.
func (h *Heap) ShapeOf(ref Ref) ShapeID { return *(*ShapeID)(h.Pointer(ref, ShapeOffset)) }

// Field returns the address of a primitive field. References are written with [Heap.Store].
func Field[T any](h *Heap, ref Ref, off Offset) *T { return (*T)(h.Pointer(ref, off)) }

// Load reads a reference field.
func (h *Heap) Load(ref Ref, off Offset) Ref { return *(*Ref)(h.Pointer(ref, off)) }

// Store writes a reference field, with the write barrier.
func (h *Heap) Store(ref Ref, off Offset, v Ref) { h.store(uintptr(ref)<<RefShift+uintptr(off), v) }

func (h *Heap) store(slot uintptr, v Ref) {
	*(*Ref)(unsafe.Add(h.base, slot)) = v
	*h.card(slot) = CardDirty
}

// Remember is the write barrier alone, for a slot in the heap that was written atomically.
func (h *Heap) Remember(slot unsafe.Pointer) { *h.card(uintptr(slot) - uintptr(h.base)) = CardDirty }

// card returns the card of the byte at an offset from the base.
func (h *Heap) card(at uintptr) *byte {
	return (*byte)(unsafe.Add(h.base, CardTableOffset+int(at>>CardShift)))
}

// Length returns the length of an array.
func (h *Heap) Length(array Ref) int32 { return *(*int32)(h.Pointer(array, LengthOffset)) }

// Elements returns the elements of an array in place. T must have the size of an element, and
// the slice is valid only while the array is reachable. References must not be written through it.
func Elements[T any](h *Heap, array Ref) []T {
	return unsafe.Slice((*T)(h.Pointer(array, ElementsOffset)), h.Length(array))
}

// Bytes returns all the elements of an array, of any element size, as bytes in place.
func (h *Heap) Bytes(array Ref) []byte {
	size := int(h.Length(array)) << h.shapes.at(h.ShapeOf(array)).elementShift
	return unsafe.Slice((*byte)(h.Pointer(array, ElementsOffset)), size)
}

// View is [Heap.Bytes] in units of T, whatever the size of the array's own elements.
func View[T any](h *Heap, array Ref) []T {
	first := (*T)(h.Pointer(array, ElementsOffset))
	return unsafe.Slice(first, uintptr(len(h.Bytes(array)))/unsafe.Sizeof(*first))
}

// elementSlot returns the offset from the base of an element of an array of references.
func elementSlot(array Ref, i int) uintptr {
	return uintptr(array)<<RefShift + ElementsOffset + uintptr(i)*RefSize
}

// Element reads an element of an array of references. The caller checks the index.
func (h *Heap) Element(array Ref, i int) Ref {
	return *(*Ref)(unsafe.Add(h.base, elementSlot(array, i)))
}

// SetElement writes an element of an array of references, with the write barrier.
// The caller checks the index.
func (h *Heap) SetElement(array Ref, i int, v Ref) { h.store(elementSlot(array, i), v) }

// CopyRefs copies n references between arrays, which may overlap. The caller checks the ranges.
func (h *Heap) CopyRefs(dst Ref, dstIndex int, src Ref, srcIndex, n int) {
	if n <= 0 {
		return
	}
	to := elementSlot(dst, dstIndex)
	moveRefs(unsafe.Add(h.base, to), unsafe.Add(h.base, elementSlot(src, srcIndex)), n)
	if !h.marks.has(dst) {
		return
	}
	for card := to >> CardShift; card <= (to+uintptr(n)*RefSize-1)>>CardShift; card++ {
		*h.card(card << CardShift) = CardDirty
	}
}

// moveRefs never lets a racing thread see part of a reference. Go's copy promises that only for
// whole aligned words, so it gets those alone, and ranges that are out of step move in pairs.
func moveRefs(to, from unsafe.Pointer, n int) {
	dst, src := unsafe.Slice((*Ref)(to), n), unsafe.Slice((*Ref)(from), n)
	if (uintptr(to)^uintptr(from))&RefSize == 0 && n >= 16 {
		first, last := src[0], src[n-1]
		skip := int(uintptr(to) & RefSize / RefSize)
		words := (n - skip) / 2
		copy(unsafe.Slice((*uint64)(unsafe.Pointer(&dst[skip])), words),
			unsafe.Slice((*uint64)(unsafe.Pointer(&src[skip])), words))
		dst[0], dst[n-1] = first, last
		return
	}
	if uintptr(to) < uintptr(from) {
		for ; len(src) >= 2; dst, src = dst[2:], src[2:] {
			*(*uint64)(unsafe.Pointer(&dst[0])) = *(*uint64)(unsafe.Pointer(&src[0]))
		}
	} else {
		for ; n >= 2; n -= 2 {
			*(*uint64)(unsafe.Pointer(&dst[n-2])) = *(*uint64)(unsafe.Pointer(&src[n-2]))
		}
		src = src[:n]
	}
	if len(src) == 1 {
		dst[0] = src[0]
	}
}

// SizeOf returns the bytes of an object, rounded up to 8. Its cell may be larger.
func (h *Heap) SizeOf(ref Ref) int64 {
	s := h.shapes.at(h.ShapeOf(ref))
	size := int64(s.size)
	switch {
	case s.flags&isArray != 0:
		size = ElementsOffset + int64(h.Length(ref))<<s.elementShift
	case s.flags&hasTail != 0:
		size += int64(*Field[int32](h, ref, s.tailCount)) * RefSize
	}
	return (size + 7) &^ 7
}

// The multipliers of IdentityHash, which compiled code computes too.
const (
	FirstHashFactor  = 0x9e3779b97f4a7c15
	SecondHashFactor = 0xd6e8feb86659fd93
)

// IdentityHash returns a positive hash of an object's address or [Serial], which never changes, or 0 for null.
func (h *Heap) IdentityHash(ref Ref) int32 {
	if ref == Null {
		return 0
	}
	x := uint64(h.serials.standIn(ref)) * FirstHashFactor
	x = (x ^ x>>32) * SecondHashFactor
	return max(int32(x>>33), 1)
}
