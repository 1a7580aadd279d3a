package vm

import (
	"slices"
	"strings"

	"gojava/internal/jdk"
	"gojava/internal/jit"
)

// A Config is everything that the launcher decides. Apart from JDK and Main, a zero field asks
// for java's default.
type Config struct {
	JDK     jdk.JDK
	Version string // gojava's own, such as "1.2.0".

	Mode Mode
	Main string   // A class, a JAR, "module[/class]", or the source launcher's "module/class".
	Args []string // For main. In ModeSource the first is the source file.

	Inquiry Inquiry

	// Properties has each name once. It holds the user's properties, java.class.path,
	// sun.java.command, sun.java.launcher, sun.nio.MaxDirectMemorySize, and the jdk.module.* ones
	// that stand for module options. Those that describe the VM, the JDK and the boot path are for
	// the VM to add.
	Properties Properties

	// The bootstrap loader searches BootPrepend, then BootPath or, if that is nil, the JDK's own
	// library, then BootAppend. With a BootPath, JDK is never modular.
	BootPrepend, BootPath, BootAppend []string
	// ExtDirs is -Djava.ext.dirs, and nil if that was not given.
	ExtDirs []string
	Patches []Patch
	// IgnoredClassPath is the class path that was given beside -jar, which overrides it.
	IgnoredClassPath string

	Assertions Assertions

	MaxHeap, InitialHeap, StackSize, MaxDirectMemory, MaxMetaspace Bytes
	DisableExplicitGC, ExitOnOutOfMemory                           bool
	ActiveProcessors, TraceDepth                                   int

	Execution           Execution
	Verify              Verify
	Preview             bool // --enable-preview
	NoFinalization      bool // --finalization=disabled
	HelpfulNullMessages bool // -XX:+ShowCodeDetailsInExceptionMessages, which is on from release 15.

	ReduceSignalUsage bool // -Xrs: the VM handles no signal for the program's sake.
	KeepFDLimit       bool // -XX:-MaxFDLimit: the limit on open files is not raised.

	Observer         Observer
	VerboseClass     bool
	VerboseGC        bool
	StartupTime      bool // -Xlog:startuptime
	PrintCompilation bool
	StressGC         int    // Collect every so many allocations.
	CPUProfile       string // A file for a profile of the Java methods.

	// VMOptions are the options as RuntimeMXBean.getInputArguments shows them.
	VMOptions []string
}

// A Mode says what Config.Main names. The values are those of sun.launcher.LauncherHelper.
type Mode int32

// The ways to name a program.
const (
	ModeClass Mode = 1 + iota
	ModeJar
	ModeModule
	ModeSource
)

// Bytes is an amount of memory.
type Bytes int64

// Execution says whether methods are interpreted or compiled.
type Execution uint8

// The execution modes.
const (
	Mixed       Execution = iota
	Interpreted           // -Xint
	Compiled              // -Xcomp
)

// String returns the mode as java.vm.info words it.
func (e Execution) String() string {
	return [...]string{"mixed mode", "interpreted mode", "compiled mode"}[e]
}

// InThisBuild returns the mode that asking for e gives.
func (e Execution) InThisBuild() Execution {
	if !jit.Supported {
		return Interpreted
	}
	return e
}

// Verify says which classes are verified.
type Verify uint8

// The values of -Xverify.
const (
	VerifyRemote Verify = iota // All but the bootstrap loader's.
	VerifyAll
	VerifyNone
)

// A Patch is one --patch-module option.
type Patch struct {
	Module string
	Path   []string
}

// A Property is one system property.
type Property struct{ Name, Value string }

// Properties lists system properties in the order that they were first set.
type Properties []Property

// Get returns a property's value, and whether it is set.
func (p Properties) Get(name string) (string, bool) {
	if i := p.index(name); i >= 0 {
		return p[i].Value, true
	}
	return "", false
}

// Set adds a property or replaces its value.
func (p *Properties) Set(name, value string) {
	if i := p.index(name); i >= 0 {
		(*p)[i].Value = value
		return
	}
	*p = append(*p, Property{name, value})
}

func (p Properties) index(name string) int {
	return slices.IndexFunc(p, func(property Property) bool { return property.Name == name })
}

// Assertions holds the -ea, -da, -esa and -dsa options, in the shape of
// java.lang.AssertionStatusDirectives.
type Assertions struct {
	User, System bool // The defaults outside and inside the bootstrap loader.
	// The rules are in command-line order.
	Classes, Packages []AssertionRule
}

// An AssertionRule turns assertions on or off for a class, or for a package and those below it.
type AssertionRule struct {
	Name    string // With dots. The unnamed package is "".
	Enabled bool
}

// Enabled reports whether a class, named with dots, has assertions on: by the last rule for it,
// else by the last rule for its nearest package, else by the default.
func (a *Assertions) Enabled(class string, system bool) bool {
	if enabled, ok := lastRule(a.Classes, class); ok {
		return enabled
	}
	for pkg := enclosing(class); ; {
		if enabled, ok := lastRule(a.Packages, pkg); ok {
			return enabled
		}
		if pkg = enclosing(pkg); pkg == "" {
			break
		}
	}
	if system {
		return a.System
	}
	return a.User
}

func lastRule(rules []AssertionRule, name string) (enabled, ok bool) {
	for _, rule := range slices.Backward(rules) {
		if rule.Name == name {
			return rule.Enabled, true
		}
	}
	return false, false
}

func enclosing(name string) string { return name[:max(0, strings.LastIndexByte(name, '.'))] }
