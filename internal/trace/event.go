// Package trace defines the events of class loading and their text and JSON forms.
package trace

// A Kind says what happened to a class.
type Kind uint8

// The kinds of event.
const (
	Load     Kind = iota // A loader defined it.
	Link                 // It was verified and prepared.
	Init                 // Its initialiser is about to run,
	InitDone             // or has ended.
	Miss                 // A loader was asked for it and gave nothing.
	Delegate             // A loader was asked for it.
	Unload
)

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
	LoadClass // Java code called a loader itself.
)

// A Site is a place in Java code.
type Site struct {
	Class, Method string
	Line          int // Not positive if unknown.
}

// A Cause is why an event happened, and who asked.
type Cause struct {
	Reason Reason
	Site
}

// An Event is one step in the life of a class. Class names are binary names, with dots.
type Event struct {
	Kind   Kind
	Class  string
	Loader string
	Source string
	Thread string
	Cause  Cause
	Err    error // Why the step failed, if it did.
}

// A Listener receives every event, on the thread that caused it or, for Unload, while the world is
// stopped. It must not run Java code or allocate objects.
type Listener func(*Event)
