package tracker

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/loader"
	"gojava/internal/trace"
)

// This file finds the code that a user would hold responsible for an event.

func siteOf(f class.Frame) trace.Site {
	if f.Method == nil {
		return trace.Site{}
	}
	return trace.Site{Class: f.Method.Class.String(), Method: classfile.ToUTF8(f.Method.Name), Line: max(0, f.Line())}
}

// responsibleFrame returns the frame of the instruction or, for a request that came through the
// library's reflection or loaders, the innermost one outside them. It is zero if there is none.
func (f *Follower) responsibleFrame(why loader.Why) class.Frame {
	indirect := false
	switch why.Reason {
	case trace.Superclass, trace.Interface, trace.Verification:
		return class.Frame{}
	case trace.Reflection, trace.LoadClass, trace.DefineClass, trace.MethodHandle, trace.Use, trace.Redefinition:
		indirect = true
	}
	for frame := range f.env.Frames() {
		m := frame.Method
		passesOn := indirect && (loadsForOthers(m.Class) || why.Reason != trace.Use && m.IsLoadClass())
		if !m.IsHidden() && !m.Class.Hidden && !passesOn {
			return frame
		}
	}
	return class.Frame{}
}

// loadsForOthers reports whether a class is a part of the library that loads classes on behalf of its callers.
func loadsForOthers(c *class.Class) bool {
	if !c.Loader.IsBoot() {
		return c.IsReflectionAccessor()
	}
	switch c.Package {
	case "java/lang/invoke", "java/lang/reflect", "sun/reflect", "jdk/internal/reflect", "jdk/internal/loader", "sun/instrument":
		return true
	}
	outer, _, _ := strings.Cut(c.Name, "$")
	switch outer {
	case class.ClassClass, "java/lang/System", "java/security/AccessController", "java/net/URLClassLoader", "sun/misc/Unsafe", "jdk/internal/misc/Unsafe",
		"jdk/internal/misc/MainMethodFinder", "jdk/internal/misc/MethodFinder":
		return true
	}
	return c.Ancestor(class.ClassLoaderClass) != nil
}

func cause(kind trace.Kind, why loader.Why, at class.Frame) trace.Cause {
	byName := why.Reason == trace.Reflection || why.Reason == trace.LoadClass || why.Reason == trace.DefineClass
	switch m := at.Method; {
	case why.Reason == trace.MainClass:
		return trace.Cause{Reason: why.Reason}
	case m == nil && why.For != nil:
		return trace.Cause{Reason: why.Reason, Site: trace.Site{Class: why.For.String()}}
	case m != nil && m.Class.Name == "sun/launcher/LauncherHelper" && byName:
		// The launcher also reflects on the main class's methods, which loads their types.
		if kind == trace.Linking || kind == trace.Link || m.Name == "checkAndLoadMain" || strings.HasPrefix(m.Name, "load") {
			return trace.Cause{Reason: trace.MainClass}
		}
	}
	return trace.Cause{Reason: why.Reason, Site: siteOf(at)}
}

// stack returns the program's frames, outermost first, without those that only load classes.
func (f *Follower) stack() []trace.Site {
	var sites []trace.Site
	for frame := range f.env.Frames() {
		m := frame.Method
		if !m.IsHidden() && !m.Class.Hidden && !loadsForOthers(m.Class) && !isLoaderMethod(m) && m.Class.Package != "sun/launcher" {
			sites = append(sites, siteOf(frame))
		}
	}
	slices.Reverse(sites)
	return sites
}
