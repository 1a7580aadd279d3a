package regalloc

import (
	"math/bits"

	"gojava/internal/frame"
	"gojava/internal/jit/ssa"
)

// A Reg is the number of a machine register, as in [frame.Registers].
type Reg uint8

const numRegs = len(frame.Registers{})

// A RegSet is a set of registers.
type RegSet uint32

// Has reports whether r is in the set.
func (s RegSet) Has(r Reg) bool { return s>>r&1 != 0 }

// All yields the registers in ascending order.
func (s RegSet) All(yield func(Reg) bool) {
	for ; s != 0 && yield(Reg(bits.TrailingZeros32(uint32(s)))); s &= s - 1 {
	}
}

// A Convention is what a processor uses its registers for.
type Convention struct {
	General, Floating []Reg // Those that may hold values, the best first.
	Arguments         []Reg // For the first arguments of a call, of any type. The rest are in the callee's window.
	Callee            Reg   // For the last argument of a Call that has no Code.

	// No value is ever in these. A [Move] to or from a slot may destroy the general one.
	GeneralScratch, FloatingScratch Reg
}

// Constraints are what the code for one instruction needs. By default each argument is in a register, and
// the result may be in that of any argument.
type Constraints struct {
	Constants uint16 // A bit for each argument that needs no register if it is a constant.
	Slots     uint16 // The same, for one that is in a slot.
	Destroys  RegSet // No argument is in these, nor the result.
	Early     bool   // The result is written before the arguments are last read. That is implied by a State.
}

// A Machine is a processor, as the allocator needs it.
type Machine interface {
	Convention() *Convention
	// Constraints is not asked about a Call, a Param or a Phi.
	Constraints(v *ssa.Value) Constraints
}

// A Place is a sort of Location.
type Place uint8

// The places.
const (
	Nowhere Place = iota // Of a result that is not used.
	InRegister
	InSlot
	IsConstant
)

// A Location is where a value is.
type Location struct {
	Place Place
	Index uint16
}

func register(r Reg) Location { return Location{InRegister, uint16(r)} }

// Reg returns the register that the location is.
func (l Location) Reg() Reg { return Reg(l.Index) }

// A Move copies a value. It may go between the two sorts of register, and does not change the flags.
type Move struct {
	To, From Location
	Value    *ssa.Value
}

// An Instruction is a value with its locations.
type Instruction struct {
	*ssa.Value
	Moves    []Move // To be made first, in order. Those of a Call pass its arguments.
	Operands []Location
	Result   Location
	InUse    RegSet       // The registers that hold something as it starts.
	Exit     *frame.State // For its State, but for the Offset and Action.
}

// An Allocation is a function with its locations.
type Allocation struct {
	Blocks [][]Instruction // By index. There are none for Params and Phis.
	Slots  int             // How many the frame has.
}
