package loader

import (
	"errors"
	"slices"
	"strings"
	"time"

	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// Why is the reason for loading, linking or initialising a class, and the class that needs it, if any.
type Why struct {
	Reason trace.Reason
	For    *Class
}

// A subject is what an event is about, which need not have become a class.
type subject struct {
	class        *Class
	name, source string
	loader       *Loader
}

func (c *Class) subject() subject { return subject{c, c.Name, c.Source, c.Loader} }

func (s subject) String() string {
	if s.class != nil {
		return s.class.String()
	}
	return classfile.BinaryName(classfile.ToUTF8(s.name))
}

// hears reports whether the listener wants an event. It gets every step that fails.
func (u *Universe) hears(kind trace.Kind, err error) bool {
	return u.Listener != nil && (err != nil || !u.Unheard.Has(kind))
}

// report is the one point that every event of class loading passes.
func (t *Thread) report(kind trace.Kind, about subject, why Why, err error) {
	if t.Classes.hears(kind, err) {
		t.Classes.Listener(t.event(kind, about, why, err))
	}
}

// begin reports the start of a step, and returns what end needs.
func (t *Thread) begin(kind trace.Kind, about subject, why Why) (depth int) {
	t.report(kind, about, why, nil)
	t.depth++
	return t.depth - 1
}

// end closes a step, whether or not its outcome has been reported.
func (t *Thread) end(depth int) { t.depth = depth }

// ReportFailure tells the listener of an error that is becoming an object.
func (t *Thread) ReportFailure(e *throw.Exception) {
	if f, ok := e.Detail.(*fault); ok {
		t.report(trace.Fail, f.about, Why{Reason: trace.Use}, e)
	}
}

func (t *Thread) event(kind trace.Kind, about subject, why Why, err error) *trace.Event {
	e := &trace.Event{
		Kind: kind, Class: about.String(), Loader: about.loader.describe(), Source: about.source,
		Thread: t.Runner.Name(), ThreadID: t.LockID, Depth: t.depth, Time: time.Now(), Stack: t.stack,
	}
	if kind.Ends() {
		e.Depth--
	}
	var at caller
	switch kind {
	case trace.Loading, trace.Load, trace.Delegate, trace.Miss:
		if r := t.requestFor(about.name); r != nil {
			why, at, e.Hops = r.why, r.at, r.hops
			break
		}
		fallthrough
	default:
		at = t.asker(why)
	}
	e.Cause = cause(kind, why, at)
	if err != nil {
		e.Err, e.Fault = t.describeError(kind, about, err)
	}
	return e
}

// reportUnload runs while the world is stopped, and when the loader's object may be dead.
func (u *Universe) reportUnload(c *Class) {
	if u.hears(trace.Unload, nil) {
		described := c.Loader.described.Load()
		if described == nil {
			described = &trace.Loader{Name: c.Loader.name}
		}
		u.Listener(&trace.Event{
			Kind: trace.Unload, Class: c.String(), Loader: described, Source: c.Source, Cause: trace.Cause{Reason: trace.Unreachable}, Time: time.Now(),
		})
	}
}

// describeError returns an error without its objects, and what is known of it.
func (t *Thread) describeError(kind trace.Kind, about subject, err error) (*throw.Exception, *trace.Fault) {
	var described *throw.Exception
	var thrownAt caller
	switch e := outermost(err).(type) {
	case *Thrown:
		described = e.describe()
		if root := rootCause(e); root != nil {
			described.Cause = root
		}
		for m, bci := range t.Runner.FramesOf(e) {
			if thrownAt = (caller{m, bci}); !m.Class.IsPrivileged() {
				break
			}
		}
	case *throw.Exception:
		if f, ok := e.Detail.(*fault); ok && kind != trace.InitDone {
			return throw.New(e.Class, e.Message), f.describe()
		}
		described = throw.New(e.Class, e.Message)
	default:
		described = throw.New(throw.InternalError, err.Error())
	}
	if kind != trace.InitDone {
		return described, nil
	}
	return described, &trace.Fault{Problem: trace.InitThrew, Class: about.party(), ThrownAt: thrownAt.site()}
}

// rootCause describes the last of an exception's causes, if it has any. They may go in a circle.
func rootCause(e *Thrown) (root *throw.Exception) {
	const mostCauses = 20
	for range mostCauses {
		var ok bool
		if e, ok = errors.AsType[*Thrown](causeOf(e)); !ok {
			break
		}
		root = e.describe()
	}
	return root
}

// A caller is an instruction of a running method.
type caller struct {
	method *Method
	bci    ir.BCI
}

func (c caller) site() trace.Site {
	if c.method == nil {
		return trace.Site{}
	}
	return trace.Site{Class: c.method.Class.String(), Method: classfile.ToUTF8(c.method.Name), Line: max(0, c.method.Line(c.bci))}
}

// asker returns the frame to hold responsible: that of the instruction or, for a request that came
// through the library's reflection or loaders, the innermost one outside them.
func (t *Thread) asker(why Why) caller {
	indirect := false
	switch why.Reason {
	case trace.Superclass, trace.Interface, trace.Verification:
		return caller{}
	case trace.Reflection, trace.LoadClass, trace.DefineClass, trace.MethodHandle, trace.Use:
		indirect = true
	}
	for m, bci := range t.Runner.Callers() {
		if !m.IsHidden() && !m.Class.Hidden && (!indirect || !m.Class.isGoBetween() && (why.Reason == trace.Use || !m.IsLookup())) {
			return caller{m, bci}
		}
	}
	return caller{}
}

// isGoBetween reports whether the class is a part of the library that loads classes for others.
func (c *Class) isGoBetween() bool {
	if !c.Loader.IsBoot() {
		return c.magic
	}
	switch c.Package {
	case "java/lang/invoke", "java/lang/reflect", "sun/reflect", "jdk/internal/reflect", "jdk/internal/loader":
		return true
	}
	outer, _, _ := strings.Cut(c.Name, "$")
	switch outer {
	case classClass, "java/lang/System", "java/security/AccessController", "java/net/URLClassLoader", "sun/misc/Unsafe", "jdk/internal/misc/Unsafe",
		"jdk/internal/misc/MainMethodFinder", "jdk/internal/misc/MethodFinder":
		return true
	}
	return c.Ancestor(classLoaderClass) != nil
}

func cause(kind trace.Kind, why Why, at caller) trace.Cause {
	switch m := at.method; {
	case why.Reason == trace.MainClass:
		return trace.Cause{Reason: why.Reason}
	case m == nil && why.For != nil:
		return trace.Cause{Reason: why.Reason, Site: trace.Site{Class: why.For.String()}}
	case m != nil && m.Class.Name == "sun/launcher/LauncherHelper" && why.Reason >= trace.Reflection && why.Reason <= trace.DefineClass:
		// The launcher also reflects on the main class's methods, which loads their types.
		if kind == trace.Linking || kind == trace.Link || m.Name == "checkAndLoadMain" || strings.HasPrefix(m.Name, "load") {
			return trace.Cause{Reason: trace.MainClass}
		}
	}
	return trace.Cause{Reason: why.Reason, Site: at.site()}
}

func (t *Thread) stack() []trace.Site {
	var sites []trace.Site
	for m, bci := range t.Runner.Callers() {
		loading := m.Class.Ancestor(classLoaderClass) != nil && !m.IsStatic()
		if !m.IsHidden() && !m.Class.Hidden && !m.Class.isGoBetween() && !loading && m.Class.Package != "sun/launcher" {
			sites = append(sites, caller{m, bci}.site())
		}
	}
	slices.Reverse(sites)
	return sites
}

// describe returns the loader as a listener sees it.
func (l *Loader) describe() *trace.Loader {
	known := l.described.Load()
	if known != nil && l.kind != userLoader {
		return known
	}
	urls, alive := l.urls()
	switch {
	case known != nil && (!alive || len(urls) == len(known.URLs)):
		return known
	case !alive:
		return &trace.Loader{Name: l.name}
	}
	described := &trace.Loader{Name: l.name}
	if parent := l.Parent(); parent != nil {
		described.Parent = parent.describe()
	}
	for _, url := range urls {
		fields := l.universe.Object(url, "java/net/URL")
		described.URLs = append(described.URLs, l.universe.GoString(fields.Ref("protocol"))+":"+l.universe.GoString(fields.Ref("file")))
	}
	l.described.Store(described)
	return described
}
