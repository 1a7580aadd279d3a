package ssa

import (
	"math"

	"gojava/internal/class"
	"gojava/internal/classfile"
)

// Facts are what is known of a reference wherever it can be used.
type Facts struct {
	Class   *class.Class // It is null or an instance of this, unless this is nil.
	Exact   bool         // And of no subclass.
	NonNull bool
	Stable  bool // It is a constant array whose elements, once set, do not change.
}

// InstanceOf returns the facts of a reference that has passed a cast.
func InstanceOf(c *class.Class) Facts { return Facts{Class: c, Exact: IsLeaf(c)} }

// Exactly returns the facts of an object whose class is known.
func Exactly(c *class.Class) Facts { return Facts{Class: c, Exact: true, NonNull: true} }

// IsLeaf reports whether a class can have no subtype but itself.
func IsLeaf(c *class.Class) bool { return c.Element().Flags.Has(classfile.Final) }

// And returns what is known if both hold. Of two classes that are unrelated it keeps the other's, unless that is an interface.
func (f Facts) And(other Facts) Facts {
	f.NonNull, f.Stable = f.NonNull || other.NonNull, f.Stable || other.Stable
	switch {
	case other.Class == nil, f.Exact:
	case other.Exact, f.Class == nil, !f.Class.IsSubtypeOf(other.Class) && (f.Class.IsInterface() || !other.Class.IsInterface()):
		f.Class, f.Exact = other.Class, other.Exact
	}
	return f
}

// Common returns what is known of all of some references.
func Common(values ...*Value) Facts {
	common, first := Facts{NonNull: true}, true
	for _, v := range values {
		f := v.Facts
		common.NonNull = common.NonNull && f.NonNull
		switch {
		case v.Is(0):
		case first:
			common.Class, common.Exact, first = f.Class, f.Exact, false
		case f.Class == common.Class:
			common.Exact = common.Exact && f.Exact
		default:
			common.Class, common.Exact = commonSupertype(common.Class, f.Class), false
		}
	}
	return common
}

func commonSupertype(a, b *class.Class) *class.Class {
	if a == nil || b == nil {
		return nil
	}
	if a.IsSubtypeOf(b) {
		return b
	}
	for ; a != nil && a.Super != nil; a = a.Super {
		if b.IsSubtypeOf(a) {
			return a
		}
	}
	return nil
}

// isInstance says whether an object that has the facts is an instance of a class, if they tell.
func (f Facts) isInstance(c *class.Class) (is, known bool) {
	switch {
	case c.Super == nil && !c.IsPrimitive():
		return true, true
	case f.Class == nil:
		return false, false
	case f.Class.IsSubtypeOf(c):
		return true, true
	}
	areClasses := !f.Class.Element().IsInterface() && !c.Element().IsInterface()
	return false, f.Exact || areClasses && !c.IsSubtypeOf(f.Class)
}

// Range returns bounds of an int or a long, from the few instructions that compute it.
func Range(v *Value) (low, high int64) { return rangeOf(v, 4) }

// RangeOfKind returns the bounds of a kind of integer.
func RangeOfKind(kind classfile.Kind) (low, high int64) {
	switch kind {
	case classfile.Boolean, classfile.Byte: // Unsafe may put any byte in a boolean.
		return math.MinInt8, math.MaxInt8
	case classfile.Char:
		return 0, math.MaxUint16
	case classfile.Short:
		return math.MinInt16, math.MaxInt16
	case classfile.Long:
		return math.MinInt64, math.MaxInt64
	}
	return math.MinInt32, math.MaxInt32
}

func rangeOfType(t Type) (low, high int64) {
	if t == Long {
		return RangeOfKind(classfile.Long)
	}
	return RangeOfKind(classfile.Int)
}

func rangeOf(v *Value, depth int) (low, high int64) {
	v = v.Base()
	switch op := v.Op; {
	case op == Const:
		return v.Aux, v.Aux
	case op.IsCondition(), op == RawSwap:
		return 0, 1
	case op == Length:
		return 0, math.MaxInt32
	case op == ThreeWay:
		return -1, 1
	case op == LeadingZeros, op == TrailingZeros, op == BitCount:
		return 0, 64
	case op == LoadField, op == LoadElement, op == RawLoad, op == Narrow:
		return RangeOfKind(v.Kind)
	case depth == 0:
	case op == Convert && v.Type == Long && v.Args[0].Current().Type == Int:
		return rangeOf(v.Args[0], depth-1)
	case op == Select:
		low, high = rangeOf(v.Args[1], depth-1)
		otherLow, otherHigh := rangeOf(v.Args[2], depth-1)
		return min(low, otherLow), max(high, otherHigh)
	case op >= Add && op <= Max:
		return rangeOfBinary(v, depth-1)
	}
	return rangeOfType(v.Type)
}

func rangeOfBinary(v *Value, depth int) (low, high int64) {
	least, most := rangeOfType(v.Type)
	a, b := rangeOf(v.Args[0], depth)
	c, d := rangeOf(v.Args[1], depth)
	areSmall := min(a, c) >= math.MinInt32 && max(b, d) <= math.MaxInt32
	low, high = least, most
	switch by := shiftCount(v.Type, c); {
	case v.Op == Add && areSmall:
		low, high = a+c, b+d
	case v.Op == Sub && areSmall:
		low, high = a-d, b-c
	case v.Op == Mul && areSmall && a >= 0 && c >= 0:
		low, high = a*c, b*d
	case v.Op == And && a >= 0 && c >= 0:
		low, high = 0, min(b, d)
	case v.Op == And && (a >= 0 || c >= 0):
		low, high = 0, d
		if a >= 0 {
			high = b
		}
	case (v.Op == Or || v.Op == Xor) && areSmall && a >= 0 && c >= 0:
		low, high = 0, min(b+d, most)
	case v.Op == Shl && c == d && areSmall && by < 32:
		low, high = a<<by, b<<by
	case v.Op == Shr && c == d, v.Op == Ushr && c == d && a >= 0:
		low, high = a>>by, b>>by
	case v.Op == Ushr && c == d && by > 0:
		low, high = 0, most>>(by-1)
	case v.Op == Rem && c > 0:
		low, high = max(min(a, 0), 1-d), d-1
	case v.Op == Div && c > 0:
		low, high = min(a, 0)/c, max(b, 0)/c
	case v.Op == Min:
		low, high = min(a, c), min(b, d)
	case v.Op == Max:
		low, high = max(a, c), max(b, d)
	}
	if low < least || high > most {
		return least, most
	}
	return low, high
}

func shiftCount(t Type, by int64) uint {
	if t == Long {
		return uint(by & 63)
	}
	return uint(by & 31)
}
