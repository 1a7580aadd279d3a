package loader

import (
	"slices"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/throw"
	"gojava/internal/trace"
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

// Dispatch returns what invokevirtual or invokeinterface runs on an instance of c, when its
// reference resolved to a method through the class or interface named. It remembers the answer.
func (c *Class) Dispatch(t *Thread, named *Class, resolved *Method) (*Code, error) {
	if named.IsInterface() && !c.IsSubtypeOf(named) {
		return nil, c.Blame(trace.NotASubtype, named, throw.Newf(throw.IncompatibleClassChangeError,
			"Class %s does not implement the requested interface %s", c, named))
	}
	selected, err := c.Select(resolved)
	if err != nil {
		return nil, err
	}
	visible := selected.Flags.Has(classfile.Public | classfile.Private)
	if named.IsInterface() && !visible {
		return nil, selected.Blame(trace.Inaccessible, named, throw.New(throw.IllegalAccessError, c.methodName(selected.Name, selected.Descriptor)))
	}
	code, err := selected.Executable(t)
	if err == nil && (visible || !resolved.Class.IsInterface()) {
		c.Remember(resolved.SelectorFor(named), true, code)
	}
	return code, err
}

// Select returns the method of c that a call of the resolved method runs (JVMS §5.4.6).
func (c *Class) Select(resolved *Method) (*Method, error) {
	if resolved.IsFinal() {
		return resolved, nil
	}
	return c.selectFrom(resolved, func(m *Method) bool { return m.Overrides(resolved) })
}

// selectFrom takes the first accepted method of c and its superclasses, else the one default method.
func (c *Class) selectFrom(resolved *Method, accept func(*Method) bool) (*Method, error) {
	for in := c; in != nil; in = in.Super {
		if m := in.DeclaredMethod(resolved.Name, resolved.Descriptor); m != nil && accept(m) {
			if m.Flags.Has(classfile.Abstract) {
				return nil, c.blameMember(trace.Unimplemented, m.Class, m.Name, m.Descriptor, resolved.abstractError(c, m))
			}
			return m, nil
		}
	}
	switch concrete := withCode(c.maximallySpecific(resolved.Name, resolved.Descriptor)); len(concrete) {
	case 0:
		return nil, c.blameMember(trace.Unimplemented, resolved.Class, resolved.Name, resolved.Descriptor, resolved.abstractError(c, nil))
	case 1:
		return concrete[0], nil
	default:
		message := "Conflicting default methods:"
		for _, m := range concrete {
			message += " " + m.Class.Name + "." + m.Name
		}
		err := throw.New(throw.IncompatibleClassChangeError, classfile.ToUTF8(message))
		return nil, c.blameMember(trace.DefaultsConflict, concrete[1].Class, resolved.Name, resolved.Descriptor, err)
	}
}

// Overrides reports whether m, which has the same name and descriptor as other and is declared in
// the same class or below, can override it (JVMS §5.4.5).
func (m *Method) Overrides(other *Method) bool {
	switch {
	case m == other:
		return true
	case (m.Flags | other.Flags).Has(classfile.Private | classfile.Static):
		return false
	case other.Flags.Has(classfile.Public | classfile.Protected), m.Class.SamePackage(other.Class):
		return true
	}
	// From another package, only by way of a method in between that opens it up.
	for in := m.Class.Super; in != nil && in != other.Class; in = in.Super {
		between := in.DeclaredMethod(m.Name, m.Descriptor)
		if between != nil && between.Flags.Has(classfile.Public|classfile.Protected) &&
			!between.IsStatic() && in.SamePackage(other.Class) {
			return true
		}
	}
	return false
}

// SelectSpecial returns what invokespecial in c runs, when its reference resolved to a method
// through the class or interface named (JVMS §6.5 invokespecial).
func (c *Class) SelectSpecial(named *Class, resolved *Method) (*Method, error) {
	if resolved.Name == "<init>" {
		if resolved.Class != named {
			err := throw.Newf(throw.NoSuchMethodError, "%s: method %s not found", named, c.Loader.universe.bareMethodName(resolved))
			return nil, named.blameMember(trace.NoMember, c, resolved.Name, resolved.Descriptor, err)
		}
		return resolved, nil
	}
	from := named
	if named.IsInterface() {
		if own := c.accessor(); !c.magic && named != own && named != c && !slices.Contains(own.Interfaces, named) {
			return nil, throw.Newf(throw.IncompatibleClassChangeError,
				"Interface method reference: %s, is in an indirect superinterface of %s", named.methodName(resolved.Name, resolved.Descriptor), c)
		}
	} else if named != c && c.Super != nil && !c.IsInterface() && c.IsSubtypeOf(named) {
		from = c.Super
	}
	return from.selectFrom(resolved, func(m *Method) bool { return !m.IsStatic() })
}

func (u *Universe) bareMethodName(m *Method) string {
	if u.Release == 8 {
		return m.Name + m.Descriptor
	}
	return "'" + signature(m.Name, m.Descriptor) + "'"
}
