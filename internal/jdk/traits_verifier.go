package jdk

// How the releases differ in verification (JVMS §4.10), where the specification does not.

// ChecksStaticFieldOwners reports whether the type checker refuses getstatic and putstatic on an array class, as
// every release does getfield and putfield.
func (r Release) ChecksStaticFieldOwners() bool { return r == 8 }

// ChecksNewArrayDimensions reports whether the type checker, and not only type inference, refuses an anewarray
// that makes more than 255 dimensions.
func (r Release) ChecksNewArrayDimensions() bool { return r >= 9 }

// AssignsArraysToAnyInterface reports whether the type checker takes an array for any interface, and not just for
// Cloneable and Serializable.
func (r Release) AssignsArraysToAnyInterface() bool { return r == 8 }

// InfersProtectedConstructorAccess reports whether type inference, and not only the type checker, refuses a call
// of a protected constructor in another package.
func (r Release) InfersProtectedConstructorAccess() bool { return r >= 9 }

// BlamesGetfieldForPutfield reports whether bad protected access in a putfield is reported as being in a getfield.
func (r Release) BlamesGetfieldForPutfield() bool { return r == 8 }
