package classfile

import "gojava/internal/throw"

// checkVersion follows JVMS §4.1, as each release has read it.
func (p *parser) checkVersion(named bool) {
	const (
		previewMinor = 0xFFFF
		subject      = "%s (class file version %d.%d) was compiled with "
		onlyUpTo     = "this version of the Java Runtime only recognizes class file versions up to %d.0"
	)
	major, minor := int(p.file.Major), p.file.Minor
	newest := p.Release.ClassVersion()
	refuse := func(format string, more ...any) {
		p.refuse(throw.UnsupportedClassVersionError, format, append([]any{p.Name, major, minor}, more...)...)
	}
	unsupported := major > newest || p.Release.HasOneVersionCheck() && (major < Java1 || major == newest && minor > 0)
	switch {
	case unsupported && p.Release.HasOneVersionCheck() && !named:
		refuse("Unsupported class file version %[2]d.%d, "+onlyUpTo, newest)
	case unsupported:
		refuse("%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+onlyUpTo, newest)
	case major < Java1:
		refuse(subject + "an invalid major version")
	case minor == 0, major == Java1, major < Java12 && !p.Release.ChecksOldMinorVersions():
	case minor != previewMinor:
		refuse(subject + "an invalid non-zero minor version")
	case major != newest:
		refuse(subject+"preview features that are unsupported. This version of the Java Runtime only "+
			"recognizes preview features for class file version %d.%d", newest, previewMinor)
	case !p.Preview:
		refuse("Preview features are not enabled for %s (class file version %d.%d). Try running with '--enable-preview'")
	}
}
