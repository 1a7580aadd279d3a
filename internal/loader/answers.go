package loader

import (
	"sync/atomic"
)

// A Selector is a question that can be put to any class: which method a virtual or interface call
// selects in it, or whether it is a subtype of some other. No number is used twice, so an answer
// about a class that has been unloaded is merely never asked for again.
type Selector uint32

// An Answer is an entry of a class's hash table, which is filled as questions come up. It takes
// the place of a vtable, an itable and a list of supertypes, and linking has none of them to build.
//
// Class.Answers points to an entry whose Key is the table's mask. The table follows it, and is
// probed linearly from Selector&mask up to an entry with Key 0. Readers take no lock: Key is
// written last, and an entry never changes.
type Answer struct {
	Key  atomic.Uint32
	Yes  bool
	Code *Code
}

const (
	firstAnswers = 4
	// mostAnswers is where a table starts afresh instead of growing, so that questions from
	// classes long unloaded do not pile up in Object or String.
	mostAnswers = 1 << 15
)

func (u *Universe) newSelector() Selector { return Selector(u.selectors.Add(1)) }

// Remember adds an answer to the class's table.
func (c *Class) Remember(key Selector, yes bool, code *Code) {
	lock := &c.Loader.universe.answers
	lock.Lock()
	defer lock.Unlock()
	if size := len(c.answers) - 1; 2*(c.answerCount+1) > size {
		old := c.answers[1:]
		if size >= mostAnswers {
			old, size = nil, 0
		}
		size = max(2*size, firstAnswers)
		c.answers, c.answerCount = make([]Answer, 1+size), 0
		c.answers[0].Key.Store(uint32(size - 1))
		for i := range old {
			if key := old[i].Key.Load(); key != 0 {
				c.insert(key, old[i].Yes, old[i].Code)
			}
		}
		c.Answers.Store(&c.answers[0])
	}
	c.insert(uint32(key), yes, code)
}

func (c *Class) insert(key uint32, yes bool, code *Code) {
	mask := c.answers[0].Key.Load()
	for i := key; ; i++ {
		switch a := &c.answers[1+i&mask]; a.Key.Load() {
		case key:
			return
		case 0:
			a.Yes, a.Code = yes, code
			a.Key.Store(key)
			c.answerCount++
			return
		}
	}
}

// SelectorFor returns the selector of calls that name m through the class or interface named.
// It differs by interface, as invokeinterface also checks that the receiver implements that.
func (m *Method) SelectorFor(named *Class) Selector {
	u := m.Class.Loader.universe
	if !named.IsInterface() || named == m.Class {
		if m.Selector.Load() == 0 {
			m.Selector.CompareAndSwap(0, uint32(u.newSelector()))
		}
		return Selector(m.Selector.Load())
	}
	named.mu.Lock()
	defer named.mu.Unlock()
	if named.selectors == nil {
		named.selectors = map[*Method]Selector{}
	}
	if named.selectors[m] == 0 {
		named.selectors[m] = u.newSelector()
	}
	return named.selectors[m]
}

// TestSubtype is IsSubtypeOf, and leaves the answer where the interpreter and compiled code will find it.
func (c *Class) TestSubtype(target *Class) bool {
	is := c.IsSubtypeOf(target)
	if target.Depth >= DisplaySize {
		c.Remember(target.Test, is, nil)
	}
	return is
}
