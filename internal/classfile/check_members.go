package classfile

import "slices"

// An attribute is the head of one whose contents the parser is about to read.
type attribute struct {
	name   string
	index  Index // Of the name.
	length int
	end    int // How many bytes will be left after it.
}

// attributeTable reads a table of attributes, and has check read as much as it wants of each. The
// complaint is for a name that is no Utf8 entry.
func (p *parser) attributeTable(complaint string, check func(a attribute)) Attributes {
	n := p.u2()
	start := p.rest
	for ; n > 0 && !p.short; n-- {
		name := p.index()
		length := int(p.u4())
		a := attribute{p.pool.Utf8(name), name, length, len(p.rest) - length}
		if a.name == "" {
			p.expect(name, TagUtf8, complaint)
		}
		check(a)
		if unread := len(p.rest) - a.end; unread > 0 {
			p.bytes(unread)
		} else if unread < 0 {
			p.malformed("%s attribute has wrong length", a.name)
		}
	}
	if p.short {
		return Attributes{}
	}
	return Attributes{p.pool, start[:len(start)-len(p.rest)]}
}

// finish checks that all of the attribute has been read, and no more.
func (p *parser) finish(a attribute, complaint string) {
	if len(p.rest) != a.end {
		p.malformed("%s", complaint)
	}
}

// A place is somewhere that attributes stand, with the attributes seen there so far.
type place struct {
	noun   string // As in "Invalid Synthetic field attribute".
	suffix string // As in "Multiple Signature attributes for field".
	seen   [mostOnce]Index
	count  int
}

// mostOnce is more than the kinds of attribute that may appear only once in one place.
const mostOnce = 20

func (p *parser) hasSeen(at *place, name string) bool {
	return slices.ContainsFunc(at.seen[:at.count], func(i Index) bool { return p.pool.Utf8(i) == name })
}

// once refuses the second attribute of a name.
func (p *parser) once(at *place, a attribute, suffix string) {
	if p.hasSeen(at, a.name) {
		p.malformed("Multiple %s attributes%s", a.name, suffix)
		return
	}
	at.seen[at.count] = a.index
	at.count++
}

// commonAttribute checks what classes, fields, methods and record components may all have. A record
// component has no flags.
func (p *parser) commonAttribute(at *place, a attribute, flags *Flags) {
	switch a.name {
	case "Synthetic", "Deprecated":
		if flags == nil {
			return
		}
		if a.length != 0 {
			p.malformed("Invalid %s %s attribute length %d", a.name, at.noun, a.length)
		}
		if a.name == "Synthetic" {
			*flags |= Synthetic
		}
	case "Signature":
		if p.file.Major >= Java5 {
			p.signature(at, a)
		}
	case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations",
		"RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		if p.file.Major >= Java5 && (p.Release.RefusesRepeatedAttributes() || a.name == "RuntimeVisibleTypeAnnotations" || a.name == "RuntimeInvisibleTypeAnnotations") {
			p.once(at, a, at.suffix)
		}
	}
}

func (p *parser) signature(at *place, a attribute) {
	if p.Release.RefusesRepeatedAttributes() {
		p.once(at, a, at.suffix)
	}
	complaint := "Invalid constant pool index %d in Signature attribute"
	switch {
	case a.length == 2 && at.noun != "classfile":
		complaint = "Invalid Signature attribute at constant pool index %d"
	case a.length == 2:
	case at.noun == "classfile":
		p.malformed("Wrong Signature attribute length %d", a.length)
	case at.noun == "field":
		p.malformed("Wrong size %d for field's Signature attribute", a.length)
	default:
		p.malformed("Invalid Signature attribute length %d", a.length)
	}
	p.expect(p.index(), TagUtf8, complaint)
}

// checkField checks a field's head, and reads its attributes (JVMS §4.5).
func (p *parser) checkField(field *Field, name, descriptor Index) {
	if !p.file.legalField(field.Flags) {
		p.fail("Illegal field modifiers in class %s: 0x%X", p.Name, field.Flags)
	}
	p.checkFieldName(p.expect(name, TagUtf8, invalidIndex+" for field name"))
	p.checkFieldDescriptor(name, p.expect(descriptor, TagUtf8, invalidIndex+" for field signature"))
	at := place{noun: "field", suffix: " for field"}
	hasValue := false
	field.Attributes = p.attributeTable("Invalid field attribute index %d", func(a attribute) {
		if a.name != "ConstantValue" || !field.Flags.Has(Static) {
			p.commonAttribute(&at, a, &field.Flags)
			return
		}
		if hasValue {
			p.malformed("Duplicate ConstantValue attribute")
		}
		hasValue = true
		if a.length != 2 {
			p.malformed("Invalid ConstantValue field attribute length %d", a.length)
		}
		p.checkConstantValue(field.Descriptor, p.index())
	})
}

// checkConstantValue follows JVMS table 4.7.2-A.
func (p *parser) checkConstantValue(descriptor string, value Index) {
	if value == 0 || int(value) >= p.pool.Len() {
		p.malformed("Bad initial value index %d in ConstantValue attribute", value)
	}
	want := TagInteger
	switch KindOf(descriptor) {
	case Long:
		want = TagLong
	case Float:
		want = TagFloat
	case Double:
		want = TagDouble
	case Reference:
		want = TagString
		if descriptor[0] == '[' {
			p.malformed("Unable to set initial value %d", value)
		} else if p.pool.Tag(value) != want || descriptor != "Ljava/lang/String;" {
			p.malformed("Bad string initial value")
		}
	}
	if p.pool.Tag(value) != want {
		p.malformed("Inconsistent constant value type")
	}
}

// checkMethod checks a method's head, and reads its attributes (JVMS §4.6).
func (p *parser) checkMethod(m *Method, name, descriptor Index) {
	p.checkMethodName(p.expect(name, TagUtf8, "Illegal constant pool index %d for method name"))
	p.expect(descriptor, TagUtf8, "Illegal constant pool index %d for method signature")
	switch {
	case m.Name == ClassInit && !m.Flags.Has(Static) && p.Release.ChecksInitMethods():
		p.malformed("Method <clinit> is not static")
	case !p.legalMethod(m.Flags, m.Name):
		p.fail("Method %s in class %s has illegal modifiers: 0x%X", m.Name, p.Name, m.Flags)
	case m.Name == InstanceInit && p.file.Flags.Has(Interface) && p.Release.ChecksInitMethods():
		p.fail("Interface cannot have a method named <init>, class file %s", p.Name)
	}
	slots := p.checkMethodDescriptor(m.Name, descriptor)
	if !m.Flags.Has(Static) {
		slots++
	}
	if slots > maxParameterSlots {
		p.malformed("Too many arguments in method signature")
	}
	at := place{noun: "method", suffix: " for method"}
	m.Attributes = p.attributeTable("Invalid method attribute name index %d", func(a attribute) {
		p.methodAttribute(&at, a, m, slots)
	})
	if !m.Flags.Has(Native|Abstract) && !p.hasSeen(&at, "Code") {
		p.malformed("Absent Code attribute in method that is not native or abstract")
	}
}

func (p *parser) methodAttribute(at *place, a attribute, m *Method, slots int) {
	switch a.name {
	case "Code":
		if m.Flags.Has(Native | Abstract) {
			p.malformed("Code attribute in native or abstract methods")
		}
		p.once(at, a, "")
		p.checkCode(slots)
		p.finish(a, "Code segment has wrong length")
	case "Exceptions":
		if p.Release.RefusesRepeatedAttributes() {
			p.once(at, a, "")
		}
		p.classList("Exception name has bad type at constant pool %d")
		p.finish(a, "Exceptions attribute has wrong length")
	case "MethodParameters":
		p.once(at, a, "")
		if a.length != 1+4*int(p.u1()) {
			p.fail("Invalid MethodParameters method attribute length %d in class file", a.length)
		}
	case "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations", "AnnotationDefault":
		if p.file.Major >= Java5 && p.Release.RefusesRepeatedAttributes() {
			p.once(at, a, at.suffix)
		}
	default:
		p.commonAttribute(at, a, &m.Flags)
	}
}

// classList reads a table of Class entries.
func (p *parser) classList(complaint string) {
	for _, class := range p.indexes() {
		p.expect(class, TagClass, complaint)
	}
}
