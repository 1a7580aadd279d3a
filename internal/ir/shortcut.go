package ir

// A Shortcut is a method of the library that an Intrinsic runs in place of the call. Where it would
// throw, or meets a case that the shortcut does not cover, the real method is called after all.
type Shortcut uint8

// The shortcuts.
const (
	Nothing    Shortcut = iota // An instance method with an empty body.
	SameBits                   // Between float and int, or double and long.
	ObjectInit                 // The constructor of Object, which has work to do only for a finalizable receiver.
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
	InGo // X and Y point to a Go function, which the driver calls.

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
)
