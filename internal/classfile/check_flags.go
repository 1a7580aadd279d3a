package classfile

import (
	"math/bits"

	"gojava/internal/throw"
)

// classFlags reads and checks the flags of a class or of an InnerClasses entry (JVMS §4.1).
func (p *parser) classFlags(meaningful Flags) Flags {
	flags := p.file.implied(Flags(p.u2()))
	if flags.Has(Module) && p.file.Major >= Java9 {
		p.refuse(throw.NoClassDefFoundError, "%s is not a class because access_flag ACC_MODULE is set", p.Name)
	}
	flags &= meaningful
	forbidden := since(p.file.Major, Java5, Annotation)
	if flags.Has(Interface) {
		forbidden = since(p.file.Major, Java5, Super|Enum)
	}
	illegal := flags.Has(forbidden) || flags.all(Abstract|Final) || flags.Has(Interface) && !flags.Has(Abstract)
	if illegal && !p.Trusted {
		p.fail("Illegal class modifiers in class %s: 0x%X", p.Name, flags)
	}
	return flags
}

// since returns flags if major is at least the given version, and otherwise none.
func since(major, version uint16, flags Flags) Flags {
	if major < version {
		return 0
	}
	return flags
}

func (f Flags) all(g Flags) bool { return f&g == g }

func (f Flags) oneVisibility() bool {
	return bits.OnesCount16(uint16(f&(Public|Private|Protected))) <= 1
}

// legalField follows JVMS §4.5.
func (f *File) legalField(flags Flags) bool {
	if f.Flags.Has(Interface) {
		return flags.all(Public|Static|Final) && !flags.Has(Private|Protected|Volatile|Transient|since(f.Major, Java5, Enum))
	}
	return flags.oneVisibility() && !flags.all(Final|Volatile)
}

// legalMethod follows JVMS §4.6. Old class files were held to fewer rules.
func (p *parser) legalMethod(flags Flags, name string) bool {
	f := p.file
	strict := Strict &^ since(f.Major, Java17, Strict)
	inInterface := f.Flags.Has(Interface)
	switch {
	case name == ClassInit:
		return true
	case inInterface && f.Major < Java8:
		return flags.all(Public|Abstract) &&
			!flags.Has(Static|Final|Native|since(f.Major, Java5, Private|Protected|Synchronized|Strict))
	case !flags.oneVisibility() && (name != InstanceInit || p.Release.ChecksInitMethods()),
		inInterface && (!flags.Has(Public|Private) || flags.Has(Final|Synchronized|Native)):
		return false
	case name == InstanceInit && !inInterface:
		return !flags.Has(Static | Final | Synchronized | Native | Abstract | since(f.Major, Java5, Bridge))
	case flags.Has(Abstract):
		return !flags.Has(Final | Native | Private | Static | since(f.Major, Java5, Synchronized|strict))
	default:
		return true
	}
}
