package check

import (
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/ir"
	"gojava/internal/loader"
	"gojava/internal/trace"
)

// A reach finds the methods that can run, given a main class, by rapid type analysis: a virtual
// call leads to what it selects in each class that reachable code makes an instance of.
//
// The JDK's code is not followed. It is taken to call every method that overrides one of its own.
// The search is breadth first, so the chain to a finding is a short one.
type reach struct {
	examiner
	queue   []arrival
	names   []string // Of the classes that would be loaded.
	classes map[*loader.Class]*usage
	methods map[*loader.Method]bool
}

type arrival struct {
	method *loader.Method
	from   *point
}

// A usage is what reachable code does with a class.
type usage struct {
	linked, initialized, instantiated, provided bool

	instances []*loader.Class // Of it or its subtypes.
	calls     []virtualCall   // That name it.
	called    map[*loader.Method]bool
}

type virtualCall struct {
	at       point
	resolved *loader.Method
}

// checkReachable returns the names of the classes that it met.
func (c *checker) checkReachable() ([]string, error) {
	r := &reach{classes: map[*loader.Class]*usage{}, methods: map[*loader.Method]bool{}}
	c.reach = r
	err := c.onThread(func(e examiner) error {
		r.examiner = e
		if c.Main != "" {
			if err := r.start(); err != nil {
				return err
			}
		}
		r.drain() // A chain from main says more than one from a descriptor, so those come first.
		r.enterDescribed()
		r.drain()
		return nil
	})
	return r.names, err
}

func (r *reach) drain() {
	for ; len(r.queue) > 0; r.queue = r.queue[1:] {
		r.code(r.queue[0].method, r.queue[0].from)
	}
}

// start does what the launcher does (JLS §12.1).
func (r *reach) start() error {
	at, name := point{reason: trace.MainClass}, internalName(r.Main)
	main, err := r.Load(r.app, name, loader.Why{})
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
			if m.Flags.Has(classfile.Public) && !strings.HasPrefix(m.Name, "<") && r.isOwn(super) && (super == main || !entered) {
				r.loadSignature(m)
			}
			if m.Name == "main" && (m.Descriptor == "([Ljava/lang/String;)V" || m.Descriptor == "()V") && (super == main || !entered) {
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

func (class errNoMainMethod) Error() string {
	return string(class) + " has no main method; without --main, every class is checked"
}

// loadSignature loads the types that a method declares. The launcher finds main by reflection, which
// does that for each public method of the main class.
func (r *reach) loadSignature(m *loader.Method) {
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
func (r *reach) use(c *loader.Class) *usage {
	if u := r.classes[c]; u != nil {
		return u
	}
	r.classes[c] = new(usage)
	if c.IsArray() {
		r.use(c.Element())
	} else if !c.IsPrimitive() {
		r.names = append(r.names, classfile.ToUTF8(c.Name))
		if r.isOwn(c) {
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
func (r *reach) initialize(at point, c *loader.Class) {
	if !once(&r.use(c).initialized) || !r.isOwn(c) {
		return
	}
	for super := range c.Supertypes() {
		if r.isOwn(super) && once(&r.use(super).linked) {
			r.link(super, &at)
		}
		if !c.IsInterface() && (!super.IsInterface() || super.HasDefaults()) {
			r.initialize(at, super)
		}
	}
	if initializer := c.DeclaredMethod(classfile.ClassInit, "()V"); initializer != nil {
		r.enter(at, initializer)
	}
}

func (r *reach) enter(at point, m *loader.Method) {
	if r.isOwn(m.Class) && !r.methods[m] {
		r.methods[m] = true
		r.queue = append(r.queue, arrival{m, &at})
	}
}

func (r *reach) call(at point, op ir.Op, named *loader.Class, m *loader.Method) {
	switch u := r.use(named); {
	case op == ir.InvokeStatic:
		r.initialize(at, m.Class)
		r.enter(at, m)
	case op == ir.InvokeSpecial || m.IsFinal():
		r.enter(at, m)
	case !u.called[m]:
		if u.called == nil {
			u.called = map[*loader.Method]bool{}
		}
		u.called[m] = true
		u.calls = append(u.calls, virtualCall{at, m})
		r.enter(at, m) // The receiver may have been made by reflection.
		for _, receiver := range u.instances {
			r.dispatch(receiver, named, virtualCall{at, m})
		}
	}
}

func (r *reach) dispatch(receiver, named *loader.Class, call virtualCall) {
	if selected, err := loader.Select(receiver, named, call.resolved); err == nil {
		r.enter(call.at, selected)
	} else if !receiver.IsInterface() { // What a lambda implements is not known here.
		r.failed(err, receiver.Name, call.at)
	}
}

func (r *reach) instantiate(at point, c *loader.Class) {
	if !once(&r.use(c).instantiated) || !r.isOwn(c) {
		return
	}
	if !c.IsInterface() || c.HasDefaults() {
		r.initialize(at, c)
	}
	for super := range c.Supertypes() {
		u := r.use(super)
		u.instances = append(u.instances, c)
		for _, call := range u.calls {
			r.dispatch(c, super, call)
		}
		for i := 0; i < len(super.Methods) && !r.isOwn(super); i++ {
			if m := &super.Methods[i]; !m.IsFinal() {
				if selected, err := loader.Select(c, super, m); err == nil {
					r.enter(at, selected)
				}
			}
		}
	}
}

// construct follows the making of an instance by reflection.
func (r *reach) construct(at point, c *loader.Class) {
	r.initialize(at, c)
	if constructor := c.DeclaredMethod(classfile.InstanceInit, "()V"); constructor != nil && !c.Flags.Has(classfile.Abstract) {
		r.instantiate(at, c)
		r.enter(at, constructor)
	}
}

// reflect follows a string literal that may be the name of a class. Programs probe for classes by
// name, so one that is absent is no finding.
func (r *reach) reflect(at point, literal string) {
	name := strings.ReplaceAll(literal, ".", "/")
	if strings.Contains(literal, "/") || len(r.holders[classfile.ToUTF8(name)]) == 0 {
		return
	}
	if c, err := r.Load(at.class.Loader, name, loader.Why{For: at.class}); !r.failed(err, name, at) && c != nil {
		r.construct(at, c)
	}
}

// provide follows a class literal to the providers that ServiceLoader would make for it.
func (r *reach) provide(at point, service *loader.Class) {
	if !once(&r.use(service).provided) || service.IsArray() {
		return
	}
	for _, provider := range r.path.Providers(service.String()) {
		r.lookups.add(&r.lookups.services, service.String(), trace.Cause{Reason: at.reason, Site: at.site()})
		name := internalName(provider.Class)
		if !provider.IsLegal() || len(r.placesOf(classfile.ToUTF8(name))) == 0 {
			continue // That is a fault of the service file.
		}
		if class, err := r.Require(r.app, name, loader.Why{For: at.class}); !r.failed(err, name, at) {
			r.construct(at, class)
		}
	}
}
