package ssa

import (
	"slices"

	"gojava/internal/frame"
)

// A State is the frames that the interpreter would have: that of Scope at instruction Index, and those of its
// callers, which are in their calls. Values share states, and states share callers, so a pass that wants one
// changed for some of its users makes a copy.
//
// A register may hold a Virtual, an object that escape analysis has removed and that deoptimisation makes.
// Its Class is the object's. Its Args are the elements of an array; or the fields of an instance, in the
// order of [InstanceFields]. Its Aux is how often it is locked, or VirtualBox. Within one state, with its
// callers, one Virtual is one object. They may refer to each other in a circle.
type State struct {
	Scope  *frame.Scope
	Index  int
	Site   int      // The instruction that a trap is about.
	Values []*Value // By register. Those that are dead are nil or missing.
	Caller *State

	visited epoch
}

// VirtualBox is the Aux of a Virtual that stands for a Box, and so is made by valueOf.
const VirtualBox = -1

// An epoch tells one walk of the states from the others.
type epoch uint32

// Uses calls visit for each value that the frames need, perhaps more than once. For a Virtual those are its fields.
func (s *State) Uses(visit func(*Value)) {
	var seen []*Value
	for ; s != nil; s = s.Caller {
		for _, v := range s.Values {
			switch {
			case v == nil:
			case v.Op == Virtual:
				seen = usesOfVirtual(v, seen, visit)
			default:
				visit(v)
			}
		}
	}
}

func usesOfVirtual(object *Value, seen []*Value, visit func(*Value)) []*Value {
	if slices.Contains(seen, object) {
		return seen
	}
	seen = append(seen, object)
	for _, v := range object.Args {
		if v.Op == Virtual {
			seen = usesOfVirtual(v, seen, visit)
		} else {
			visit(v)
		}
	}
	return seen
}

// Map returns a copy of the state and its callers, with what a function gives for each value that is not
// a Virtual. The Virtuals are copied too. Frames in which nothing changes are shared.
func (s *State) Map(f *Func, to func(*Value) *Value) *State {
	var copies map[*Value]*Value
	var mapped func(*Value) *Value
	mapped = func(v *Value) *Value {
		if v == nil {
			return nil
		}
		if v = v.Current(); v.Op != Virtual {
			return to(v)
		}
		if copies == nil {
			copies = map[*Value]*Value{}
		}
		if copies[v] == nil {
			object := f.Copy(v)
			copies[v] = object
			for i, field := range object.Args {
				object.Args[i] = mapped(field)
			}
		}
		return copies[v]
	}
	return s.mapFrames(mapped)
}

func (s *State) mapFrames(to func(*Value) *Value) *State {
	if s == nil {
		return nil
	}
	caller, values := s.Caller.mapFrames(to), s.Values
	isCopy := false
	for r, v := range s.Values {
		if other := to(v); other != v {
			if !isCopy {
				values, isCopy = slices.Clone(values), true
			}
			values[r] = other
		}
	}
	if !isCopy && caller == s.Caller {
		return s
	}
	return &State{Scope: s.Scope, Index: s.Index, Site: s.Site, Values: values, Caller: caller}
}

// resolve updates the values in place. A state has no use for what a Pi proves, so it gets their bases.
func (s *State) resolve(now epoch) {
	for ; s != nil && s.visited != now; s = s.Caller {
		s.visited = now
		resolveAll(s.Values, nil)
	}
}

func resolveAll(values, seen []*Value) []*Value {
	for i, v := range values {
		if v == nil {
			continue
		}
		if v.replacement != nil || v.Op == Pi {
			v = v.Base()
			values[i] = v
		}
		if v.Op == Virtual && !slices.Contains(seen, v) {
			seen = resolveAll(v.Args, append(seen, v))
		}
	}
	return seen
}
