package classfile

import (
	"iter"
	"strings"
)

// A Kind is the first letter of a descriptor (JVMS §4.3.2), with arrays counted as references.
type Kind byte

// The kinds.
const (
	Boolean   Kind = 'Z'
	Byte      Kind = 'B'
	Char      Kind = 'C'
	Short     Kind = 'S'
	Int       Kind = 'I'
	Long      Kind = 'J'
	Float     Kind = 'F'
	Double    Kind = 'D'
	Void      Kind = 'V'
	Reference Kind = 'L'
)

// KindOf returns the kind of a field or return descriptor.
func KindOf(descriptor string) Kind {
	switch {
	case descriptor == "":
		return Void
	case descriptor[0] == '[':
		return Reference
	default:
		return Kind(descriptor[0])
	}
}

// Slots returns how many local variables or stack slots a value of this kind takes.
func (k Kind) Slots() int {
	switch k {
	case Void:
		return 0
	case Long, Double:
		return 2
	default:
		return 1
	}
}

// keyword returns the source name of a primitive kind or void, and "" for any other.
func (k Kind) keyword() string {
	i := strings.IndexByte("ZBCSIJFDV", byte(k))
	return [...]string{"", "boolean", "byte", "char", "short", "int", "long", "float", "double", "void"}[i+1]
}

// descriptorLength returns the length of the field descriptor that opens s, which is not empty.
func descriptorLength(s string) int {
	n := 0
	for n < len(s)-1 && s[n] == '[' {
		n++
	}
	if s[n] == 'L' {
		n += max(strings.IndexByte(s[n:], ';'), 0)
	}
	return n + 1
}

// Parameters yields the descriptor of each parameter.
func Parameters(methodDescriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s := strings.TrimPrefix(methodDescriptor, "("); s != "" && s[0] != ')'; {
			n := descriptorLength(s)
			if !yield(s[:n]) {
				return
			}
			s = s[n:]
		}
	}
}

// ParameterSlots returns how many slots the parameters take, not counting a receiver.
func ParameterSlots(methodDescriptor string) int {
	slots := 0
	for parameter := range Parameters(methodDescriptor) {
		slots += KindOf(parameter).Slots()
	}
	return slots
}

// ReturnType returns the descriptor of the result.
func ReturnType(methodDescriptor string) string {
	n := len("()") // A class name may contain ')', so searching for one would not do.
	for parameter := range Parameters(methodDescriptor) {
		n += len(parameter)
	}
	return methodDescriptor[min(n, len(methodDescriptor)):]
}

// BinaryName returns a class's name with dots, as Class.getName gives it.
func BinaryName(internal string) string { return strings.ReplaceAll(internal, "/", ".") }

// PackageOf returns the package of an internal name or a file: "a/b" for "a/b/C", and "" for "C".
func PackageOf(internal string) string { return before(internal, '/') }

// PackageOfBinary is [PackageOf] for names with dots.
func PackageOfBinary(binary string) string { return before(binary, '.') }

func before(name string, separator byte) string {
	return name[:max(0, strings.LastIndexByte(name, separator))]
}

// TypeName returns a type as source code writes it, such as "int" or "java.lang.String[]".
func TypeName(fieldDescriptor string) string {
	element := strings.TrimLeft(fieldDescriptor, "[")
	name := KindOf(element).keyword()
	if name == "" {
		name = BinaryName(strings.TrimSuffix(element[1:], ";"))
	}
	return name + strings.Repeat("[]", len(fieldDescriptor)-len(element))
}

// ValidClassName reports whether a Class entry may hold this text: an internal name (JVMS §4.2.1)
// or an array descriptor.
func ValidClassName(internal string) bool { return grammar{}.className(internal) }
