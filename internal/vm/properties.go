package vm

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/natives/native"
)

// bootPath returns JDK 8's sun.boot.class.path.
func (c *Config) bootPath() []string {
	path := c.BootPath
	if path == nil {
		path = c.JDK.BootPath()
	}
	return slices.Concat(c.BootPrepend, path, c.BootAppend)
}

func (c *Config) extDirs() []string {
	if c.ExtDirs != nil {
		return c.ExtDirs
	}
	return c.JDK.ExtDirs()
}

func specificationVersion(release int) string {
	if release == 8 {
		return "1.8"
	}
	return strconv.Itoa(release)
}

// vmProperties returns the properties that describe the VM and the JDK, then the command line's.
func vmProperties(c *Config) []native.Property {
	all := Properties{
		{"java.home", c.JDK.JavaHome},
		{"java.vm.name", "gojava"},
		{"java.vm.vendor", "gojava"},
		{"java.vm.version", c.JDK.Version},
		{"java.vm.info", c.Execution.String()},
		{"java.vm.specification.name", "Java Virtual Machine Specification"},
		{"java.vm.specification.vendor", "Oracle Corporation"},
		{"java.vm.specification.version", specificationVersion(c.JDK.Release)},
		{"gojava.version", c.Version},
		{"sun.boot.library.path", c.JDK.LibDir()},
		{"java.library.path", libraryPath(c.JDK.Release)},
	}
	if c.Execution != Interpreted {
		all.Set("sun.management.compiler", "gojava")
	}
	if c.JDK.Modular() {
		all.Set("jdk.debug", "release")
		if path := slices.Concat(c.BootPrepend, c.BootAppend); len(path) > 0 {
			all.Set("jdk.boot.class.path.append", strings.Join(path, ":")) // Where the library looks for resources.
		}
	} else {
		all.Set("sun.boot.class.path", strings.Join(c.bootPath(), ":"))
		all.Set("java.ext.dirs", strings.Join(c.extDirs(), ":"))
		all.Set("java.endorsed.dirs", filepath.Join(c.JDK.JavaHome, "lib", "endorsed"))
		all.Set("java.version", c.JDK.Version)
	}
	for _, p := range c.Properties {
		if !isReadOnly(p.Name, c.JDK.Release) {
			all.Set(p.Name, p.Value)
		}
	}
	return all.forNatives()
}

// isReadOnly reports whether -D has no effect on a property, because it says which VM this is.
func isReadOnly(name string, release int) bool {
	switch name {
	case "java.vm.name", "java.vm.vendor", "java.vm.version", "java.vm.info", "sun.management.compiler",
		"java.vm.specification.name", "java.vm.specification.vendor", "java.vm.specification.version":
		return true
	}
	return name == "jdk.debug" && release > 8
}

func (p Properties) forNatives() []native.Property {
	converted := make([]native.Property, len(p))
	for i := range p {
		converted[i] = native.Property(p[i])
	}
	return converted
}

func libraryPath(release int) string {
	path := "/usr/java/packages/lib"
	if release == 8 {
		path += "/" + architecture()
	}
	return strings.TrimPrefix(os.Getenv("LD_LIBRARY_PATH")+":"+path+":/usr/lib64:/lib64:/lib:/usr/lib", ":")
}

func architecture() string { return strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1) }

// platformProperties returns those that the JDK's C code would: of the system, the user and the locale.
func platformProperties(c *Config, l locale) []native.Property {
	name, home := currentUser()
	if c.JDK.Release >= 19 && len(home) < 2 {
		home = cmp.Or(os.Getenv("HOME"), home)
	}
	all := Properties{
		{"os.name", "Linux"}, {"os.arch", architecture()}, {"os.version", systemVersion()},
		{"file.separator", "/"}, {"path.separator", ":"}, {"line.separator", "\n"},
		{"java.io.tmpdir", "/tmp"}, {"user.name", name}, {"user.home", home}, {"user.dir", workingFolder()},
		{"sun.arch.data.model", "64"}, {"sun.cpu.endian", "little"}, {"sun.io.unicode.encoding", "UnicodeLittle"},
		{"file.encoding", string(l.encoding)}, {"sun.jnu.encoding", string(l.encoding)},
	}
	for fd, stream := range [...]string{1: "stdout", 2: "stderr"} {
		if stream != "" && c.JDK.Release >= 17 && isTerminal(fd) {
			all.Set("sun."+stream+".encoding", string(l.encoding))
		}
	}
	if c.JDK.Release < 12 {
		return slices.Concat(all, olderProperties(c, l)).forNatives()
	}
	// From here on they are not properties yet, but the inputs of jdk.internal.util.SystemProps.
	all.Set("native.encoding", string(l.encoding))
	all.setLocale("display.language", "display.country", l.display, c.JDK.Release)
	all.setLocale("format.language", "format.country", l.format, c.JDK.Release)
	return all.forNatives()
}

func (p *Properties) setLocale(languageName, countryName string, n localeName, release int) {
	language, country := n.forJava(release)
	if p.Set(languageName, language); country != "" {
		p.Set(countryName, country)
	}
}

// olderProperties are those that later releases set in Java, or have dropped.
func olderProperties(c *Config, l locale) Properties {
	all := Properties{
		{"java.specification.name", "Java Platform API Specification"},
		{"java.specification.vendor", "Oracle Corporation"},
		{"java.specification.version", specificationVersion(c.JDK.Release)},
		{"java.class.version", fmt.Sprintf("%d.0", 44+c.JDK.Release)},
		{"java.vendor", cmp.Or(c.JDK.Vendor(), "Oracle Corporation")},
		{"java.vendor.url", "https://openjdk.org/"},
		{"java.vendor.url.bug", "https://bugreport.java.com/bugreport/"},
		{"awt.toolkit", "sun.awt.X11.XToolkit"},
		{"java.awt.graphicsenv", "sun.awt.X11GraphicsEnvironment"},
		{"java.awt.printerjob", "sun.print.PSPrinterJob"},
		{"sun.cpu.isalist", ""}, {"sun.os.patch.level", "unknown"}, {"user.timezone", ""},
	}
	if c.JDK.Release == 8 {
		all.Set("file.encoding.pkg", "sun.io")
	}
	all.setLocale("user.language", "user.country", l.display, c.JDK.Release)
	if _, chosen := c.Properties.Get("user.language"); !chosen && l.format != l.display {
		all.setLocale("user.language.format", "user.country.format", l.format, c.JDK.Release)
	}
	return all
}
