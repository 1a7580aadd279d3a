// Package config describes one run of the VM. The launcher fills a [Config] in, and the layers below it read it.
package config

import (
	"slices"

	"gojava/internal/config/flags"
	"gojava/internal/jdk"
	"gojava/internal/output"
)

// A Config is everything that the launcher decides. Apart from JDK and Main, a zero field asks
// for java's default.
type Config struct {
	JDK jdk.JDK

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

	Agents   []Agent   // In the order in which they start.
	Debugger *Debugger // Nil unless one may attach.
	// TransformedFolder, if not empty, gets each class file that an agent has changed.
	TransformedFolder string

	Assertions Assertions

	MaxHeap, InitialHeap, StackSize, MaxDirectMemory, MaxMetaspace Bytes
	DisableExplicitGC                                              bool
	ActiveProcessors, TraceDepth                                   int

	Execution           Execution
	Verify              Verify
	Preview             bool // --enable-preview
	NoFinalization      bool // --finalization=disabled
	HelpfulNullMessages bool // -XX:+ShowCodeDetailsInExceptionMessages, which is on from release 15.
	ShowHiddenFrames    bool
	NoStackTraces       bool // -XX:-StackTraceInThrowable

	ReduceSignalUsage bool // -Xrs: the VM handles no signal for the program's sake.
	KeepFDLimit       bool // -XX:-MaxFDLimit: the limit on open files is not raised.

	Cache   Cache
	Failure Failure
	Attach  Attach
	// ManagementAgent starts the JMX agent before the program, as any -Dcom.sun.management property asks.
	ManagementAgent bool

	Logs                       []Log
	LogWarnings                []LogWarning
	GCDateStamps, GCTimeStamps bool // What begins each line about a collection on JDK 8.
	OutputToStderr             bool // -XX:+DisplayVMOutputToStderr

	Compiler         CompilerCommands
	PrintCompilation bool
	StressGC         int          // Collect every so many allocations.
	CPUProfile       *output.File // For a profile of the Java methods.

	// VMOptions are the options as RuntimeMXBean.getInputArguments shows them.
	VMOptions []string
	// Flags has the -XX flags that were given, whether or not they have an effect.
	Flags flags.Values
}

// Cache says how a run uses what earlier ones have learned.
type Cache struct {
	Folder      string // Empty if it is not to.
	WatchesBoot bool   // A trace or report may show the steps of the boot, so none is to be skipped.
}

// Failure says what happens when memory runs out, and when the VM crashes.
type Failure struct {
	// These are shell commands between semicolons, in which %p stands for the process's ID.
	OnOutOfMemory, OnError string

	CrashOnOutOfMemory, ExitOnOutOfMemory bool

	ErrorFile   string // Where the report of a crash goes, also with %p,
	ErrorStream Output // unless this names a standard stream.
	Quiet       bool   // -XX:+SuppressFatalErrorMessage: no report at all.
	NoCoreDump  bool   // -XX:-CreateCoredumpOnCrash: exit with status 1 instead of aborting.
}

// Attach says how tools such as jps and jcmd can reach the VM.
type Attach struct {
	Disabled     bool // -XX:+DisableAttachMechanism
	ListenAtOnce bool // -XX:+StartAttachListener: without waiting for a tool's signal.
	NoPerfData   bool // -XX:-UsePerfData or -XX:+PerfDisableSharedMem: jps does not list it.
}

// NeedsVM reports whether a command line that names no program has output or files for the VM to make,
// or agents for it to start.
func (c *Config) NeedsVM() bool {
	i := &c.Inquiry
	return i.ShowSettings != "" || i.FinalFlags || i.ChangedFlags || i.FlagOptions || len(c.Agents) > 0 ||
		slices.ContainsFunc(c.Logs, func(log Log) bool { return log.Topics != 0 })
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

// An Inquiry is what the launcher asks of a booted VM before it runs the program, or instead.
type Inquiry struct {
	ShowSettings    string // The -XshowSettings option, with any category.
	ListModules     bool
	DescribeModule  string
	ValidateModules bool // The module system does this as it starts.
	DryRun          bool // Load the main class, and stop there.

	Help         string // The answer to -Xlog:help.
	InitialFlags bool   // -XX:+PrintFlagsInitial
	FinalFlags   bool   // -XX:+PrintFlagsFinal
	ChangedFlags bool   // -XX:+PrintCommandLineFlags
	FlagOptions  bool   // -XX:+PrintVMOptions
}

// ReplacesProgram reports whether the answer is all that the user wants.
func (i *Inquiry) ReplacesProgram() bool {
	return i.ListModules || i.DescribeModule != "" || i.ValidateModules || i.InitialFlags || i.Help != ""
}
