package verify

import "gojava/internal/classfile"

// load returns the class of a type that is no array, or nil after an error.
func (v *verifier) load(t vtype) Class {
	if v.err != nil {
		return nil
	}
	if v.names[t.id].class == nil {
		class, err := v.classes.Lookup(v.names[t.id].name)
		if err != nil {
			v.err = err
			return nil
		}
		v.names[t.id].class = class
	}
	return v.names[t.id].class
}

func (v *verifier) isInterface(t vtype) bool {
	class := v.load(t)
	return class != nil && class.IsInterface()
}

// stepsPerSuperclass is the charge for one step up a hierarchy.
const stepsPerSuperclass = 4

// extends reports whether class is ancestor or a subclass of it.
func (v *verifier) extends(class, ancestor Class) bool {
	for ; class != nil && v.err == nil; class = class.Superclass() {
		if class == ancestor {
			return true
		}
		v.spend(stepsPerSuperclass)
	}
	return false
}

// assignable reports whether a value of type from may be used as a to (JVMS §4.10.1.2). Any object
// will do for an interface. The target is loaded first, and the value's class only if need be.
func (v *verifier) assignable(from, to vtype) bool {
	switch {
	case from == to, to == top:
		return true
	case !from.isInitialized(), !to.isInitialized(), to == null:
		return false
	case from == null, to == object:
		return true
	case to.isArray():
		return to.holdsReferences() && from.holdsReferences() && v.assignable(from.component(), to.component())
	case v.inferring && from.isArray():
		return to.holdsArrays() || !from.holdsReferences() && v.isInterface(to)
	case v.isInterface(to):
		return !from.isArray() || to.holdsArrays() || v.release.AssignsArraysToAnyInterface()
	default:
		return !from.isArray() && v.extends(v.load(from), v.load(to))
	}
}

// merge returns the most specific type that both value and known are, or top (JVMS §4.10.2.2).
func (v *verifier) merge(value, known vtype) vtype {
	switch {
	case value == known:
		return known
	case !value.isInitialized(), !known.isInitialized():
		return top
	case value == null, known == object:
		return known
	case known == null, value == object:
		return value
	case value.isArray(), known.isArray():
		return v.mergeArrays(value, known)
	case v.isInterface(known), v.isInterface(value):
		return object
	default:
		return v.commonSuperclass(value, known)
	}
}

func (v *verifier) mergeArrays(value, known vtype) vtype {
	switch {
	case known.holdsArrays():
		return known
	case value.holdsArrays():
		return value
	case value.holdsReferences() && known.holdsReferences():
		element := v.merge(value.component(), known.component())
		return element.withDims(element.dims + 1)
	default:
		return object
	}
}

func (v *verifier) commonSuperclass(a, b vtype) vtype {
	ancestors := map[Class]bool{}
	for c := v.load(a); c != nil && v.err == nil; c = c.Superclass() {
		ancestors[c] = true
		v.spend(stepsPerEntry)
	}
	for c := v.load(b); c != nil && v.err == nil; c = c.Superclass() {
		v.spend(stepsPerEntry)
		switch {
		case !ancestors[c]:
		case c == v.load(a):
			return a
		case c == v.load(b):
			return b
		default:
			return v.typeOfClass(c)
		}
	}
	return object
}

// typeOfClass returns the type of a class found by way of its subclasses. Its name may mean another
// class, or none, to this class's loader, and then it gets a type that no name denotes.
func (v *verifier) typeOfClass(class Class) vtype {
	if class.Superclass() == nil {
		return object
	}
	t, ok := v.byClass[class]
	if ok {
		return t
	}
	id, ok := v.byName.find(class.Name(), v.names)
	t = vtype{kind: kindObject, id: id}
	if !ok || v.load(t) != class {
		t = v.newName(class.Name(), class)
	}
	if v.byClass == nil {
		v.byClass = map[Class]vtype{}
	}
	v.byClass[class] = t
	return t
}

// namesSuperclass reports whether t has the name of one of this class's superclasses.
func (v *verifier) namesSuperclass(t vtype) bool {
	if !v.supersMarked {
		v.supersMarked = true
		for c := v.self.Superclass(); c != nil; c = c.Superclass() {
			super := v.named(c.Name())
			v.names[super.id].isSuperclass = true
		}
	}
	return t.isClass() && v.names[t.id].isSuperclass
}

// namesInterface reports whether t has the name of one of this class's direct superinterfaces.
func (v *verifier) namesInterface(t vtype) bool {
	if !v.interfacesMarked {
		v.interfacesMarked = true
		for _, name := range v.file.Interfaces {
			direct := v.named(name)
			v.names[direct.id].isDirectInterface = true
		}
	}
	return t.isClass() && v.names[t.id].isDirectInterface
}

// member looks up a field or method, and accounts for the time.
func (v *verifier) member(class Class, ref *member) (Class, classfile.Flags, bool) {
	v.spend(stepsPerEntry + (len(ref.Name)+len(ref.Descriptor))/8)
	return class.Member(ref.Name, ref.Descriptor)
}

// mayUse makes the check of JVMS §4.10.1.8: a protected member of a superclass in another run-time
// package may be used only on an instance of this class.
func (v *verifier) mayUse(ref *member, receiver vtype) bool {
	owner := v.classAt(ref.ClassIndex)
	if receiver == v.this || !v.namesSuperclass(owner) {
		return true
	}
	class := v.load(owner)
	if !v.extends(v.self, class) {
		return true
	}
	declarer, flags, found := v.member(class, ref)
	switch {
	case !found, !flags.Has(classfile.Protected), v.self.SamePackage(declarer):
		return true
	case owner == object && receiver.isArray() && ref.Name == "clone": // Public in arrays.
		return true
	default:
		return (receiver != object || v.inferring) && v.assignable(receiver, v.this)
	}
}
