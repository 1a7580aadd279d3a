package ssa

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
)

// A Func is a method and what is inlined in it.
type Func struct {
	Code    *class.Code
	Entry   int // The instruction that it starts at: 0, or the header of a loop.
	Classes *class.Universe

	// Blocks starts with the entry, which has the Params. After [Func.Analyze] each block comes after its
	// predecessors, back edges aside, and the blocks of a loop are adjacent.
	Blocks []*Block
	Loops  []*Loop // After Analyze, inner ones before those around them.

	constants map[constant]*Value
	spare     []Value
	values    ID
	blocks    int
	epoch     epoch
}

type constant struct {
	typ  Type
	bits int64
}

// A Block is a basic block.
type Block struct {
	ID           int
	Values       []*Value
	Preds, Succs []*Block
	Frequency    float64 // How often it runs for each time that the entry does.

	// Analyze sets these.
	Index     int    // In Func.Blocks.
	Dominator *Block // The immediate one.
	Loop      *Loop  // The innermost that it is in, or nil.

	first, last int32 // The numbers of its subtree of the dominator tree.
}

// NewFunc returns a function with no blocks.
func NewFunc(code *class.Code, entry int, classes *class.Universe) *Func {
	return &Func{Code: code, Entry: entry, Classes: classes, constants: map[constant]*Value{}}
}

// NumValues returns one more than the highest ID so far.
func (f *Func) NumValues() int { return int(f.values) }

// NumBlocks returns one more than the highest ID of a block so far.
func (f *Func) NumBlocks() int { return f.blocks }

// NewBlock adds an empty block.
func (f *Func) NewBlock(frequency float64) *Block {
	b := &Block{ID: f.blocks, Frequency: frequency}
	f.blocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewValue returns a value that is in no block yet.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	if len(f.spare) == 0 {
		f.spare = make([]Value, 64)
	}
	v := &f.spare[0]
	f.spare = f.spare[1:]
	v.ID, v.Type = f.values, t
	f.values++
	v.Become(op, args...)
	return v
}

// Copy returns a value like v that is in no block yet. It shares v's State.
func (f *Func) Copy(v *Value) *Value {
	c := f.NewValue(v.Op, v.Type)
	id := c.ID
	*c = *v
	c.ID, c.Block = id, nil
	c.Become(v.Op, v.Args...)
	return c
}

// Const returns the one constant of a type that has some bits. For an object, see [Func.Object].
func (f *Func) Const(t Type, bits int64) *Value {
	switch t {
	case Int:
		bits = int64(int32(bits))
	case Float, Ref:
		bits = int64(uint32(bits))
	}
	v := f.constants[constant{t, bits}]
	if v == nil {
		v = f.NewValue(Const, t)
		v.Aux = bits
		f.constants[constant{t, bits}] = v
	}
	return v
}

// Int returns an int constant.
func (f *Func) Int(k int32) *Value { return f.Const(Int, int64(k)) }

// Bool returns the int 1 or 0.
func (f *Func) Bool(b bool) *Value { return f.Const(Int, heap.Bool(b).Long()) }

// Null returns the null reference.
func (f *Func) Null() *Value { return f.Const(Ref, 0) }

// Object returns the constant for a reference. It reads the heap, which only the builder may, as the passes
// run while the collector does. An array's length is kept as the constant's argument.
func (f *Func) Object(ref heap.Ref) *Value {
	v := f.Const(Ref, int64(ref))
	if ref != heap.Null && v.Facts.Class == nil {
		v.Facts = Exactly(f.Classes.ClassOf(ref))
		if v.Facts.Class == f.Classes.Known.Class {
			v.Class = f.Classes.Mirrored(ref)
		}
		if v.Facts.Class.IsArray() {
			v.Become(Const, f.Int(f.Classes.Heap.Length(ref)))
		}
	}
	return v
}

// MirrorOf returns the constant for a class's mirror.
func (f *Func) MirrorOf(c *class.Class) *Value {
	v := f.Const(Ref, int64(c.Mirror))
	v.Facts, v.Class = Exactly(f.Classes.Known.Class), c
	return v
}

// InstanceFields returns the fields of a class's instances, those of its superclasses first.
func InstanceFields(c *class.Class) (fields []*class.Field) {
	if c.Super != nil {
		fields = InstanceFields(c.Super)
	}
	for i := range c.Fields {
		if f := &c.Fields[i]; !f.Flags.Has(classfile.Static) {
			fields = append(fields, f)
		}
	}
	return fields
}

// Resolve carries out the replacements so far, and takes removed values out of their blocks.
func (f *Func) Resolve() {
	f.epoch++
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool { return v.Op == Invalid })
		for _, v := range b.Values {
			v.ResolveArgs()
			v.State.resolve(f.epoch)
		}
	}
}

// Append puts a value at the end of a block, and returns it.
func (b *Block) Append(v *Value) *Value {
	v.Block, b.Values = b, append(b.Values, v)
	return v
}

// Insert puts a value at an index in a block, and returns it.
func (b *Block) Insert(index int, v *Value) *Value {
	v.Block, b.Values = b, slices.Insert(b.Values, index, v)
	return v
}

// Terminator returns the block's last value.
func (b *Block) Terminator() *Value { return b.Values[len(b.Values)-1] }

// Phis returns the values that start the block. Those that have been removed since the last Resolve may be among them.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.Values) && (b.Values[n].Op == Phi || b.Values[n].Op == Invalid) {
		n++
	}
	return b.Values[:n]
}

// AddEdge makes another block the last successor of b. The caller gives its phis their arguments.
func (b *Block) AddEdge(to *Block) {
	b.Succs, to.Preds = append(b.Succs, to), append(to.Preds, b)
}

// RemoveEdge removes the edge to a successor, and the arguments that its phis have for it.
func (b *Block) RemoveEdge(to *Block) {
	i := slices.Index(to.Preds, b)
	to.Preds = slices.Delete(to.Preds, i, i+1)
	for _, phi := range to.Phis() {
		if phi.Op == Phi {
			phi.Args = slices.Delete(phi.Args, i, i+1)
		}
	}
	i = slices.Index(b.Succs, to)
	b.Succs = slices.Delete(b.Succs, i, i+1)
}

// JumpTo makes the block go to one of its successors only.
func (b *Block) JumpTo(only *Block) {
	for _, s := range slices.Clone(b.Succs) {
		if s != only {
			b.RemoveEdge(s)
		}
	}
	b.Terminator().Become(Jump)
}

// SplitEdge puts a new block on the edge to a successor, and returns it. The edge is not that to a Caught.
func (f *Func) SplitEdge(from, to *Block) *Block {
	b := f.NewBlock(min(from.EdgeFrequency(to), to.Frequency))
	b.Append(f.NewValue(Jump, Void))
	b.Preds, b.Succs = []*Block{from}, []*Block{to}
	from.Succs[slices.Index(from.Succs, to)], to.Preds[slices.Index(to.Preds, from)] = b, b
	return b
}

// EdgeFrequency returns how often the block goes to a successor.
func (b *Block) EdgeFrequency(to *Block) float64 {
	switch last := b.Terminator(); {
	case last.Op != If:
		return min(b.Frequency, to.Frequency)
	case to == b.Succs[0]:
		return b.Frequency * float64(last.Probability)
	default:
		return b.Frequency * float64(1-last.Probability)
	}
}
