package lang

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const (
	controllerClass = "java/security/AccessController"
	contextClass    = "java/security/AccessControlContext"
)

func securityTables() []native.Table {
	const context = "Ljava/security/AccessControlContext;"
	return []native.Table{
		{Class: controllerClass, Until: 21, Methods: []native.Method{
			{Method: "doPrivileged(Ljava/security/PrivilegedAction;)Ljava/lang/Object;", Func: doPrivileged, Until: 11},
			{Method: "doPrivileged(Ljava/security/PrivilegedAction;" + context + ")Ljava/lang/Object;", Func: doPrivileged, Until: 11},
			{Method: "doPrivileged(Ljava/security/PrivilegedExceptionAction;)Ljava/lang/Object;", Func: doPrivileged, Until: 11},
			{Method: "doPrivileged(Ljava/security/PrivilegedExceptionAction;" + context + ")Ljava/lang/Object;", Func: doPrivileged, Until: 11},
			{Method: "getStackAccessControlContext()" + context, Func: stackContext},
			{Method: "getInheritedAccessControlContext()" + context, Func: inheritedContext},
			{Method: "getProtectionDomain(Ljava/lang/Class;)Ljava/security/ProtectionDomain;", Func: protectionDomain, Since: 17},
			{Method: "ensureMaterializedForStackWalk(Ljava/lang/Object;)V", Func: native.Nothing, Since: 17},
		}},
		{Class: "java/lang/SecurityManager", Until: 21, Methods: []native.Method{
			{Method: "getClassContext()[Ljava/lang/Class;", Func: classContext},
			{Method: "classDepth(Ljava/lang/String;)I", Func: classDepth, Until: 8},
			{Method: "classLoaderDepth0()I", Func: untrustedFrame(func(depth int, _ *class.Class) heap.Value { return heap.Int(int32(depth)) }, heap.Int(-1)), Until: 8},
			{Method: "currentClassLoader0()Ljava/lang/ClassLoader;", Func: untrustedFrame(func(_ int, c *class.Class) heap.Value { return c.Loader.Object.Value() }, heap.Null.Value()), Until: 8},
			{Method: "currentLoadedClass0()Ljava/lang/Class;", Func: untrustedFrame(func(_ int, c *class.Class) heap.Value { return c.Mirror.Value() }, heap.Null.Value()), Until: 8},
		}},
	}
}

// doPrivileged runs the action. Its own frame is the mark that stackContext looks for.
func doPrivileged(t *java.Env, a java.Args) (heap.Value, error) {
	action := a[0].Ref()
	result, err := t.CallVirtual(action, "run()Ljava/lang/Object;")
	if err != nil && t.Is(err, "java/lang/Exception") && !t.Is(err, "java/lang/RuntimeException") {
		return heap.Void, t.Throw(throw.Class("java/security/PrivilegedActionException"), "(Ljava/lang/Exception;)V", t.Throwable(err).Ref.Value())
	}
	return result, err
}

func isPrivilegedCall(m *class.Method) bool {
	return m.Class.Name == controllerClass && m.Class.Loader.IsBoot() &&
		(m.Name == "executePrivileged" || m.Name == "doPrivileged" && m.IsNative())
}

// stackContext collects the protection domains on the stack, down to the caller of doPrivileged.
// The result is null if that was the JDK's own code with no context, which has every permission.
func stackContext(t *java.Env, _ java.Args) (heap.Value, error) {
	var domains []heap.Ref
	add := func(c *class.Class) {
		if d := c.Domain(); d != heap.Null && !slices.Contains(domains, d) {
			domains = append(domains, d)
		}
	}
	privileged := false
	inner := heap.Null // The context that doPrivileged was given.
	depth := 0
	for frame := range t.Frames() {
		m := frame.Method
		add(m.Class)
		if privileged && m.Class.Name != controllerClass {
			break
		}
		if !privileged && isPrivilegedCall(m) {
			refs := t.ReferencesAt(depth)
			privileged = true
			inner = instanceAmong(t, refs, contextClass)
			if !m.IsNative() {
				if caller := instanceAmong(t, refs, "java/lang/Class"); caller != heap.Null {
					add(t.Classes.Mirrored(caller))
				}
				break
			}
		}
		depth++
	}
	if len(domains) == 0 && privileged && inner == heap.Null {
		return heap.Null.Value(), nil
	}
	return native.Object(newContext(t, domains, privileged, inner))
}

func newContext(t *java.Env, domains []heap.Ref, privileged bool, inner heap.Ref) (heap.Ref, error) {
	c, err := t.InitializedClass(contextClass)
	if err != nil {
		return heap.Null, err
	}
	context, err := t.Allocate(c)
	if err != nil {
		return heap.Null, err
	}
	fields := t.Fields(context, contextClass)
	fields.SetRef("privilegedContext", inner)
	fields.SetBool("isPrivileged", privileged)
	fields.SetBool("isAuthorized", true)
	if len(domains) > 0 {
		var array heap.Ref
		array, err = t.NewArrayOf(t.Classes.ClassOf(domains[0]).Ancestor("java/security/ProtectionDomain"), domains...)
		fields.SetRef("context", array)
	}
	return context, err
}

func inheritedContext(t *java.Env, _ java.Args) (heap.Value, error) {
	return t.Fields(t.Self, threadClass).Ref("inheritedAccessControlContext").Value(), nil
}

func protectionDomain(t *java.Env, a java.Args) (heap.Value, error) {
	caller := a[0].Ref()
	return t.Classes.Mirrored(caller).Domain().Value(), nil
}

// stackClasses returns the class of each frame that a SecurityManager can see.
func stackClasses(t *java.Env) (classes []*class.Class) {
	for frame := range t.Frames() {
		if m := frame.Method; !m.IsNative() && !m.IsReflective() {
			classes = append(classes, m.Class)
		}
	}
	return classes
}

func classContext(t *java.Env, _ java.Args) (heap.Value, error) {
	var mirrors []heap.Ref
	for _, c := range stackClasses(t) {
		mirrors = append(mirrors, c.Mirror)
	}
	return native.Object(t.NewArrayOf(t.Classes.Known.Class, mirrors...))
}

func classDepth(t *java.Env, a java.Args) (heap.Value, error) {
	className := a[1].Ref()
	if className == heap.Null {
		return heap.Void, native.NullPointer()
	}
	name := t.InternalName(className)
	return heap.Int(int32(slices.IndexFunc(stackClasses(t), func(c *class.Class) bool { return c.Name == name }))), nil
}

// untrustedFrame makes a native that describes the innermost frame whose class is from a custom
// loader, looking no further than a doPrivileged.
func untrustedFrame(describe func(depth int, c *class.Class) heap.Value, none heap.Value) java.Native {
	return func(t *java.Env, _ java.Args) (heap.Value, error) {
		depth := 0
		for frame := range t.Frames() {
			switch m := frame.Method; {
			case isPrivilegedCall(m):
				return none, nil
			case m.IsNative():
			case m.Class.Loader.IsCustom():
				return describe(depth, m.Class), nil
			default:
				depth++
			}
		}
		return none, nil
	}
}
