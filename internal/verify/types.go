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
func (t vtype) isClass() bool       { return t.kind == kindObject && t.dims == 0 }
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
	byName     nameTable
	byClass    map[Class]vtype // Common superclasses that inference has found.
	constants  []constant      // By constant pool index.
	parameters []vtype         // Those of all signatures.
	spare      arena[signature]
	members    []member // Those that have been decoded.
	signatures []*signature
	this       vtype
	super      vtype
	text       vtype // Top until it is needed, and then String.

	supersMarked, interfacesMarked bool // In names.
}

type namedClass struct {
	name  string
	class Class // Nil until loaded.

	isSuperclass, isDirectInterface bool // Of the class being verified, by name.
}

type constant struct {
	class vtype
	// decoded is zero, or one more than an index: of symbols.signatures for a descriptor, and else of symbols.members.
	decoded uint32
}

// A member is a reference to one, a call site or a dynamic constant. The last two have no class.
type member struct {
	ClassIndex       classfile.Index
	Name, Descriptor string
	signature        *signature // Nil until needed.
}

// A signature is a method descriptor as types, or a field descriptor as a result.
type signature struct {
	parameters []vtype // One for each parameter, wide or not.
	slots      int
	result     vtype // Top for void.
}

func (v *verifier) initSymbols() {
	v.constants = zeroed(v.constants, v.pool.Len())
	v.byName.reset()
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
	id, found := v.byName.find(name, v.names)
	if found {
		return vtype{kind: kindObject, id: id}
	}
	t := v.newName(name, nil)
	v.byName.add(t.id)
	return t
}

func (v *verifier) stringType() vtype {
	if v.text == top {
		v.text = v.named("java/lang/String")
	}
	return v.text
}

func (v *verifier) newName(name string, class Class) vtype {
	v.names = append(v.names, namedClass{name: name, class: class})
	return vtype{kind: kindObject, id: uint32(len(v.names) - 1)}
}

// firstType returns the type of the field or return descriptor that opens a text, and the rest of that.
func (v *verifier) firstType(text string) (t vtype, rest string) {
	var dims uint16
	for ; text[0] == '['; text = text[1:] {
		dims++
	}
	switch k := classfile.Kind(text[0]); {
	case k == classfile.Reference:
		end := strings.IndexByte(text, ';')
		return v.named(text[1:end]).withDims(dims), text[end+1:]
	case dims > 0:
		return primitiveArray(k).withDims(dims), text[1:]
	default:
		return primitive(k), text[1:]
	}
}

// classAt returns the type of a Class entry.
func (v *verifier) classAt(i classfile.Index) vtype {
	c := &v.constants[i]
	if c.class == top {
		name := v.pool.ClassName(i)
		v.spendOn(name)
		if strings.HasPrefix(name, "[") {
			c.class, _ = v.firstType(name)
		} else {
			c.class = v.named(name)
		}
	}
	return c.class
}

// memberAt returns what entry i refers to.
func (v *verifier) memberAt(i classfile.Index) *member {
	c := &v.constants[i]
	if c.decoded == 0 {
		v.members = append(v.members, member{})
		m := &v.members[len(v.members)-1]
		m.ClassIndex = v.pool.ClassOf(i)
		m.Name, m.Descriptor = v.pool.NameAndType(v.pool.NameAndTypeOf(i))
		c.decoded = uint32(len(v.members))
	}
	return &v.members[c.decoded-1]
}

// typedMemberAt is memberAt with the types of the descriptor.
func (v *verifier) typedMemberAt(i classfile.Index) (*member, *signature) {
	m := v.memberAt(i)
	if m.signature == nil {
		c := &v.constants[v.pool.DescriptorOf(i)]
		if c.decoded == 0 {
			v.signatures = append(v.signatures, v.signatureOf(m.Descriptor))
			c.decoded = uint32(len(v.signatures))
		}
		m.signature = v.signatures[c.decoded-1]
	}
	return m, m.signature
}

func (v *verifier) signatureOf(descriptor string) *signature {
	v.spendOn(descriptor)
	s := &v.spare.take(1)[0]
	if descriptor[0] == '(' {
		start := len(v.parameters)
		for descriptor = descriptor[1:]; descriptor[0] != ')'; {
			var t vtype
			t, descriptor = v.firstType(descriptor)
			v.parameters = append(v.parameters, t)
			s.slots += t.slots()
		}
		s.parameters = slices.Clip(v.parameters[start:])
		v.spend(stepsPerEntry * len(s.parameters))
		descriptor = descriptor[1:]
	}
	s.result, _ = v.firstType(descriptor)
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
