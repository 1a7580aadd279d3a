package jit

import (
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/ir"
	x "gojava/internal/jit/amd64"
	"gojava/internal/loader"
)

// A Scope is a unit's method, or one inlined in it.
type Scope struct {
	Code   *loader.Code
	Base   ir.Reg // Of its window, in that of the unit's method.
	Caller *Scope // Nil for the unit's method.
	Call   int    // The instruction of Caller that it stands for.
	method *method
}

// Live returns the registers that an inlined method keeps at an instruction. It returns nil for a
// unit's own method, which keeps all that the interpreter would.
func (s *Scope) Live(index int) ir.Set {
	if s.Caller == nil {
		return nil
	}
	return s.method.live.At(index)
}

// An Action is what compiled code asks for at a Site.
type Action uint8

// The actions.
const (
	Call  Action = iota // None: it has called a method, and all that it needs is in its frames.
	Leave               // Interpret from this instruction on.
	Step                // Run this instruction, and resume with its result.
	Poll                // Pass a safepoint, and resume.
	fault               // None: it is about to access memory that may be missing.
)

// A Site is a return address in compiled code, where it is about to run an instruction of a scope.
type Site struct {
	*Scope
	Index  int
	Window ir.Reg // How far a call has moved the frame pointer.
	Action Action

	surprise surprise
	offset   int32 // Until layout, a label.
	from, to int32 // Its part of unit.values.
	unit     *unit
}

// A surprise is a reason to think that compiling again would give better code.
type surprise uint8

const (
	none       surprise = iota
	unresolved          // The instruction was symbolic.
	mistaken            // A receiver was not of the class expected.
)

// A placement says where the value of a register is that the frame does not have yet.
type placement struct {
	constant int64
	slot     ir.Reg
	reg      x.Reg
}

// SiteAt returns the site at a return address.
func (c *Compiler) SiteAt(returnAddress uintptr) *Site {
	u := c.space.unitAt(returnAddress - 1)
	offset, low, high := int32(returnAddress-u.address), 0, len(u.sites)-1
	for low < high {
		if middle := (low + high) / 2; u.sites[middle].offset < offset {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return &u.sites[low]
}

// FaultSite returns where compiled code was at a memory fault, and whether it expects one there, in
// which case the interpreter can try again. Otherwise the site is the start of the method, or nil.
func (c *Compiler) FaultSite(address uintptr) (s *Site, expected bool) {
	u := c.space.unitAt(address)
	if u == nil || u.code == nil {
		return nil, false
	}
	if len(u.sites) > 0 {
		if s := c.SiteAt(address + 1); u.address+uintptr(s.offset) == address+1 && s.Action == fault {
			return s, true
		}
	}
	return &Site{Scope: &Scope{Code: u.code}, Index: u.index, unit: u}, false
}

// Spill makes the frames at a site what the interpreter's would be, given the window of the unit's
// method. Compiled code may still resume.
func (s *Site) Spill(window unsafe.Pointer, registers *Registers) {
	at := func(r ir.Reg) *heap.Value { return (*heap.Value)(unsafe.Add(window, uintptr(r)*8)) }
	for _, p := range s.unit.values[s.from:s.to] {
		*at(p.slot) = heap.Value(p.constant)
		if p.reg != noReg {
			*at(p.slot) = heap.Value(registers[p.reg])
		}
	}
	// The collector would trace the dead locals of inlined methods, which were never stored.
	for scope, index := s.Scope, s.Index; scope.Caller != nil; scope, index = scope.Caller, scope.Call {
		live := scope.Live(index)
		for r := range scope.Code.Roots(index).All() {
			if !live.Has(r) {
				*at(scope.Base + r) = 0
			}
		}
	}
}

// Review notes an exit at a site, before its instruction runs, and has the unit replaced if it has
// been surprised too often. It reports whether the unit is still worth resuming.
func (c *Compiler) Review(s *Site) bool {
	if s.surprise == none {
		return true
	}
	if s.surprise == unresolved && s.Code.Insns[s.Index].Snapshot().Op.IsSymbolic() {
		s.method.reached[s.Index].Store(true)
		if s.Action == Step {
			return true
		}
	}
	u := s.unit
	left := u.patience.Add(-1)
	if left == 0 && u.index == 0 && !c.submit(u.request) {
		u.patience.Store(1)
	}
	if left < 0 {
		u.patience.Store(0)
	}
	return left > 0
}

// mark makes a site of the call just emitted, or of the access that comes next.
func (c *compilation) mark(action Action, why surprise, window ir.Reg) {
	from := len(c.values)
	for r, s := range c.slots {
		if s.has(dirty) {
			c.values = append(c.values, placement{s.bits, ir.Reg(r), s.reg})
		}
	}
	c.sites = append(c.sites, Site{
		Scope: c.Scope, Index: c.index, Window: window, Action: action,
		surprise: why, offset: int32(c.Here()), from: int32(from), to: int32(len(c.values)), unit: c.unit,
	})
}

// exit stops at a site here.
func (c *compilation) exit(action Action, why surprise) {
	c.Unary(x.Call, x.W32, inStubs(unsafe.Offsetof(stubs{}.exit)))
	c.mark(action, why, 0)
	if action != Leave {
		c.young = 0
	}
}

// leave ends this path in the interpreter.
func (c *compilation) leave(why surprise) {
	c.exit(Leave, why)
	c.reachable = false
}

// failure returns a label that leaves the current instruction to the interpreter. Like slow, it
// holds only until a register is next assigned, so operands must be fetched first.
func (c *compilation) failure() x.Label {
	if c.failed == 0 {
		c.failed = c.NewLabel()
		c.Aside(c.failed, func() { c.exit(Leave, none) })
	}
	return c.failed
}

// slow returns a label that has the interpreter run the current instruction, and goes on at done
// with the result in AX.
func (c *compilation) slow() (slow, done x.Label) { return c.detour(Step, none) }

func (c *compilation) detour(action Action, why surprise) (detour, done x.Label) {
	detour, done = c.NewLabel(), c.NewLabel()
	c.Aside(detour, func() {
		c.exit(action, why)
		c.Jump(done)
	})
	return detour, done
}
