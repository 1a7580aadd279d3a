package check

import (
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/explain/check/finding"
	"gojava/internal/ir"
	"gojava/internal/loader"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A reach finds the methods that can run, given a main class, by rapid type analysis: a virtual
// call leads to what it selects in each class that reachable code makes an instance of.
//
// The JDK's code is not followed. It is taken to call every method that overrides one of its own.
// The search is breadth first, so the chain to a finding is a short one.
//
// A method is examined once, and the chain to it decides whether its failures are guarded. So whatever
// lies behind a handler or a guess waits until all that has fewer such hurdles is done.
type reach struct {
	examiner
	queues  [maxHurdles + 1][]func()
	within  func(*class.Class) bool // Whether to look into the code of a class.
	names   []string                // Of the classes that would be loaded.
	classes map[*class.Class]*usage
	methods map[*class.Method]bool
}

const maxHurdles = 8

// A usage is what reachable code does with a class.
type usage struct {
	linked, initialized, instantiated, provided bool

	doubtful *point // Where it is instantiated, if that may fail or never happen.

	instances []*class.Class // Of it or its subtypes.
	calls     []virtualCall  // That name it.
	called    map[*class.Method]bool
}

type virtualCall struct {
	at       point
	resolved *class.Method
}

// checkReachable starts from the program's entry points, and returns the names of the classes that it
// met. If within is set, it starts from every method of some roots, and keeps to what within accepts.
func (c *checker) checkReachable(roots []string, within func(*class.Class) bool) ([]string, error) {
	r := &reach{classes: map[*class.Class]*usage{}, methods: map[*class.Method]bool{}, within: within}
	if within == nil {
		r.within = c.IsOwn
	}
	c.reach = r
	err := c.onThread(func(e examiner) error {
		e.following = r
		r.examiner = e
		if c.Main != "" {
			if err := r.start(); err != nil {
				return err
			}
		}
		r.drain() // A chain from main says more than one from a descriptor, so those come first.
		if within == nil {
			r.enterDescribed()
		}
		for _, name := range roots {
			r.enterClass(classfile.FromUTF8(name), false)
		}
		r.drain()
		return nil
	})
	return r.names, err
}

// drain does the work that is queued, and all that it leads to, that with the fewest hurdles first.
func (r *reach) drain() {
	for i := 0; i < len(r.queues); i++ {
		if len(r.queues[i]) > 0 {
			work := r.queues[i][0]
			r.queues[i] = r.queues[i][1:]
			work()
			i = -1
		}
	}
}

// postpone queues the work at a point that is behind one more hurdle.
func (r *reach) postpone(at point, work func(point)) {
	at.hurdles = min(at.hurdles+1, maxHurdles)
	r.queues[at.hurdles] = append(r.queues[at.hurdles], func() { work(at) })
}

// start does what the launcher does (JLS §12.1).
func (r *reach) start() error {
	at, name := point{reason: trace.MainClass}, internalName(r.Main)
	main, err := r.Load(r.App, name, loader.Why{})
	switch {
	case r.failed(err, name, at):
		return nil
	case main == nil || main.IsArray():
		return ErrNoMain
	}
	r.initialize(at, main)
	entered := false
	for super := range main.Supertypes() {
		for i := range super.Methods {
			m := &super.Methods[i]
			if m.Flags.Has(classfile.Public) && !strings.HasPrefix(m.Name, "<") && r.IsOwn(super) && (super == main || !entered) {
				r.loadSignature(m)
			}
			if isMain(m) && (super == main || !entered) {
				entered = true
				r.enter(at, m)
				if !m.IsStatic() {
					r.construct(at, main)
				}
			}
		}
	}
	if !entered {
		return errNoMainMethod(r.Main)
	}
	return nil
}

type errNoMainMethod string

func (c errNoMainMethod) Error() string {
	return string(c) + " has no main method; without --main, every class is checked"
}

// loadSignature loads the types that a method declares. The launcher finds main by reflection, which
// does that for each public method of the main class.
func (r *reach) loadSignature(m *class.Method) {
	load := func(descriptor string) {
		_, err := r.RequireType(m.Class.Loader, descriptor, loader.Why{For: m.Class})
		r.failed(err, m.Class.Name, point{reason: trace.Reflection, class: m.Class, method: m})
	}
	for parameter := range classfile.Parameters(m.Descriptor) {
		load(parameter)
	}
	load(classfile.ReturnType(m.Descriptor))
	for _, i := range m.Attributes.Exceptions() {
		load("L" + m.Class.File.Pool.ClassName(i) + ";")
	}
}

func internalName(binary string) string {
	return classfile.FromUTF8(strings.ReplaceAll(binary, ".", "/"))
}

// use notes that a class is loaded, and so its supertypes.
func (r *reach) use(c *class.Class) *usage {
	if u := r.classes[c]; u != nil {
		return u
	}
	r.classes[c] = new(usage)
	if c.IsArray() {
		r.use(c.Element())
	} else if !c.IsPrimitive() {
		r.names = append(r.names, classfile.ToUTF8(c.Name))
		if r.IsOwn(c) {
			r.count()
		}
		for super := range c.Supertypes() {
			r.use(super)
		}
	}
	return r.classes[c]
}

// once sets a flag, and reports whether that is new.
func once(flag *bool) bool {
	first := !*flag
	*flag = true
	return first
}

// initialize follows JVMS §5.5.
func (r *reach) initialize(at point, c *class.Class) {
	if !once(&r.use(c).initialized) || !r.IsOwn(c) {
		return
	}
	for super := range c.Supertypes() {
		if r.IsOwn(super) && once(&r.use(super).linked) {
			r.link(super, &at)
		}
		if !c.IsInterface() && (!super.IsInterface() || super.HasDefaults()) {
			r.initialize(at, super)
		}
	}
	if initializer := c.DeclaredMethod(classfile.ClassInit, "()V"); initializer != nil {
		r.enter(at, initializer)
		r.checkRefusal(at, initializer)
	}
}

func (r *reach) enter(at point, m *class.Method) {
	if r.within(m.Class) && !r.methods[m] {
		r.methods[m] = true
		r.prefetcher.add(m)
		r.queues[at.hurdles] = append(r.queues[at.hurdles], func() { r.code(m, &at) })
	}
}

func (r *reach) call(at point, op ir.Op, named *class.Class, m *class.Method) {
	switch u := r.use(named); {
	case op == ir.InvokeStatic:
		r.initialize(at, m.Class)
		r.enter(at, m)
	case op == ir.InvokeSpecial || m.IsFinal():
		r.enter(at, m)
	case !u.called[m]:
		if u.called == nil {
			u.called = map[*class.Method]bool{}
		}
		u.called[m] = true
		u.calls = append(u.calls, virtualCall{at, m})
		r.enter(at, m) // The receiver may have been made by reflection.
		for _, receiver := range u.instances {
			r.dispatch(receiver, named, virtualCall{at, m})
		}
	}
}

func (r *reach) dispatch(receiver, named *class.Class, call virtualCall) {
	if made := r.use(receiver).doubtful; made != nil {
		call.at = *made
		call.at.guessed = true
	}
	if selected, err := loader.Select(receiver, named, call.resolved); err == nil {
		r.enter(call.at, selected)
	} else if !receiver.IsInterface() { // What a lambda implements is not known here.
		r.failed(err, receiver.Name, call.at)
	}
}

func (r *reach) instantiate(at point, c *class.Class) {
	if !once(&r.use(c).instantiated) || !r.IsOwn(c) {
		return
	}
	if !c.IsInterface() || c.HasDefaults() {
		r.initialize(at, c)
	}
	if at.hurdles > 0 && r.doubtAt(at, throw.NoClassDefFoundError) != finding.Certain {
		r.use(c).doubtful = &at
	}
	for super := range c.Supertypes() {
		u := r.use(super)
		u.instances = append(u.instances, c)
		for _, call := range u.calls {
			r.dispatch(c, super, call)
		}
		for i := 0; i < len(super.Methods) && !r.IsOwn(super); i++ {
			if m := &super.Methods[i]; !m.IsFinal() {
				if selected, err := loader.Select(c, super, m); err == nil {
					r.enter(at, selected)
				}
			}
		}
	}
}

// construct follows the making of an instance by reflection.
func (r *reach) construct(at point, c *class.Class) {
	r.initialize(at, c)
	if constructor := c.DeclaredMethod(classfile.InstanceInit, "()V"); constructor != nil && !c.Flags.Has(classfile.Abstract) {
		r.instantiate(at, c)
		r.enter(at, constructor)
	}
}

// reflect follows a string literal that may be the name of a class. Programs probe for classes by
// name, so one that is absent is no finding. Unless the literal is seen to be loaded, it is a guess:
// it may be a default that a setting replaces, or a name to compare with.
func (r *reach) reflect(at point, literal string) {
	name := slashed(literal)
	if strings.Contains(literal, "/") || len(r.Holders[classfile.ToUTF8(name)]) == 0 || r.isSwitchedOff(name) {
		return
	}
	follow := func(at point) {
		if c, err := r.Load(at.class.Loader, name, loader.Why{For: at.class}); !r.failed(err, name, at) && c != nil {
			r.construct(at, c)
		}
	}
	switch {
	case r.isLoaded(at):
		follow(at)
	case strings.ContainsAny(literal, ".$"):
		at.guessed = true
		r.postpone(at, follow)
	}
}

// isLoaded reports whether the literal at a point goes to a call that loads a class by name. The calls
// that supply a loader may come between.
func (r *reach) isLoaded(at point) bool {
	code, _ := at.method.Code()
	for use := range code.Uses() {
		if use.BCI <= at.bci {
			continue
		}
		switch callee := r.guards.Callee(at.class, use.Op, use.Index); {
		case callee == nil:
		case callee.Name == "forName", callee.Name == "loadClass":
			return true
		case strings.Contains(strings.Split(callee.Descriptor, ")")[0], "Ljava/lang/String;"), callee.Name == "equals":
			return r.IsOwn(callee.Class) && r.guards.LoadsByName(callee)
		}
	}
	return false
}

// provide follows a class literal to the providers that ServiceLoader would make for it.
func (r *reach) provide(at point, service *class.Class) {
	if !once(&r.use(service).provided) || service.IsArray() {
		return
	}
	for _, provider := range r.Path.Providers(service.String()) {
		r.lookups.add(&r.lookups.services, service.String(), trace.Cause{Reason: at.reason, Site: at.site()})
		name := internalName(provider.Class)
		if !provider.IsLegal() || len(r.PlacesOf(classfile.ToUTF8(name))) == 0 {
			continue // That is a fault of the service file.
		}
		if c, err := r.Require(r.App, name, loader.Why{For: at.class}); !r.failed(err, name, at) {
			r.construct(at, c)
		}
	}
}
