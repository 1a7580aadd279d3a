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
	GetChar // Of a byte[] that holds UTF-16.
	PutChar
	CallerClass
	IsCompileConstant // True for a constant, so that the library does not try to specialise a handle that is one.

	firstRoutine
)

// These have a routine: machine code for the whole method, which package jit/routine writes. It reads the
// sizes of elements, and which of several forms a method has, from the descriptor.
const (
	CallsLeaf ID = firstRoutine + iota // The routine only offers the call to the row's Leaf.
	Returns                            // The routine only returns.

	IdentityHash
	Clone
	NewArray
	NewInstance
	ArrayLength
	RefersTo
	ClearReferent
	IsInstance
	IsAssignableFrom
	IsArray
	IsPrimitive
	IsInterface
	Superclass
	ComponentType
	Modifiers
	AccessFlags

	ArrayCopy
	CopyMemory
	SetMemory
	Fill
	GetChars
	PutChars
	CharsToBytes
	GetBoolean
	PutBoolean
	CompareAndExchange

	EqualArrays
	Mismatch
	MismatchMemory
	CountPositives
	HashArray
	HashText
	StringEquals
	StringCompare
	StartsWith
	StringIndex
	IndexOfChar
	IndexOfText
	IndexOfLatin1
	IndexOfChars
	Inflate
	Compress
	EncodeASCII
	EncodeLatin1
	AppendChars
	Join

	EncodeBase64
	DecodeBase64
	CRC32
	CRC32C
	Adler32

	FusedMultiplyAdd
	Power
	MultiplyWords
	SquareWords
	MultiplyAddWords

	MD5
	SHA1
	SHA256
	SHA512
	DigestBlocks
	EncryptAES
	DecryptAES
	EncryptECB
	DecryptECB
	EncryptCBC
	DecryptCBC
	CounterMode
	GHASH
	ChaCha20
	XorBytes
	Poly1305
)

// HasRoutine reports whether the operation is a routine.
func (id ID) HasRoutine() bool { return id >= firstRoutine }

// IsInterpreted reports whether the interpreter's loop has the operation.
func (id ID) IsInterpreted() bool { return id != None && id < firstCompiled }
