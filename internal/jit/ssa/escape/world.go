package escape

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/jit/ssa"
)

// A world is what is known of the objects at one place. It is a list in which an object's first entry counts.
// Entries never change, so a world can be kept, or shared by two paths, at no cost.
type world struct {
	object *ssa.Value
	values []*ssa.Value // Of its fields or elements. They may name other objects.
	locks  int
	actual *ssa.Value // Nil while it is virtual.
	rest   *world
}

// find returns an object's entry, or nil.
func (w *world) find(object *ssa.Value) *world {
	for w != nil && w.object != object {
		w = w.rest
	}
	return w
}

func (w *world) with(entry world) *world {
	entry.rest = w
	return &entry
}

// A step is an instruction that stays or is added, and the world that its arguments and its state are read in.
type step struct {
	value *ssa.Value
	world *world
}

// A block is what a block is to become, as far as it has been visited.
type block struct {
	phis         []*ssa.Value // The new ones.
	steps        []step
	world        *world
	restart      step         // The instruction whose state a materialisation can have, if there is one.
	materialized []*ssa.Value // The objects.
}

// alias returns the object or the value that v stands for.
func (a *analysis) alias(v *ssa.Value) *ssa.Value {
	if int(v.ID) < len(a.aliases) && a.aliases[v.ID] != nil {
		return a.aliases[v.ID]
	}
	return v
}

// resolve is alias, but of the objects it gives only those that are virtual in a world.
func (a *analysis) resolve(w *world, v *ssa.Value) *ssa.Value {
	v = a.alias(v)
	if a.isObject(v) {
		if actual := w.find(v).actual; actual != nil {
			return actual
		}
	}
	return v
}

// virtual returns the entry of the virtual object that v stands for, or nil.
func (a *analysis) virtual(w *world, v *ssa.Value) *world {
	v = a.alias(v)
	if a.isObject(v) {
		if entry := w.find(v); entry.actual == nil {
			return entry
		}
	}
	return nil
}

// materialize makes the object that v stands for at the end of a block, if it is virtual. It first makes those
// that the object holds, as only stores into the latest allocation need no barrier. An object that one of those
// refers back to is among the holders, and is allocated early.
func (a *analysis) materialize(b *block, v *ssa.Value, holders ...*ssa.Value) {
	entry := a.virtual(b.world, v)
	if entry == nil {
		return
	}
	object := entry.object
	if slices.Contains(holders, object) {
		a.allocate(b, entry)
		return
	}
	for _, value := range entry.values {
		if a.isObject(value) {
			a.materialize(b, value, append(holders, object)...)
		}
	}
	if a.virtual(b.world, object) != nil {
		a.allocate(b, entry)
	}
	if object.Op != ssa.Box {
		a.initialize(b, entry)
	}
}

func (a *analysis) allocate(b *block, entry *world) {
	object := entry.object
	if isConstantBox(object) && entry.values[0] == object.Args[0] {
		b.world = b.world.with(world{object: object, actual: object.Args[1]})
		return
	}
	actual := a.f.Copy(object)
	switch object.Op {
	case ssa.Box:
		actual.Become(ssa.Box, entry.values[0])
	case ssa.NewArray:
		actual.Become(ssa.NewArray, a.f.Int(int32(len(entry.values))))
	}
	if entry.locks > 0 || b.restart.value == nil {
		a.refused = append(a.refused, object)
	} else {
		actual.State = b.restart.value.State
	}
	b.steps = append(b.steps, step{actual, b.restart.world})
	b.materialized = append(b.materialized, object)
	b.world = b.world.with(world{object: object, actual: actual})
}

func (a *analysis) initialize(b *block, entry *world) {
	c, actual := entry.object.Class, a.resolve(b.world, entry.object)
	for i, value := range entry.values {
		value = a.resolve(b.world, value)
		if value.Is(0) {
			continue
		}
		var store *ssa.Value
		if c.IsArray() {
			store = a.f.NewValue(ssa.StoreElement, ssa.Void, actual, a.f.Int(int32(i)), value)
			store.Kind = elementKind(entry.object)
		} else {
			store = a.f.NewValue(ssa.StoreField, ssa.Void, actual, value)
			store.Field, store.Kind = a.fields[c][i], a.fields[c][i].Kind
		}
		b.steps = append(b.steps, step{store, b.world})
	}
}

// elementKind returns the Kind of the instructions that access an array.
func elementKind(array *ssa.Value) classfile.Kind {
	if kind := array.Class.Component.Kind; kind != classfile.Boolean {
		return kind
	}
	return classfile.Byte
}
