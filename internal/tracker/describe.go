package tracker

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/loader/fault"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file copies errors and loaders into plain data, which outlives them.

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

// describeLoader returns a loader as a listener sees it. A URLClassLoader is described anew when it has gained a URL.
func describeLoader(l *class.Loader) *trace.Loader {
	known := l.Described.Load()
	switch {
	case known != nil && (!l.IsCustom() || l.IsGone()):
		return known
	case l.IsGone():
		return &trace.Loader{Name: l.String()}
	}
	urls := urlsOf(l)
	if known != nil && len(urls) == len(known.URLs) {
		return known
	}
	described := &trace.Loader{Name: l.String()}
	if parent := l.Parent(); parent != nil {
		described.Parent = describeLoader(parent)
	}
	for _, url := range urls {
		u, fields := l.Universe, object.FieldsOf(l.Universe, url, "java/net/URL")
		described.URLs = append(described.URLs, object.GoString(u, fields.Ref("protocol"))+":"+object.GoString(u, fields.Ref("file")))
	}
	l.Described.Store(described)
	return described
}

// urlsOf returns the URL objects of a URLClassLoader that the program made.
func urlsOf(l *class.Loader) []heap.Ref {
	const urlLoader = "java/net/URLClassLoader"
	u := l.Universe
	if !l.IsCustom() || u.ClassOf(l.Object).Ancestor(urlLoader) == nil {
		return nil
	}
	classPath := object.FieldsOf(u, l.Object, urlLoader).Ref("ucp")
	if classPath == heap.Null {
		return nil
	}
	list := object.FieldsOf(u, classPath, u.ClassOf(classPath).Name).Ref("path")
	elements := heap.Elements[heap.Ref](u.Heap, object.FieldsOf(u, list, "java/util/ArrayList").Ref("elementData"))
	return slices.DeleteFunc(slices.Clone(elements), func(url heap.Ref) bool { return url == heap.Null })
}
