package ssa

import "gojava/internal/class"

func (f *Func) simplifyCondition(v *Value) *Value {
	switch {
	case v.Op == IsExact, v.Op == IsInstance:
		return f.simplifyTypeTest(v)
	case v.Op == CanStore:
		return f.simplifyStoreCheck(v)
	case v.Op == IsFinalizable:
		if facts := v.Args[0].Facts; facts.Exact {
			return f.Bool(facts.Class.Finalizable)
		}
		return v
	case v.Args[0].Type.IsFloating():
		return v
	}
	if v.Op == Eq && v.Args[0].Base().IsConst() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	if v.Args[0].Base() == v.Args[1].Base() {
		return f.Bool(v.Op == Eq)
	}
	if v.Args[0].Type == Ref {
		return f.simplifyIdentity(v)
	}
	return f.simplifyComparison(v)
}

func (f *Func) simplifyComparison(v *Value) *Value {
	x, y := v.Args[0].Base(), v.Args[1].Base()
	a, b := Range(x)
	c, d := Range(y)
	if v.Op == Below && (a < 0 || c < 0) {
		if x.IsConst() && y.IsConst() || y.Is(0) {
			return f.Bool(unsigned(x.Type, a) < unsigned(x.Type, c))
		}
		return v
	}
	switch {
	case b < c:
		return f.Bool(v.Op != Eq)
	case a > d, a >= d && v.Op != Eq:
		return f.Bool(false)
	case a == b && c == d:
		return f.Bool(true)
	case !y.IsConst():
	case x.Op == ThreeWay && y.Is(0) && v.Op == Eq:
		v.Become(Eq, x.Args[0].Current(), x.Args[1].Current())
	case x.Op == ThreeWay && v.Op == Lt && x.Aux >= 0: // NaN counts as greater.
		if y.Is(0) {
			v.Become(Lt, x.Args[0].Current(), x.Args[1].Current())
		} else if x.Args[0].Current().Type.IsFloating() {
			v.Become(Le, x.Args[0].Current(), x.Args[1].Current())
		}
	case x.Op.IsCondition() && v.Op == Eq && y.Is(1):
		return x
	case x.Op == Convert && x.Type == Long && x.Args[0].Current().Type == Int && v.Op != Below:
		v.Become(v.Op, x.Args[0].Current(), f.Const(Int, y.Aux)) // The ranges overlap, so it fits.
	}
	return v
}

func (f *Func) simplifyIdentity(v *Value) *Value {
	x, y := v.Args[0], v.Args[1]
	a, b := x.Base(), y.Base()
	switch {
	case a.IsConst() && b.IsConst(), b.Is(0) && x.Facts.NonNull, !MayBeSame(a, b):
		return f.Bool(false)
	case a.Op == Mirror && b.IsConst() && b.Class != nil:
		v.Class = b.Class
		v.Become(IsExact, a.Args[0].Current())
		return f.simplifyTypeTest(v)
	case (x.Facts.NonNull || y.Facts.NonNull) && x.Facts.Exact && y.Facts.Exact && x.Facts.Class != y.Facts.Class:
		return f.Bool(false)
	}
	return v
}

// MayBeSame reports whether two references might be to one object. A new one is none that was known before.
func MayBeSame(x, y *Value) bool {
	x, y = x.Base(), y.Base()
	isDistinct := func(v *Value) bool { return v.IsAllocation() || v.Op == Const || v.Op == Param }
	return x == y || !isDistinct(x) || !isDistinct(y) || !x.IsAllocation() && !y.IsAllocation() && (x.Op == Param || y.Op == Param)
}

func (f *Func) simplifyTypeTest(v *Value) *Value {
	x := v.Args[0]
	if v.Op == IsExact {
		if x.Facts.Exact || x.Facts.Class != nil && !v.Class.IsSubtypeOf(x.Facts.Class) {
			return f.Bool(x.Facts.Class == v.Class)
		}
		return v
	}
	is, known := x.Facts.isInstance(v.Class)
	switch {
	case x.Base().Is(0):
		return f.Const(Int, v.Aux)
	case known && (x.Facts.NonNull || is == (v.Aux != 0)):
		return f.Bool(is)
	case known && !is:
		v.Class, v.Aux = nil, 0
		v.Become(Eq, x, f.Null())
	case x.Facts.NonNull:
		v.Aux = 0
		if IsLeaf(v.Class) {
			v.Op = IsExact
		}
	}
	return v
}

func (f *Func) simplifyStoreCheck(v *Value) *Value {
	array, element := v.Args[0], v.Args[1]
	loaded := element.Base()
	switch {
	case loaded.Is(0), loaded.Op == LoadElement && loaded.Args[0].Base() == array.Base():
		return f.Bool(true)
	case array.Facts.Exact && array.Facts.Class.IsArray():
		v.Class, v.Aux = array.Facts.Class.Component, 1
		v.Become(IsInstance, element)
		return f.simplifyTypeTest(v)
	}
	return v
}

// Condition returns the condition that a test of v comes down to, and whether that is its opposite. So a
// branch on "c == 0" becomes one on c.
func Condition(v *Value) (condition *Value, negated bool) {
	for v.Op == Eq && v.Args[1].Current().Is(0) && v.Args[0].Base().Op.IsCondition() {
		v, negated = v.Args[0].Base(), !negated
	}
	return v, negated
}

// Proves returns the reference that the outcome of a condition tells about, and what it tells. It is nil if there is none.
func Proves(condition *Value, holds bool) (*Value, Facts) {
	instance := func(c *class.Class, nonNull bool) Facts {
		facts := InstanceOf(c)
		facts.NonNull = nonNull
		return facts
	}
	switch op := condition.Op; {
	case op == Eq && !holds && condition.Args[0].Type == Ref && condition.Args[1].Is(0):
		return condition.Args[0], Facts{NonNull: true}
	case op == IsExact && holds:
		return condition.Args[0], Exactly(condition.Class)
	case op == IsInstance && holds:
		return condition.Args[0], instance(condition.Class, condition.Aux == 0)
	}
	return nil, Facts{}
}
