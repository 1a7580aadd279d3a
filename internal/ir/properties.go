package ir

import cf "gojava/internal/classfile"

// A Family is a group of ops that a compiler handles together.
type Family uint8

// The families.
const (
	OtherOps Family = iota
	MoveOps
	IntegerOps
	FloatOps
	ConversionOps
	ComparisonOps // Three-way.
	BranchOps     // Those with one target.
	SwitchOps
	ArrayOps
	ReturnOps
	MonitorOps
	SymbolicOps // The interpreter resolves these, and rewrites them to the families below.
	FieldOps
	AllocationOps
	TypeTestOps
	CallOps
)

// An Operator is what an arithmetic op computes or a branch tests, whatever the type and form of its operands.
type Operator uint8

// The operators.
const (
	Add Operator = iota + 1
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
	Neg

	Eq
	Ne
	Lt
	Ge
	Le
	NotLt // Unlike Ge, it holds for NaN.
	NotLe
)

// Commutes reports whether the operator gives the same for integers in either order.
func (o Operator) Commutes() bool { return o == Add || o == Mul || o == And || o == Or || o == Xor }

type traits uint16

const (
	writesA traits = 1 << iota
	readsA
	readsB
	readsC
	readsArguments // The C registers from B up.
	readsParameters
	immediate // Its last operand is a constant.
	mayThrow
	endsBlock
	conditional
	invoke
	static

	unary    = writesA | readsB
	binaryOp = unary | readsC
	call     = writesA | readsArguments | mayThrow
)

type properties struct {
	name     string
	family   Family
	traits   traits // A move has none: see [Insn.Moves].
	operator Operator
	operands cf.Kind
}

func (op Op) has(t traits) bool { return ops[op].traits&t != 0 }

// String returns the name of the op's constant.
func (op Op) String() string { return ops[op].name }

// Family returns the family that op belongs to.
func (op Op) Family() Family { return ops[op].family }

// Operator returns what an arithmetic op computes, or a conditional branch tests.
func (op Op) Operator() Operator { return ops[op].operator }

// OperandKind returns the type that an arithmetic op, a conversion or a comparison reads. A
// reference is compared as an Int.
func (op Op) OperandKind() cf.Kind { return ops[op].operands }

// IsMove reports whether op copies registers.
func (op Op) IsMove() bool { return ops[op].family == MoveOps }

// IsSymbolic reports whether op names a constant that the interpreter has yet to resolve.
func (op Op) IsSymbolic() bool { return ops[op].family == SymbolicOps }

// IsInvoke reports whether op is a symbolic call.
func (op Op) IsInvoke() bool { return op.has(invoke) }

// IsStatic reports whether op accesses a static field.
func (op Op) IsStatic() bool { return op.has(static) }

// Stores reports whether op writes register A to a field or an element.
func (op Op) Stores() bool { return op.has(readsA) }

// HasImmediate reports whether the last operand of op is a constant.
func (op Op) HasImmediate() bool { return op.has(immediate) }

// IsConditional reports whether op is a conditional branch.
func (op Op) IsConditional() bool { return op.has(conditional) }

// IsBranch reports whether op is a conditional branch or a Goto, and so has a [Body.Target].
func (op Op) IsBranch() bool { return ops[op].family == BranchOps }

// FallsThrough reports whether the next instruction may run after op, other than by a branch.
func (op Op) FallsThrough() bool { return !op.has(endsBlock) }

// MayThrow reports whether op can complete abruptly.
func (op Op) MayThrow() bool { return op.has(mayThrow) }

// Negated returns the conditional branch that is taken exactly when op is not.
func (op Op) Negated() Op { return IfEq + ((op - IfEq) ^ 1) }

var ops = [opCount]properties{
	Move:              {name: "Move", family: MoveOps},
	Move2:             {name: "Move2", family: MoveOps},
	Move3:             {name: "Move3", family: MoveOps},
	Const:             {name: "Const", family: OtherOps, traits: writesA | immediate},
	AddI:              {name: "AddI", family: IntegerOps, traits: binaryOp, operator: Add, operands: cf.Int},
	SubI:              {name: "SubI", family: IntegerOps, traits: binaryOp, operator: Sub, operands: cf.Int},
	MulI:              {name: "MulI", family: IntegerOps, traits: binaryOp, operator: Mul, operands: cf.Int},
	DivI:              {name: "DivI", family: IntegerOps, traits: binaryOp | mayThrow, operator: Div, operands: cf.Int},
	RemI:              {name: "RemI", family: IntegerOps, traits: binaryOp | mayThrow, operator: Rem, operands: cf.Int},
	AndI:              {name: "AndI", family: IntegerOps, traits: binaryOp, operator: And, operands: cf.Int},
	OrI:               {name: "OrI", family: IntegerOps, traits: binaryOp, operator: Or, operands: cf.Int},
	XorI:              {name: "XorI", family: IntegerOps, traits: binaryOp, operator: Xor, operands: cf.Int},
	ShlI:              {name: "ShlI", family: IntegerOps, traits: binaryOp, operator: Shl, operands: cf.Int},
	ShrI:              {name: "ShrI", family: IntegerOps, traits: binaryOp, operator: Shr, operands: cf.Int},
	UshrI:             {name: "UshrI", family: IntegerOps, traits: binaryOp, operator: Ushr, operands: cf.Int},
	NegI:              {name: "NegI", family: IntegerOps, traits: unary, operator: Neg, operands: cf.Int},
	AddIK:             {name: "AddIK", family: IntegerOps, traits: unary | immediate, operator: Add, operands: cf.Int},
	MulIK:             {name: "MulIK", family: IntegerOps, traits: unary | immediate, operator: Mul, operands: cf.Int},
	DivIK:             {name: "DivIK", family: IntegerOps, traits: unary | immediate, operator: Div, operands: cf.Int},
	RemIK:             {name: "RemIK", family: IntegerOps, traits: unary | immediate, operator: Rem, operands: cf.Int},
	AndIK:             {name: "AndIK", family: IntegerOps, traits: unary | immediate, operator: And, operands: cf.Int},
	OrIK:              {name: "OrIK", family: IntegerOps, traits: unary | immediate, operator: Or, operands: cf.Int},
	XorIK:             {name: "XorIK", family: IntegerOps, traits: unary | immediate, operator: Xor, operands: cf.Int},
	ShlIK:             {name: "ShlIK", family: IntegerOps, traits: unary | immediate, operator: Shl, operands: cf.Int},
	ShrIK:             {name: "ShrIK", family: IntegerOps, traits: unary | immediate, operator: Shr, operands: cf.Int},
	UshrIK:            {name: "UshrIK", family: IntegerOps, traits: unary | immediate, operator: Ushr, operands: cf.Int},
	AddL:              {name: "AddL", family: IntegerOps, traits: binaryOp, operator: Add, operands: cf.Long},
	SubL:              {name: "SubL", family: IntegerOps, traits: binaryOp, operator: Sub, operands: cf.Long},
	MulL:              {name: "MulL", family: IntegerOps, traits: binaryOp, operator: Mul, operands: cf.Long},
	DivL:              {name: "DivL", family: IntegerOps, traits: binaryOp | mayThrow, operator: Div, operands: cf.Long},
	RemL:              {name: "RemL", family: IntegerOps, traits: binaryOp | mayThrow, operator: Rem, operands: cf.Long},
	AndL:              {name: "AndL", family: IntegerOps, traits: binaryOp, operator: And, operands: cf.Long},
	OrL:               {name: "OrL", family: IntegerOps, traits: binaryOp, operator: Or, operands: cf.Long},
	XorL:              {name: "XorL", family: IntegerOps, traits: binaryOp, operator: Xor, operands: cf.Long},
	ShlL:              {name: "ShlL", family: IntegerOps, traits: binaryOp, operator: Shl, operands: cf.Long},
	ShrL:              {name: "ShrL", family: IntegerOps, traits: binaryOp, operator: Shr, operands: cf.Long},
	UshrL:             {name: "UshrL", family: IntegerOps, traits: binaryOp, operator: Ushr, operands: cf.Long},
	NegL:              {name: "NegL", family: IntegerOps, traits: unary, operator: Neg, operands: cf.Long},
	AddLK:             {name: "AddLK", family: IntegerOps, traits: unary | immediate, operator: Add, operands: cf.Long},
	MulLK:             {name: "MulLK", family: IntegerOps, traits: unary | immediate, operator: Mul, operands: cf.Long},
	AndLK:             {name: "AndLK", family: IntegerOps, traits: unary | immediate, operator: And, operands: cf.Long},
	OrLK:              {name: "OrLK", family: IntegerOps, traits: unary | immediate, operator: Or, operands: cf.Long},
	XorLK:             {name: "XorLK", family: IntegerOps, traits: unary | immediate, operator: Xor, operands: cf.Long},
	ShlLK:             {name: "ShlLK", family: IntegerOps, traits: unary | immediate, operator: Shl, operands: cf.Long},
	ShrLK:             {name: "ShrLK", family: IntegerOps, traits: unary | immediate, operator: Shr, operands: cf.Long},
	UshrLK:            {name: "UshrLK", family: IntegerOps, traits: unary | immediate, operator: Ushr, operands: cf.Long},
	AddF:              {name: "AddF", family: FloatOps, traits: binaryOp, operator: Add, operands: cf.Float},
	SubF:              {name: "SubF", family: FloatOps, traits: binaryOp, operator: Sub, operands: cf.Float},
	MulF:              {name: "MulF", family: FloatOps, traits: binaryOp, operator: Mul, operands: cf.Float},
	DivF:              {name: "DivF", family: FloatOps, traits: binaryOp, operator: Div, operands: cf.Float},
	RemF:              {name: "RemF", family: FloatOps, traits: binaryOp, operator: Rem, operands: cf.Float},
	NegF:              {name: "NegF", family: FloatOps, traits: unary, operator: Neg, operands: cf.Float},
	AddD:              {name: "AddD", family: FloatOps, traits: binaryOp, operator: Add, operands: cf.Double},
	SubD:              {name: "SubD", family: FloatOps, traits: binaryOp, operator: Sub, operands: cf.Double},
	MulD:              {name: "MulD", family: FloatOps, traits: binaryOp, operator: Mul, operands: cf.Double},
	DivD:              {name: "DivD", family: FloatOps, traits: binaryOp, operator: Div, operands: cf.Double},
	RemD:              {name: "RemD", family: FloatOps, traits: binaryOp, operator: Rem, operands: cf.Double},
	NegD:              {name: "NegD", family: FloatOps, traits: unary, operator: Neg, operands: cf.Double},
	I2L:               {name: "I2L", family: ConversionOps, traits: unary, operands: cf.Int},
	I2F:               {name: "I2F", family: ConversionOps, traits: unary, operands: cf.Int},
	I2D:               {name: "I2D", family: ConversionOps, traits: unary, operands: cf.Int},
	L2I:               {name: "L2I", family: ConversionOps, traits: unary, operands: cf.Long},
	L2F:               {name: "L2F", family: ConversionOps, traits: unary, operands: cf.Long},
	L2D:               {name: "L2D", family: ConversionOps, traits: unary, operands: cf.Long},
	F2I:               {name: "F2I", family: ConversionOps, traits: unary, operands: cf.Float},
	F2L:               {name: "F2L", family: ConversionOps, traits: unary, operands: cf.Float},
	F2D:               {name: "F2D", family: ConversionOps, traits: unary, operands: cf.Float},
	D2I:               {name: "D2I", family: ConversionOps, traits: unary, operands: cf.Double},
	D2L:               {name: "D2L", family: ConversionOps, traits: unary, operands: cf.Double},
	D2F:               {name: "D2F", family: ConversionOps, traits: unary, operands: cf.Double},
	I2B:               {name: "I2B", family: ConversionOps, traits: unary, operands: cf.Int},
	I2C:               {name: "I2C", family: ConversionOps, traits: unary, operands: cf.Int},
	I2S:               {name: "I2S", family: ConversionOps, traits: unary, operands: cf.Int},
	CmpL:              {name: "CmpL", family: ComparisonOps, traits: binaryOp, operands: cf.Long},
	CmpFL:             {name: "CmpFL", family: ComparisonOps, traits: binaryOp, operands: cf.Float},
	CmpFG:             {name: "CmpFG", family: ComparisonOps, traits: binaryOp, operands: cf.Float},
	CmpDL:             {name: "CmpDL", family: ComparisonOps, traits: binaryOp, operands: cf.Double},
	CmpDG:             {name: "CmpDG", family: ComparisonOps, traits: binaryOp, operands: cf.Double},
	IfEq:              {name: "IfEq", family: BranchOps, traits: readsB | readsC | conditional, operator: Eq, operands: cf.Int},
	IfNe:              {name: "IfNe", family: BranchOps, traits: readsB | readsC | conditional, operator: Ne, operands: cf.Int},
	IfLt:              {name: "IfLt", family: BranchOps, traits: readsB | readsC | conditional, operator: Lt, operands: cf.Int},
	IfGe:              {name: "IfGe", family: BranchOps, traits: readsB | readsC | conditional, operator: Ge, operands: cf.Int},
	IfEqK:             {name: "IfEqK", family: BranchOps, traits: readsB | immediate | conditional, operator: Eq, operands: cf.Int},
	IfNeK:             {name: "IfNeK", family: BranchOps, traits: readsB | immediate | conditional, operator: Ne, operands: cf.Int},
	IfLtK:             {name: "IfLtK", family: BranchOps, traits: readsB | immediate | conditional, operator: Lt, operands: cf.Int},
	IfGeK:             {name: "IfGeK", family: BranchOps, traits: readsB | immediate | conditional, operator: Ge, operands: cf.Int},
	IfEqL:             {name: "IfEqL", family: BranchOps, traits: readsB | readsC | conditional, operator: Eq, operands: cf.Long},
	IfNeL:             {name: "IfNeL", family: BranchOps, traits: readsB | readsC | conditional, operator: Ne, operands: cf.Long},
	IfLtL:             {name: "IfLtL", family: BranchOps, traits: readsB | readsC | conditional, operator: Lt, operands: cf.Long},
	IfGeL:             {name: "IfGeL", family: BranchOps, traits: readsB | readsC | conditional, operator: Ge, operands: cf.Long},
	IfLtD:             {name: "IfLtD", family: BranchOps, traits: readsB | readsC | conditional, operator: Lt, operands: cf.Double},
	IfNotLtD:          {name: "IfNotLtD", family: BranchOps, traits: readsB | readsC | conditional, operator: NotLt, operands: cf.Double},
	IfLeD:             {name: "IfLeD", family: BranchOps, traits: readsB | readsC | conditional, operator: Le, operands: cf.Double},
	IfNotLeD:          {name: "IfNotLeD", family: BranchOps, traits: readsB | readsC | conditional, operator: NotLe, operands: cf.Double},
	Goto:              {name: "Goto", family: BranchOps, traits: endsBlock},
	TableSwitch:       {name: "TableSwitch", family: SwitchOps, traits: readsB | endsBlock},
	LookupSwitch:      {name: "LookupSwitch", family: SwitchOps, traits: readsB},
	LoadB:             {name: "LoadB", family: ArrayOps, traits: binaryOp | mayThrow},
	LoadC:             {name: "LoadC", family: ArrayOps, traits: binaryOp | mayThrow},
	LoadS:             {name: "LoadS", family: ArrayOps, traits: binaryOp | mayThrow},
	LoadI:             {name: "LoadI", family: ArrayOps, traits: binaryOp | mayThrow},
	LoadL:             {name: "LoadL", family: ArrayOps, traits: binaryOp | mayThrow},
	StoreB:            {name: "StoreB", family: ArrayOps, traits: readsA | readsB | readsC | mayThrow},
	StoreS:            {name: "StoreS", family: ArrayOps, traits: readsA | readsB | readsC | mayThrow},
	StoreI:            {name: "StoreI", family: ArrayOps, traits: readsA | readsB | readsC | mayThrow},
	StoreL:            {name: "StoreL", family: ArrayOps, traits: readsA | readsB | readsC | mayThrow},
	StoreRef:          {name: "StoreRef", family: ArrayOps, traits: readsA | readsB | readsC | mayThrow},
	Length:            {name: "Length", family: ArrayOps, traits: unary | mayThrow},
	Return:            {name: "Return", family: ReturnOps, traits: readsB | endsBlock},
	ReturnConst:       {name: "ReturnConst", family: ReturnOps, traits: immediate | endsBlock},
	ReturnVoid:        {name: "ReturnVoid", family: ReturnOps, traits: endsBlock},
	Throw:             {name: "Throw", family: OtherOps, traits: readsB | mayThrow | endsBlock},
	MonitorEnter:      {name: "MonitorEnter", family: MonitorOps, traits: readsB | mayThrow},
	MonitorExit:       {name: "MonitorExit", family: MonitorOps, traits: readsB | mayThrow},
	Native:            {name: "Native", family: OtherOps, traits: writesA | readsParameters | mayThrow},
	Hook:              {name: "Hook", family: OtherOps, traits: readsParameters | mayThrow},
	Probe:             {name: "Probe", family: OtherOps, traits: mayThrow},
	Break:             {name: "Break", family: OtherOps, traits: mayThrow},
	Ldc:               {name: "Ldc", family: SymbolicOps, traits: writesA | mayThrow},
	GetField:          {name: "GetField", family: SymbolicOps, traits: unary | mayThrow},
	PutField:          {name: "PutField", family: SymbolicOps, traits: readsA | readsB | mayThrow},
	GetStatic:         {name: "GetStatic", family: SymbolicOps, traits: writesA | static | mayThrow},
	PutStatic:         {name: "PutStatic", family: SymbolicOps, traits: readsA | static | mayThrow},
	New:               {name: "New", family: SymbolicOps, traits: writesA | mayThrow},
	NewArray:          {name: "NewArray", family: SymbolicOps, traits: unary | mayThrow},
	MultiNewArray:     {name: "MultiNewArray", family: SymbolicOps, traits: call},
	CheckCast:         {name: "CheckCast", family: SymbolicOps, traits: readsB | mayThrow},
	InstanceOf:        {name: "InstanceOf", family: SymbolicOps, traits: unary | mayThrow},
	InvokeVirtual:     {name: "InvokeVirtual", family: SymbolicOps, traits: call | invoke},
	InvokeSpecial:     {name: "InvokeSpecial", family: SymbolicOps, traits: call | invoke},
	InvokeStatic:      {name: "InvokeStatic", family: SymbolicOps, traits: call | invoke},
	InvokeInterface:   {name: "InvokeInterface", family: SymbolicOps, traits: call | invoke},
	InvokeDynamic:     {name: "InvokeDynamic", family: SymbolicOps, traits: call | invoke},
	GetB:              {name: "GetB", family: FieldOps, traits: unary | mayThrow},
	GetC:              {name: "GetC", family: FieldOps, traits: unary | mayThrow},
	GetS:              {name: "GetS", family: FieldOps, traits: unary | mayThrow},
	GetI:              {name: "GetI", family: FieldOps, traits: unary | mayThrow},
	GetL:              {name: "GetL", family: FieldOps, traits: unary | mayThrow},
	GetVolatile:       {name: "GetVolatile", family: FieldOps, traits: unary | mayThrow},
	PutZ:              {name: "PutZ", family: FieldOps, traits: readsA | readsB | mayThrow},
	PutB:              {name: "PutB", family: FieldOps, traits: readsA | readsB | mayThrow},
	PutS:              {name: "PutS", family: FieldOps, traits: readsA | readsB | mayThrow},
	PutI:              {name: "PutI", family: FieldOps, traits: readsA | readsB | mayThrow},
	PutL:              {name: "PutL", family: FieldOps, traits: readsA | readsB | mayThrow},
	PutRef:            {name: "PutRef", family: FieldOps, traits: readsA | readsB | mayThrow},
	PutVolatile:       {name: "PutVolatile", family: FieldOps, traits: readsA | readsB | mayThrow},
	GetStaticB:        {name: "GetStaticB", family: FieldOps, traits: writesA | static},
	GetStaticI:        {name: "GetStaticI", family: FieldOps, traits: writesA | static},
	GetStaticL:        {name: "GetStaticL", family: FieldOps, traits: writesA | static},
	GetStaticVolatile: {name: "GetStaticVolatile", family: FieldOps, traits: writesA | static},
	PutStaticI:        {name: "PutStaticI", family: FieldOps, traits: readsA | static},
	PutStaticL:        {name: "PutStaticL", family: FieldOps, traits: readsA | static},
	PutStaticRef:      {name: "PutStaticRef", family: FieldOps, traits: readsA | static},
	PutStaticVolatile: {name: "PutStaticVolatile", family: FieldOps, traits: readsA | static},
	Alloc:             {name: "Alloc", family: AllocationOps, traits: writesA | mayThrow},
	AllocArray:        {name: "AllocArray", family: AllocationOps, traits: unary | mayThrow},
	Cast:              {name: "Cast", family: TypeTestOps, traits: readsB | mayThrow},
	Instance:          {name: "Instance", family: TypeTestOps, traits: unary},
	Call:              {name: "Call", family: CallOps, traits: call},
	CallNonNull:       {name: "CallNonNull", family: CallOps, traits: call},
	CallVirtual:       {name: "CallVirtual", family: CallOps, traits: call},
	CallSite:          {name: "CallSite", family: CallOps, traits: call},
	CallHandle:        {name: "CallHandle", family: CallOps, traits: call},
	CallMember:        {name: "CallMember", family: CallOps, traits: call},
	Intrinsic:         {name: "Intrinsic", family: OtherOps, traits: call},
	Exit:              {name: "Exit", family: OtherOps, traits: endsBlock},
}
