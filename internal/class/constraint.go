package class

import (
	"slices"
	"strings"
)

// A constraint is a set of loaders that must all take one name to mean one class (JVMS §5.3.4).
type constraint struct {
	class   *Class // Nil until one of them has loaded it.
	loaders map[*Loader]struct{}
}

func (u *Universe) constraintOn(name string, l *Loader) *constraint {
	for _, c := range u.constraints[name] {
		if _, ok := c.loaders[l]; ok {
			return c
		}
	}
	return nil
}

// Record enters c in the loader's dictionary, and returns it as known. If a class of that name is there
// already, that one is returned instead. If a constraint binds the loader to another class, nothing is
// entered, and that class is returned as promised.
func (l *Loader) Record(c *Class) (known, promised *Class) {
	u := l.Universe
	u.mu.Lock()
	defer u.mu.Unlock()
	if known := l.classes.find(c.Name); known != nil {
		return known, nil
	}
	if constraint := u.constraintOn(c.Name, l); constraint != nil {
		if constraint.class != nil && constraint.class != c {
			return nil, constraint.class
		}
		constraint.class = c
	}
	l.classes.add(c)
	return c, nil
}

// Constrain makes two loaders agree on every class in a field or method descriptor.
// It returns the first type on which they already differ, as a class or array name, or "".
func Constrain(descriptor string, a, b *Loader) string {
	if a == b {
		return ""
	}
	for {
		before, rest, found := strings.Cut(descriptor, "L")
		if !found {
			return ""
		}
		var name string
		name, descriptor, _ = strings.Cut(rest, ";")
		if a.Universe.addConstraint(name, a, b) {
			continue
		}
		if brackets := before[len(strings.TrimRight(before, "[")):]; brackets != "" {
			return brackets + "L" + name + ";"
		}
		return name
	}
}

func (u *Universe) addConstraint(name string, a, b *Loader) bool {
	if c := a.Loaded(name); c != nil && c == b.Loaded(name) {
		return true // Neither can ever change its mind.
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	sides := [2]*constraint{u.constraintOn(name, a), u.constraintOn(name, b)}
	for i, l := range [2]*Loader{a, b} {
		if sides[i] == nil {
			sides[i] = &constraint{class: l.classes.find(name), loaders: map[*Loader]struct{}{l: {}}}
		}
	}
	kept, merged := sides[0], sides[1]
	switch {
	case kept == merged:
		return true
	case kept.class != nil && merged.class != nil && kept.class != merged.class:
		return false
	case len(kept.loaders) < len(merged.loaders):
		kept, merged = merged, kept
	}
	for l := range merged.loaders {
		kept.loaders[l] = struct{}{}
	}
	if kept.class == nil {
		kept.class = merged.class
	}
	others := slices.DeleteFunc(u.constraints[name], func(c *constraint) bool { return c == kept || c == merged })
	u.constraints[strings.Clone(name)] = append(others, kept) // The name must not pin its class file.
	return true
}

// sweepConstraints forgets the loaders and classes that are gone.
func (u *Universe) sweepConstraints() {
	for name, constraints := range u.constraints {
		constraints = slices.DeleteFunc(constraints, func(c *constraint) bool {
			for l := range c.loaders {
				if l.gone {
					delete(c.loaders, l)
				}
			}
			if c.class != nil && c.class.Loader.gone {
				c.class = nil
			}
			return len(c.loaders) < 2
		})
		u.constraints[name] = constraints
		if len(constraints) == 0 {
			delete(u.constraints, name)
		}
	}
}
