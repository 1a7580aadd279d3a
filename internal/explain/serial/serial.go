// Package serial works out a class's serialVersionUID from its file, as section 4.6 of the Java Object
// Serialization Specification defines it.
package serial

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // The specification names it.
	"encoding/binary"
	"slices"

	"gojava/internal/classfile"
)

// VersionUID returns the serialVersionUID that a class has if it is serialisable. It reports false if
// only the class's initialiser knows.
func VersionUID(file *classfile.File) (id int64, known bool) {
	const constant = classfile.Static | classfile.Final
	if file.Flags.Has(classfile.Enum) {
		return 0, true
	}
	for _, f := range file.Fields {
		if f.Name == "serialVersionUID" && f.Flags&constant == constant {
			return int64(file.Pool.Bits(f.ConstantValue)), file.Pool.Tag(f.ConstantValue) == classfile.TagLong
		}
	}
	if file.Super == "java/lang/Record" {
		return 0, true
	}
	digest := sha1.Sum(describe(file)) //nolint:gosec // As above.
	return int64(binary.LittleEndian.Uint64(digest[:])), true
}

// A stream is what a DataOutputStream would write.
type stream []byte

func (s *stream) text(modifiedUTF8 string) {
	*s = append(binary.BigEndian.AppendUint16(*s, uint16(len(modifiedUTF8))), modifiedUTF8...)
}

func (s *stream) flags(f classfile.Flags) { *s = binary.BigEndian.AppendUint32(*s, uint32(f)) }

func (s *stream) member(name string, flags classfile.Flags, descriptor string) {
	s.text(name)
	s.flags(flags)
	s.text(descriptor)
}

// describe returns the bytes whose digest is the default.
func describe(file *classfile.File) (s stream) {
	const (
		access      = classfile.Public | classfile.Private | classfile.Protected | classfile.Static | classfile.Final
		fieldFlags  = access | classfile.Volatile | classfile.Transient
		methodFlags = access | classfile.Synchronized | classfile.Native | classfile.Abstract | classfile.Strict
	)
	s.text(classfile.BinaryName(file.Name))
	s.flags(modifiers(file))
	var interfaces []string
	for _, name := range file.Interfaces {
		interfaces = append(interfaces, classfile.BinaryName(name))
	}
	slices.Sort(interfaces)
	for _, name := range interfaces {
		s.text(name)
	}
	for _, f := range slices.SortedStableFunc(slices.Values(file.Fields), func(a, b classfile.Field) int { return cmp.Compare(a.Name, b.Name) }) {
		if !f.Flags.Has(classfile.Private) || !f.Flags.Has(classfile.Static|classfile.Transient) {
			s.member(f.Name, f.Flags&fieldFlags, f.Descriptor)
		}
	}
	for _, m := range slices.SortedFunc(slices.Values(file.Methods), compareMethods) {
		if m.Name == classfile.ClassInit {
			s.member(m.Name, classfile.Static, "()V")
		} else if !m.Flags.Has(classfile.Private) {
			s.member(m.Name, m.Flags&methodFlags, classfile.BinaryName(m.Descriptor))
		}
	}
	return s
}

// compareMethods puts the initialiser first, and then the constructors.
func compareMethods(a, b classfile.Method) int {
	rank := func(m classfile.Method) int {
		return slices.Index([]string{classfile.InstanceInit, classfile.ClassInit}, m.Name)
	}
	return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Descriptor, b.Descriptor))
}

// modifiers returns the flags of a class that count. Those of a nested class are in its InnerClasses attribute.
func modifiers(file *classfile.File) classfile.Flags {
	flags := file.Flags
	for _, nested := range file.InnerClasses() {
		if file.Pool.ClassName(nested.Inner) == file.Name {
			flags = nested.Flags
		}
	}
	flags &= classfile.Public | classfile.Final | classfile.Interface | classfile.Abstract
	hasMethods := slices.ContainsFunc(file.Methods, func(m classfile.Method) bool { return m.Name != classfile.ClassInit })
	if flags.Has(classfile.Interface) && !hasMethods {
		flags &^= classfile.Abstract
	}
	return flags
}
