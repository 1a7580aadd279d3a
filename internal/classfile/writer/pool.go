package writer

import (
	"encoding/binary"
	"math"

	"gojava/internal/classfile"
)

// A Pool builds a constant pool. Each method returns the index of its constant, and adds it only
// once. Text is in modified UTF-8.
type Pool struct {
	data     []byte
	used     int // Entries, of which a long or double takes two.
	indexes  map[string]classfile.Index
	overflow bool // Whether some text was too long.
}

// Raw adds an entry with any tag and contents.
func (p *Pool) Raw(tag classfile.Tag, contents []byte) classfile.Index {
	entry := append([]byte{byte(tag)}, contents...)
	if i, ok := p.indexes[string(entry)]; ok {
		return i
	}
	if p.indexes == nil {
		p.indexes = map[string]classfile.Index{}
	}
	p.used++
	i := classfile.Index(p.used)
	if tag == classfile.TagLong || tag == classfile.TagDouble {
		p.used++
	}
	p.indexes[string(entry)] = i
	p.data = append(p.data, entry...)
	return i
}

// U2 encodes values in two bytes each, which is how most of a class file is written.
func U2[T ~int | ~uint16](values ...T) []byte {
	b := make([]byte, 0, 2*len(values))
	for _, v := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(v))
	}
	return b
}

func u4(v int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(v)) }

// Utf8 adds text.
func (p *Pool) Utf8(text string) classfile.Index {
	p.overflow = p.overflow || len(text) > math.MaxUint16
	return p.Raw(classfile.TagUtf8, append(U2(len(text)), text...))
}

// Class adds a class, by internal name or array descriptor.
func (p *Pool) Class(name string) classfile.Index { return p.Raw(classfile.TagClass, U2(p.Utf8(name))) }

// String adds a string literal.
func (p *Pool) String(text string) classfile.Index {
	return p.Raw(classfile.TagString, U2(p.Utf8(text)))
}

// Integer adds an int.
func (p *Pool) Integer(v int32) classfile.Index { return p.Raw(classfile.TagInteger, u4(int(v))) }

// Float adds a float.
func (p *Pool) Float(v float32) classfile.Index {
	return p.Raw(classfile.TagFloat, u4(int(math.Float32bits(v))))
}

// Long adds a long.
func (p *Pool) Long(v int64) classfile.Index {
	return p.Raw(classfile.TagLong, binary.BigEndian.AppendUint64(nil, uint64(v)))
}

// Double adds a double.
func (p *Pool) Double(v float64) classfile.Index {
	return p.Raw(classfile.TagDouble, binary.BigEndian.AppendUint64(nil, math.Float64bits(v)))
}

// NameAndType adds a name with a descriptor.
func (p *Pool) NameAndType(name, descriptor string) classfile.Index {
	return p.Raw(classfile.TagNameAndType, U2(p.Utf8(name), p.Utf8(descriptor)))
}

// Member adds a Fieldref, Methodref or InterfaceMethodref.
func (p *Pool) Member(tag classfile.Tag, class, name, descriptor string) classfile.Index {
	return p.Raw(tag, U2(p.Class(class), p.NameAndType(name, descriptor)))
}

// MethodType adds a method type.
func (p *Pool) MethodType(descriptor string) classfile.Index {
	return p.Raw(classfile.TagMethodType, U2(p.Utf8(descriptor)))
}

// MethodHandle adds a handle on a member.
func (p *Pool) MethodHandle(kind classfile.RefKind, member classfile.Index) classfile.Index {
	return p.Raw(classfile.TagMethodHandle, append([]byte{byte(kind)}, U2(member)...))
}

// Dynamic adds a Dynamic or InvokeDynamic entry. Class.Bootstrap gives the number of a bootstrap method.
func (p *Pool) Dynamic(tag classfile.Tag, bootstrap int, name, descriptor string) classfile.Index {
	return p.Raw(tag, U2(bootstrap, int(p.NameAndType(name, descriptor))))
}
