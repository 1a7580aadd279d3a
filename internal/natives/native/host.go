package native

import (
	"time"

	"gojava/internal/class"
	"gojava/internal/classpath"
	"gojava/internal/config"
	"gojava/internal/config/flags"
	"gojava/internal/diagnostic"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/heap/malloc"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/jni"
	"gojava/internal/natives/zip/transcript"
	"gojava/internal/sys"
)

// A Host is what natives know of the VM that they run in.
type Host struct {
	Release  jdk.Release
	JavaHome string
	VM       VM
	Classes  *class.Universe
	Threads  *exec.Threads
	Commands *diagnostic.Commands
	Image    *classpath.Image  // Nil on JDK 8.
	Inflated transcript.Memory // Nil if nothing is remembered from run to run.
	Started  time.Time

	// Properties are the system properties that come from the VM and the command line, in order.
	// They override those in Platform, which describe the system and the locale.
	Properties, Platform config.Properties
	// VMOptions are the options as RuntimeMXBean.getInputArguments shows them.
	VMOptions           []string
	Processors          int
	HelpfulNullMessages bool
	DisableExplicitGC   bool
	Assertions          config.Assertions

	Signals           *sys.Signals
	ReduceSignalUsage bool // -Xrs

	// Encoding is that of the locale, in which the system's names and arguments are: sun.jnu.encoding.
	Encoding Encoding
	// Pending holds the References that the collector has found, until the library takes them.
	Pending     Pending
	Collections Collections
	JNI         jni.VM

	malloc.Allocator // Native memory.
}

// A Log is one of the -verbose options.
type Log uint8

// The logs.
const (
	ClassLog Log = iota
	GCLog
)

// VM is what natives can ask of the VM as a whole.
type VM interface {
	// Halt stops every thread, and ends the VM with a status. It does not return.
	Halt(t *java.Env, status int)
	// Flags returns HotSpot's -XX flags with their values in this run.
	Flags() []flags.Setting
	// IsLogging reports whether a log is on.
	IsLogging(log Log) bool
	// SetLogging turns a log on or off. The world is stopped.
	SetLogging(log Log, on bool)
}

// PathBytes returns a String in the system's encoding.
func (h *Host) PathBytes(t *java.Env, s heap.Ref) (string, error) {
	if h.Encoding == Latin1 && h.Release.EncodesLatin1Natively() && s != heap.Null {
		return encodeLatin1(t.Chars(s)), nil
	}
	return h.Encoding.Encode(t, s)
}

// PathString returns the String for text in the system's encoding.
func (h *Host) PathString(t *java.Env, text string) (heap.Ref, error) {
	return h.Encoding.Decode(t, text)
}
