package classfile

import (
	"encoding/binary"
	"unsafe"
)

// An Index names an entry of the constant pool. Zero names none.
type Index uint16

// A Tag is the kind of a constant pool entry (JVMS §4.4).
type Tag uint8

// The tags.
const (
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// A RefKind is the behaviour of a method handle (JVMS §5.4.3.5).
type RefKind uint8

// The kinds of method handle.
const (
	RefGetField RefKind = iota + 1
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// A Pool is a constant pool, decoded entry by entry as it is read.
type Pool struct {
	data    []byte
	offsets []uint32 // Of each entry's tag; zero for entry 0 and the upper half of a long or double.

	// narrowCode says that the sizes in Code attributes are half as wide, as before version 45.3.
	// JDK 14 stopped reading them so.
	narrowCode bool
}

// A MemberRef is a symbolic reference to a field or method.
type MemberRef struct {
	ClassIndex              Index
	Class, Name, Descriptor string
}

// Data returns the bytes that the pool's texts are views of.
func (p *Pool) Data() []byte { return p.data }

// Len returns one more than the highest index.
func (p *Pool) Len() int { return len(p.offsets) }

// Tag returns the kind of entry i, or 0 if there is no such entry.
func (p *Pool) Tag(i Index) Tag {
	if int(i) >= len(p.offsets) || p.offsets[i] == 0 {
		return 0
	}
	return Tag(p.data[p.offsets[i]])
}

// operand returns the two bytes that stand at the given distance after entry i's tag.
func (p *Pool) operand(i Index, at uint32) Index {
	return Index(binary.BigEndian.Uint16(p.data[p.offsets[i]+1+at:]))
}

// Utf8 returns the text of a Utf8 entry, in modified UTF-8.
func (p *Pool) Utf8(i Index) string {
	if int(i) >= len(p.offsets) || p.offsets[i] == 0 {
		return ""
	}
	entry := p.data[p.offsets[i]:]
	if Tag(entry[0]) != TagUtf8 {
		return ""
	}
	text := entry[3:][:int(entry[1])<<8|int(entry[2])]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (p *Pool) text(i Index, tag Tag) string {
	if p.Tag(i) != tag {
		return ""
	}
	return p.Utf8(p.operand(i, 0))
}

// ClassName returns the internal name, or array descriptor, of a Class entry.
func (p *Pool) ClassName(i Index) string { return p.text(i, TagClass) }

// String returns the text of a String entry, in modified UTF-8.
func (p *Pool) String(i Index) string { return p.text(i, TagString) }

// MethodType returns the descriptor of a MethodType entry.
func (p *Pool) MethodType(i Index) string { return p.text(i, TagMethodType) }

// Bits returns the bits of an Integer, Float, Long or Double entry. The first two are not sign-extended.
func (p *Pool) Bits(i Index) uint64 {
	switch p.Tag(i) {
	case TagInteger, TagFloat:
		return uint64(binary.BigEndian.Uint32(p.data[p.offsets[i]+1:]))
	case TagLong, TagDouble:
		return binary.BigEndian.Uint64(p.data[p.offsets[i]+1:])
	default:
		return 0
	}
}

// NameAndType returns the two halves of a NameAndType entry.
func (p *Pool) NameAndType(i Index) (name, descriptor string) {
	if p.Tag(i) != TagNameAndType {
		return "", ""
	}
	return p.Utf8(p.operand(i, 0)), p.Utf8(p.operand(i, 2))
}

// Member returns a Fieldref, Methodref or InterfaceMethodref entry.
func (p *Pool) Member(i Index) MemberRef {
	if tag := p.Tag(i); tag < TagFieldref || tag > TagInterfaceMethodref {
		return MemberRef{}
	}
	class := p.operand(i, 0)
	name, descriptor := p.NameAndType(p.operand(i, 2))
	return MemberRef{class, p.ClassName(class), name, descriptor}
}

// ClassOf returns the Class entry of what [Pool.Member] takes.
func (p *Pool) ClassOf(i Index) Index {
	if tag := p.Tag(i); tag < TagFieldref || tag > TagInterfaceMethodref {
		return 0
	}
	return p.operand(i, 0)
}

// MethodHandle returns the kind of a MethodHandle entry and the index of its member.
func (p *Pool) MethodHandle(i Index) (RefKind, Index) {
	if p.Tag(i) != TagMethodHandle {
		return 0, 0
	}
	return RefKind(p.data[p.offsets[i]+1]), p.operand(i, 1)
}

// Dynamic returns a Dynamic or InvokeDynamic entry. File.Bootstrap gives the meaning of bootstrap.
func (p *Pool) Dynamic(i Index) (bootstrap int, name, descriptor string) {
	if tag := p.Tag(i); tag != TagDynamic && tag != TagInvokeDynamic {
		return 0, "", ""
	}
	name, descriptor = p.NameAndType(p.operand(i, 2))
	return int(p.operand(i, 0)), name, descriptor
}

// DescriptorOf returns the Utf8 entry with the descriptor of what [Pool.NameAndTypeOf] takes.
func (p *Pool) DescriptorOf(i Index) Index {
	nameAndType := p.NameAndTypeOf(i)
	if p.Tag(nameAndType) != TagNameAndType {
		return 0
	}
	return p.operand(nameAndType, 2)
}

// NameAndTypeOf returns the NameAndType entry of a member reference, or of a Dynamic or InvokeDynamic entry.
func (p *Pool) NameAndTypeOf(i Index) Index {
	switch p.Tag(i) {
	case TagFieldref, TagMethodref, TagInterfaceMethodref, TagDynamic, TagInvokeDynamic:
		return p.operand(i, 2)
	default:
		return 0
	}
}
