package check

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/check/guard"
	"gojava/internal/explain/check/world"
	"gojava/internal/throw"
)

// doubts returns them all. Of two that one class gives for one fault, the earlier counts.
func doubts() []finding.Doubt {
	return []finding.Doubt{finding.Certain, finding.Suspected, finding.Caught, finding.Guessed, finding.Guarded, finding.Unreached}
}

// nearCalls is how many calls may lie between a handler and an error that it is meant for.
const nearCalls = 2

// doubtAt weighs an error at a point, by the handlers and guesses on the way there.
func (e examiner) doubtAt(at point, thrown throw.Class) finding.Doubt {
	if at.skipped || e.following == nil && at.method != nil && e.isSkipped(at) {
		return finding.Guarded
	}
	if at.method != nil && e.guards.Remembers(at.method, at.bci, thrown) {
		return finding.Guarded
	}
	doubt := finding.Certain
	if e.following == nil && e.reach != nil {
		doubt = finding.Unreached
	}
	calls := 0
	for p := &at; p != nil; p = p.from {
		if p.guessed {
			return finding.Guessed
		}
		if p.method == nil {
			continue
		}
		switch catch := e.guards.Catches(p.method, p.bci, thrown); {
		case catch == guard.Deliberate && calls <= nearCalls:
			return finding.Guarded
		case doubt == finding.Certain && (catch == guard.Deliberate || catch == guard.Swallowed && calls <= nearCalls):
			return finding.Caught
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
		if len(e.Holders[classfile.ToUTF8(name)]) == 0 {
			return false
		}
		if !e.Graph.Knows(classfile.ToUTF8(name), world.Unconditional) {
			if file := e.FileOf(name); file != nil && e.guards.IsSwitchedOff(e.App, file.Attributes) {
				return true
			}
		}
		outer := strings.LastIndexByte(name, '$')
		if outer < 0 {
			return false
		}
		name = name[:outer]
	}
}

func isMain(m *class.Method) bool {
	return m.Name == "main" && (m.Descriptor == "([Ljava/lang/String;)V" || m.Descriptor == "()V")
}
