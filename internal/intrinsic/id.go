package intrinsic

// An ID is an operation that a tier has instructions for. It is the Aux of an ir.Intrinsic.
type ID uint8

// The interpreter's loop and the compiler both know these.
const (
	None ID = iota

	Nothing    // An instance method that only needs its receiver. The interpreter gives it to any empty one.
	ObjectInit // The constructor of Object, which has work to do only for a finalizable receiver.
	InGo       // X and Y point to a Row, whose Leaf the driver calls.
	SameBits   // Between float and int, or double and long.
	GetClass
	CurrentThread
	SquareRoot
	MinInt
	MaxInt
	MinLong
	MaxLong
	AbsInt
	AbsDouble
	LeadingZeros32
	LeadingZeros64
	TrailingZeros32
	TrailingZeros64
	Fence

	// X is the offset of String.value, and Y that of String.coder, or zero if there is none.
	StringLength
	CharAt

	// Unsafe's accesses to objects.
	Get32
	Get64
	GetVolatile32
	GetVolatile64
	Put32
	Put64
	PutReference
	PutVolatileRef
	Add32
	Add64
	Swap32 // Compare and swap.
	Swap64
	SwapRef

	firstCompiled
)

// Only the compiler knows these.
const (
	AbsLong ID = firstCompiled + iota
	MultiplyHigh
	Floor
	Ceil
	Rint
	BitCount // These four are for an int or a long: see [Row.IsWide].
	ReverseBytes
	RotateLeft
	RotateRight
	CallerClass
	IsCompileConstant // True for a constant, so that the library does not try to specialise a handle that is one.

	// Natives that get a compiled body for their common case.
	IdentityHash
	IsInstance
	IsAssignableFrom
	IsArray
	IsPrimitive
	IsInterface
	Superclass
	ArrayLength
	ArrayCopy
	RefersTo
)

// IsInterpreted reports whether the interpreter's loop has the operation.
func (id ID) IsInterpreted() bool { return id != None && id < firstCompiled }
