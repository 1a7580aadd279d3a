package loader

import (
	"slices"

	"gojava/internal/heap"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file follows a request for a class from loader to loader, for a listener. The answer comes
// back through Java code, where the reason would otherwise be lost.
//
// The VM's own requests end where they begin. Of a call to loadClass the VM sees the start, and an
// exception that leaves it, but no return: such a request is over once its frame is gone.

// A request is a class that is being asked of a loader.
type request struct {
	loader *Loader
	name   string
	why    Why
	at     caller
	frame  int // The height of its loadClass frame on the stack, or 0 if the VM asked.
	hops   int // How many loaders have passed it on.
}

// request notes why the VM asks for a class, until the function that it returns is called.
func (t *Thread) request(l *Loader, name string, why Why) (done func()) {
	t.settle(name, 0)
	n := len(t.requests)
	t.ask(request{loader: l, name: name, why: why})
	return func() { t.requests = slices.Delete(t.requests, n, len(t.requests)) }
}

func (t *Thread) ask(r request) {
	if outer := t.requestFor(r.name); outer != nil {
		r.why, r.at, r.hops = outer.why, outer.at, outer.hops+1
	} else {
		r.at = t.asker(r.why)
	}
	t.requests = append(t.requests, r)
	t.report(trace.Delegate, subject{name: r.name, loader: r.loader}, r.why, nil)
}

// requestFor returns the innermost request, if it is for the named class.
func (t *Thread) requestFor(name string) *request {
	if n := len(t.requests); n > 0 && t.requests[n-1].name == name {
		return &t.requests[n-1]
	}
	return nil
}

// settle drops the requests whose calls have returned, given that the innermost few frames are new.
// Those that were for the named class, or for one that is still unknown, returned null to a search that goes on.
func (t *Thread) settle(name string, newFrames int) {
	n := len(t.requests)
	if n == 0 || t.requests[n-1].frame == 0 {
		return
	}
	height := t.height()
	over := height - newFrames // No request above this height is in progress.
	for m := range t.Runner.Callers() {
		for n > 0 && t.requests[n-1].frame > over {
			n--
		}
		if n == 0 || t.requests[n-1].frame == 0 || t.requests[n-1].frame == height && m.IsLookup() {
			break
		}
		height--
		over = min(over, height)
	}
	for n > 0 && t.requests[n-1].frame > over {
		n--
	}
	for last := len(t.requests) - 1; last >= n; last-- {
		if r := t.requests[last]; n > 0 && t.requests[n-1].name == r.name && (r.name == name || !r.loader.sees(r.name)) {
			t.report(trace.Miss, subject{name: r.name, loader: r.loader}, r.why, nil)
		}
		t.requests = slices.Delete(t.requests, last, last+1)
	}
}

// sees reports whether l or an ancestor has loaded a class.
func (l *Loader) sees(name string) bool {
	return l != nil && (l.Loaded(name) != nil || l.Parent().sees(name))
}

func (t *Thread) height() (frames int) {
	for range t.Runner.Callers() {
		frames++
	}
	return frames
}

// missed reports that the VM's own request got no class. One that was found but is faulty has had its event.
func (t *Thread) missed(l *Loader, name string, why Why, err error) {
	if t.Classes.Listener != nil && (err == nil || !t.Is(err, throw.LinkageError)) {
		t.settle(name, 0)
		t.report(trace.Miss, subject{name: name, loader: l}, why, err)
	}
}

// IsLookup reports whether the method is one by which Java code asks a loader for a class by name.
func (m *Method) IsLookup() bool {
	const plain, resolving = "(Ljava/lang/String;)Ljava/lang/Class;", "(Ljava/lang/String;Z)Ljava/lang/Class;"
	return (m.Name == "loadClass" || m.Name == "loadClassOrNull" && m.Class.Loader.IsBoot()) &&
		(m.Descriptor == plain || m.Descriptor == resolving) && !m.IsStatic() && m.Class.Ancestor(classLoaderClass) != nil
}

// EnterLookup notes that the innermost frame, which is a lookup's, has just been entered.
func (t *Thread) EnterLookup(receiver, binaryName heap.Ref) {
	// The library's stand-in for the bootstrap loader only calls the VM, which then reports for itself.
	if binaryName == heap.Null || t.Classes.ClassOf(receiver).Name == "jdk/internal/loader/ClassLoaders$BootClassLoader" {
		return
	}
	l, name := t.Classes.LoaderOf(receiver), t.Classes.InternalName(binaryName)
	t.settle(name, 1)
	if outer := t.requestFor(name); !l.IsBoot() && (outer == nil || outer.loader != l) {
		t.ask(request{loader: l, name: name, why: Why{Reason: trace.LoadClass}, frame: t.height()})
	}
}

// LeaveLookup notes that an exception is ending the innermost frame, which is a lookup's.
func (t *Thread) LeaveLookup(thrown *Thrown) {
	height := t.height()
	i := slices.IndexFunc(t.requests, func(r request) bool { return r.frame == height })
	if i < 0 {
		return
	}
	r := t.requests[i]
	t.missed(r.loader, r.name, r.why, thrown)
	t.requests = slices.Delete(t.requests, i, len(t.requests))
}

// urls returns the URL objects of a URLClassLoader that the program made, and whether l still exists.
func (l *Loader) urls() (urls []heap.Ref, alive bool) {
	const urlLoader = "java/net/URLClassLoader"
	u := l.universe
	u.mu.Lock()
	alive = l.classes != nil
	u.mu.Unlock()
	if !alive || l.kind != userLoader || u.ClassOf(l.Object).Ancestor(urlLoader) == nil {
		return nil, alive
	}
	places := u.Object(l.Object, urlLoader).Ref("ucp")
	if places == heap.Null {
		return nil, true
	}
	list := Object{ref: places, class: u.ClassOf(places)}.Ref("path")
	elements := heap.Elements[heap.Ref](u.Heap, u.Object(list, "java/util/ArrayList").Ref("elementData"))
	return slices.DeleteFunc(slices.Clone(elements), func(url heap.Ref) bool { return url == heap.Null }), true
}
