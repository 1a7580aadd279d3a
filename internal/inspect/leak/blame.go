package leak

import (
	"fmt"
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/inspect"
	"gojava/internal/object"
)

// A culprit is the part of a chain that the user can change.
type culprit struct {
	Holder
	cut cut
}

// A suspectPath is a path to a suspect. Only its outer part can be to blame, as a loader's own objects
// may refer to it as they like.
type suspectPath struct {
	root   inspect.Root
	outer  []inspect.Reference // Up to the first of the loader's own objects,
	held   heap.Ref            // which is this.
	loader *class.Loader
	pile   *pile
}

func (f *finder) blame(p *pile, loader *class.Loader, path inspect.Path) culprit {
	s := suspectPath{root: path.Root, held: path.Root.Object, loader: loader, pile: p}
	for i := 0; p.memberOver(f.loaderOf(s.held)) != loader; i++ {
		s.outer, s.held = path.References[:i+1], path.References[i].To
	}
	for _, rule := range []func(suspectPath) (culprit, bool){f.successor, f.threadLocal, f.ownThread, f.registry, f.contextLoader, f.holdingField} {
		if c, ok := rule(s); ok {
			c.Chain = f.chain(path)
			return c
		}
	}
	c := f.holdingRoot(s)
	c.Chain = f.chain(path)
	return c
}

// loaderOf returns the loader that an object keeps alive by what it is: itself, or that of the class
// that it stands for, or that of its own class.
func (f *finder) loaderOf(ref heap.Ref) *class.Loader {
	if c := f.Mirrored(ref); c != nil {
		return c.Loader
	}
	if l := f.Classes.KnownLoader(ref); l != nil {
		return l
	}
	return f.Classes.ClassOf(ref).Loader
}

// last returns the index of the last reference of the outer part that is through a field and passes a test, or -1.
func (s suspectPath) last(test func(*class.Field) bool) int {
	for i, r := range slices.Backward(s.outer) {
		if r.Field != nil && test(r.Field) {
			return i
		}
	}
	return -1
}

func named(declarer string, names ...string) func(*class.Field) bool {
	return func(f *class.Field) bool { return f.Class.Name == declarer && slices.Contains(names, f.Name) }
}

func isProgramField(f *class.Field) bool { return !f.Class.IsPrivileged() }

func through(field *class.Field, reason, fix string) (culprit, bool) {
	return culprit{Holder{Reason: reason, Fix: fix}, cut{cutKey: cutKey{field: field}}}, true
}

// successor blames a loader that is kept by another of its pile.
func (f *finder) successor(s suspectPath) (culprit, bool) {
	from := -1
	for i, r := range s.outer {
		if s.pile.loaders[f.loaderOf(r.From)] {
			from = i
		}
	}
	if from < 0 {
		return culprit{}, false
	}
	s.outer = s.outer[from:]
	i := slices.IndexFunc(s.outer, func(r inspect.Reference) bool { return r.Field != nil })
	if own := s.last(isProgramField); own >= 0 {
		i = own
	}
	if i < 0 {
		return culprit{}, false
	}
	field := s.outer[i].Field
	c, _ := through(field,
		fmt.Sprintf("One of these loaders keeps another: %s holds %s.", field, f.describe(s.held)),
		fmt.Sprintf("do not carry objects over from one loader to the next, or clear %s once it has served.", field))
	if named(class.ClassLoaderClass, "parent")(field) {
		c.Reason = "One of these loaders is the parent of another, which keeps it."
		c.Fix = "give each new loader a parent that lasts, not the loader before it. The thread's context loader may still be that one."
	}
	// The classes of each loader have fields of their own.
	for _, m := range s.pile.members {
		if twin := m.Loaded(field.Class.Name); twin != nil && twin.DeclaredField(field.Name, "") != nil {
			c.cut.twins = append(c.cut.twins, twin.DeclaredField(field.Name, ""))
		}
	}
	if s.pile.loaders[field.Class.Loader] {
		c.cut.field = c.cut.twins[0]
	}
	return c, true
}

// ownThread blames a thread that runs the loader's code, or that this code started.
func (f *finder) ownThread(s suspectPath) (culprit, bool) {
	t := s.root.Thread
	if t == nil {
		return culprit{}, false
	}
	var c culprit
	isOwn := func(l *class.Loader) bool { return s.pile.memberOver(l) == s.loader }
	if frame, runs := runningIn(t, isOwn); runs {
		c.Reason = fmt.Sprintf("Thread %q is still running the loader's code, in %s.", t.Name, site(frame))
		c.Fix = "have that method return when the loader is retired: interrupt the thread, or shut down its executor."
	} else if f.startedBy(t, isOwn) {
		c.Reason = fmt.Sprintf("Thread %q was started by the loader's code, and is still alive.", t.Name)
		c.Fix = "end the thread when the loader is retired: cancel its Timer, or shut down its executor. If it is shared, start it beforehand from outside the loader."
	} else {
		return culprit{}, false
	}

	suspects := map[*class.Loader]bool{}
	for _, m := range s.pile.held {
		suspects[m.Loader] = true
	}
	isSuspect := func(l *class.Loader) bool { return suspects[s.pile.memberOver(l)] }
	for _, t := range f.Threads {
		if _, runs := runningIn(t, isSuspect); runs || f.startedBy(t, isSuspect) {
			c.cut.threads = append(c.cut.threads, t.Object)
		}
	}
	return c, true
}

// runningIn returns the innermost frame of a thread whose class has one of some loaders.
func runningIn(t *inspect.Thread, wanted func(*class.Loader) bool) (class.Frame, bool) {
	for frame := range t.Frames {
		if wanted(frame.Method.Class.Loader) && !frame.Method.Class.Hidden {
			return frame, true
		}
	}
	return class.Frame{}, false
}

// startedBy reports whether one of some loaders had code on the stack when a thread was made. A thread
// remembers that only as long as the JDK has a security manager, which is up to 23.
func (f *finder) startedBy(t *inspect.Thread, wanted func(*class.Loader) bool) bool {
	context := f.field(t.Object, object.ThreadClass, "inheritedAccessControlContext")
	domains := f.field(context, "java/security/AccessControlContext", "context")
	return domains != heap.Null && slices.ContainsFunc(heap.Elements[heap.Ref](f.Classes.Heap, domains), func(domain heap.Ref) bool {
		l := f.Classes.KnownLoader(f.field(domain, "java/security/ProtectionDomain", "classloader"))
		return l != nil && wanted(l)
	})
}

func (f *finder) threadLocal(s suspectPath) (culprit, bool) {
	i := s.last(named(object.ThreadClass, "threadLocals", "inheritableThreadLocals"))
	entry := s.last(named("java/lang/ThreadLocal$ThreadLocalMap$Entry", "value"))
	if i < 0 || entry < i {
		return culprit{}, false
	}
	value, which := s.outer[entry].To, "a ThreadLocal that nobody has any more"
	if key := f.field(s.outer[entry].From, "java/lang/ref/Reference", "referent"); key != heap.Null {
		which = f.nameOfThreadLocal(key)
	}
	what := f.describe(value)
	if value != s.held {
		what += ", and through it " + f.describe(s.held) + ","
	}
	return through(s.outer[i].Field,
		fmt.Sprintf("Thread %q has %s in %s.", f.threadName(s.outer[i].From), what, which),
		"call remove() on that ThreadLocal, in a finally block on the thread that set it.")
}

// nameOfThreadLocal finds the static field that has a ThreadLocal, as that is where most are.
func (f *finder) nameOfThreadLocal(key heap.Ref) string {
	for _, c := range f.Classes.Classes() {
		for i := range c.Fields {
			if field := &c.Fields[i]; field.IsStatic() && field.Kind == classfile.Reference && field.Get(c.Mirror).Ref() == key {
				return "the ThreadLocal " + field.String()
			}
		}
	}
	if c := f.Classes.ClassOf(key); !c.IsPrivileged() {
		return "a ThreadLocal of class " + c.String()
	}
	return "a ThreadLocal"
}

func (f *finder) threadName(thread heap.Ref) string {
	return f.text(f.field(thread, object.ThreadClass, "name"))
}

func (f *finder) contextLoader(s suspectPath) (culprit, bool) {
	i := len(s.outer) - 1
	if i < 0 || s.last(named(object.ThreadClass, "contextClassLoader")) != i {
		return culprit{}, false
	}
	return through(s.outer[i].Field,
		fmt.Sprintf("Thread %q has it as its context class loader.", f.threadName(s.outer[i].From)),
		"restore the context class loader in a finally block. A thread inherits that of its creator, so if the loader's code started this one, end it when the loader is retired.")
}

func (f *finder) registry(s suspectPath) (culprit, bool) {
	i := s.last(isRegistry)
	if i < 0 {
		return culprit{}, false
	}
	r := registryOf(s.outer[i].Field)
	return through(s.outer[i].Field, fmt.Sprintf("%s holds %s.", r.name, f.describe(s.held)), r.fix)
}

// holdingField blames the last field that the program declares, or else the last static one.
func (f *finder) holdingField(s suspectPath) (culprit, bool) {
	i := s.last(isProgramField)
	if i < 0 {
		i = s.last((*class.Field).IsStatic)
	}
	if i < 0 {
		return culprit{}, false
	}
	field := s.outer[i].Field
	reason := fmt.Sprintf("The %s holds %s.", fieldKindAndName(field), f.describe(s.held))
	switch weak := s.last(named("java/util/WeakHashMap$Entry", "value")); {
	case weak > i:
		return through(field, reason+" It is a value in a WeakHashMap, which holds only its keys weakly.",
			"remove the entry when the loader is retired, or wrap the value in a WeakReference. A value that leads to its own key keeps the entry for ever.")
	case !isProgramField(field):
		return through(field, reason, fmt.Sprintf("when the loader is retired, undo the call that gave this object to %s.", field.Class))
	case i == len(s.outer)-1:
		return through(field, reason, fmt.Sprintf("set %s to null when the loader is retired, or make it a WeakReference.", field))
	}
	return through(field, reason, fmt.Sprintf("take the loader's objects out of %s when it is retired, or hold them there weakly.", field))
}

// holdingRoot blames the root itself, as only the JDK's collections lie between that and the loader.
func (f *finder) holdingRoot(s suspectPath) culprit {
	root, held := s.root, f.describe(s.held)
	c := culprit{cut: cut{cutKey: cutKey{roots: root.Kind}}}
	switch root.Kind {
	case inspect.Local:
		c.cut.cutKey = cutKey{method: root.Frame.Method}
		c.Reason = fmt.Sprintf("A local variable of %s, on thread %q, holds %s.", site(root.Frame), root.Thread.Name, held)
		c.Fix = "have that variable let go of the loader's objects when it is retired, or have the method return."
		if root.Frame.Method.Class.IsPrivileged() {
			c.Fix = "none is needed if that method soon goes on to other work. Otherwise end the thread when the loader is retired."
		}
	case inspect.ThreadObject, inspect.RunningClass:
		c.cut.threads = []heap.Ref{root.Thread.Object}
		c.Reason = fmt.Sprintf("Thread %q holds %s.", root.Thread.Name, held)
		c.Fix = "end that thread when the loader is retired."
	case inspect.NativeLocal:
		c.Reason = fmt.Sprintf("A call that thread %q is making into the VM holds %s.", root.Thread.Name, held)
		c.Fix = "have that call return."
	case inspect.SystemClass, inspect.Internal:
		c.Reason = fmt.Sprintf("The VM or the JDK holds %s for itself.", held)
		c.Fix = "none is known. If java frees these loaders, this is a bug in gojava."
	}
	return c
}
