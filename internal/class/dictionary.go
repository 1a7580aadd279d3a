package class

import (
	"hash/maphash"
	"iter"
	"sync/atomic"
)

// A dictionary holds a loader's classes by name. The zero value is empty.
//
// Every resolution asks it, so readers take no lock. That is safe because an entry is never changed or
// removed, and a table that is outgrown is copied and left as it is. Writers hold Universe.mu.
type dictionary struct {
	table atomic.Pointer[dictionaryTable]
	count int
}

type dictionaryTable struct {
	seed  maphash.Seed
	slots []dictionarySlot // With linear probing. The length is a power of two, and at most half are in use.
}

type dictionarySlot struct {
	class atomic.Pointer[Class]
	hash  uint64 // Written before class, and read after it.
}

// find returns the class of a name, or nil.
func (d *dictionary) find(name string) *Class {
	t := d.table.Load()
	if t == nil {
		return nil
	}
	hash, mask := maphash.String(t.seed, name), uint64(len(t.slots)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if c := t.slots[i].class.Load(); c == nil || t.slots[i].hash == hash && c.Name == name {
			return c
		}
	}
}

// add enters a class whose name is new.
func (d *dictionary) add(c *Class) {
	d.count++
	d.reserve(d.count)
	t := d.table.Load()
	t.place(c, maphash.String(t.seed, c.Name))
}

// reserve makes room for some classes in all.
func (d *dictionary) reserve(classes int) {
	old := d.table.Load()
	if old == nil {
		old = &dictionaryTable{seed: maphash.MakeSeed()}
	}
	if 2*classes <= len(old.slots) {
		return
	}
	size := 16
	for size < 2*classes {
		size *= 2
	}
	t := &dictionaryTable{seed: old.seed, slots: make([]dictionarySlot, size)}
	for i := range old.slots {
		if c := old.slots[i].class.Load(); c != nil {
			t.place(c, old.slots[i].hash)
		}
	}
	d.table.Store(t)
}

func (t *dictionaryTable) place(c *Class, hash uint64) {
	mask := uint64(len(t.slots) - 1)
	i := hash & mask
	for t.slots[i].class.Load() != nil {
		i = (i + 1) & mask
	}
	t.slots[i].hash = hash
	t.slots[i].class.Store(c)
}

// all yields the classes, in no useful order.
func (d *dictionary) all() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		t := d.table.Load()
		for i := 0; t != nil && i < len(t.slots); i++ {
			if c := t.slots[i].class.Load(); c != nil && !yield(c) {
				return
			}
		}
	}
}

func (d *dictionary) clear() {
	d.table.Store(nil)
	d.count = 0
}
