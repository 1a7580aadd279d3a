package build

import (
	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/jit/assume"
	"gojava/internal/jit/ssa"
)

// deoptimize ends this path in the interpreter.
func (b *builder) deoptimize(reason frame.TrapReason) {
	b.emitAtState(ssa.Deoptimize, ssa.Void).Reason = reason
	b.block = nil
}

// guard leaves the current instruction to the interpreter unless a condition is as wanted. It returns nil if
// that is sure. One that is sure to fail stays a guard, so that the instruction can be built to its end.
func (b *builder) guard(condition *ssa.Value, want bool, reason frame.TrapReason) *ssa.Value {
	return b.guardAt(condition, want, reason, b.state)
}

func (b *builder) guardAt(condition *ssa.Value, want bool, reason frame.TrapReason, state func() *ssa.State) *ssa.Value {
	condition, negated := ssa.Condition(condition)
	want = want != negated
	if condition == b.f.Bool(want) {
		return nil
	}
	guard := b.block.Append(b.f.NewValue(ssa.Guard, ssa.Void, condition))
	guard.Negated, guard.Reason, guard.State = !want, reason, state()
	if object, facts := ssa.Proves(condition, want); object != nil {
		b.learn(object, facts, guard)
	}
	return guard
}

// learn returns a Pi for what has been proved of a reference, which the scope's registers then hold in its place.
// The guard is nil if the proof is the way here.
func (b *builder) learn(object *ssa.Value, facts ssa.Facts, guard *ssa.Value) *ssa.Value {
	pi := b.pi(object, guard)
	pi.Facts = facts
	proved := b.add(pi)
	for r, v := range b.registers {
		switch {
		case v == object:
			b.registers[r] = proved
		case v != nil && v.Base() == object.Base() && v.Facts.And(facts) != v.Facts:
			other := b.pi(v, guard)
			other.Facts = facts
			b.registers[r] = b.add(other)
		}
	}
	b.proved = proved
	return proved
}

func (b *builder) pi(v, guard *ssa.Value) *ssa.Value {
	if guard == nil {
		return b.f.NewValue(ssa.Pi, v.Type, v)
	}
	return b.f.NewValue(ssa.Pi, v.Type, v, guard)
}

// checked guards a condition on a reference, and returns the reference with what that proves.
func (b *builder) checked(object, condition *ssa.Value, want bool, facts ssa.Facts, reason frame.TrapReason) *ssa.Value {
	b.proved = nil
	guard := b.guard(condition, want, reason)
	switch {
	case guard == nil:
		return object
	case b.proved != nil && b.proved.Facts.And(facts) == b.proved.Facts:
		return b.proved
	}
	return b.learn(object, facts, guard)
}

func (b *builder) isNull(object *ssa.Value) *ssa.Value {
	return b.emit(ssa.Eq, ssa.Int, object, b.f.Null())
}

// nonNull leaves the instruction to the interpreter, which throws, if a reference is null.
func (b *builder) nonNull(object *ssa.Value) *ssa.Value { return b.present(object, frame.NoTrap) }

func (b *builder) present(object *ssa.Value, reason frame.TrapReason) *ssa.Value {
	if object.Facts.NonNull {
		return object
	}
	return b.checked(object, b.isNull(object), false, ssa.Facts{NonNull: true}, reason)
}

func (b *builder) classTest(op ssa.Op, object *ssa.Value, c *class.Class, ifNull int64) *ssa.Value {
	assume.Loaded(b.assume, c)
	test := b.f.NewValue(op, ssa.Int, object)
	test.Class, test.Aux = c, ifNull
	return b.add(test)
}

// exactly guards that an object, which is not null, has the class that the profile expects.
func (b *builder) exactly(object *ssa.Value, c *class.Class) *ssa.Value {
	return b.checked(object, b.classTest(ssa.IsExact, object, c, 0), true, ssa.Exactly(c), frame.UnexpectedReceiver)
}

// inBounds guards an index.
func (b *builder) inBounds(index, length *ssa.Value) *ssa.Value {
	guard := b.guard(b.emit(ssa.Below, ssa.Int, index, length), true, frame.NoTrap)
	if guard == nil {
		return index
	}
	return b.add(b.pi(index, guard))
}
