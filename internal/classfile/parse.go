package classfile

import (
	"encoding/binary"

	"gojava/internal/throw"
)

// Options say how to parse a class.
type Options struct {
	Release int    // The JDK in use, which decides the newest version and the wording of errors.
	Preview bool   // Whether preview features are enabled.
	Trusted bool   // Skip the checks of names, descriptors, flags and attributes, as for boot classes.
	Name    string // The expected internal name, if known, for messages.
}

type parser struct {
	reader
	Options
	file *File
	pool *Pool
	err  *throw.Exception
}

// Parse reads a class file. It keeps data, which must not change afterwards.
func Parse(data []byte, o Options) (*File, error) {
	f := &File{Pool: Pool{data: data}}
	p := parser{reader: reader{rest: data}, Options: o, file: f, pool: &f.Pool}
	if p.u4() != Magic {
		return nil, throw.New(throw.ClassFormatError, "Incompatible magic value")
	}
	f.Minor, f.Major = p.u2(), p.u2()
	f.Pool.offsets = make([]uint32, p.count(3))
	data, at := f.Pool.data, 10
	for i := 1; i < len(f.Pool.offsets) && at+3 <= len(data); i++ {
		f.Pool.offsets[i] = uint32(at)
		switch Tag(data[at]) {
		case TagUtf8:
			at += 3 + int(binary.BigEndian.Uint16(data[at+1:]))
		case TagLong, TagDouble:
			at += 9
			i++
		case TagClass, TagString, TagMethodType, TagModule, TagPackage:
			at += 3
		case TagMethodHandle:
			at += 4
		default:
			at += 5
		}
	}
	if p.bytes(at - 10); p.short {
		return nil, throw.New(throw.ClassFormatError, "Truncated class file")
	}
	f.Flags, f.This = f.recognised(Flags(p.u2())), p.index()
	f.Name, f.Super = p.pool.ClassName(f.This), p.pool.ClassName(p.index())
	f.Interfaces = make([]string, p.count(2))
	for i := range f.Interfaces {
		f.Interfaces[i] = p.pool.ClassName(p.index())
	}
	f.Fields = make([]Field, p.count(8))
	for i := range f.Fields {
		m := &f.Fields[i]
		m.Flags, m.Name, m.Descriptor, m.Attributes = Flags(p.u2())&fieldFlags, p.pool.Utf8(p.index()), p.pool.Utf8(p.index()), p.attributes(p.pool)
		if m.Flags.Has(Static) {
			r, _ := m.Attributes.open("ConstantValue")
			m.ConstantValue = r.index()
		}
	}
	f.Methods = make([]Method, p.count(8))
	for i := range f.Methods {
		f.Methods[i] = Method{Flags(p.u2()) & methodFlags, p.pool.Utf8(p.index()), p.pool.Utf8(p.index()), p.attributes(p.pool)}
	}
	if f.Attributes = p.attributes(p.pool); p.short {
		return nil, throw.New(throw.ClassFormatError, "Truncated class file")
	}
	return f, nil
}
