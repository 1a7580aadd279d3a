package class

import (
	"math"

	"gojava/internal/classfile"
)

// This file has the constant pool that reflection sees. A Method object holds its annotations as bytes,
// and parses them when first asked, which may be after its class has been redefined. So an index must
// keep its meaning for good. The first version's constants keep theirs, and those that the annotations
// of later versions need are numbered after them.

// A mergedPool has the constants that only later versions have.
type mergedPool struct {
	added   []poolEntry
	indexes map[constantValue]classfile.Index
}

type poolEntry struct {
	pool  *classfile.Pool
	index classfile.Index
}

// A constantValue is a text or a number, which are all that annotations name.
type constantValue struct {
	tag  classfile.Tag
	text string
	bits uint64
}

// First returns the version that the class was defined with.
func (c *Class) First() (first *Version) {
	for first = range c.Versions() { //nolint:revive // The last one is wanted.
	}
	return first
}

// ReflectedAttribute returns the contents of an attribute of annotations, in terms of the pool that reflection sees.
func (c *Class) ReflectedAttribute(attributes classfile.Attributes, name string) ([]byte, bool) {
	if c.Current.Number == 0 {
		return attributes.Find(name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.merged == nil {
		c.merged = &mergedPool{indexes: map[constantValue]classfile.Index{}}
	}
	first := &c.First().File.Pool
	return attributes.Renumbered(name, func(pool *classfile.Pool, i classfile.Index) classfile.Index {
		return c.merged.indexOf(first, pool, i)
	})
}

// indexOf returns 0, which reflection refuses, for a bad index and once all the numbers are taken.
func (m *mergedPool) indexOf(first, pool *classfile.Pool, i classfile.Index) classfile.Index {
	valueIn := func(p *classfile.Pool) constantValue { return constantValue{p.Tag(i), p.Utf8(i), p.Bits(i)} }
	value := valueIn(pool)
	next := first.Len() + len(m.added)
	switch known, ok := m.indexes[value]; {
	case value.tag == 0:
		return 0
	case value == valueIn(first):
		return i
	case ok:
		return known
	case next > math.MaxUint16:
		return 0
	}
	m.added = append(m.added, poolEntry{pool, i})
	m.indexes[value] = classfile.Index(next)
	return classfile.Index(next)
}

// ReflectedConstant returns the pool and index that an index of reflection's stands for. One that is out of
// range stays so.
func (c *Class) ReflectedConstant(i int) (*classfile.Pool, int) {
	first := &c.First().File.Pool
	c.mu.Lock()
	defer c.mu.Unlock()
	if n := i - first.Len(); n >= 0 && c.merged != nil && n < len(c.merged.added) {
		return c.merged.added[n].pool, int(c.merged.added[n].index)
	}
	return first, i
}
