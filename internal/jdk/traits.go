package jdk

import (
	"iter"
	"strconv"
)

// A Release is a feature release of the JDK, such as 8 or 17.
//
// Other packages do not compare releases. They ask for a trait, a method that names one way in which
// releases differ, or they look a message up in a [Wording] or a [Text]. The traits are in the files
// traits*.go, by topic; this one has those of loading and linking. Adding a release starts with reading them.
type Release int

// String returns the number, such as "17".
func (r Release) String() string { return strconv.Itoa(int(r)) }

// AndEarlier yields r and the supported releases before it, newest first.
func (r Release) AndEarlier() iter.Seq[Release] {
	return func(yield func(Release) bool) {
		for release := r; release >= Oldest; release-- {
			if !yield(release) {
				return
			}
		}
	}
}

// Modular reports whether the class library is made of modules.
func (r Release) Modular() bool { return r >= 9 }

// PermitsIllegalAccess reports whether the packages that JDK 8 had are open to the class path by default.
func (r Release) PermitsIllegalAccess() bool { return r < 16 }

// HasHiddenClasses reports whether hidden classes have taken the place of VM-anonymous ones.
func (r Release) HasHiddenClasses() bool { return r >= 15 }

// NumbersAnonymousClasses reports whether the name of a VM-anonymous class ends in a decimal number,
// not in an address.
func (r Release) NumbersAnonymousClasses() bool { return r == 8 }

// HasTrustedFinals reports whether reflection refuses to change the final fields of records and hidden classes.
func (r Release) HasTrustedFinals() bool { return r >= 15 }

// ReflectionPackage returns the package that implements reflection.
func (r Release) ReflectionPackage() string {
	if r == 8 {
		return "sun/reflect"
	}
	return "jdk/internal/reflect"
}

// RefusesBadNestHosts reports whether a nest host that cannot be confirmed is an error. Later releases
// make the class its own host.
func (r Release) RefusesBadNestHosts() bool { return r < 15 }

// RemembersCauses reports whether a resolution or initialisation that has failed before gives the
// first failure's cause again.
func (r Release) RemembersCauses() bool { return r >= 17 }

// RefusesErroneousSupertypes reports whether a class cannot be linked once a supertype has failed to initialise.
func (r Release) RefusesErroneousSupertypes() bool { return r == 8 }

// WaivesAccessForOldClasses reports whether classes from before Java 5 may use each other's private parts.
func (r Release) WaivesAccessForOldClasses() bool { return r == 8 }

// ChecksReferenceKinds reports whether every Methodref must name a class, and every InterfaceMethodref
// an interface. JDK 8 checks only calls that select, and its own generated classes count on that.
func (r Release) ChecksReferenceKinds() bool { return r >= 9 }

// InvokesPrivateInterfaceMethods reports whether invokeinterface may name a private method, and skips
// private ones when it selects.
func (r Release) InvokesPrivateInterfaceMethods() bool { return r >= 9 }

// ItablesSkipOverpasses reports whether invokeinterface ignores the throwing methods that HotSpot
// generates for a class with missing or conflicting defaults.
func (r Release) ItablesSkipOverpasses() bool { return r >= 9 && r < 25 }

// RemembersFailedCallSites reports whether an invokedynamic that failed to link fails alike ever after.
func (r Release) RemembersFailedCallSites() bool { return r >= 9 }

// PassesBootstrapErrors reports whether an Error from a bootstrap method is thrown as it is, and all else
// wrapped. JDK 8 wraps linkage errors only.
func (r Release) PassesBootstrapErrors() bool { return r >= 9 }

// HasDetailedLinkageErrors reports whether messages write methods as source code does, and say which
// module and loader a class is in.
func (r Release) HasDetailedLinkageErrors() bool { return r >= 9 }

// HasInternalUnsafe reports whether the natives are those of jdk.internal.misc.Unsafe, not of sun.misc.Unsafe.
func (r Release) HasInternalUnsafe() bool { return r >= 9 }

// UnsafeReferenceWord returns the word for a reference in the names of Unsafe's natives.
func (r Release) UnsafeReferenceWord() string {
	if r < 12 {
		return "Object"
	}
	return "Reference"
}

// ReplacesWideAngles reports whether HotSpot's own sine, cosine and tangent serve angles beyond π/4.
// JDK 8 has StrictMath's results there.
func (r Release) ReplacesWideAngles() bool { return r >= 9 }

// ReplacesTanh reports whether HotSpot has its own Math.tanh.
func (r Release) ReplacesTanh() bool { return r >= 24 }

// ReplacesCbrt reports whether HotSpot has its own Math.cbrt.
func (r Release) ReplacesCbrt() bool { return r >= 25 }

// RefusesReflectedVarHandles reports whether a reflective call of a VarHandle's access method is
// unsupported. Earlier releases find no native code for it.
func (r Release) RefusesReflectedVarHandles() bool { return r > 21 }

// jniVersions are the versions of JNI, in order. From 9 on, the upper half of one is its release.
var jniVersions = [...]int32{0x10001, 0x10002, 0x10004, 0x10006, 0x10008, 9 << 16, 10 << 16, 19 << 16, 20 << 16, 21 << 16, 24 << 16}

// SupportsJNI reports whether a library may ask for a version of JNI.
func (r Release) SupportsJNI(version int32) bool {
	for _, known := range jniVersions {
		if known == version {
			return Release(version>>16) <= r
		}
	}
	return false
}

// JNIVersion returns the newest version of JNI.
func (r Release) JNIVersion() (newest int32) {
	for _, version := range jniVersions {
		if r.SupportsJNI(version) {
			newest = version
		}
	}
	return newest
}

// JDWPVersion returns the version of the debug protocol.
func (r Release) JDWPVersion() (major, minor int) {
	if r == 8 {
		return 1, 8
	}
	return int(r), 0
}

// CountsWaitAsContention reports whether a debugger is told that a thread in Object.wait contends for the monitor.
func (r Release) CountsWaitAsContention() bool { return r < 23 }
