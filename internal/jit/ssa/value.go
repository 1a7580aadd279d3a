package ssa

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
)

// A Type is the sort of value that a register holds.
type Type uint8

// The types.
const (
	Void Type = iota
	Int
	Long
	Float
	Double
	Ref
)

// TypeOf returns the type that a field, element or parameter is loaded as.
func TypeOf(kind classfile.Kind) Type {
	switch kind {
	case classfile.Void:
		return Void
	case classfile.Long:
		return Long
	case classfile.Float:
		return Float
	case classfile.Double:
		return Double
	case classfile.Reference:
		return Ref
	}
	return Int
}

func (t Type) String() string { return [...]string{"void", "int", "long", "float", "double", "ref"}[t] }

// IsInteger reports whether t is Int or Long.
func (t Type) IsInteger() bool { return t == Int || t == Long }

// IsFloating reports whether t is Float or Double.
func (t Type) IsFloating() bool { return t == Float || t == Double }

// IsWide reports whether t has 64 bits.
func (t Type) IsWide() bool { return t == Long || t == Double }

// An ID numbers the values of a Func from 0, so that tables can be slices.
type ID int32

// A Value is an instruction and its result. Its [Op] says which fields it uses.
type Value struct {
	ID   ID
	Op   Op
	Type Type
	Kind classfile.Kind

	// Ordered marks a volatile access. A load then acquires, and a store is followed by a full fence.
	Ordered bool

	Negated     bool             // Of a Guard.
	Reason      frame.TrapReason // Of a Guard or Deoptimize.
	Lowered                      // Zero until [Func.Lower].
	Probability float32

	Facts  Facts
	Args   []*Value
	Aux    int64
	Class  *class.Class
	Field  *class.Field
	Code   *class.Code
	Cases  *Cases
	Kernel *Kernel
	Met    *[3]*class.Class // Of IsInstance: the commonest classes that it has been given, if they are known.
	State  *State
	Block  *Block // Nil for Const and Virtual.

	replacement *Value
	room        [2]*Value // For Args.
}

// Cases say where a Switch goes: for Keys[i] to the successor Targets[i], and for any other key to the first.
// The keys ascend.
type Cases struct {
	Keys    []int32
	Targets []int
}

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == Const }

// Is reports whether v is the constant with some bits.
func (v *Value) Is(bits int64) bool { return v.Op == Const && v.Aux == bits }

// Object returns what a constant reference refers to.
func (v *Value) Object() heap.Ref { return heap.Ref(v.Aux) }

// Base returns the value that v is a copy of, through any Pis, or else v. Two values are the same at run time if their bases are.
func (v *Value) Base() *Value {
	for v = v.Current(); v.Op == Pi; {
		v = v.Args[0].Current()
	}
	return v
}

// ReplaceWith removes v, and has its uses become uses of another value, at the next [Func.Resolve].
func (v *Value) ReplaceWith(other *Value) { v.Op, v.replacement = Invalid, other }

// Remove removes a value that has no uses, or a Guard that always holds. A Pi of that stays in its block.
func (v *Value) Remove() { v.Op = Invalid }

// Current returns what v has been replaced with, or else v.
func (v *Value) Current() *Value {
	for v.replacement != nil {
		v = v.replacement
	}
	return v
}

// ResolveArgs is [Func.Resolve] for the arguments of one value.
func (v *Value) ResolveArgs() {
	for i, arg := range v.Args {
		if arg.replacement != nil {
			v.Args[i] = arg.Current()
		}
	}
	if v.Op == Pi && len(v.Args) == 2 && v.Args[1].Op != Guard {
		v.Args = v.Args[:1]
	}
}

// Become makes v another instruction with the same result.
func (v *Value) Become(op Op, args ...*Value) {
	var room [2]*Value
	if len(args) > len(room) {
		v.Op, v.Args = op, append([]*Value(nil), args...)
		return
	}
	copy(room[:], args)
	v.Op, v.room = op, room
	v.Args = v.room[:len(args)]
}

// IsRemovable reports whether v need not run if its result is unused.
func (v *Value) IsRemovable() bool {
	if v.Op == NewArray { // A long one may exhaust the heap, and programs count on that.
		_, longest := Range(v.Args[0])
		return longest <= 1<<16
	}
	return ops[v.Op].traits&removable != 0 && !v.Ordered && (v.Op != RawLoad || v.State == nil)
}

// HasSideEffect reports whether running v twice differs from running it once, garbage aside.
func (v *Value) HasSideEffect() bool {
	switch v.Op {
	case Guard, LoopEntry, Checkpoint, Poll, NewArray, NewMultiArray, Jump, If, Switch:
		return false
	}
	return !v.IsRemovable()
}

// CanRestart reports whether the interpreter could go on from v's State in place of running v. That of a call
// is the frames during it, and that of a branch's guard is true only if the guard fails.
func (v *Value) CanRestart() bool {
	switch v.Op {
	case Guard:
		return v.Reason != frame.UnexpectedBranch
	case Checkpoint, LoopEntry, Poll, New, NewArray, NewMultiArray, Box, Lock, Unlock, Dispatch, Member:
		return true
	}
	return false
}

// IsAllocation reports whether v is an object that did not exist before.
func (v *Value) IsAllocation() bool { return v.Op == New || v.Op == NewArray || v.Op == NewMultiArray }
