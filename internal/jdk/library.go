package jdk

// These are the traits in which the natives of the class library differ. A difference that shows in
// a method's name or descriptor needs none, as it gets a row of its own in a table of natives.

// HasLongBufferCapacity reports whether the constructor of DirectByteBuffer that native code calls takes a long capacity.
func (r Release) HasLongBufferCapacity() bool { return r >= 21 }

// EncodesLatin1Natively reports whether C code, not the library, converts names to ISO-8859-1.
func (r Release) EncodesLatin1Natively() bool { return r >= 9 }

// ConcealsBacktrace reports whether the VM keeps Throwable.backtrace from reflection. Later the library does.
func (r Release) ConcealsBacktrace() bool { return r == 8 }

// ReservesSIGUSR1 reports whether programs are refused a handler for SIGUSR1.
func (r Release) ReservesSIGUSR1() bool { return r == 8 }

// ReportsResetOnWrite reports whether a write to a Socket that its peer has reset throws ConnectionResetException.
func (r Release) ReportsResetOnWrite() bool { return r == 8 }

// HasPlaceholderInterface reports whether a MulticastSocket without a chosen interface gets a
// NetworkInterface with no index from its native, and not null.
func (r Release) HasPlaceholderInterface() bool { return r <= 11 }

// DenialIsBindException reports whether EACCES gives a BindException in sun.nio.ch.
func (r Release) DenialIsBindException() bool { return r >= 9 }

// SetsBothTrafficClassesNatively reports whether the native that sets a channel's IPv6 traffic
// class sets IPv4's too. Later releases do that in Java.
func (r Release) SetsBothTrafficClassesNatively() bool { return r <= 11 }

// ManagementExtensionPackage returns the package that implements com.sun.management.
func (r Release) ManagementExtensionPackage() string {
	if r == 8 {
		return "sun/management"
	}
	return "com/sun/management/internal"
}

// ManagementVersion returns the version of the management interface that the library is written for.
func (r Release) ManagementVersion() string {
	switch r {
	case 8:
		return "1.2"
	case 11:
		return "2.0"
	case 17:
		return "3.0"
	}
	return "4.0"
}

// ReadsDebianTimeZone reports whether the default time zone is looked for in /etc/timezone.
func (r Release) ReadsDebianTimeZone() bool { return r < 25 }

// FallsBackOnStandardOffset reports whether an unknown time zone is named by its standard offset
// from GMT. Later releases take the present offset, daylight saving included.
func (r Release) FallsBackOnStandardOffset() bool { return r == 8 }
