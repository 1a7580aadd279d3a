package trace

import "gojava/internal/throw"

// A Thrown is an exception that the program has let somebody see.
type Thrown struct {
	Chain  []*throw.Exception // The exception, and then its causes.
	Thread string
	// Frames returns the innermost frames of each exception, those of the root cause first. It may be
	// called only during the call that passes the Thrown.
	Frames func() []Frame
}

// A Frame is a place in a stack trace, and the source of its class.
type Frame struct {
	Site
	Source string
}

// A Wait is a thread that needs a class which another thread is initialising (JVMS §5.5, step 2).
type Wait struct {
	Thread string
	Class  Party
	Cause  Cause
	Holder string // The thread that is initialising Class.
}

// A Deadlock is a chain of waits, in which the holder of each is the thread of the next.
type Deadlock struct {
	Waits []Wait
	// Cycle says that the last holder is the first thread, so the waits cannot end. Otherwise the last
	// holder has been waiting for long, and for something other than a class.
	Cycle bool
}
