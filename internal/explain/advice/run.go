package advice

import (
	"slices"
	"strings"

	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file explains exceptions that the VM knows nothing about, from what the program has looked up.

// A Run is a program that is running.
type Run interface {
	// Loaded returns its classes.
	Loaded() []trace.Party
	// Lookups returns its distinct requests for resources, the most recent last.
	Lookups() []*Lookup
	// Libraries returns the loading of each of its native libraries.
	Libraries() []*trace.Event
}

// A Lookup is a request for a resource.
type Lookup struct {
	*trace.Event
	Callers []trace.Site // The innermost frames.
	Count   int
}

// Exception explains an exception of the library that a class path is to blame for.
func (a *Adviser) Exception(e *throw.Exception, frames []trace.Frame) (Advice, bool) {
	switch {
	case e.Class == "java/util/ServiceConfigurationError":
		return a.serviceError(e)
	case e.Class == throw.SecurityException:
		return a.Signature(e.Message, "", a.firstOutsideJDK(frames).Loader)
	case e.Class == throw.ClassCastException && isSystemLoaderCast(e.Message):
		return a.systemLoaderCast(frames), true
	case e.Class == throw.ClassCastException:
		return a.badCast(e.Message)
	case e.Class == throw.UnsatisfiedLinkError:
		return a.libraryError(e.Message)
	case e.Class == "java/sql/SQLException" && strings.HasPrefix(e.Message, "No suitable driver"):
		return a.noDriver(e.Message, frames)
	case e.Class == "java/io/InvalidClassException":
		return a.invalidClass(e.Message)
	case e.Class == "java/util/MissingResourceException":
		return a.noBundle(e.Message)
	}
	if advice, ok := a.resourceAsFile(e, frames); ok {
		return advice, true
	}
	if advice, ok := a.invisibleToProxy(e); ok {
		return advice, true
	}
	return a.reflectedMember(e)
}

// A Suspicion is something about a look-up that may be behind a failure.
type Suspicion struct {
	Resource string
	Advice
}

// An incident is a failure that suspicions are weighed against. It is zero for a failing exit status.
type incident struct {
	chain  []*throw.Exception
	frames []trace.Frame
	thread string
}

const (
	mostSuspicions = 2   // So that guesses do not fill the screen.
	mostWeighed    = 500 // Of the latest look-ups, each of which searches a path. Services are always weighed.
)

// Suspect returns the look-ups that may have led to an exception or, without one, to the program's
// failure, the most recent first. It leaves out the resources that have been told of.
func (a *Adviser) Suspect(thrown *trace.Thrown, told map[string]bool) (found []Suspicion) {
	var in incident
	if thrown != nil {
		in = incident{thrown.Chain, thrown.Frames(), thrown.Thread}
	}
	isLatest := true
	lookups := a.Run.Lookups()
	for i, l := range slices.Backward(lookups) {
		if _, isService := serviceOf(l.Resource); !isService && i < len(lookups)-mostWeighed {
			continue
		}
		if !told[l.Resource] && len(found) < mostSuspicions && !slices.ContainsFunc(found, func(s Suspicion) bool { return s.Resource == l.Resource }) {
			if advice, ok := a.suspect(l, in, isLatest); ok {
				found = append(found, Suspicion{l.Resource, advice})
			}
		}
		isLatest = isLatest && l.Thread != in.thread
	}
	return found
}

func (a *Adviser) suspect(l *Lookup, in incident, isLatest bool) (Advice, bool) {
	if advice, ok := a.hiddenResource(l, in); ok {
		return advice, true
	}
	if service, ok := serviceOf(l.Resource); ok {
		if advice, ok := a.replacedDefault(l, service, in); ok {
			return advice, true
		}
		return a.unlistedProvider(l, service, in)
	}
	if in.mentions(strings.TrimPrefix(l.Resource, "/")) || isLatest && in.isAboutNull() && (in.follows(l.Cause.Site) || a.threwIn(in, l.Callers[max(0, len(l.Callers)-2):])) {
		return a.MissingResource(l)
	}
	return Advice{}, false
}

// shortestMention is the length from which a name in a message is no accident.
const shortestMention = 5

func (in incident) mentions(name string) bool {
	return len(name) >= shortestMention && slices.ContainsFunc(in.chain, func(e *throw.Exception) bool { return strings.Contains(e.Message, name) })
}

// isAboutNull reports whether the root cause is what code throws when it is given null for a stream or URL.
func (in incident) isAboutNull() bool {
	if len(in.chain) == 0 {
		return false
	}
	root := in.chain[len(in.chain)-1]
	message := strings.ToLower(root.Message)
	return root.Class == throw.NullPointerException || slices.ContainsFunc([]string{"null", "stream closed", "location is"}, func(word string) bool { return strings.Contains(message, word) })
}

// nearLines is how far below a look-up the code may be that uses its result.
const nearLines = 5

// follows reports whether the exception has passed a place, or the lines just after it.
func (in incident) follows(s trace.Site) bool {
	return slices.ContainsFunc(in.frames, func(f trace.Frame) bool {
		return f.Class == s.Class && f.Method == s.Method && s.Line <= f.Line && f.Line <= s.Line+nearLines
	})
}

// threwIn reports whether the innermost method of the exception that is not the JDK's is among some callers.
func (a *Adviser) threwIn(in incident, callers []trace.Site) bool {
	for _, frame := range in.frames {
		if !a.isJDKFrame(frame) {
			return slices.ContainsFunc(callers, func(s trace.Site) bool { return s.Class == frame.Class && s.Method == frame.Method })
		}
	}
	return false
}

func (a *Adviser) isJDKFrame(frame trace.Frame) bool {
	place := a.Path.PlaceOf(frame.Source)
	return place != nil && place.InJDK || strings.HasPrefix(frame.Class, "java.") || strings.HasPrefix(frame.Class, "jdk.") || strings.HasPrefix(frame.Class, "sun.")
}

// firstOutsideJDK returns the class of the innermost frame that is not the JDK's, if there is one.
func (a *Adviser) firstOutsideJDK(frames []trace.Frame) (caller trace.Party) {
	if i := slices.IndexFunc(frames, func(f trace.Frame) bool { return !a.isJDKFrame(f) }); i >= 0 {
		caller, _ = a.loaded(frames[i].Class)
	}
	return caller
}

func (in incident) passed(class string) bool {
	return slices.ContainsFunc(in.frames, func(f trace.Frame) bool { return f.Class == class })
}

// latest returns the most recent look-up of a resource, or nil.
func (a *Adviser) latest(resource string) *Lookup {
	for _, l := range slices.Backward(a.Run.Lookups()) {
		if l.Resource == resource {
			return l
		}
	}
	return nil
}

// loaded returns the most recently loaded class of a name.
func (a *Adviser) loaded(name string) (trace.Party, bool) {
	for _, c := range slices.Backward(a.Run.Loaded()) {
		if c.Name == name {
			return c, true
		}
	}
	return trace.Party{}, false
}
