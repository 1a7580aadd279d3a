package tracker

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// mostFrames is how many frames of each exception in a chain are described.
const mostFrames = 64

// Describe returns a Throwable of a thread, with its causes.
func Describe(t *java.Env, throwable heap.Ref) *trace.Thrown {
	var links []*object.Thrown
	isListed := func(e *object.Thrown) bool {
		return slices.ContainsFunc(links, func(link *object.Thrown) bool { return link.Ref == e.Ref })
	}
	for next := object.ThrownOf(t.Classes, throwable); next != nil && !isListed(next); next = ownCause(links[len(links)-1]) {
		links = slices.AppendSeq(links, next.Chain())
	}
	described := &trace.Thrown{Thread: t.Name()}
	for _, link := range links {
		described.Chain = append(described.Chain, link.Describe())
	}
	described.Frames = func() (frames []trace.Frame) {
		for _, link := range slices.Backward(links) {
			backtrace := link.Backtrace()
			for i := range min(backtrace.Len(), mostFrames) {
				frame := backtrace.Frame(i)
				frames = append(frames, trace.Frame{Site: siteOf(frame), Source: frame.Method.Class.Source})
			}
		}
		return frames
	}
	return described
}

// ownCause returns the Throwable in a field of a class that overrides getCause, or nil. JAXBException,
// NamingException and others that are older than chained exceptions keep their cause so.
func ownCause(e *object.Thrown) *object.Thrown {
	for c := e.Class; c.Name != object.ThrowableClass; c = c.Super {
		if c.DeclaredMethod("getCause", "()Ljava/lang/Throwable;") == nil {
			continue
		}
		for i := range c.Fields {
			field := &c.Fields[i]
			if field.IsStatic() || field.Kind != classfile.Reference {
				continue
			}
			if ref := field.Get(e.Ref).Ref(); ref != heap.Null && c.Universe().ClassOf(ref).Ancestor(object.ThrowableClass) != nil {
				return object.ThrownOf(c.Universe(), ref)
			}
		}
	}
	return nil
}

// DescribeNew is [Describe] for an exception that the thread is still constructing.
func DescribeNew(t *java.Env, err *throw.Exception) *trace.Thrown {
	return &trace.Thrown{Chain: []*throw.Exception{err}, Thread: t.Name(), Frames: func() (frames []trace.Frame) {
		for frame := range t.Frames() {
			if len(frames) == mostFrames {
				break
			}
			frames = append(frames, trace.Frame{Site: siteOf(frame), Source: frame.Method.Class.Source})
		}
		return frames
	}}
}

// IsLogging reports whether the innermost frame, which is Throwable's printStackTrace or getStackTrace,
// is at work for the program's log. The report of an uncaught exception does not count.
//
// Logback, Log4j 2 and test runners format the frames themselves. Others ask for them too, to find their
// caller or to copy them, so only the name of the asking package tells which it is.
func IsLogging(t *java.Env) bool {
	depth, logs := 0, false
	for frame := range t.Frames() {
		switch m := frame.Method; {
		case m.Name == "dispatchUncaughtException", m.Class.Package == "sun/launcher":
			return false
		case depth == 0:
			logs = m.Name == "printStackTrace"
		case !logs && depth > 3:
			return false
		case !logs:
			logs = isLogger(m.Class)
		case m.Class.Name == object.ThrowableClass:
			continue
		}
		depth++
	}
	return logs && depth > 1 // Without a caller, it is the VM's report.
}

func isLogger(c *class.Class) bool {
	for part := range strings.SplitSeq(c.Package, "/") {
		switch part {
		case "log", "logging", "logger", "logback", "log4j", "logmanager", "tinylog", "slf4j", "junit", "testng", "surefire":
			return true
		}
	}
	return false
}

// IsRethrow reports whether an exception that is being given a cause passes a failure of class loading on
// to the program. The library's own wrappers only carry one to its catcher.
func IsRethrow(u *class.Universe, wrapper, cause heap.Ref) bool {
	isFailure := func(c *class.Class) bool {
		return c.Ancestor(string(throw.LinkageError)) != nil || c.Ancestor(string(throw.ClassNotFoundException)) != nil
	}
	if cause == heap.Null || !isFailure(u.ClassOf(cause)) {
		return false
	}
	c := u.ClassOf(wrapper)
	return !isFailure(c) && c.Ancestor("java/lang/ReflectiveOperationException") == nil &&
		c.Name != "java/security/PrivilegedActionException" && c.Name != "java/lang/TypeNotPresentException"
}
