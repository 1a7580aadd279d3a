// Package writer makes class files.
//
// It writes what it is told to, valid or not, because tests need both. It refuses only what the
// format cannot hold.
package writer

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gojava/internal/classfile"
)

// A Class is a class file being made. Its fields may be changed until Bytes is called.
type Class struct {
	Minor, Major uint16
	Pool         Pool
	Flags        classfile.Flags
	Name, Super  string // An empty Super is written as index 0.
	Interfaces   []string
	Attributes   []Attribute
	NarrowCode   bool // Whether Code attributes have the layout of versions before 45.3.

	fields, methods []*Member
	bootstraps      [][]byte
}

// An Attribute is a name and raw contents.
type Attribute struct {
	Name     string
	Contents []byte
}

// Marker returns the attribute for one run-time visible annotation without elements.
func (c *Class) Marker(descriptor string) Attribute {
	return Attribute{"RuntimeVisibleAnnotations", U2(1, c.Pool.Utf8(descriptor), 0)}
}

// A Member is a field or method.
type Member struct {
	Flags            classfile.Flags
	Name, Descriptor string
	Attributes       []Attribute

	pool *Pool
	code *Code
}

// New starts a public class of version 52.
func New(name, super string, interfaces ...string) *Class {
	return &Class{Major: classfile.Java8, Flags: classfile.Public | classfile.Super, Name: name, Super: super, Interfaces: interfaces}
}

// Field adds a field.
func (c *Class) Field(flags classfile.Flags, name, descriptor string, attributes ...Attribute) *Member {
	m := &Member{Flags: flags, Name: name, Descriptor: descriptor, Attributes: attributes, pool: &c.Pool}
	c.fields = append(c.fields, m)
	return m
}

// Method adds a method, which has no code until Member.Code is called.
func (c *Class) Method(flags classfile.Flags, name, descriptor string, attributes ...Attribute) *Member {
	m := &Member{Flags: flags, Name: name, Descriptor: descriptor, Attributes: attributes, pool: &c.Pool}
	c.methods = append(c.methods, m)
	return m
}

// Code gives the method code, and returns its assembler.
func (m *Member) Code(maxStack, maxLocals int) *Code {
	m.code = &Code{MaxStack: maxStack, MaxLocals: maxLocals, pool: m.pool}
	return m.code
}

// Attribute adds an attribute to the class.
func (c *Class) Attribute(name string, contents []byte) {
	c.Attributes = append(c.Attributes, Attribute{name, contents})
}

// Bootstrap adds a bootstrap method, and returns its number.
func (c *Class) Bootstrap(method classfile.Index, args ...classfile.Index) int {
	c.bootstraps = append(c.bootstraps, slices.Concat(U2(int(method), len(args)), U2(args...)))
	return len(c.bootstraps) - 1
}

// Bytes returns the class file. It fails if a label was never placed or something is too big to encode.
func (c *Class) Bytes() ([]byte, error) {
	super := classfile.Index(0)
	if c.Super != "" {
		super = c.Pool.Class(c.Super)
	}
	body := U2(int(c.Flags), int(c.Pool.Class(c.Name)), int(super), len(c.Interfaces))
	for _, name := range c.Interfaces {
		body = append(body, U2(c.Pool.Class(name))...)
	}
	for _, members := range [...][]*Member{c.fields, c.methods} {
		body = append(body, U2(len(members))...)
		for _, m := range members {
			encoded, err := m.encode(c.NarrowCode)
			if err != nil {
				return nil, fmt.Errorf("%s.%s: %w", c.Name, m.Name, err)
			}
			body = append(body, encoded...)
		}
	}
	attributes := slices.Clip(c.Attributes)
	if len(c.bootstraps) > 0 {
		attributes = append(attributes, Attribute{"BootstrapMethods", append(U2(len(c.bootstraps)), slices.Concat(c.bootstraps...)...)})
	}
	body = c.Pool.appendAttributes(body, attributes)
	if c.Pool.overflow || max(c.Pool.used+1, len(c.Interfaces), len(c.fields), len(c.methods)) > math.MaxUint16 {
		return nil, errors.New(c.Name + " has more constants, members or text than a class file can hold")
	}
	return slices.Concat(u4(classfile.Magic), U2(c.Minor, c.Major, uint16(c.Pool.used+1)), c.Pool.data, body), nil
}

func (m *Member) encode(narrow bool) ([]byte, error) {
	attributes := m.Attributes
	if m.code != nil {
		code, err := m.code.encode()
		if err != nil {
			return nil, err
		}
		if narrow {
			code = slices.Concat(code[1:2], code[3:4], code[6:])
		}
		attributes = append([]Attribute{{"Code", code}}, attributes...)
	}
	head := U2(classfile.Index(m.Flags), m.pool.Utf8(m.Name), m.pool.Utf8(m.Descriptor))
	return m.pool.appendAttributes(head, attributes), nil
}

func (p *Pool) appendAttributes(b []byte, attributes []Attribute) []byte {
	b = append(b, U2(len(attributes))...)
	for _, a := range attributes {
		b = append(b, slices.Concat(U2(p.Utf8(a.Name)), u4(len(a.Contents)), a.Contents)...)
	}
	return b
}
