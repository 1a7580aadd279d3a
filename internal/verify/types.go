package verify

import (
	"slices"
	"strconv"
	"strings"

	"gojava/internal/classfile"
)

type kind uint8

const (
	kindTop kind = iota
	kindInt
	kindFloat
	kindLong
	kindLongHigh // The second slot of a long.
	kindDouble
	kindDoubleHigh
	kindReturnAddress
	kindUninitializedThis
	kindUninitialized
	kindNull
	kindObject         // A class, or an array whose innermost element is one.
	kindPrimitiveArray // An array whose innermost element is primitive.
)

// A vtype is a verification type (JVMS §4.10.1.2) of one slot. Equal types are equal values.
type vtype struct {
	kind kind
	dims uint16
	// id is an index of symbols.names for an object, the element's letter for a primitive array,
	// the offset of the new instruction for an uninitialized object, and the offset of the
	// subroutine for a return address.
	id uint32
}

// These are constants, which Go cannot declare as such.
var (
	top               = vtype{}
	integer           = vtype{kind: kindInt}
	null              = vtype{kind: kindNull}
	uninitializedThis = vtype{kind: kindUninitializedThis}
	object            = vtype{kind: kindObject, id: 0}
	throwable         = vtype{kind: kindObject, id: 1}
	cloneable         = vtype{kind: kindObject, id: 2}
	serializable      = vtype{kind: kindObject, id: 3}
)

func (t vtype) isWide() bool        { return t.kind == kindLong || t.kind == kindDouble }
func (t vtype) isHigh() bool        { return t.kind == kindLongHigh || t.kind == kindDoubleHigh }
func (t vtype) isInitialized() bool { return t.kind >= kindNull }
func (t vtype) isReference() bool   { return t.kind >= kindUninitializedThis }
func (t vtype) isArray() bool       { return t.dims > 0 }
func (t vtype) holdsArrays() bool   { return t == cloneable || t == serializable }

// high returns the type of the second slot of a wide type.
func (t vtype) high() vtype { return vtype{kind: t.kind + 1} }

func (t vtype) slots() int {
	if t.isWide() {
		return 2
	}
	return 1
}

func (t vtype) withDims(dims uint16) vtype { return vtype{t.kind, dims, t.id} }

func (t vtype) holdsReferences() bool { return t.dims > 1 || t.dims == 1 && t.kind == kindObject }

// component returns the element type of an array that holds references.
func (t vtype) component() vtype { return t.withDims(t.dims - 1) }

func primitiveArray(element classfile.Kind) vtype {
	return vtype{kindPrimitiveArray, 1, uint32(element)}
}

// primitive returns the type that holds a value of a primitive kind, and top for void.
func primitive(k classfile.Kind) vtype {
	switch k {
	case classfile.Long:
		return vtype{kind: kindLong}
	case classfile.Float:
		return vtype{kind: kindFloat}
	case classfile.Double:
		return vtype{kind: kindDouble}
	case classfile.Void:
		return top
	default:
		return integer
	}
}

// appendType appends the one or two slots of t.
func appendType(slots []vtype, t vtype) []vtype {
	if t.isWide() {
		return append(slots, t, t.high())
	}
	return append(slots, t)
}

// symbols gives each class name a number, and converts each constant to types only once.
type symbols struct {
	names      []namedClass
	byName     map[string]vtype
	byClass    map[Class]vtype // Common superclasses that inference has found.
	constants  []constant      // By constant pool index.
	signatures map[string]*signature
	supers     map[vtype]bool // The superclasses of this class, by name. Nil until needed.
	interfaces map[vtype]bool // Likewise its direct superinterfaces.
	parameters []vtype        // Those of all signatures.
	spare      arena[signature]
	members    []classfile.MemberRef // Those that have been decoded.
	this       vtype
	super      vtype
}

type namedClass struct {
	name  string
	class Class // Nil until loaded.
}

type constant struct {
	class     vtype
	signature *signature
	member    uint32 // One more than an index of symbols.members, or zero.
}

// A signature is a method descriptor as types, or a field descriptor as a result.
type signature struct {
	parameters []vtype // One for each parameter, wide or not.
	slots      int
	result     vtype // Top for void.
}

func (v *verifier) initSymbols() {
	v.constants = zeroed(v.constants, v.pool.Len())
	if v.byName == nil {
		v.byName, v.signatures = map[string]vtype{}, map[string]*signature{}
	}
	for _, name := range [...]string{classfile.ObjectClass, "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable"} {
		v.named(name) // In the order of their ids.
	}
	if name := v.self.Name(); name == v.file.Name {
		v.this = v.named(name)
	} else { // A hidden class, which no name denotes: only its own constant does.
		v.this = v.newName(name, nil)
		v.constants[v.file.This].class = v.this
	}
	v.names[v.this.id].class = v.self
	if v.file.Super != "" {
		v.super = v.named(v.file.Super)
	}
}

// spendOn accounts for scanning or hashing a text.
func (v *verifier) spendOn(text string) { v.spend(1 + len(text)/8) }

// named returns the type of a class that is not an array.
func (v *verifier) named(name string) vtype {
	t, ok := v.byName[name]
	if !ok {
		t = v.newName(name, nil)
		v.byName[name] = t
	}
	return t
}

func (v *verifier) newName(name string, class Class) vtype {
	v.names = append(v.names, namedClass{name, class})
	return vtype{kind: kindObject, id: uint32(len(v.names) - 1)}
}

// described returns the type of a field or return descriptor.
func (v *verifier) described(descriptor string) vtype {
	element := strings.TrimLeft(descriptor, "[")
	dims := uint16(len(descriptor) - len(element))
	switch k := classfile.KindOf(element); {
	case k == classfile.Reference:
		return v.named(strings.TrimSuffix(element[1:], ";")).withDims(dims)
	case dims > 0:
		return primitiveArray(k).withDims(dims)
	default:
		return primitive(k)
	}
}

// classAt returns the type of a Class entry.
func (v *verifier) classAt(i classfile.Index) vtype {
	c := &v.constants[i]
	if c.class == top {
		name := v.pool.ClassName(i)
		v.spendOn(name)
		if strings.HasPrefix(name, "[") {
			c.class = v.described(name)
		} else {
			c.class = v.named(name)
		}
	}
	return c.class
}

// memberAt returns a member reference, or the name and descriptor of a call site.
func (v *verifier) memberAt(i classfile.Index) *classfile.MemberRef {
	c := &v.constants[i]
	if c.member == 0 {
		ref := v.pool.Member(i)
		if v.pool.Tag(i) == classfile.TagInvokeDynamic {
			_, ref.Name, ref.Descriptor = v.pool.Dynamic(i)
		}
		v.members = append(v.members, ref)
		c.member = uint32(len(v.members))
	}
	return &v.members[c.member-1]
}

// signatureAt returns the types of entry i, which has the given descriptor.
func (v *verifier) signatureAt(i classfile.Index, descriptor string) *signature {
	c := &v.constants[i]
	if c.signature == nil {
		c.signature = v.signatureOf(descriptor)
	}
	return c.signature
}

func (v *verifier) signatureOf(descriptor string) *signature {
	v.spendOn(descriptor)
	if s := v.signatures[descriptor]; s != nil {
		return s
	}
	s := &v.spare.take(1)[0]
	v.signatures[descriptor] = s
	if strings.HasPrefix(descriptor, "(") {
		start := len(v.parameters)
		for parameter := range classfile.Parameters(descriptor) {
			t := v.described(parameter)
			v.parameters = append(v.parameters, t)
			s.slots += t.slots()
		}
		s.parameters = slices.Clip(v.parameters[start:])
		v.spend(stepsPerEntry * len(s.parameters))
		descriptor = classfile.ReturnType(descriptor)
	}
	s.result = v.described(descriptor)
	return s
}

// stepsPerEntry is the charge for something that may stay in memory until the class is verified.
const stepsPerEntry = 64

// className returns the name of a class or the descriptor of an array.
func (v *verifier) className(t vtype) string {
	brackets := strings.Repeat("[", int(t.dims))
	switch {
	case t.kind == kindPrimitiveArray:
		return brackets + string(rune(t.id))
	case t.isArray():
		return brackets + "L" + v.names[t.id].name + ";"
	default:
		return v.names[t.id].name
	}
}

// typeName spells a type as HotSpot's messages do.
func (v *verifier) typeName(t vtype) string {
	switch t.kind {
	case kindObject, kindPrimitiveArray:
		return "'" + v.className(t) + "'"
	case kindUninitialized:
		return "uninitialized " + strconv.Itoa(int(t.id))
	default:
		return [...]string{"top", "integer", "float", "long", "long_2nd", "double", "double_2nd",
			"returnAddress", "uninitializedThis", kindNull: "null"}[t.kind]
	}
}
