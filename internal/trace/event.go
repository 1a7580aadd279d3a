// Package trace defines the events of class loading and their text and JSON forms.
//
// Loading, linking and initialising are steps: each has an event at either end, and whatever it
// sets off comes in between, one level deeper. Events are plain data that outlives the classes.
package trace

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"gojava/internal/throw"
)

// A Kind says what happened to a class.
type Kind uint8

// The kinds of event.
const (
	Loading  Kind = iota // A loader has its bytes, and is about to load its supertypes,
	Load                 // or has defined it.
	Linking              // It is about to be verified,
	Link                 // or has been.
	Init                 // Its initialiser is about to run,
	InitDone             // or has ended.
	Delegate             // A loader was asked for it.
	Miss                 // A loader was asked for it and gave nothing.
	Fail                 // The VM threw an error on its account.
	Unload
	Redefine // It has got another class file.
	Library  // A loader has got a native library.
	Resource // A loader was asked for a resource, not a class.
)

// String returns the word for the kind, which both ends of a step share.
func (k Kind) String() string {
	return [...]string{"load", "load", "link", "link", "init", "init", "delegate", "miss", "fail", "unload", "redefine", "library", "resource"}[k]
}

// Begins reports whether the kind opens a step.
func (k Kind) Begins() bool { return k == Loading || k == Linking || k == Init }

// Ends reports whether the kind closes a step.
func (k Kind) Ends() bool { return k == Load || k == Link || k == InitDone }

// Kinds is a set of kinds.
type Kinds uint16

// KindsOf returns a set.
func KindsOf(kinds ...Kind) (set Kinds) {
	for _, k := range kinds {
		set |= 1 << k
	}
	return set
}

// Has reports whether k is in the set.
func (s Kinds) Has(k Kind) bool { return s&(1<<k) != 0 }

// ParseKinds reads a list of words such as "load,init", or "all".
func ParseKinds(list string) (set Kinds, err error) {
	for word := range strings.SplitSeq(list, ",") {
		var named Kinds
		for k := range Resource + 1 {
			if word := strings.ToLower(strings.TrimSpace(word)); word == k.String() || word == "all" {
				named |= KindsOf(k)
			}
		}
		if named == 0 {
			return 0, fmt.Errorf("%q is none of load, link, init, miss, fail, delegate, unload, redefine, library, resource and all", word)
		}
		set |= named
	}
	return set, nil
}

// A Reason is the kind of cause that an event has.
type Reason uint8

// The reasons for loading, linking or initialising a class.
const (
	VM           Reason = iota // The VM needs it for itself.
	MainClass                  // It is the program's main class.
	Superclass                 // Of Cause.Class.
	Interface                  // Of Cause.Class.
	Verification               // Of Cause.Class.
	New
	StaticField
	StaticCall
	Field
	Call
	Array
	Cast // checkcast or instanceof
	Catch
	Constant     // A class literal, or a method handle, method type or dynamic constant.
	MethodHandle // Linking a dynamic call site or a method handle.
	NestHost
	Reflection
	LoadClass    // Java code called a loader itself.
	DefineClass  // Java code defined a class that nobody was asking for.
	Use          // Running code met the error.
	Unreachable  // Nothing refers to the class or its loader any more.
	Redefinition // An agent or a debugger asked.

	GetResource  // The first copy of a resource is wanted,
	GetResources // or every one,
	Service      // or every one by a ServiceLoader,
	Bundle       // or the first by a ResourceBundle.

	JNI         // Native code asked.
	LoadLibrary // Java code called System.load or loadLibrary.
)

func (r Reason) String() string {
	return [...]string{
		"vm", "main class", "superclass", "interface", "verification", "new", "static field", "static call", "field", "call",
		"array", "cast", "catch", "constant", "method handle", "nest host", "reflection", "loadClass", "defineClass", "use", "unreachable", "redefinition",
		"getResource", "getResources", "service", "resource bundle", "JNI", "loadLibrary",
	}[r]
}

// WantsEveryCopy reports whether a look-up of a resource goes on after the first copy.
func (r Reason) WantsEveryCopy() bool { return r == GetResources || r == Service }

// MarshalText gives JSON the word.
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// A Site is a place in Java code.
type Site struct {
	Class  string `json:"class"`
	Method string `json:"method"`
	Line   int    `json:"line"` // Zero if unknown.
}

// String returns as much of "a.B.c:12" as is known.
func (s Site) String() string {
	text := s.Class
	if s.Method != "" {
		text += "." + s.Method
	}
	if s.Line > 0 {
		text += ":" + strconv.Itoa(s.Line)
	}
	return text
}

// A Cause is why an event happened, and who asked.
type Cause struct {
	Reason Reason `json:"kind"`
	Site
}

// String returns a phrase such as "superclass of a.B" or "new at a.B.c:12".
func (c Cause) String() string {
	switch {
	case c.Reason == VM:
		return "needed by the VM"
	case c.Class == "":
		return c.Reason.String()
	case c.Method == "":
		return c.Reason.String() + " of " + c.Class
	}
	return c.Reason.String() + " at " + c.Site.String()
}

// The names of the built-in loaders.
const (
	BootstrapLoader = "bootstrap"
	ExtensionLoader = "extension" // On JDK 8,
	PlatformLoader  = "platform"  // and later.
	AppLoader       = "app"
)

// A Loader describes a class loader as it was at some moment. It never changes.
type Loader struct {
	Name   string // That of a built-in loader, or else its class and a serial number.
	Parent *Loader
	URLs   []string // Where a URLClassLoader of the program's own, or one of Tomcat's, searches.
	Order  Order

	IgnoresClassPath bool // It does not follow the Class-Path of its JARs' manifests.
}

// An Order is when a loader asks its parent.
type Order uint8

// The orders.
const (
	ParentFirst Order = iota
	ChildFirst        // The JDK's classes still come first, as in a web application.
	OwnOrder          // Its own code looks for resources.
)

// IsCustom reports whether there is a loader, and it is none of the built-in ones.
func (l *Loader) IsCustom() bool { return l != nil && strings.Contains(l.Name, "#") }

// Descends reports whether a loader is another, or has it among its parents. Either may be nil.
func (l *Loader) Descends(ancestor *Loader) bool {
	return l != nil && ancestor != nil && (l.Name == ancestor.Name || l.Parent.Descends(ancestor))
}

// An Event is one step in the life of a class. Class names are binary names, with dots.
type Event struct {
	Kind   Kind
	Class  string
	Loader *Loader
	Source string
	Cause  Cause
	Agents []string // The JARs of those that supplied or changed the class file, in order.

	Resource string // In place of Class, for that kind.
	Library  string // Likewise: its path.
	// Asker is the class of Cause's method. It and the thread's context loader are known only for a
	// resource, a miss and an error.
	Asker   Party
	Context *Loader

	Thread   string
	ThreadID uint32 // Distinct among the threads that are alive. Zero for Unload.
	Depth    int    // How many steps of the thread are open around this one.

	Time time.Time

	// Hops is how many loaders passed the request on before it came to this one.
	Hops int
	// Err is why a step failed, what a loader threw, or the error of a Fail.
	Err   *throw.Exception
	Fault *Fault // What is known of Err, if anything.

	// Stack returns the thread's frames, outermost first, without those of class loaders. It may be
	// called only during the listener's call, and is nil for Unload.
	Stack func() []Site
}

// Declined reports whether the event is only a parent leaving a class to its child.
func (e *Event) Declined() bool { return e.Kind == Miss && e.Hops > 0 }

// A Listener receives every event, on the thread that caused it or, for Unload, while the world is
// stopped. It must not run Java code or allocate objects.
type Listener func(*Event)
