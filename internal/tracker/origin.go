package tracker

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/loader"
	"gojava/internal/trace"
)

// This file keeps with each class the cause of its loading, whether or not anybody listens, so that a
// running program can be asked about it. What the JDK's own code asks of the bootstrap loader is left out.
// The rest passes through a loader written in Java, beside which reading one frame costs nothing.

// An origin is a request of the VM that is in progress. It is zero for one to the bootstrap loader.
type origin struct {
	name string
	why  loader.Why
	at   class.Frame
}

func (f *Follower) pushOrigin(l *class.Loader, name string, why loader.Why) {
	var o origin
	if !l.IsBoot() {
		o = origin{name, why, f.responsibleFrame(why)}
	}
	f.origins = append(f.origins, o)
}

func (f *Follower) popOrigin() {
	f.origins = slices.Delete(f.origins, len(f.origins)-1, len(f.origins))
}

// keepCause gives a class that has just been defined the cause of the outermost request for it.
func (f *Follower) keepCause(c *class.Class) {
	var o origin
	switch i := slices.IndexFunc(f.origins, func(o origin) bool { return o.name == c.Name }); {
	case i >= 0:
		o = f.origins[i]
	case c.Loader.IsBoot() || c.Hidden:
		return
	default: // Java code has called the loader itself.
		o.why.Reason = trace.DefineClass
		if f.isInLoadClass() {
			o.why.Reason = trace.LoadClass
		}
		o.at = f.callerOfLoader()
	}
	kept := cause(trace.Load, o.why, o.at)
	c.Cause = &kept
}

func isLoaderMethod(m *class.Method) bool {
	return m.Class.Ancestor(class.ClassLoaderClass) != nil && !m.IsStatic()
}

// isInLoadClass reports whether a loadClass method is among the frames above callerOfLoader.
func (f *Follower) isInLoadClass() bool {
	caller := f.callerOfLoader()
	for frame := range f.env.Frames() {
		if frame == caller || frame.Method.IsLoadClass() {
			return frame != caller
		}
	}
	return false
}

// callerOfLoader returns the innermost frame that is neither a loader's nor the library's way to one.
func (f *Follower) callerOfLoader() class.Frame {
	for frame := range f.env.Frames() {
		if m := frame.Method; !m.IsHidden() && !m.Class.Hidden && !loadsForOthers(m.Class) && !isLoaderMethod(m) {
			return frame
		}
	}
	return class.Frame{}
}

// PartyOf describes a class. The world is stopped.
func PartyOf(c *class.Class) trace.Party { return party(c.Subject()) }
