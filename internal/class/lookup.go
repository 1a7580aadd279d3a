package class

import (
	"bytes"
	"encoding/binary"
	"slices"

	"gojava/internal/classfile"
)

// The sizes of class from which a look-up is worth a hash table.
const (
	indexedFields  = 256
	indexedMethods = 2048
)

type memberKey struct{ name, descriptor string }

// A memberIndex keeps resolution linear in the size of generated classes with thousands of members.
type memberIndex map[memberKey]uint16

func (c *Class) members() memberIndex {
	if index := c.index.Load(); index != nil {
		return *index
	}
	index := make(memberIndex, len(c.Methods)+len(c.Fields))
	for i := range c.Methods {
		index[memberKey{c.Methods[i].Name, c.Methods[i].Descriptor}] = uint16(i)
	}
	for i := range c.Fields {
		index[memberKey{c.Fields[i].Name, c.Fields[i].Descriptor}] = uint16(i)
	}
	c.index.Store(&index)
	return index
}

// DeclaredMethod returns the method that c itself declares, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	return c.declaredMethod(name, descriptor, digest(name, descriptor))
}

// declaredMethod takes the digest too, which a search of many classes works out once.
func (c *Class) declaredMethod(name, descriptor string, wanted byte) *Method {
	if len(c.Methods) >= indexedMethods {
		if i, ok := c.members()[memberKey{name, descriptor}]; ok {
			return &c.Methods[i]
		}
		return nil
	}
	for i := 0; i < len(c.Methods); i++ {
		skipped := bytes.IndexByte(c.digests[i:], wanted)
		if skipped < 0 {
			break
		}
		i += skipped
		if m := &c.File.Methods[i]; m.Name == name && m.Descriptor == descriptor {
			return &c.Methods[i]
		}
	}
	return nil
}

// digest is a weak hash of a method. With a byte for each, a search reads one cache line for 64 methods.
// It takes the end of the name, which is where generated ones differ: lambda$run$12, or Scala's apply$mcII$sp.
func digest(name, descriptor string) byte {
	const golden = 0x9E3779B97F4A7C15 // A product's top byte depends on every bit of the other factor.
	var end uint64
	if n := len(name); n >= 8 {
		end = binary.LittleEndian.Uint64([]byte(name[n-8:]))
	} else if n > 0 {
		end = uint64(name[0])<<16 | uint64(name[n/2])<<24 | uint64(name[n-1])<<32
	}
	return byte((end + uint64(len(name))<<8 + uint64(len(descriptor))) * golden >> 56)
}

// DeclaredField returns the field that c itself declares, or nil. An empty descriptor matches any.
func (c *Class) DeclaredField(name, descriptor string) *Field {
	if len(c.Fields) >= indexedFields && descriptor != "" {
		if i, ok := c.members()[memberKey{name, descriptor}]; ok {
			return &c.Fields[i]
		}
		return nil
	}
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Name == name && (f.Descriptor == descriptor || descriptor == "") {
			return f
		}
	}
	return nil
}

// LookupField searches c, its superinterfaces, then its superclass (JVMS §5.4.3.2).
func (c *Class) LookupField(name, descriptor string) *Field {
	for ; c != nil; c = c.Super {
		if f := c.DeclaredField(name, descriptor); f != nil {
			return f
		}
		for _, i := range c.AddedInterfaces() {
			if f := i.DeclaredField(name, descriptor); f != nil {
				return f
			}
		}
	}
	return nil
}

// LookupMethod searches a class as JVMS §5.4.3.3 does, or an interface as §5.4.3.4 does.
func (c *Class) LookupMethod(name, descriptor string) *Method {
	wanted := digest(name, descriptor)
	for in := c; in != nil; in = in.Super {
		m := in.declaredMethod(name, descriptor, wanted)
		if m == nil {
			m = in.polymorphicMethod(name)
		}
		if m != nil && (in == c || !c.IsInterface() || m.Flags&(classfile.Public|classfile.Static) == classfile.Public) {
			return m
		}
	}
	candidates := c.MaximallySpecific(name, descriptor)
	if len(candidates) == 1 {
		return candidates[0]
	}
	if concrete := withCode(candidates); len(concrete) == 1 {
		return concrete[0]
	}
	if len(candidates) > 0 {
		return candidates[0]
	}
	return nil
}

func (c *Class) polymorphicMethod(name string) *Method {
	if c.Package == "java/lang/invoke" {
		for i := range c.Methods {
			if m := &c.Methods[i]; m.Name == name && m.IsSignaturePolymorphic() {
				return m
			}
		}
	}
	return nil
}

// MaximallySpecific returns the superinterface methods that no subinterface redeclares (JVMS §5.4.3.3).
func (c *Class) MaximallySpecific(name, descriptor string) []*Method {
	var found []*Method
	wanted := digest(name, descriptor)
	for _, i := range c.allInterfaces {
		m := i.declaredMethod(name, descriptor, wanted)
		if m == nil || m.Flags.Has(classfile.Private|classfile.Static) ||
			slices.ContainsFunc(found, func(other *Method) bool { return other.Class.IsSubtypeOf(i) }) {
			continue
		}
		found = append(slices.DeleteFunc(found, func(other *Method) bool { return i.IsSubtypeOf(other.Class) }), m)
	}
	return found
}

// DefaultMethods returns the maximally specific superinterface methods that are not abstract.
func (c *Class) DefaultMethods(name, descriptor string) []*Method {
	return withCode(c.MaximallySpecific(name, descriptor))
}

func withCode(methods []*Method) []*Method {
	return slices.DeleteFunc(slices.Clone(methods), func(m *Method) bool { return m.Flags.Has(classfile.Abstract) })
}
