package regalloc

import (
	"slices"

	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/ssa"
)

// A describer makes the frame.Layout of one instruction.
type describer struct {
	*allocator
	layout  frame.Layout
	saved   int          // The slot of machine register 0.
	objects []*ssa.Value // Those of the layout.
}

// exitState describes where the values are as an instruction leaves the code.
func (a *allocator) exitState(v *ssa.Value) *frame.State {
	d := describer{allocator: a, layout: frame.Layout{Constants: a.constants}}
	isNeeded := func(value *ssa.Value) bool { return a.isLive(value) || a.lives[value.ID].lastUse == a.now }
	for id := range a.stored.all {
		if value := a.lives[id].value; isNeeded(value) {
			d.saved = max(d.saved, int(a.slotOf(value).Index)+1)
		}
	}
	window := ir.Reg(d.saved)
	if v.Op != ssa.Call {
		window += frame.SavedRegisters
	} else { // The frames take as much stack as interpreted ones, or an endless recursion would go many times as deep.
		window = max(window, v.State.Scope.Base+ir.Reg(len(v.State.Values)))
	}
	cells := make([]frame.Cell, 0, 64)
	for s := v.State; s != nil; s = s.Caller {
		for r, value := range s.Values {
			if value != nil {
				cells = append(cells, frame.Cell{Register: s.Scope.Base + ir.Reg(r), Source: d.source(value)})
			}
		}
	}
	d.layout.Cells = slices.Clone(cells)
	// The frame needs roots only if a collection can find it: while it waits, or while its objects are made.
	if v.Op.IsSafepoint() || len(d.objects) > 0 {
		d.findRoots(v)
	}
	s := v.State
	return &frame.State{Scope: s.Scope, Index: s.Index, Site: int32(s.Site), Layout: new(d.layout), Window: window, Reason: v.Reason}
}

func (d *describer) findRoots(v *ssa.Value) {
	add := func(value *ssa.Value) {
		if value.Type != ssa.Ref || value.Is(0) {
			return
		}
		if s := d.source(value); !slices.Contains(d.layout.Roots, s) {
			d.layout.Roots = append(d.layout.Roots, s)
		}
	}
	v.State.Uses(add)
	for _, object := range d.objects {
		if object.Class.IsUnloadable() {
			add(d.f.MirrorOf(object.Class))
		}
	}
	if !v.Op.IsSafepoint() {
		return
	}
	if v.Op != ssa.Call {
		for _, arg := range v.Args {
			add(arg)
		}
	}
	for _, value := range &d.registers {
		if value != nil && !value.IsConst() && d.isLive(value) {
			add(value)
		}
	}
	for id := range d.stored.all {
		if value := d.lives[id].value; d.isLive(value) {
			add(value)
		}
	}
}

func (d *describer) source(v *ssa.Value) frame.Source {
	var index int
	place := frame.InSlot
	switch v.Op {
	case ssa.Const:
		place, index = frame.InConstants, d.constant(v)
	case ssa.Virtual:
		place, index = frame.InObjects, d.object(v)
	default:
		l := d.locate(&d.places, v)
		index = int(l.Index)
		if l.Place == InRegister {
			index += d.saved
		}
	}
	d.overflowed = d.overflowed || index > int(frame.MaxIndex)
	if v.Type == ssa.Ref {
		place |= frame.IsReference
	}
	return place | frame.Source(index)&frame.MaxIndex
}

func (a *allocator) constant(v *ssa.Value) int {
	index, known := a.constantIndices[v]
	if !known {
		index = len(*a.constants)
		a.constantIndices[v], *a.constants = index, append(*a.constants, heap.Value(v.Aux))
	}
	return index
}

func (d *describer) object(v *ssa.Value) int {
	index := slices.Index(d.objects, v)
	if index >= 0 {
		return index
	}
	index = len(d.objects)
	d.objects, d.layout.Objects = append(d.objects, v), append(d.layout.Objects, frame.Object{})
	object := frame.Object{Class: v.Class, Values: make([]frame.Source, len(v.Args)), Locks: int(max(v.Aux, 0)), IsBox: v.Aux == ssa.VirtualBox}
	for i, value := range v.Args {
		object.Values[i] = d.source(value)
	}
	d.layout.Objects[index] = object
	return index
}
