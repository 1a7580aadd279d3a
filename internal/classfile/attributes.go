package classfile

import (
	"encoding/binary"
	"iter"
)

// Attributes is a view of a table of attributes (JVMS §4.7). The zero value is an empty table.
type Attributes struct {
	pool *Pool
	raw  []byte // Whole attributes only, without the count.
}

// All yields the name and contents of each attribute, in file order.
func (a Attributes) All() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := a.raw; len(rest) > 0; {
			var name Index
			var contents []byte
			name, contents, rest = firstAttribute(rest)
			if !yield(a.pool.Utf8(name), contents) {
				return
			}
		}
	}
}

// attributeHead is the size of an attribute's name and length.
const attributeHead = 6

// firstAttribute splits a table of whole attributes.
func firstAttribute(table []byte) (name Index, contents, rest []byte) {
	end := attributeHead + int(binary.BigEndian.Uint32(table[2:]))
	return Index(binary.BigEndian.Uint16(table)), table[attributeHead:end:end], table[end:]
}

// Find returns the contents of the first attribute with the given name.
func (a Attributes) Find(name string) ([]byte, bool) {
	for found, contents := range a.All() {
		if found == name {
			return contents, true
		}
	}
	return nil, false
}

// open returns a reader of the named attribute. If there is none, the reader gives zeros.
func (a Attributes) open(name string) (reader, bool) {
	contents, ok := a.Find(name)
	return reader{rest: contents}, ok
}

// Signature returns the generic signature (JVMS §4.7.9).
func (a Attributes) Signature() (string, bool) {
	r, ok := a.open("Signature")
	if !ok {
		return "", false
	}
	return a.pool.Utf8(r.index()), true
}

// Exceptions returns the classes in a method's throws clause (JVMS §4.7.5).
func (a Attributes) Exceptions() []Index {
	r, _ := a.open("Exceptions")
	return r.indexes()
}

// MaxAnnotationDepth is how deeply HasAnnotation follows nested annotations and arrays. It does not
// see annotations that come after one nested more deeply.
const MaxAnnotationDepth = 64

// HasAnnotation reports whether there is a run-time visible annotation of the type with the given
// descriptor (JVMS §4.7.16).
func (a Attributes) HasAnnotation(descriptor string) bool {
	r, _ := a.open("RuntimeVisibleAnnotations")
	for n := r.u2(); n > 0 && !r.short; n-- {
		if a.pool.Utf8(r.index()) == descriptor {
			return true
		}
		r.skipElementPairs(MaxAnnotationDepth)
	}
	return false
}

// AnnotationTexts yields the type of each run-time visible annotation with each string or class
// descriptor that is one of its elements, or in an array that is.
func (a Attributes) AnnotationTexts() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		r, _ := a.open("RuntimeVisibleAnnotations")
		for n := r.u2(); n > 0 && !r.short; n-- {
			annotation := a.pool.Utf8(r.index())
			for pairs := r.u2(); pairs > 0 && !r.short; pairs-- {
				r.index()
				for _, text := range r.elementTexts() {
					if a.pool.Utf8(text) != "" && !yield(annotation, a.pool.Utf8(text)) {
						return
					}
				}
			}
		}
	}
}

func (r *reader) elementTexts() (texts []Index) {
	isNext := func(tag byte) bool { return len(r.rest) > 0 && r.rest[0] == tag }
	values := uint16(1)
	if isNext('[') {
		r.u1()
		values = r.u2()
	}
	for ; values > 0 && !r.short; values-- {
		if isNext('s') || isNext('c') {
			r.u1()
			texts = append(texts, r.index())
		} else {
			r.skipElementValue(MaxAnnotationDepth)
		}
	}
	return texts
}

func (r *reader) skipElementPairs(depth int) {
	for n := r.u2(); n > 0 && !r.short; n-- {
		r.index()
		r.skipElementValue(depth)
	}
}

func (r *reader) skipElementValue(depth int) {
	if depth == 0 {
		*r = reader{short: true}
		return
	}
	switch r.u1() {
	case 'e':
		r.bytes(4)
	case '@':
		r.index()
		r.skipElementPairs(depth - 1)
	case '[':
		for n := r.u2(); n > 0 && !r.short; n-- {
			r.skipElementValue(depth - 1)
		}
	default:
		r.index()
	}
}

// open returns a reader of a class attribute, which means nothing before the version that added it.
func (f *File) open(name string, since uint16) (reader, bool) {
	if f.Major < since {
		return reader{}, false
	}
	return f.Attributes.open(name)
}

// SourceFile returns the name of the source file, or "" (JVMS §4.7.10).
func (f *File) SourceFile() string {
	r, _ := f.open("SourceFile", Java1)
	return f.Pool.Utf8(r.index())
}

// Bootstrap returns the method handle and static arguments of bootstrap method n (JVMS §4.7.23).
func (f *File) Bootstrap(n int) (method Index, args []Index) {
	r, _ := f.open("BootstrapMethods", Java7)
	if n >= int(r.u2()) {
		return 0, nil
	}
	for range n {
		r.index()
		r.bytes(2 * int(r.u2()))
	}
	return r.index(), r.indexes()
}

// A BootstrapMethod is what [File.Bootstrap] returns.
type BootstrapMethod struct {
	Handle Index
	Args   []Index
}

// Bootstraps returns them all, in linear time, which asking for each does not take.
func (f *File) Bootstraps() []BootstrapMethod {
	r, _ := f.open("BootstrapMethods", Java7)
	table := make([]BootstrapMethod, r.count(4))
	for i := range table {
		table[i] = BootstrapMethod{r.index(), r.indexes()}
	}
	return table
}

// NestHost returns the class that this one claims as its nest host, or 0 (JVMS §4.7.28).
func (f *File) NestHost() Index {
	r, _ := f.open("NestHost", Java11)
	return r.index()
}

// NestMembers returns the classes that this one admits to its nest (JVMS §4.7.29).
func (f *File) NestMembers() []Index {
	r, _ := f.open("NestMembers", Java11)
	return r.indexes()
}

// PermittedSubclasses returns the permitted subclasses, and whether the class is sealed (JVMS §4.7.31).
func (f *File) PermittedSubclasses() ([]Index, bool) {
	r, ok := f.open("PermittedSubclasses", Java17)
	return r.indexes(), ok
}

// An InnerClass is an entry of the InnerClasses attribute. Outer and Name may be zero.
type InnerClass struct {
	Inner, Outer, Name Index
	Flags              Flags
}

// InnerClasses returns the nested classes that this one mentions (JVMS §4.7.6).
func (f *File) InnerClasses() []InnerClass {
	r, _ := f.open("InnerClasses", Java1)
	table := make([]InnerClass, r.count(8))
	for i := range table {
		table[i] = InnerClass{r.index(), r.index(), r.index(), f.implied(Flags(r.u2())) & innerFlags}
	}
	if r.short {
		return nil
	}
	return table
}

// implied completes a class's flags: old compilers did not always mark interfaces abstract.
func (f *File) implied(flags Flags) Flags {
	if flags.Has(Interface) && f.Major < Java6 {
		flags |= Abstract
	}
	return flags
}

// EnclosingMethod returns the class and method, if any, around a local or anonymous class (JVMS §4.7.7).
func (f *File) EnclosingMethod() (class, nameAndType Index, ok bool) {
	r, ok := f.open("EnclosingMethod", Java5)
	return r.index(), r.index(), ok
}

// A RecordComponent is an entry of the Record attribute.
type RecordComponent struct {
	Name, Descriptor string
	Attributes       Attributes
}

// RecordComponents returns the components, and whether there is a Record attribute (JVMS §4.7.30).
func (f *File) RecordComponents() ([]RecordComponent, bool) {
	r, ok := f.open("Record", Java16)
	table := make([]RecordComponent, r.count(6))
	for i := range table {
		table[i] = RecordComponent{f.Pool.Utf8(r.index()), f.Pool.Utf8(r.index()), r.attributes(&f.Pool)}
	}
	if r.short {
		return nil, ok
	}
	return table, ok
}
