package jdk

// This file has the traits of the JDK's C libraries.

// VMInterfaceVersion is the answer to JVM_GetInterfaceVersion that libjava.so insists on. Later releases do not ask.
func (r Release) VMInterfaceVersion() int {
	switch {
	case r < 9:
		return 4
	case r < 11:
		return 5
	}
	return 6
}
