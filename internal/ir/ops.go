package ir

// An Op says what an instruction does. Capital letters stand for registers, and "k" for the
// constant in X (32 bits) or in X and Y (64 bits). Suffixes name the operands' type: I int, L long,
// F float, D double, and K when the second operand is a constant.
type Op uint8

// Moves and arithmetic: A = B op C, or A = B op k.
const (
	Move  Op = iota // A = B
	Move2           // A = B, then C = register X
	Move3           // As Move2, then the register in Y's low half = that in its high half
	Const           // A = k

	AddI
	SubI
	MulI
	DivI
	RemI
	AndI
	OrI
	XorI
	ShlI
	ShrI
	UshrI
	NegI
	AddIK
	MulIK
	DivIK // k is neither 0 nor -1.
	RemIK
	AndIK
	OrIK
	XorIK
	ShlIK // k is already masked.
	ShrIK
	UshrIK

	AddL
	SubL
	MulL
	DivL
	RemL
	AndL
	OrL
	XorL
	ShlL
	ShrL
	UshrL
	NegL
	AddLK
	MulLK
	AndLK
	OrLK
	XorLK
	ShlLK
	ShrLK
	UshrLK

	AddF
	SubF
	MulF
	DivF
	RemF
	NegF
	AddD
	SubD
	MulD
	DivD
	RemD
	NegD

	// Conversions, in the order of their opcodes: A = B.
	I2L
	I2F
	I2D
	L2I
	L2F
	L2D
	F2I
	F2L
	F2D
	D2I
	D2L
	D2F
	I2B
	I2C
	I2S

	// Three-way comparisons, in the order of their opcodes.
	CmpL
	CmpFL
	CmpFG
	CmpDL
	CmpDG

	// Branches go X bytes on. They come in pairs, each the other's negation.
	IfEq // B == C, for ints and references
	IfNe
	IfLt
	IfGe
	IfEqK // B == Y
	IfNeK
	IfLtK
	IfGeK
	IfEqL
	IfNeL
	IfLtL
	IfGeL
	IfLtD
	IfNotLtD
	IfLeD
	IfNotLeD
	Goto
	TableSwitch  // Followed by a Goto for each of the Y keys from X up, and one for any other B.
	LookupSwitch // Followed by Y IfEqK on B, sorted by key, and a Goto. It only speeds up their search.

	// Arrays: A = B[C+X] and B[C+X] = A.
	LoadB
	LoadC
	LoadS
	LoadI // int, float and reference
	LoadL // long and double
	StoreB
	StoreS
	StoreI
	StoreL
	StoreRef
	Length

	Return      // B
	ReturnConst // k
	ReturnVoid
	Throw        // B
	MonitorEnter // B
	MonitorExit  // B
	Native       // A = the native method, given this frame's parameters
	Hook         // Offers the parameters to a Go function, which may return in the method's stead.
	Probe        // Nothing. It stands for the bytecode from X up to Y: see probes.go.
	Break        // A Probe at which a debugger wants to stop.

	// Symbolic instructions. A call passes the C registers from B up, where the callee's frame
	// begins, and its result goes to A.
	Ldc       // A = the constant, or with index 0 the method's own class
	GetField  // A = B.field
	PutField  // B.field = A
	GetStatic // A = field
	PutStatic // field = A
	New
	NewArray      // A = an array of length B, of the class named or, with index 0, of newarray's type C
	MultiNewArray // Its lengths are passed like arguments.
	CheckCast     // B
	InstanceOf    // A = B instanceof the class
	InvokeVirtual
	InvokeSpecial
	InvokeStatic
	InvokeInterface
	InvokeDynamic

	// What symbolic instructions are rewritten to, besides Const. A field is at offset X; a static
	// one in the Class object Y. The volatile forms take the field's Kind in Aux.
	GetB
	GetC
	GetS
	GetI
	GetL
	GetVolatile
	PutZ
	PutB
	PutS
	PutI
	PutL
	PutRef
	PutVolatile
	GetStaticB
	GetStaticI
	GetStaticL
	GetStaticVolatile
	PutStaticI
	PutStaticL
	PutStaticRef
	PutStaticVolatile
	Alloc       // An instance of shape X, in a cell of Y units of size class Aux.
	AllocArray  // An array of shape X, with elements of 1<<Aux bytes.
	Cast        // k points to the class.
	Instance    // k points to the class.
	Call        // k points to the code.
	CallNonNull // As Call, after checking the receiver.
	CallVirtual // X is the selector to look up in the receiver's class. Y is a profile: see ManyReceivers.
	CallSite    // k points to a linked site, whose appendix follows the arguments. Aux is 1 if there is a receiver.
	CallHandle  // The target of the receiver's lambda form.
	CallMember  // The method that the last argument names, selected in the receiver if Aux is 1. X is 1 if there is one.
	Intrinsic   // What stands in for the method called. Aux is its intrinsic.ID.

	Exit // Returns from the interpreter to the Go code that called a Java method.

	opCount
)
