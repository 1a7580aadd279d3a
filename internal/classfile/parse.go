package classfile

import (
	"cmp"

	"gojava/internal/jdk"
	"gojava/internal/throw"
)

// MaxFileSize is the size of the largest class file that Parse accepts: the most that a Java array,
// and so ClassLoader.defineClass, can hold.
const MaxFileSize = 1<<31 - 1

// Options say how to parse a class.
type Options struct {
	Release jdk.Release // The JDK in use, which decides the newest version and the wording of errors.
	Preview bool        // Whether preview features are enabled.
	Trusted bool        // Skip the checks of names, descriptors, flags and attributes, as for boot classes.
	Relaxed bool        // Skip only the checks of names, as for the platform loader's classes.
	Name    string      // The expected internal name, if known, for messages.
}

// A parser reads a class file once, from front to back, so that the first fault is the one reported.
// After a fault it has no bytes left, and everything runs to its end without effect.
type parser struct {
	reader
	Options
	file  *File
	pool  *Pool
	err   *throw.Exception
	texts *texts // Nil for a trusted class.

	variables, generic []variableID // Those of the method being read.

	moduleTag  Tag // A tag that only module-info.class may have, if one was seen.
	bootstraps int // How many bootstrap methods the pool needs.
}

// Parse reads a class file and checks its format (JVMS §4.8). It keeps data, which must not change
// afterwards. Errors are of type *throw.Exception. Time and memory are linear in the size of data.
func Parse(data []byte, o Options) (*File, error) {
	p := parser{Options: o}
	f := p.parseHead(data)
	p.parseFields()
	p.parseMethods()
	if p.Trusted {
		f.Attributes = p.attributes(p.pool)
	} else {
		f.Attributes = p.classAttributes()
	}
	if p.short || len(p.rest) > 0 {
		p.fail("Extra bytes at the end of class file %s", p.Name)
	}
	if f.Flags.Has(Interface) && f.Super != ObjectClass && p.err == nil {
		p.malformed("Interfaces must have java.lang.Object as superclass")
	}
	if p.err != nil {
		return nil, p.err
	}
	return f, nil
}

// Salvage returns the name and the interfaces that come before the fault in a file that Parse
// refuses, or nil if not even the name does. HotSpot has acted on those by the time that it meets the fault.
func Salvage(data []byte, o Options) *File {
	p := parser{Options: o}
	f := p.parseHead(data)
	if f.Name == "" {
		return nil
	}
	return &File{Name: f.Name, Flags: f.Flags, Interfaces: f.Interfaces}
}

// parseHead reads all that comes before the fields.
func (p *parser) parseHead(data []byte) *File {
	f := &File{Pool: Pool{data: data}}
	named := p.Name != ""
	p.rest = data
	p.file = f
	p.pool = &f.Pool
	p.Name = cmp.Or(p.Name, "<Unknown>")
	if len(data) > MaxFileSize {
		p.malformed("More than the limit of %d bytes", MaxFileSize)
	}
	if magic := p.u4(); magic != Magic {
		p.malformed("Incompatible magic value %d", magic)
	}
	f.Minor, f.Major = p.u2(), p.u2()
	p.checkVersion(named)
	f.Pool.narrowCode = f.Major == Java1 && f.Minor <= 2 && p.Release.ReadsNarrowCode()
	p.parsePool()
	p.parseHierarchy()
	return f
}

// refuse records a fault, unless there was an earlier one. Running out of bytes counts as earlier.
func (p *parser) refuse(class throw.Class, format string, args ...any) {
	switch {
	case p.err != nil:
	case p.short:
		p.err = throw.New(throw.ClassFormatError, "Truncated class file")
	default:
		p.err = throw.Newf(class, format, args...)
		p.err.Message = ToUTF8(p.err.Message)
	}
	p.reader = reader{short: true}
}

func (p *parser) fail(format string, args ...any) { p.refuse(throw.ClassFormatError, format, args...) }

// malformed is fail with the ending that most messages have.
func (p *parser) malformed(format string, args ...any) {
	p.fail(format+" in class file %s", append(args, p.Name)...)
}

// expect checks the kind of entry i. The complaint has one verb, for i.
func (p *parser) expect(i Index, tag Tag, complaint string) Index {
	if p.pool.Tag(i) != tag {
		p.malformed(complaint, i)
	}
	return i
}

// commonLengths gives the length of the usual constants, by tag, without a Utf8 entry's text.
var commonLengths = [256]uint8{
	TagUtf8: 3, TagClass: 3, TagString: 3, TagInteger: 5, TagFloat: 5,
	TagFieldref: 5, TagMethodref: 5, TagInterfaceMethodref: 5, TagNameAndType: 5,
}

// parseHierarchy reads the flags, the name and the direct supertypes.
func (p *parser) parseHierarchy() {
	f := p.file
	f.Flags = p.classFlags(classFlags)
	if p.moduleTag != 0 {
		p.malformed("Unknown constant tag %d", p.moduleTag)
	}
	f.This = p.expect(p.index(), TagClass, "Invalid this class index %d in constant pool")
	f.Name = p.className(f.This, "class")
	p.Name = f.Name
	if super := p.index(); super != 0 || f.Name != ObjectClass {
		f.Super = p.className(p.expect(super, TagClass, "Invalid superclass index %d"), "superclass")
	}
	count := p.count(2)
	f.Interfaces = make([]string, 0, count)
	seen := make(memberSet, 0, 64)
	for range count {
		class := p.expect(p.index(), TagClass, "Interface name has bad constant pool index %d")
		name := p.className(class, "interface")
		if name == "" {
			break
		}
		f.Interfaces = append(f.Interfaces, name)
		if !p.Trusted {
			seen = append(seen, [2]Index{p.pool.operand(class, 0)})
		}
	}
	if f.Name == ObjectClass && len(f.Interfaces) > 0 {
		p.malformed("java.lang.Object cannot implement an interface")
	}
	if name, _, found := seen.duplicate(p.texts); found {
		p.malformed(`Duplicate interface name "%s"`, name)
	}
}

// className returns the name of a class that may not be an array, or "" after any fault.
func (p *parser) className(class Index, role string) string {
	name := p.pool.ClassName(class)
	if name == "" || name[0] == '[' {
		p.malformed("Bad %s name", role)
	}
	if p.short {
		return ""
	}
	return name
}

func (p *parser) parseFields() {
	p.file.Fields = make([]Field, p.count(8))
	seen := make(memberSet, 0, 64)
	for i := range p.file.Fields {
		field := &p.file.Fields[i]
		field.Flags = Flags(p.u2()) & fieldFlags
		name, descriptor := p.index(), p.index()
		field.Name, field.Descriptor = p.pool.Utf8(name), p.pool.Utf8(descriptor)
		if p.Trusted {
			field.Attributes = p.attributes(p.pool)
		} else {
			p.checkField(field, name, descriptor)
			if !p.short {
				seen = append(seen, [2]Index{name, descriptor})
			}
		}
		if field.Flags.Has(Static) {
			r, _ := field.Attributes.open("ConstantValue")
			field.ConstantValue = r.index()
		}
	}
	if name, descriptor, found := seen.duplicate(p.texts); found {
		p.duplicateMember("field", name, descriptor)
	}
}

func (p *parser) parseMethods() {
	p.file.Methods = make([]Method, p.count(8))
	seen := make(memberSet, 0, 64)
	for i := range p.file.Methods {
		method := &p.file.Methods[i]
		method.Flags = Flags(p.u2())
		name, descriptor := p.index(), p.index()
		method.Name, method.Descriptor = p.pool.Utf8(name), p.pool.Utf8(descriptor)
		if method.Name == ClassInit && (p.file.Major < Java7 || method.Flags.Has(Static)) {
			method.Flags = Static | method.Flags&Strict // The others are ignored (JVMS §4.6).
		}
		if p.Trusted {
			method.Attributes = p.attributes(p.pool)
		} else {
			p.checkMethod(method, name, descriptor)
			if !p.short {
				seen = append(seen, [2]Index{name, descriptor})
			}
		}
		method.Flags &= methodFlags
	}
	if name, descriptor, found := seen.duplicate(p.texts); found {
		p.duplicateMember("method", name, descriptor)
	}
}

func (p *parser) duplicateMember(kind, name, descriptor string) {
	p.malformed(`Duplicate %s name "%s" with signature "%s"`, kind, name, descriptor)
}
