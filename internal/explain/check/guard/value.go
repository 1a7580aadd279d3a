package guard

import "gojava/internal/class"

// This file has the lattice of values. Joining only ever loses knowledge, so an evaluation ends.

type truth uint8

const (
	unknown truth = iota
	zero          // False or null.
	nonzero
)

// A value is what is known of a slot.
type value struct {
	truth truth
	// absent marks the null that stands for a class which a test did not find. No class in use equals it.
	absent bool
	text   string       // Of a string literal.
	class  *class.Class // Of a Class object.
}

func (v value) join(other value) value {
	switch {
	case v == other:
		return v
	case v.truth == other.truth:
		return value{truth: v.truth}
	}
	return value{}
}

// A possible is the join of some values, of which there may be none.
type possible struct {
	value
	some bool
}

func (p *possible) add(v value) {
	if p.some {
		v = v.join(p.value)
	}
	*p = possible{v, true}
}
