package jit

import (
	"slices"
	"sync"

	"gojava/internal/class"
	"gojava/internal/heap"
)

// A subject is what a unit can depend on. One of its fields is set.
type subject struct {
	class    *class.Class  // It gets no concrete subclass that the dependency does not allow for.
	method   *class.Method // Its code stays the one to run.
	field    *class.Field  // It is not assigned again.
	callSite heap.Ref      // It keeps its target.
}

// A dependency is an entry in a subject's list of dependants.
type dependency struct {
	unit *unit
	// target, for a class, is the method that every concrete subclass must inherit. Without it, there may be no new one.
	target *class.Method
}

// A ledger records who assumes what, and knows what may be assumed.
type ledger struct {
	mu         sync.Mutex
	dependants map[subject][]dependency
	subclasses hierarchy
	reassigned map[*class.Field]bool
	retargeted map[heap.Ref]int // How often each call site has invalidated code.
}

func newLedger() ledger {
	return ledger{
		dependants: map[subject][]dependency{}, subclasses: hierarchy{},
		reassigned: map[*class.Field]bool{}, retargeted: map[heap.Ref]int{},
	}
}

// mostRetargetings is how often a call site may invalidate code before its target is no longer folded.
// It leaves room for a dynamic language to build up an inline cache.
const mostRetargetings = 8

func (l *ledger) add(s subject, d dependency) {
	list := l.dependants[s]
	if n := len(list); n > 0 && list[n-1] == d {
		return
	}
	l.dependants[s] = append(list, d)
	d.unit.subjects = append(d.unit.subjects, s)
}

func (l *ledger) dependantsOf(s subject) (units []*unit) {
	for _, d := range l.dependants[s] {
		units = append(units, d.unit)
	}
	return units
}

// brokenBy returns the units whose assumptions a new class makes false.
func (l *ledger) brokenBy(c *class.Class) (units []*unit) {
	if !isConcrete(c) {
		return nil
	}
	for super := c.Super; super != nil; super = super.Super {
		for _, d := range l.dependants[subject{class: super}] {
			if d.target == nil || !inherits(c, d.target) {
				units = append(units, d.unit)
			}
		}
	}
	return units
}

// drop takes invalid units out of all lists. It goes through each list once, however many they are.
func (l *ledger) drop(units []*unit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	done := map[subject]bool{}
	for _, u := range units {
		for _, s := range u.subjects {
			if done[s] {
				continue
			}
			done[s] = true
			l.dependants[s] = slices.DeleteFunc(l.dependants[s], func(d dependency) bool { return d.unit.invalid })
			if len(l.dependants[s]) == 0 {
				delete(l.dependants, s)
			}
		}
	}
}

// An assumer is the ledger as the compilation of one unit sees it. It implements [assume.Assumer].
// Each method checks a fact and records the dependency under one lock, so no change can fall between.
type assumer struct {
	*ledger
	unit *unit
}

func (a assumer) OnlyClass(root *class.Class) *class.Class {
	a.mu.Lock()
	defer a.mu.Unlock()
	concrete := a.subclasses.concrete(root)
	if len(concrete) != 1 {
		return nil
	}
	a.add(subject{class: root}, dependency{unit: a.unit})
	return concrete[0]
}

func (a assumer) OnlyImplementation(root *class.Class, selector class.Selector) *class.Code {
	a.mu.Lock()
	defer a.mu.Unlock()
	code := sharedImplementation(a.subclasses.concrete(root), selector)
	if code != nil {
		a.add(subject{class: root}, dependency{a.unit, code.Method})
	}
	return code
}

func (a assumer) StaysFinal(f *class.Field) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.reassigned[f] {
		return false
	}
	a.add(subject{field: f}, dependency{unit: a.unit})
	return true
}

func (a assumer) KeepsTarget(callSite heap.Ref) bool {
	a.Refers(callSite)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.retargeted[callSite] >= mostRetargetings {
		return false
	}
	a.add(subject{callSite: callSite}, dependency{unit: a.unit})
	return true
}

func (a assumer) Compiles(m *class.Method) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.add(subject{method: m}, dependency{unit: a.unit})
}

func (a assumer) Refers(object heap.Ref) {
	if !slices.Contains(a.unit.objects, object) {
		a.unit.objects = append(a.unit.objects, object)
	}
}
