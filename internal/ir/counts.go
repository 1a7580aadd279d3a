package ir

import "sync/atomic"

// A Profile is what baseline code counts in a method, wherever it is inlined, for the optimising compiler.
// Machine code updates it without atomic instructions, so threads that race lose some counts.
type Profile struct {
	// Countdown is how many more calls it takes for the method to be optimised. Turns of its loops count a little too.
	Countdown int32

	Sites []Site // By instruction.
	types []Types
}

// A Site is the profile of one instruction.
type Site struct {
	// Executed counts a conditional branch, or how often a switch has taken the branch for one of its cases.
	Executed    uint32
	FellThrough uint32

	events atomic.Uint32
	types  uint32 // One more than an index into Profile.types.
}

// Types counts the classes of the objects that an instruction has met. The first four get a row each.
type Types struct {
	Rows          [4]TypeRow
	Others, Nulls uint32
}

// A TypeRow is empty while its Class is 0.
type TypeRow struct {
	Class ClassID
	Count uint32
}

// An Event is something rare that has happened at an instruction, after which optimised code must allow for it.
type Event uint8

// The events. Those from FirstTrap up are the reasons for which compiled code traps.
const (
	Threw   Event = iota // The instruction has thrown, and a handler covers it.
	Handled              // A handler that starts at it has caught something.
	FirstTrap
)

// Note records an event.
func (s *Site) Note(e Event) {
	if !s.Has(e) {
		s.events.Or(1 << e)
	}
}

// Has reports whether an event has been recorded.
func (s *Site) Has(e Event) bool { return s.events.Load()>>e&1 != 0 }

// Profile returns the method's profile, which is made at first need.
func (b *Body) Profile() *Profile {
	if p := b.profile.Load(); p != nil {
		return p
	}
	p, n := &Profile{Sites: make([]Site, len(b.Insns))}, uint32(0)
	for i, info := range b.Info {
		switch info.Op {
		case CheckCast, InstanceOf, StoreRef, InvokeVirtual, InvokeInterface:
			n++
			p.Sites[i].types = n
		}
	}
	p.types = make([]Types, n)
	b.profile.CompareAndSwap(nil, p)
	return b.profile.Load()
}

// ProfileSoFar returns the method's profile, or nil if nothing has needed it.
func (b *Body) ProfileSoFar() *Profile { return b.profile.Load() }

// Types returns the classes that a type test or a virtual call has met, or the arrays that an aastore has.
// It is nil for any other instruction.
func (p *Profile) Types(index int) *Types {
	if n := p.Sites[index].types; n != 0 {
		return &p.types[n-1]
	}
	return nil
}
