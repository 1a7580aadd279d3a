package classfile

import (
	"slices"
	"strings"
)

// classAttributes reads and checks the attributes of the class itself (JVMS §4.7).
func (p *parser) classAttributes() Attributes {
	at := place{noun: "classfile"}
	table := p.attributeTable("Attribute name has bad constant pool index %d", func(a attribute) {
		p.classAttribute(&at, a)
	})
	if p.bootstraps > 0 && !p.hasSeen(&at, "BootstrapMethods") {
		p.malformed("Missing BootstrapMethods attribute")
	}
	return table
}

func (p *parser) classAttribute(at *place, a attribute) {
	if a.end < 0 && slices.Contains([]string{"InnerClasses", "BootstrapMethods", "NestMembers", "PermittedSubclasses"}, a.name) {
		p.bytes(a.length) // The file is truncated, whatever the attribute says.
	}
	switch major := p.file.Major; {
	case a.name == "SourceFile":
		p.once(at, a, "")
		if a.length != 2 {
			p.malformed("Wrong SourceFile attribute length")
		}
		p.expect(p.index(), TagUtf8, "Invalid SourceFile attribute at constant pool index %d")
	case a.name == "SourceDebugExtension":
		p.once(at, a, "")
	case a.name == "InnerClasses":
		p.once(at, a, "")
		p.checkInnerClasses(a)
	case a.name == "EnclosingMethod" && major >= Java5:
		p.once(at, a, "")
		p.checkEnclosingMethod(a)
	case a.name == "BootstrapMethods" && major >= Java7:
		p.once(at, a, "")
		p.checkBootstrapMethods(a)
	case (a.name == "NestHost" || a.name == "NestMembers") && major >= Java11:
		p.once(at, a, "")
		p.checkNest(at, a)
	case a.name == "Record" && major >= Java16:
		p.once(at, a, "")
		p.checkRecord(a)
	case a.name == "PermittedSubclasses" && major >= Java17:
		p.once(at, a, "")
		if p.file.Flags.Has(Final) {
			p.fail("PermittedSubclasses attribute in final class file %s", p.Name)
		}
		p.classList("Permitted subclass class_info_index %d has bad constant type")
		p.finish(a, "Wrong PermittedSubclasses attribute length")
	default:
		p.commonAttribute(at, a, &p.file.Flags)
	}
}

// optional is expect for an index that may be zero.
func (p *parser) optional(i Index, tag Tag, complaint string) Index {
	if i == 0 {
		return 0
	}
	return p.expect(i, tag, complaint)
}

func (p *parser) checkInnerClasses(a attribute) {
	seen := map[InnerClass]bool{}
	for n := p.u2(); n > 0 && !p.short; n-- {
		c := InnerClass{
			Inner: p.expect(p.index(), TagClass, "inner_class_info_index %d has bad constant type"),
			Outer: p.optional(p.index(), TagClass, "outer_class_info_index %d has bad constant type"),
			Name:  p.optional(p.index(), TagUtf8, "inner_name_index %d has bad constant type"),
		}
		if p.Release.RefusesArraysAsOuterClasses() && strings.HasPrefix(p.pool.ClassName(c.Outer), "[") {
			p.malformed("Outer class is an array class")
		}
		if c.Inner == c.Outer {
			p.malformed("Class is both outer and inner class")
		}
		c.Flags = p.classFlags(innerFlags)
		if seen[c] && p.file.Major >= Java5 {
			p.malformed("Duplicate entry in InnerClasses attribute")
		}
		seen[c] = true
	}
	if p.file.Major >= Java5 {
		p.finish(a, "Wrong InnerClasses attribute length")
	}
}

func (p *parser) checkEnclosingMethod(a attribute) {
	if a.length != 4 {
		p.malformed("Wrong EnclosingMethod attribute length %d", a.length)
	}
	switch class, method := p.index(), p.index(); {
	case class == 0:
		p.malformed("Invalid class index in EnclosingMethod attribute")
	case p.pool.Tag(class) != TagClass:
		p.malformed("Invalid or out-of-bounds class index in EnclosingMethod attribute")
	case method != 0 && p.pool.Tag(method) != TagNameAndType:
		p.malformed("Invalid or out-of-bounds method index in EnclosingMethod attribute")
	}
}

func (p *parser) checkBootstrapMethods(a attribute) {
	if a.length < 2 {
		p.malformed("Invalid BootstrapMethods attribute length %d", a.length)
	}
	n := int(p.u2())
	if n < p.bootstraps {
		p.malformed("Short length on BootstrapMethods")
	}
	for ; n > 0 && !p.short; n-- {
		p.expect(p.index(), TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		arguments := int(p.u2())
		if len(p.rest)-2*arguments < a.end {
			p.malformed("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value")
		}
		for ; arguments > 0 && !p.short; arguments-- {
			if argument := p.index(); !p.pool.Tag(argument).Loadable() {
				p.malformed("argument_index %d has bad constant type", argument)
			}
		}
	}
	p.finish(a, "Bad length on BootstrapMethods")
}

// Loadable reports whether a constant of this kind can be pushed on the stack (JVMS table 4.4-C).
func (t Tag) Loadable() bool {
	return TagInteger <= t && t <= TagString || TagMethodHandle <= t && t <= TagDynamic
}

func (p *parser) checkNest(at *place, a attribute) {
	if a.name == "NestMembers" {
		if p.hasSeen(at, "NestHost") {
			p.malformed("Conflicting NestHost and NestMembers attributes")
		}
		p.classList("Nest member class_info_index %d has bad constant type")
		p.finish(a, "Wrong NestMembers attribute length")
		return
	}
	if p.hasSeen(at, "NestMembers") {
		p.malformed("Conflicting NestMembers and NestHost attributes")
	}
	if a.length != 2 {
		p.malformed("Wrong NestHost attribute length")
	}
	p.expect(p.index(), TagClass, "Nest-host class_info_index %d has bad constant type")
}

func (p *parser) checkRecord(a attribute) {
	for n := p.u2(); n > 0 && !p.short; n-- {
		name := p.expect(p.index(), TagUtf8, invalidIndex+" for name in Record attribute")
		p.checkFieldName(name)
		p.checkFieldDescriptor(name, p.expect(p.index(), TagUtf8, invalidIndex+" for descriptor in Record attribute"))
		at := place{noun: "Record component", suffix: " for Record component"}
		p.attributeTable("Invalid Record attribute name index %d", func(a attribute) { p.commonAttribute(&at, a, nil) })
	}
	p.finish(a, "Record attribute has wrong length")
}
