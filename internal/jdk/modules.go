package jdk

// A ModuleLoader is the built-in loader that defines the classes of one of the JDK's modules.
type ModuleLoader uint8

// The built-in loaders of a modular JDK.
const (
	AppLoader ModuleLoader = iota
	PlatformLoader
	BootLoader
)

// LoaderOf returns the loader of a module in the JDK's image. The JDK's build fixes two lists, for
// the bootstrap and the platform loader, and the application loader gets every other module. No
// file of the JDK states them, so they stand here, and a test holds them against each JDK.
func (j JDK) LoaderOf(module string) ModuleLoader {
	switch module {
	case "java.base", "java.datatransfer", "java.desktop", "java.instrument", "java.logging", "java.management",
		"java.management.rmi", "java.naming", "java.prefs", "java.rmi", "java.security.sasl", "java.xml",
		"jdk.incubator.concurrent", "jdk.incubator.foreign", "jdk.incubator.vector", "jdk.internal.vm.ci", "jdk.jfr",
		"jdk.management", "jdk.management.agent", "jdk.management.jfr", "jdk.naming.ldap", "jdk.naming.rmi", "jdk.net",
		"jdk.nio.mapmode", "jdk.sctp", "jdk.unsupported":
		return BootLoader
	case "java.compiler", "java.net.http", "java.scripting", "java.se", "java.security.jgss", "java.smartcardio",
		"java.sql", "java.sql.rowset", "java.transaction.xa", "java.xml.crypto", "jdk.accessibility", "jdk.aot",
		"jdk.charsets", "jdk.crypto.cryptoki", "jdk.dynalink", "jdk.graal.compiler", "jdk.graal.compiler.management",
		"jdk.httpserver", "jdk.internal.vm.compiler", "jdk.internal.vm.compiler.management", "jdk.jsobject",
		"jdk.localedata", "jdk.naming.dns", "jdk.scripting.nashorn", "jdk.security.auth", "jdk.security.jgss",
		"jdk.xml.dom", "jdk.zipfs":
		return PlatformLoader
	case "jdk.crypto.ec":
		if j.Release < 22 { // Its classes then moved to java.base.
			return PlatformLoader
		}
	}
	return AppLoader
}
