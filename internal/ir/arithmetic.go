package ir

import (
	"math"

	cf "gojava/internal/classfile"
)

func (t *Translator) unary(op Op, kind cf.Kind) {
	t.produce(Insn{Op: op, B: t.popReg()}, kind)
}

func (t *Translator) binary(op Op, kind cf.Kind) {
	right := t.popReg()
	t.produce(Insn{Op: op, B: t.popReg(), C: right}, kind)
}

// arithmetic translates the opcodes from iadd to lxor.
func (t *Translator) arithmetic(opcode cf.Opcode) {
	var op Op
	var kind cf.Kind
	n := opcode - cf.OpIadd
	if opcode <= cf.OpDneg {
		kind, op = kindAt(n%4), [...]Op{
			AddI, AddL, AddF, AddD, SubI, SubL, SubF, SubD, MulI, MulL, MulF, MulD,
			DivI, DivL, DivF, DivD, RemI, RemL, RemF, RemD, NegI, NegL, NegF, NegD,
		}[n]
	} else {
		n = opcode - cf.OpIshl
		kind, op = kindAt(n%2), [...]Op{ShlI, ShlL, ShrI, ShrL, UshrI, UshrL, AndI, AndL, OrI, OrL, XorI, XorL}[n]
	}
	if op.Operator() == Neg {
		t.unary(op, kind)
		return
	}
	left, right := t.stack[len(t.stack)-2], t.stack[len(t.stack)-1]
	if left.constant && !right.constant && op.Operator().Commutes() {
		left, right = right, left
	}
	if in, ok := withConstant(op, right.bits); ok && right.constant && !left.constant {
		in.B, t.stack = left.reg, t.stack[:len(t.stack)-2]
		t.produce(in, kind)
		return
	}
	t.binary(op, kind)
}

// withConstant returns the form of op whose second operand is k, if there is one.
func withConstant(op Op, k int64) (Insn, bool) {
	operator, wide := op.Operator(), op.OperandKind() == cf.Long
	switch operator {
	case Sub:
		operator, k = Add, -k
	case Div, Rem:
		if k == 0 || k == -1 {
			return Insn{}, false
		}
	case Shl, Shr, Ushr:
		k &= 63
		if !wide {
			k &= 31
		}
	}
	forms := [Neg]Op{Add: AddIK, Mul: MulIK, Div: DivIK, Rem: RemIK, And: AndIK, Or: OrIK, Xor: XorIK, Shl: ShlIK, Shr: ShrIK, Ushr: UshrIK}
	if wide {
		forms = [Neg]Op{Add: AddLK, Mul: MulLK, And: AndLK, Or: OrLK, Xor: XorLK, Shl: ShlLK, Shr: ShrLK, Ushr: UshrLK}
	}
	return Insn{Op: forms[operator]}.WithWide(k), op.Family() == IntegerOps && forms[operator].HasImmediate()
}

// A condition is a comparison, numbered as in the opcodes from ifeq to ifle.
type condition uint8

const (
	equal condition = iota
	notEqual
	less
	greaterOrEqual
	greater
	lessOrEqual
)

func (t *Translator) conditional(op cf.Opcode, target int) {
	var c condition
	switch {
	case op >= cf.OpIfnull:
		c = condition(op - cf.OpIfnull)
		t.pushConstant(cf.Reference, 0)
	case op <= cf.OpIfle:
		c = condition(op - cf.OpIfeq)
		t.pushConstant(cf.Int, 0)
	default:
		c = condition(op-cf.OpIfIcmpeq) % 6
	}
	right := t.stack[len(t.stack)-1]
	if !right.constant || right.bits == math.MaxInt32 {
		t.compareRegisters(IfEq, c, target)
		return
	}
	k := int32(t.pop().bits)
	if c >= greater { // x > k is x >= k+1, and x <= k is x < k+1.
		c, k = greaterOrEqual-(c-greater), k+1
	}
	in := Insn{Op: IfEqK + Op(c), B: t.popReg(), Y: k}
	t.settleFrom(0)
	t.branchTo(in, target)
}

// compareRegisters branches on the top two entries with the family of ops that starts at ifEqual.
func (t *Translator) compareRegisters(ifEqual Op, c condition, target int) {
	if c >= greater {
		t.branchOnTwo(ifEqual+Op(c-2), true, target)
	} else {
		t.branchOnTwo(ifEqual+Op(c), false, target)
	}
}

func (t *Translator) branchOnTwo(op Op, swapped bool, target int) {
	right := t.popReg()
	left := t.popReg()
	if swapped {
		left, right = right, left
	}
	t.settleFrom(0)
	t.branchTo(Insn{Op: op, B: left, C: right}, target)
}

// compare translates lcmp, fcmp or dcmp, together with the branch at next where one instruction
// can do both. It returns the length of that branch if so.
func (t *Translator) compare(op cf.Opcode, next int) int {
	c := condition(t.opcode(next) - cf.OpIfeq)
	fuses := c <= lessOrEqual && t.blockAt(next) == nil
	switch {
	case fuses && op == cf.OpLcmp:
		t.compareRegisters(IfEqL, c, t.branchTarget(next))
	case fuses && c >= less && op == cf.OpDcmpg: // NaN counts as greater.
		t.branchOnTwo([...]Op{IfLtD, IfNotLtD, IfNotLeD, IfLeD}[c-less], false, t.branchTarget(next))
	case fuses && c >= less && op == cf.OpDcmpl: // NaN counts as less.
		t.branchOnTwo([...]Op{IfNotLeD, IfLeD, IfLtD, IfNotLtD}[c-less], true, t.branchTarget(next))
	default:
		t.binary(CmpL+Op(op-cf.OpLcmp), cf.Int)
		return 0
	}
	return 3
}
