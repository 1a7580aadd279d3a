package jdk

// How the releases differ in checking the format of a class file (JVMS §4.8).

// ChecksOldMinorVersions reports whether the minor version must be 0 in class files from before Java 12 too.
func (r Release) ChecksOldMinorVersions() bool { return r == 11 }

// HasOneVersionCheck reports whether a version is judged only by whether it lies between 45.0 and the newest.
// Later releases have a message for each way of being wrong.
func (r Release) HasOneVersionCheck() bool { return r == 8 }

// ReadsNarrowCode reports whether the Code attribute of versions 45.0 to 45.2 is read with its original, narrower
// counts.
func (r Release) ReadsNarrowCode() bool { return r < 14 }

// KnowsDynamicConstants reports whether the tag CONSTANT_Dynamic is recognised, if only to be refused in an older
// class file.
func (r Release) KnowsDynamicConstants() bool { return r >= 9 }

// ChecksNameAndTypeAlone reports whether the name in a NameAndType is checked with that entry, used or not. JDK 8
// checks it with each reference to the entry.
func (r Release) ChecksNameAndTypeAlone() bool { return r >= 9 }

// AllowsEmptyNameParts reports whether a class name such as "a//B" is legal.
func (r Release) AllowsEmptyNameParts() bool { return r == 8 }

// ChecksInitMethods reports whether <clinit> must be static and take no arguments, and <init> must have one
// visibility at most and not be an interface's.
func (r Release) ChecksInitMethods() bool { return r >= 9 }

// RefusesRepeatedAttributes reports whether Signature, Exceptions and every attribute of annotations may appear
// only once. JDK 8 holds only type annotations to that.
func (r Release) RefusesRepeatedAttributes() bool { return r >= 9 }

// RefusesArraysAsOuterClasses reports whether the outer class in an InnerClasses entry must not be an array.
func (r Release) RefusesArraysAsOuterClasses() bool { return r >= 12 }

// ClassVersion returns the newest major version of class files that the release reads (JVMS §4.1).
func (r Release) ClassVersion() int { return int(r) + 44 }
