package classfile

// Major versions at which the format changed.
const (
	Java1  = 45
	Java4  = 48
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
)

// Magic is the number that opens every class file.
const Magic = 0xCAFEBABE

// Names that the format gives a meaning to.
const (
	ObjectClass  = "java/lang/Object"
	InstanceInit = "<init>"
	ClassInit    = "<clinit>"
)

// A File is a parsed class file (JVMS §4.1).
type File struct {
	Minor, Major uint16
	Pool         Pool
	Flags        Flags
	This         Index
	Name         string
	Super        string // Empty for java/lang/Object.
	Interfaces   []string
	Fields       []Field
	Methods      []Method
	Attributes   Attributes
}

// A Field is a declared field (JVMS §4.5).
type Field struct {
	Flags            Flags
	ConstantValue    Index // Zero unless the field is static and has one.
	Name, Descriptor string
	Attributes       Attributes
}

// A Method is a declared method (JVMS §4.6).
type Method struct {
	Flags            Flags
	Name, Descriptor string
	Attributes       Attributes
}

// Flags are the access and property flags of a class, field or method.
type Flags uint16

// The flags. Some bits have one meaning on a class, another on a field and a third on a method.
const (
	Public       Flags = 0x0001
	Private      Flags = 0x0002
	Protected    Flags = 0x0004
	Static       Flags = 0x0008
	Final        Flags = 0x0010
	Super        Flags = 0x0020
	Synchronized Flags = 0x0020
	Volatile     Flags = 0x0040
	Bridge       Flags = 0x0040
	Transient    Flags = 0x0080
	Varargs      Flags = 0x0080
	Native       Flags = 0x0100
	Interface    Flags = 0x0200
	Abstract     Flags = 0x0400
	Strict       Flags = 0x0800
	Synthetic    Flags = 0x1000
	Annotation   Flags = 0x2000
	Enum         Flags = 0x4000
	Module       Flags = 0x8000
)

// The bits that have a meaning in each place. Parse drops the others.
const (
	classFlags  = Public | Final | Super | Interface | Abstract | Synthetic | Annotation | Enum
	innerFlags  = classFlags | Private | Protected | Static
	fieldFlags  = Public | Private | Protected | Static | Final | Volatile | Transient | Synthetic | Enum
	methodFlags = Public | Private | Protected | Static | Final | Synchronized | Bridge | Varargs |
		Native | Abstract | Strict | Synthetic
)

// Has reports whether any flag of g is set.
func (f Flags) Has(g Flags) bool { return f&g != 0 }
