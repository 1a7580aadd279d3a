package ssa

import (
	"math"
	"math/bits"

	"gojava/internal/classfile"
)

// Simplify returns an earlier value or a constant that v equals, or else v, which it may have changed to a
// cheaper or more regular instruction. It makes no new instruction. The arguments must be current.
//
// In the regular form a constant is the second argument of what commutes, and is added rather than subtracted.
func (f *Func) Simplify(v *Value) *Value {
	switch op := v.Op; {
	case op == Phi:
		return f.simplifyPhi(v)
	case op == Pi:
		return simplifyPi(v)
	case !op.IsPure():
		return v
	case op.IsCondition():
		return f.simplifyCondition(v)
	case op == Length, op == Mirror:
		return f.simplifyHeader(v)
	case op == Select:
		return simplifySelect(v)
	case op == Convert, op == Narrow, op == Bitcast:
		return f.simplifyConversion(v)
	case v.Args[0].Type.IsInteger():
		return f.simplifyInteger(v)
	case op == Div && v.Args[1].IsConst():
		f.divideByReciprocal(v)
	}
	return v
}

// simplifyPhi finds a phi whose arguments are itself and one other value.
func (f *Func) simplifyPhi(phi *Value) *Value {
	var only *Value
	for _, arg := range phi.Args {
		switch {
		case arg == phi, arg == only, arg.Base() == phi:
		case only == nil:
			only = arg
		default:
			if phi.Type == Ref {
				phi.Facts = phi.Facts.And(commonOfOthers(phi))
			}
			return phi
		}
	}
	return only
}

func commonOfOthers(phi *Value) Facts {
	others := make([]*Value, 0, 8)
	for _, arg := range phi.Args {
		if arg != phi {
			others = append(others, arg)
		}
	}
	return Common(others...)
}

func simplifyPi(pi *Value) *Value {
	x := pi.Args[0]
	if pi.Type != Ref {
		return pi
	}
	if pi.Facts = x.Facts.And(pi.Facts); pi.Facts == x.Facts && pi.Aux != Pinned {
		return x
	}
	return pi
}

func (f *Func) simplifyHeader(v *Value) *Value {
	switch object := v.Args[0].Base(); {
	case v.Op == Mirror && v.Args[0].Facts.Exact:
		return f.MirrorOf(v.Args[0].Facts.Class)
	case v.Op == Mirror:
	case object.Op == NewArray, object.Op == NewMultiArray, object.Op == Const && len(object.Args) > 0:
		return object.Args[0].Current()
	}
	return v
}

func simplifySelect(v *Value) *Value {
	switch test, yes, no := v.Args[0], v.Args[1], v.Args[2]; {
	case test.Is(0):
		return no
	case test.IsConst(), yes == no:
		return yes
	case v.Type == Int && yes.Is(1) && no.Is(0):
		return test
	case v.Type == Int && yes.Is(0) && no.Is(1):
		v.Become(Eq, test, yes)
	}
	return v
}

func (f *Func) simplifyConversion(v *Value) *Value {
	x := v.Args[0].Base()
	switch {
	case v.Op == Narrow && v.Kind == classfile.Boolean:
		v.Become(And, v.Args[0], f.Int(1))
		return f.simplifyInteger(v)
	case v.Op == Narrow && x.IsConst():
		return f.Const(Int, narrow(v.Kind, x.Aux))
	case v.Op == Narrow:
		least, most := RangeOfKind(v.Kind)
		if low, high := Range(x); low >= least && high <= most {
			return v.Args[0]
		}
	case x.IsConst() && (v.Op == Bitcast || v.Type.IsInteger() && x.Type.IsInteger()):
		return f.Const(v.Type, x.Aux)
	case x.IsConst() && v.Type == Double && x.Type == Int:
		return f.Const(Double, int64(math.Float64bits(float64(x.Aux))))
	case x.Op == v.Op && x.Args[0].Current().Type == v.Type && (v.Op == Bitcast || v.Type == Int && x.Type == Long):
		return x.Args[0].Current()
	}
	return v
}

func narrow(kind classfile.Kind, k int64) int64 {
	switch kind {
	case classfile.Byte:
		return int64(int8(k))
	case classfile.Char:
		return int64(uint16(k))
	}
	return int64(int16(k))
}

// divideByReciprocal multiplies instead if the divisor is a power of two, which is exact.
func (f *Func) divideByReciprocal(v *Value) {
	divisor := math.Float64frombits(uint64(v.Args[1].Aux))
	if v.Type == Float {
		divisor = float64(math.Float32frombits(uint32(v.Args[1].Aux)))
	}
	if fraction, exponent := math.Frexp(divisor); fraction != 0.5 || exponent < -100 || exponent > 100 {
		return
	}
	reciprocal := int64(math.Float64bits(1 / divisor))
	if v.Type == Float {
		reciprocal = int64(math.Float32bits(float32(1 / divisor)))
	}
	v.Become(Mul, v.Args[0], f.Const(v.Type, reciprocal))
}

func (f *Func) simplifyInteger(v *Value) *Value {
	x := v.Args[0].Base()
	if len(v.Args) == 1 {
		if x.IsConst() {
			return f.Const(v.Type, foldUnary(v.Op, x.Type, x.Aux))
		}
		if low, _ := Range(x); v.Op == Abs && low >= 0 {
			return v.Args[0]
		}
		return v
	}
	y := v.Args[1].Base()
	if v.Op.Commutes() && x.IsConst() {
		x, y = y, x
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	switch {
	case v.Op == MulHigh, y.Is(0) && (v.Op == Div || v.Op == Rem):
	case x.IsConst() && y.IsConst():
		return f.Const(v.Type, foldBinary(v.Op, x.Type, x.Aux, y.Aux))
	case y.IsConst():
		v.Args[1] = y
		return f.simplifyWithConstant(v, x, y.Aux)
	case x == y && (v.Op == Sub || v.Op == Xor || v.Op == ThreeWay):
		return f.Const(v.Type, 0)
	case x == y && (v.Op == And || v.Op == Or || v.Op == Min || v.Op == Max):
		return v.Args[0]
	case v.Op == Sub && x.Op == Add && x.Args[0].Base() == y:
		return x.Args[1].Current()
	case v.Op == Sub && x.Op == Add && x.Args[1].Base() == y:
		return x.Args[0].Current()
	case v.Op == Or, v.Op == Xor:
		if !f.findRotation(v, x, y) {
			f.findRotation(v, y, x)
		}
	}
	return v
}

// findRotation turns x<<k | x>>>(width-k) into a rotation.
func (f *Func) findRotation(v, left, right *Value) bool {
	if left.Op != Shl || right.Op != Ushr || left.Args[0].Base() != right.Args[0].Base() {
		return false
	}
	by, back := left.Args[1].Base(), right.Args[1].Base()
	if !by.IsConst() || !back.IsConst() || shiftCount(v.Type, by.Aux) == 0 || shiftCount(v.Type, by.Aux+back.Aux) != 0 {
		return false
	}
	v.Become(RotateLeft, left.Args[0].Current(), by)
	return true
}

func (f *Func) simplifyWithConstant(v, x *Value, k int64) *Value {
	with := func(op Op, operand *Value, k int64) *Value {
		t := v.Type
		if op >= Shl && op <= RotateLeft {
			t = Int
		}
		v.Become(op, operand.Current(), f.Const(t, k))
		return f.simplifyInteger(v)
	}
	op, isPower := v.Op, k > 0 && k&(k-1) == 0
	if x.Op == op && x.Args[1].Current().IsConst() && (op == Add || op == Mul || op == And || op == Or || op == Xor) {
		return with(op, x.Args[0], foldBinary(op, v.Type, x.Args[1].Current().Aux, k))
	}
	switch op {
	case Sub:
		return with(Add, v.Args[0], -k)
	case Add, Or, Xor:
		if k == 0 {
			return v.Args[0]
		}
	case Shl, Shr, Ushr, RotateLeft:
		if shiftCount(v.Type, k) == 0 {
			return v.Args[0]
		}
	case Mul:
		if isPower {
			return with(Shl, v.Args[0], int64(bits.TrailingZeros64(uint64(k))))
		}
		if k == 0 {
			return v.Args[1]
		}
	case And:
		if low, high := Range(x); k == -1 || low >= 0 && high <= k && k&(k+1) == 0 {
			return v.Args[0]
		}
	case Div, Rem:
		low, _ := Range(x)
		switch {
		case op == Div && isPower && (low >= 0 || k == 1):
			return with(Shr, v.Args[0], int64(bits.TrailingZeros64(uint64(k))))
		case op == Rem && isPower && (low >= 0 || k == 1):
			return with(And, v.Args[0], k-1)
		}
	}
	if low, high := Range(v); low == high {
		return f.Const(v.Type, low)
	}
	return v
}

func unsigned(t Type, k int64) uint64 {
	if t == Long {
		return uint64(k)
	}
	return uint64(uint32(k))
}

func foldUnary(op Op, t Type, k int64) int64 {
	u, unused := unsigned(t, k), 0
	if t == Int {
		unused = 32
	}
	switch op {
	case Neg:
		return -k
	case Abs:
		return max(k, -k)
	case ReverseBytes:
		return int64(bits.ReverseBytes64(u) >> unused)
	case LeadingZeros:
		return int64(bits.LeadingZeros64(u) - unused)
	case TrailingZeros:
		return int64(min(bits.TrailingZeros64(u), 64-unused))
	}
	return int64(bits.OnesCount64(u))
}

func foldBinary(op Op, t Type, a, b int64) int64 {
	by := shiftCount(t, b)
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Rem:
		return a % b
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Shl:
		return a << by
	case Shr:
		return a >> by
	case Ushr:
		return int64(unsigned(t, a) >> by)
	case RotateLeft:
		return a<<by | int64(unsigned(t, a)>>shiftCount(t, -b))
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	}
	switch { // ThreeWay.
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return 0
}
