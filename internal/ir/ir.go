// Package ir translates bytecode to the register form that the interpreter runs and the compiler reads.
//
// A frame is a window of 64-bit registers: the parameters, then the other locals, then one
// temporary per position of the operand stack. Every value takes one register, long and double
// too. An int or a float is the low half of its register, whose upper half means nothing; a
// reference is zero-extended.
//
// For example, static int sum(int[] a) { int s = 0; for (int v : a) s += v; return s; } is 24
// bytecode instructions, and these 10, as [Body.Listing] prints them after their index and bci:
//
//	0  @1    r1 = Const 0
//	1  @3    Move r2 = r0
//	2  @5    r3 = Length r2
//	3  @8    r4 = Const 0
//	4  @13   IfGe r4, r3 -> 9
//	5  @19   r5 = LoadI r2, r4
//	6  @25   r1 = AddI r1, r5
//	7  @27   r4 = AddIK r4, 1
//	8  @13   IfLt r4, r3 -> 5
//	9  @34   Return r1
//
// Loads of locals and constants have become operands, and stores have become destinations. The
// loop's test is repeated at its end, which saves a Goto in each turn. See [Translator] for how.
//
// Translation loads no class. An instruction that names one starts out symbolic, and the
// interpreter rewrites it in place once it has run. Rewriting changes Op, Aux, X and Y but never a
// register, and Info keeps what the translator emitted, so analyses need no lock.
package ir

import (
	"sync/atomic"
	"unsafe"

	"gojava/internal/classfile"
)

// A Reg is the index of a register in its frame.
type Reg uint16

// An Insn is one instruction. What its operands mean is given with each Op.
type Insn struct {
	Op      Op
	Aux     uint8
	A, B, C Reg
	X, Y    int32 // Together also one 64-bit operand, X being its low half.
}

// InsnSize is the size of an Insn in bytes, the unit in which branches give their distance.
const InsnSize = 16

// Wide returns X and Y as one operand.
func (in *Insn) Wide() int64 { return int64(uint32(in.X)) | int64(in.Y)<<32 }

// Snapshot returns a consistent copy of an instruction that another thread may be rewriting.
//
//go:norace
func (in *Insn) Snapshot() Insn {
	first := atomic.LoadUint32((*uint32)(unsafe.Pointer(in)))
	return Insn{Op(first), uint8(first >> 8), Reg(first >> 16), in.B, in.C, in.X, in.Y}
}

// Next returns the instruction after this one.
func (in *Insn) Next() *Insn { return (*Insn)(unsafe.Add(unsafe.Pointer(in), InsnSize)) }

// Pointee returns what the operand of a rewritten instruction points to.
func Pointee[T any](in *Insn) *T { return *(**T)(unsafe.Pointer(&in.X)) }

// WithWide returns the instruction with X and Y set to one operand.
func (in Insn) WithWide(k int64) Insn {
	in.X, in.Y = int32(k), int32(k>>32)
	return in
}

// A BCI is the offset of an instruction in its method's bytecode.
type BCI uint16

// NoBCI marks the locking and unlocking of a synchronized method, which no handler covers.
const NoBCI BCI = 0xFFFF

// Info is what never changes about an instruction.
type Info struct {
	Op    Op             // As translated.
	Kind  classfile.Kind // Of the value that it produces or stores, if any. A move has that of its source.
	BCI   BCI
	Index classfile.Index // The constant that a symbolic instruction names.
}

// A Handler is an entry of the exception table. It finds the exception in the first temporary.
type Handler struct {
	Start, End BCI
	CatchType  classfile.Index // Zero catches everything.
	Target     int             // An index into Insns.
}

// Covers reports whether the handler applies to the instruction at bci.
func (h Handler) Covers(bci BCI) bool { return h.Start <= bci && bci < h.End }

// A Body is a translated method.
type Body struct {
	Insns      []Insn
	Info       []Info
	Handlers   []Handler        // In the order in which they are tried.
	Parameters []classfile.Kind // The receiver first, if there is one.
	Locals     Reg              // Also the first temporary.
	Registers  int
	Variables  *Variables // Nil unless it is debuggable.

	roots     atomic.Pointer[Sets]
	profile   atomic.Pointer[Profile]
	pairs     []ReceiverPair
	pairsUsed atomic.Int32
}

// Target returns the index of the instruction that the branch at i goes to.
func (b *Body) Target(i int) int { return i + int(b.Insns[i].X)/InsnSize }

// A Method is the input of translation.
type Method struct {
	Pool    *classfile.Pool
	Method  *classfile.Method
	Trusted bool // Its compiler is known to narrow results, so returns need not (JVMS §6.5 ireturn).
	Hooked  bool // Start with a Hook instruction.

	Debuggable bool // Emit probes, and keep the variables live.
}
