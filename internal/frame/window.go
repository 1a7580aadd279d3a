package frame

import (
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/ir"
)

// RegisterSize is the size of a register in bytes.
const RegisterSize = 8

// A Window is the registers of one frame. Its accessors are named as the ops are, and are small
// enough for Go to inline in the interpreter's loop.
type Window struct{ P unsafe.Pointer }

// At returns the address of a register.
func (w Window) At(r ir.Reg) *heap.Value { return (*heap.Value)(unsafe.Add(w.P, uintptr(r)*8)) }

// I reads an int.
func (w Window) I(r ir.Reg) int32 { return *(*int32)(unsafe.Add(w.P, uintptr(r)*8)) }

// U reads the low half, unsigned.
func (w Window) U(r ir.Reg) uint32 { return *(*uint32)(unsafe.Add(w.P, uintptr(r)*8)) }

// L reads a long.
func (w Window) L(r ir.Reg) int64 { return *(*int64)(unsafe.Add(w.P, uintptr(r)*8)) }

// F reads a float.
func (w Window) F(r ir.Reg) float32 { return *(*float32)(unsafe.Add(w.P, uintptr(r)*8)) }

// D reads a double.
func (w Window) D(r ir.Reg) float64 { return *(*float64)(unsafe.Add(w.P, uintptr(r)*8)) }

// Ref reads a reference.
func (w Window) Ref(r ir.Reg) heap.Ref { return *(*heap.Ref)(unsafe.Add(w.P, uintptr(r)*8)) }

// SetI writes an int. It fills the whole register, as a move that read it after a narrower store would stall.
func (w Window) SetI(r ir.Reg, v int32) {
	*(*uint64)(unsafe.Add(w.P, uintptr(r)*8)) = uint64(uint32(v))
}

// SetU writes a float's bits or a reference.
func (w Window) SetU(r ir.Reg, v uint32) { *(*uint64)(unsafe.Add(w.P, uintptr(r)*8)) = uint64(v) }

// SetL writes a long.
func (w Window) SetL(r ir.Reg, v int64) { *(*int64)(unsafe.Add(w.P, uintptr(r)*8)) = v }

// SetD writes a double.
func (w Window) SetD(r ir.Reg, v float64) { *(*float64)(unsafe.Add(w.P, uintptr(r)*8)) = v }

// Slice returns n registers in place.
func (w Window) Slice(from ir.Reg, n int) []heap.Value { return unsafe.Slice(w.At(from), n) }

// Above returns the window that starts at a register of this one.
func (w Window) Above(r ir.Reg) Window { return Window{unsafe.Pointer(w.At(r))} }

// Below is the inverse of Above.
func (w Window) Below(r ir.Reg) Window { return Window{unsafe.Add(w.P, -int(r)*RegisterSize)} }
