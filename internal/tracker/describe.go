package tracker

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file copies errors into plain data, which outlives them.

// describeError returns an event's error without its objects, and what is known of it.
func describeError(e loader.Event) (*throw.Exception, *trace.Fault) {
	var described *throw.Exception
	var origin class.Frame
	switch err := object.Outermost(e.Err).(type) { //nolint:errorlint // Outermost has unwrapped it.
	case *object.Thrown:
		described, origin = err.Describe(), originOf(err)
		if chain := slices.Collect(err.Chain()); len(chain) > 1 {
			described.Cause = chain[len(chain)-1].Describe()
		}
	case *throw.Exception:
		described = throw.New(err.Class, err.Message)
		if e.Kind != trace.InitDone {
			return described, FaultOf(err)
		}
	default:
		described = throw.New(throw.InternalError, err.Error())
	}
	if e.Kind != trace.InitDone {
		return described, nil
	}
	return described, &trace.Fault{Problem: trace.InitThrew, Class: party(e.About), ThrownAt: siteOf(origin)}
}

// originOf returns the innermost frame of an exception's trace that is not the JDK's, or else the outermost.
func originOf(thrown *object.Thrown) (frame class.Frame) {
	backtrace := thrown.Backtrace()
	for i := range backtrace.Len() {
		frame = backtrace.Frame(i)
		if !frame.Method.Class.IsPrivileged() {
			break
		}
	}
	return frame
}

// FaultOf returns what is known of a linkage error that is not yet an object, or nil.
func FaultOf(err error) *trace.Fault {
	f := fault.Of(err)
	if f == nil {
		return nil
	}
	described := &trace.Fault{
		Problem: f.Problem, Class: party(f.About), Version: f.Version,
		Name: classfile.ToUTF8(f.Name), Descriptor: classfile.ToUTF8(f.Descriptor),
	}
	for _, m := range f.Rivals {
		described.Rivals = append(described.Rivals, m.Class.String())
	}
	if f.Flaw != nil {
		described.Offset, described.Reason = f.Flaw.Offset, classfile.ToUTF8(f.Flaw.Reason)
	}
	if f.Problem == trace.NotFound && f.About.Loader.Loaded(f.About.Name) != nil {
		described.Problem = trace.FoundTooLate
	}
	if f.User != nil {
		described.User = party(f.User.Subject())
	}
	return described
}

func party(s class.Subject) trace.Party {
	return trace.Party{Name: s.String(), Source: s.Source, Loader: describeLoader(s.Loader)}
}

// partyAt returns the class of a frame, which may be zero.
func partyAt(f class.Frame) trace.Party {
	if f.Method == nil {
		return trace.Party{}
	}
	return party(f.Method.Class.Subject())
}
