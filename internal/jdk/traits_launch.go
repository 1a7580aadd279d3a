package jdk

// How the releases differ in their options, their system properties and their start-up.

// HasPreviewFeatures reports whether --enable-preview is an option.
func (r Release) HasPreviewFeatures() bool { return r >= 11 }

// LaunchesSourceFiles reports whether "java Main.java" compiles and runs a source file.
func (r Release) LaunchesSourceFiles() bool { return r >= 11 }

// IgnoresIllegalAccess reports whether --illegal-access only draws a warning.
func (r Release) IgnoresIllegalAccess() bool { return r >= 17 }

// CanDisableFinalization reports whether --finalization is an option.
func (r Release) CanDisableFinalization() bool { return r >= 18 }

// HasHelpfulNullMessages reports whether a NullPointerException says by default what was null.
func (r Release) HasHelpfulNullMessages() bool { return r >= 15 }

// CallsLockedFlagsImproper reports whether the refusal of a flag that is not unlocked ends with "Improperly
// specified VM option".
func (r Release) CallsLockedFlagsImproper() bool { return r >= 25 }

// ShowsFlagOrigins reports whether -XX:+PrintFlagsFinal has a column for where a value came from. JDK 8 writes
// ":=" for any but the default.
func (r Release) ShowsFlagOrigins() bool { return r >= 9 }

// ShowsDefaultStackSize reports whether -XshowSettings gives the stack size even without -Xss.
func (r Release) ShowsDefaultStackSize() bool { return r >= 21 }

// ReflectsByMethodHandles reports whether reflection runs on method handles, and so needs java.lang.invoke early
// in start-up.
func (r Release) ReflectsByMethodHandles() bool { return r >= 21 }

// HasDebugProperty reports whether jdk.debug is set by the VM, and cannot be changed with -D.
func (r Release) HasDebugProperty() bool { return r >= 9 }

// HasLibraryFolderPerArchitecture reports whether native libraries lie in a folder such as lib/amd64.
func (r Release) HasLibraryFolderPerArchitecture() bool { return r == 8 }

// HasEncodingPackageProperty reports whether there is a property file.encoding.pkg.
func (r Release) HasEncodingPackageProperty() bool { return r == 8 }

// SetsPropertiesInJava reports whether jdk.internal.util.SystemProps derives the system properties from raw
// values. Before, native code set them all.
func (r Release) SetsPropertiesInJava() bool { return r >= 12 }

// HasTerminalEncodings reports whether sun.stdout.encoding and sun.stderr.encoding are set for a terminal.
func (r Release) HasTerminalEncodings() bool { return r >= 17 }

// FallsBackOnHomeVariable reports whether user.home is $HOME if the user database has no usable folder.
func (r Release) FallsBackOnHomeVariable() bool { return r >= 19 }

// SourceLauncher returns the module and class that run a source file.
func (r Release) SourceLauncher() string {
	if r >= 22 {
		return "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"
	}
	return "jdk.compiler/com.sun.tools.javac.launcher.Main"
}

// SpecificationVersion returns the property java.specification.version, such as "1.8" or "17".
func (r Release) SpecificationVersion() string {
	if r == 8 {
		return "1.8"
	}
	return r.String()
}
