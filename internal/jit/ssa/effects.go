package ssa

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/jit/assume"
)

// Effects are what some instructions may do to the memory that loads read. The zero Effects do nothing.
type Effects struct {
	All      bool // They may write anywhere, or acquire what another thread has written.
	Fields   []*class.Field
	Elements kindSet
}

// A kindSet has a bit for each sort of array.
type kindSet uint32

func kindBit(kind classfile.Kind) kindSet {
	if kind == classfile.Boolean { // The two share their instructions.
		kind = classfile.Byte
	}
	return 1 << (kind - 'A')
}

const primitiveArrays = ^kindSet(1 << (classfile.Reference - 'A'))

// Add adds the effects of an instruction.
func (e *Effects) Add(v *Value) {
	switch v.Op {
	case Call, Lock, Fence, RawAdd, RawSwap:
		e.All = true
	case LoadField, RawLoad:
		e.All = e.All || v.Ordered
	case StoreField:
		e.All = e.All || v.Ordered
		if !slices.Contains(e.Fields, v.Field) {
			e.Fields = append(e.Fields, v.Field)
		}
	case StoreElement:
		e.Elements |= kindBit(v.Kind)
	case VectorLoop:
		e.Elements |= primitiveArrays
	case RawStore:
		switch object := v.Args[0].Current(); {
		case v.Ordered:
			e.All = true
		case object.Is(0): // It is outside the heap.
		case object.Facts.Class != nil && object.Facts.Class.IsArray() && object.Facts.Class.Component.IsPrimitive():
			e.Elements |= primitiveArrays
		default:
			e.All = true
		}
	}
}

// EffectsOf returns the effects of some blocks.
func EffectsOf(blocks []*Block) (e Effects) {
	for _, b := range blocks {
		for _, v := range b.Values {
			e.Add(v)
		}
	}
	return e
}

// Changes reports whether a LoadField or LoadElement, or the place that a store has written, may have another value afterwards.
func (e *Effects) Changes(access *Value) bool {
	if access.Field == nil {
		return e.All || e.Elements&kindBit(access.Kind) != 0
	}
	if slices.Contains(e.Fields, access.Field) {
		return true
	}
	return e.All && !assume.IsImmutable(access.Field)
}
