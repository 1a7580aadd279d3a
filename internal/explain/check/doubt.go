package check

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/explain/check/guard"
	"gojava/internal/throw"
)

// A Doubt is why a failure is not certain. The JSON has these words.
type Doubt string

// The doubts.
const (
	Certain   Doubt = ""
	Suspected Doubt = "suspected" // It is no error of linkage.
	Caught    Doubt = "caught"    // A handler that is far off, or that takes anything, lets the program go on.
	Guessed   Doubt = "guessed"   // It is reached only through an object that may never be made.
	Guarded   Doubt = "guarded"   // The program expects it: the reference is optional.
	Unreached Doubt = "unreached" // No entry point is known to lead there.
)

// doubts returns them all. Of two that one class gives for one fault, the earlier counts.
func doubts() []Doubt { return []Doubt{Certain, Suspected, Caught, Guessed, Guarded, Unreached} }

// nearCalls is how many calls may lie between a handler and an error that it is meant for.
const nearCalls = 2

// doubtAt weighs an error at a point, by the handlers and guesses on the way there.
func (e examiner) doubtAt(at point, thrown throw.Class) Doubt {
	if at.skipped || e.following == nil && at.method != nil && e.isSkipped(at) {
		return Guarded
	}
	if at.method != nil && e.guards.Remembers(at.method, at.bci, thrown) {
		return Guarded
	}
	doubt := Certain
	if e.following == nil && e.reach != nil {
		doubt = Unreached
	}
	calls := 0
	for p := &at; p != nil; p = p.from {
		if p.guessed {
			return Guessed
		}
		if p.method == nil {
			continue
		}
		switch catch := e.guards.Catches(p.method, p.bci, thrown); {
		case catch == guard.Deliberate && calls <= nearCalls:
			return Guarded
		case doubt == Certain && (catch == guard.Deliberate || catch == guard.Swallowed && calls <= nearCalls):
			return Caught
		}
		calls++
	}
	return doubt
}

// isSkipped reports whether a presence test or an annotation keeps an instruction from being executed.
func (e examiner) isSkipped(at point) bool {
	return e.guards.IsSwitchedOff(at.class.Loader, at.method.Attributes) || e.guards.Skips(at.method, at.bci)
}

// isSwitchedOff reports whether a class, or one around it, has a @ConditionalOnClass that does not hold.
// The class need not load.
func (e examiner) isSwitchedOff(name string) bool {
	for {
		if len(e.holders[classfile.ToUTF8(name)]) == 0 {
			return false
		}
		if file := e.fileOf(name); file != nil && e.guards.IsSwitchedOff(e.app, file.Attributes) {
			return true
		}
		outer := strings.LastIndexByte(name, '$')
		if outer < 0 {
			return false
		}
		name = name[:outer]
	}
}

// fileOf returns the file of a class that need not load, or nil if it does not parse.
func (w *world) fileOf(name string) *classfile.File {
	if c := w.app.Loaded(name); c != nil {
		return c.File
	}
	found := w.winner(name)
	if found == nil {
		return nil
	}
	file, _ := classfile.Parse(found.Data, classfile.Options{Release: w.path.JDK.Release, Preview: true, Trusted: true}) // Loading reports the error.
	return file
}

func isMain(m *class.Method) bool {
	return m.Name == "main" && (m.Descriptor == "([Ljava/lang/String;)V" || m.Descriptor == "()V")
}
