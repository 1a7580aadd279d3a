package loader

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader/fault"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// Initialize links and initialises a class, by the steps of JVMS §5.5. It returns at once in the thread
// that is already doing so, and the class is then not yet initialised.
func (t *Context) Initialize(c *class.Class, why Why) error {
	if c.IsInitialized() {
		return nil
	}
	if err := t.Link(c, why); err != nil {
		return err
	}
	state, done := c.BeginInitialization(t.Thread) // Steps 1 and 6.
	if done != nil {                               // Step 2.
		t.Awaiting.Store(c)
		t.observer.BeginWait(c, why)
		t.Waiting(func() { <-done })
		t.observer.EndWait()
		t.Awaiting.Store(nil)
		state = c.State()
	}
	switch state {
	case class.Initializing, class.Initialized: // Steps 3 and 4.
		return nil
	case class.Erroneous: // Step 5.
		if c.FirstError == heap.Null {
			return fault.Erroneous(c, nil)
		}
		return fault.Erroneous(c, object.ThrownOf(t.Classes, c.FirstError))
	}
	if err := t.runInitializers(c, why); err != nil {
		c.EndInitialization(class.Erroneous) // Step 12.
		return err
	}
	c.EndInitialization(class.Initialized) // Step 10.
	return nil
}

// runInitializers takes steps 6 to 9, and 11.
func (t *Context) runInitializers(c *class.Class, why Why) error {
	t.observer.Begin(Event{Kind: trace.Init, About: c.Subject(), Why: why})
	defer t.observer.End()
	err := t.setConstants(c)
	if err == nil && !c.IsInterface() {
		err = t.initializeSupertypes(c)
	}
	if clinit := c.DeclaredMethod(classfile.ClassInit, "()V"); err == nil && clinit != nil && clinit.IsStatic() {
		err = t.runtime.RunInitializer(clinit)
	}
	t.observer.Report(Event{trace.InitDone, c.Subject(), why, err})
	if err == nil {
		return nil
	}
	thrown := t.runtime.Throwable(err)
	if c.Release().RemembersCauses() {
		t.rememberFailure(c, thrown)
	}
	if t.Is(thrown, "java/lang/Error") {
		return thrown
	}
	return t.runtime.Wrap(throw.ExceptionInInitializerError, thrown)
}

// setConstants assigns the static fields that have a ConstantValue attribute (JVMS §4.7.2).
func (t *Context) setConstants(c *class.Class) error {
	file := c.First().File // HotSpot assigns them as it defines the class, so a redefinition comes too late.
	for i := range file.Fields {
		f, constant := &c.Fields[i], file.Fields[i].ConstantValue
		if constant == 0 || !f.IsStatic() {
			continue
		}
		if f.Kind != classfile.Reference {
			f.Set(c.Mirror, heap.Value(file.Pool.Bits(constant)))
			continue
		}
		text, err := t.Literal(file.Pool.String(constant))
		if err != nil {
			return err
		}
		f.Set(c.Mirror, text.Value())
	}
	return nil
}

// initializeSupertypes takes step 7: the superclass, then the interfaces that have default methods.
func (t *Context) initializeSupertypes(c *class.Class) error {
	if c.Super != nil {
		if err := t.Initialize(c.Super, Why{trace.Superclass, c}); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(c.AllInterfaces(), func(i *class.Class) bool { return i.HasDefaults() && !i.IsInitialized() }) {
		return nil
	}
	return t.initializeInterfaces(c.Interfaces, Why{trace.Interface, c}, map[*class.Class]bool{})
}

// initializeInterfaces goes depth first, so that each interface follows its own superinterfaces.
func (t *Context) initializeInterfaces(interfaces []*class.Class, why Why, visited map[*class.Class]bool) error {
	for _, i := range interfaces {
		if visited[i] {
			continue
		}
		visited[i] = true
		err := t.initializeInterfaces(i.Interfaces, why, visited)
		if err == nil && i.HasDefaults() {
			err = t.Initialize(i, why)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rememberFailure keeps a summary of the first failure, as the exception itself would keep its class's
// loader alive. Without the memory or stack to do so, later failures have no cause, as in HotSpot.
func (t *Context) rememberFailure(c *class.Class, thrown *object.Thrown) {
	summary, err := t.runtime.Summarize(thrown)
	if err == nil && t.KeepWith(c, summary) == nil {
		c.FirstError = summary
	}
}
