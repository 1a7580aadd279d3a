package ssa

// An Op says what a value is. Its arguments are x, y and z below.
type Op uint8

// The ops.
const (
	Invalid Op = iota // A value that has been removed.

	Const   // Aux has its bits. Those of an int are sign-extended. A mirror has its Class.
	Param   // What register Aux of the frame has on entry.
	Phi     // One argument for each predecessor.
	Pi      // x, as the Guard y has proved it to be. Without y the proof is the way into its block. See [Pinned].
	Virtual // An object that only states have. See [State].

	// Arithmetic, on the value's Type. The divisor of integers is not zero, and a shift masks its int y.
	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Ushr
	RotateLeft
	Min // Of integers.
	Max
	MulHigh
	Neg
	Abs
	ReverseBytes
	Sqrt
	Floor
	Ceil
	Rint
	LeadingZeros // These three give an int.
	TrailingZeros
	BitCount
	Convert  // x as the value's Type (JVMS §2.11.4).
	Narrow   // The int x as a Kind, and back.
	Bitcast  // Between float and int, or double and long.
	ThreeWay // -1, 0 or 1 as x is less than, equal to or greater than y; Aux if either is NaN.
	Select   // y if the condition x holds, else z.

	// Conditions: the int 1 or 0. Those that compare are false for NaN.
	Eq
	Lt
	Le            // Of floats and doubles.
	Below         // Lt of unsigned integers.
	IsExact       // The class of x, which is not null, is Class.
	IsInstance    // x is an instance of Class; Aux if x is null.
	CanStore      // y is null, or may be stored in the array x, which is not.
	IsFinalizable // The class of x, which is not null, has a finalizer.

	// What never changes in an object that is not null.
	Length
	Mirror // x.getClass()

	CurrentThread

	// Memory. The object x is not null, and is the class's mirror for a static field. The index y is within bounds.
	LoadField    // x.Field
	StoreField   // x.Field = y
	LoadElement  // x[y], of a Kind. If Aux is not 0 the index is y + Aux, with y unsigned and no wrapping.
	StoreElement // x[y] = z, likewise.

	// Unsafe's accesses of a Kind, at the long y in the object x, or at the address y if x is null. One that may fault has a State.
	RawLoad
	RawStore // Stores z.
	RawAdd   // Adds z, and gives the old value.
	RawSwap  // If it finds z, it stores a fourth argument and gives 1. Else it gives 0.
	Fence    // No access moves across it. If Aux is 1, the processor is told so too.

	ElementAddress // The long address of x[y], of a Kind. It must be used before the next safepoint.
	VectorLoop     // Does x turns of its Kernel, with the other arguments. The long x is a multiple of the fewest lanes.

	// These may reach a safepoint or throw, at their State. They run their instruction again if it is deoptimised.
	New           // An instance of Class.
	NewArray      // An array of Class, whose length x is not negative.
	NewMultiArray // Arrays of Class, of the lengths x and y.
	Box           // Class.valueOf(x), for Integer or Long. Aux is the library's array of boxes from -128 up. See escape.Finish for y.
	Lock          // The monitor of x, which is not null.
	Unlock
	Poll

	// The quick tier fills profiles with these.
	Count     // Adds one to the 32 bits at the address Aux.
	CountType // Counts x, which may be null, in the ir.Types at the address Aux.

	Guard     // Deoptimises at its State unless the condition x holds; if Negated, unless it fails.
	LoopEntry // Nothing. It ends a preheader, and has the State there. Aux is 1 if guards may be hoisted to it.
	Dispatch  // The long address of the class.Code that selector Aux selects in x. It deoptimises if it does not know.
	Member    // Dispatch for what the MemberName x names, selected in y if there is one. If Aux is 1, x is a method handle.
	Call      // Calls Code, or if that is nil the code that its last argument gives. Its State is the frames during the call.
	Caught    // The exception. It starts the second successor of a Catch.

	Checkpoint // Nothing. It has a State at which escape analysis may add allocations, and is removed after that.

	// Terminators.
	Jump
	If         // To the first successor if the condition x holds. Probability says how often.
	Switch     // On the int x. See Cases.
	Catch      // After a Call: to the first successor if that returned, and to the second if it threw.
	Return     // x, if there is one.
	Throw      // x, which is not null, in the frames of its State. Unless it has a Reason, none of those catches it.
	Deoptimize // At its State.

	opCount
)

// What the Aux of a Pi may be, besides 0.
const (
	Pinned   = 1 + iota // It stays, although it adds no facts.
	Anywhere            // Its facts hold wherever x is known, so it may move although it has no guard.
)

// ArgumentsInWindow is the Aux of a Call whose callee takes no arguments in machine registers.
const ArgumentsInWindow = 1

type traits uint8

const (
	pure traits = 1 << iota // Its result depends on its arguments alone, and it does nothing else.
	commutes
	condition
	removable // It need not run if its result is unused.
	safepoint
	terminator

	arithmetic = pure | removable
	test       = arithmetic | condition
)

var ops = [opCount]struct {
	name   string
	traits traits
}{
	Invalid: {"Invalid", 0}, Const: {"Const", removable}, Param: {"Param", removable}, Phi: {"Phi", removable},
	Pi: {"Pi", removable}, Virtual: {"Virtual", removable},

	Add: {"Add", arithmetic | commutes}, Sub: {"Sub", arithmetic}, Mul: {"Mul", arithmetic | commutes},
	Div: {"Div", arithmetic}, Rem: {"Rem", arithmetic}, And: {"And", arithmetic | commutes},
	Or: {"Or", arithmetic | commutes}, Xor: {"Xor", arithmetic | commutes}, Shl: {"Shl", arithmetic},
	Shr: {"Shr", arithmetic}, Ushr: {"Ushr", arithmetic}, RotateLeft: {"RotateLeft", arithmetic},
	Min: {"Min", arithmetic | commutes}, Max: {"Max", arithmetic | commutes}, MulHigh: {"MulHigh", arithmetic | commutes},
	Neg: {"Neg", arithmetic}, Abs: {"Abs", arithmetic}, ReverseBytes: {"ReverseBytes", arithmetic},
	Sqrt: {"Sqrt", arithmetic}, Floor: {"Floor", arithmetic}, Ceil: {"Ceil", arithmetic}, Rint: {"Rint", arithmetic},
	LeadingZeros: {"LeadingZeros", arithmetic}, TrailingZeros: {"TrailingZeros", arithmetic}, BitCount: {"BitCount", arithmetic},
	Convert: {"Convert", arithmetic}, Narrow: {"Narrow", arithmetic}, Bitcast: {"Bitcast", arithmetic},
	ThreeWay: {"ThreeWay", arithmetic}, Select: {"Select", arithmetic},

	Eq: {"Eq", test | commutes}, Lt: {"Lt", test}, Le: {"Le", test}, Below: {"Below", test},
	IsExact: {"IsExact", test}, IsInstance: {"IsInstance", test}, CanStore: {"CanStore", test}, IsFinalizable: {"IsFinalizable", test},

	Length: {"Length", arithmetic}, Mirror: {"Mirror", arithmetic}, CurrentThread: {"CurrentThread", removable},

	LoadField: {"LoadField", removable}, StoreField: {"StoreField", 0},
	LoadElement: {"LoadElement", removable}, StoreElement: {"StoreElement", 0},
	RawLoad: {"RawLoad", removable}, RawStore: {"RawStore", 0}, RawAdd: {"RawAdd", 0}, RawSwap: {"RawSwap", 0}, Fence: {"Fence", 0},

	ElementAddress: {"ElementAddress", removable}, VectorLoop: {"VectorLoop", 0},

	New: {"New", safepoint | removable}, NewArray: {"NewArray", safepoint}, NewMultiArray: {"NewMultiArray", safepoint},
	Box: {"Box", safepoint | removable}, Lock: {"Lock", safepoint}, Unlock: {"Unlock", safepoint}, Poll: {"Poll", safepoint},

	Count: {"Count", 0}, CountType: {"CountType", 0},

	Guard: {"Guard", 0}, LoopEntry: {"LoopEntry", 0}, Dispatch: {"Dispatch", removable}, Member: {"Member", removable},
	Call: {"Call", safepoint}, Caught: {"Caught", removable}, Checkpoint: {"Checkpoint", 0},

	Jump: {"Jump", terminator}, If: {"If", terminator}, Switch: {"Switch", terminator}, Catch: {"Catch", terminator},
	Return: {"Return", terminator}, Throw: {"Throw", terminator}, Deoptimize: {"Deoptimize", terminator},
}

func (op Op) String() string { return ops[op].name }

// IsPure reports whether the result depends on the arguments alone, so that it may be computed wherever they are known.
func (op Op) IsPure() bool { return ops[op].traits&pure != 0 }

// Commutes reports whether two integers or references give the same in either order.
func (op Op) Commutes() bool { return ops[op].traits&commutes != 0 }

// IsCondition reports whether the op gives 1 or 0, and may be what a Guard, an If or a Select tests.
func (op Op) IsCondition() bool { return ops[op].traits&condition != 0 }

// IsSafepoint reports whether a collection may run while the op does.
func (op Op) IsSafepoint() bool { return ops[op].traits&safepoint != 0 }

// IsTerminator reports whether the op ends a block.
func (op Op) IsTerminator() bool { return ops[op].traits&terminator != 0 }
