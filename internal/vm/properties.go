package vm

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gojava/internal/config"
	"gojava/internal/jdk"
)

// vmProperties returns the properties that describe the VM and the JDK, then the command line's.
func vmProperties(c *config.Config) config.Properties {
	all := config.Properties{
		{Name: "java.home", Value: c.JDK.JavaHome},
		{Name: "java.vm.name", Value: "gojava"},
		{Name: "java.vm.vendor", Value: "gojava"},
		{Name: "java.vm.version", Value: c.JDK.Version},
		{Name: "java.vm.info", Value: c.Execution.String()},
		{Name: "java.vm.specification.name", Value: "Java Virtual Machine Specification"},
		{Name: "java.vm.specification.vendor", Value: "Oracle Corporation"},
		{Name: "java.vm.specification.version", Value: c.JDK.Release.SpecificationVersion()},
		{Name: "gojava.version", Value: config.Version},
		{Name: "sun.boot.library.path", Value: c.JDK.LibDir()},
		{Name: "java.library.path", Value: libraryPath(c.JDK)},
	}
	if c.Execution != config.Interpreted {
		all.Set("sun.management.compiler", "gojava")
	}
	if c.JDK.Modular() {
		all.Set("jdk.debug", "release")
		if path := slices.Concat(c.BootPrepend, c.BootAppend); len(path) > 0 {
			all.Set("jdk.boot.class.path.append", strings.Join(path, ":")) // Where the library looks for resources.
		}
	} else {
		all.Set("sun.boot.class.path", strings.Join(c.BootClassPath(), ":"))
		all.Set("java.ext.dirs", strings.Join(c.ExtensionDirs(), ":"))
		all.Set("java.endorsed.dirs", filepath.Join(c.JDK.JavaHome, "lib", "endorsed"))
		all.Set("java.version", c.JDK.Version)
	}
	for _, p := range c.Properties {
		if !isReadOnly(p.Name, c.JDK.Release) {
			all.Set(p.Name, p.Value)
		}
	}
	return all
}

// isReadOnly reports whether -D has no effect on a property, because it says which VM this is.
func isReadOnly(name string, release jdk.Release) bool {
	switch name {
	case "java.vm.name", "java.vm.vendor", "java.vm.version", "java.vm.info", "sun.management.compiler",
		"java.vm.specification.name", "java.vm.specification.vendor", "java.vm.specification.version":
		return true
	}
	return name == "jdk.debug" && release.HasDebugProperty()
}

// LibraryPath returns the folders in which a run looks for native libraries, after the JDK's own.
func LibraryPath(c *config.Config) []string {
	path, given := c.Properties.Get("java.library.path")
	if !given {
		path = libraryPath(c.JDK)
	}
	return strings.Split(path, ":")
}

// libraryPath returns the default that is compiled into the JDK's own VM.
func libraryPath(j jdk.JDK) string {
	path := "/usr/java/packages/lib"
	if j.Release.HasLibraryFolderPerArchitecture() {
		path += "/" + architecture()
	}
	system := "/usr/lib64:/lib64"
	if j.IsDebians() {
		triplet := strings.Replace(architecture(), "amd64", "x86_64", 1) + "-linux-gnu"
		system = "/usr/lib/" + triplet + "/jni:/lib/" + triplet + ":/usr/lib/" + triplet + ":/usr/lib/jni"
	}
	if variable, set := os.LookupEnv("LD_LIBRARY_PATH"); set {
		path = variable + ":" + path
	}
	return path + ":" + system + ":/lib:/usr/lib"
}

func architecture() string { return strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1) }

// platformProperties returns those that the JDK's C code would: of the system, the user and the locale.
func platformProperties(c *config.Config, l locale, folder string) config.Properties {
	name, home := currentUser()
	if c.JDK.Release.FallsBackOnHomeVariable() && len(home) < 2 {
		home = cmp.Or(os.Getenv("HOME"), home)
	}
	all := config.Properties{
		{Name: "os.name", Value: "Linux"},
		{Name: "os.arch", Value: architecture()},
		{Name: "os.version", Value: systemVersion()},
		{Name: "file.separator", Value: "/"},
		{Name: "path.separator", Value: ":"},
		{Name: "line.separator", Value: "\n"},
		{Name: "java.io.tmpdir", Value: "/tmp"},
		{Name: "user.name", Value: name},
		{Name: "user.home", Value: home},
		{Name: "user.dir", Value: folder},
		{Name: "sun.arch.data.model", Value: "64"},
		{Name: "sun.cpu.endian", Value: "little"},
		{Name: "sun.io.unicode.encoding", Value: "UnicodeLittle"},
		{Name: "file.encoding", Value: string(l.encoding)},
		{Name: "sun.jnu.encoding", Value: string(l.encoding)},
	}
	for fd, stream := range [...]string{1: "stdout", 2: "stderr"} {
		if stream != "" && c.JDK.Release.HasTerminalEncodings() && isTerminal(fd) {
			all.Set("sun."+stream+".encoding", string(l.encoding))
		}
	}
	if !c.JDK.Release.SetsPropertiesInJava() {
		return slices.Concat(all, olderProperties(c, l))
	}
	// From here on they are not properties yet, but the inputs of jdk.internal.util.SystemProps.
	all.Set("native.encoding", string(l.encoding))
	for _, part := range l.display.forJava() {
		all.Set("display."+part.Name, part.Value)
	}
	for _, part := range l.format.forJava() {
		all.Set("format."+part.Name, part.Value)
	}
	return all
}

// olderProperties are those that later releases set in Java, or have dropped.
func olderProperties(c *config.Config, l locale) config.Properties {
	all := config.Properties{
		{Name: "java.specification.name", Value: "Java Platform API Specification"},
		{Name: "java.specification.vendor", Value: "Oracle Corporation"},
		{Name: "java.specification.version", Value: c.JDK.Release.SpecificationVersion()},
		{Name: "java.class.version", Value: fmt.Sprintf("%d.0", c.JDK.Release.ClassVersion())},
		{Name: "java.vendor", Value: cmp.Or(c.JDK.Vendor(), "Oracle Corporation")},
		{Name: "java.vendor.url", Value: "https://openjdk.org/"},
		{Name: "java.vendor.url.bug", Value: "https://bugreport.java.com/bugreport/"},
		{Name: "awt.toolkit", Value: "sun.awt.X11.XToolkit"},
		{Name: "java.awt.graphicsenv", Value: "sun.awt.X11GraphicsEnvironment"},
		{Name: "java.awt.printerjob", Value: "sun.print.PSPrinterJob"},
		{Name: "sun.cpu.isalist", Value: ""},
		{Name: "sun.os.patch.level", Value: "unknown"},
		{Name: "user.timezone", Value: ""},
	}
	if c.JDK.Release.HasEncodingPackageProperty() {
		all.Set("file.encoding.pkg", "sun.io")
	}
	display := l.display.forJava()
	for _, part := range display {
		all.Set("user."+part.Name, part.Value)
	}
	for _, part := range l.format.forJava() {
		_, chosen := c.Properties.Get("user." + part.Name)
		if !chosen && !slices.Contains(display, part) {
			all.Set("user."+part.Name+".format", part.Value)
		}
	}
	return all
}
