package loader

import (
	"fmt"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

type state uint32

const (
	loaded state = iota
	linked
	initializing
	erroneous
	initialized
)

// initialization is a class's progress through JVMS §5.5. Class.mu is the initialization lock.
type initialization struct {
	state       atomic.Uint32
	initializer *Thread
	done        chan struct{} // Made by the first thread that has to wait.
	firstError  heap.Ref      // What later attempts give as their cause, from JDK 17.
}

func (c *Class) currentState() state { return state(c.state.Load()) }

// IsInitialized reports whether the class's initialisation has completed.
func (c *Class) IsInitialized() bool { return c.state.Load() == uint32(initialized) }

// Initializer returns the thread that is initialising the class, or nil.
func (c *Class) Initializer() *Thread {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.initializer
}

// Initialize links and initialises a class (JVMS §5.5). It returns at once in the thread that is
// already doing so, and the class is then not yet initialised.
func (c *Class) Initialize(t *Thread, why Why) error {
	if c.IsInitialized() {
		return nil
	}
	if err := c.Link(t, why); err != nil {
		return err
	}
	switch c.claim(t) {
	case erroneous:
		return c.previousFailure(t)
	case initializing, initialized:
		return nil
	}
	err := c.runInitializers(t, why)
	outcome := initialized
	if err != nil {
		outcome = erroneous
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state.Store(uint32(outcome))
	if c.initializer = nil; c.done != nil {
		close(c.done)
	}
	return err
}

// claim waits until no other thread is initialising the class, and returns the state that it found.
// If that is linked, the job is now this thread's (steps 1 to 6).
func (c *Class) claim(t *Thread) state {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.currentState() == initializing && c.initializer != t {
		if c.done == nil {
			c.done = make(chan struct{})
		}
		done := c.done
		c.mu.Unlock()
		t.Awaiting.Store(c)
		t.Blocking(func() { <-done })
		t.Awaiting.Store(nil)
		c.mu.Lock()
	}
	found := c.currentState()
	if found == linked {
		c.initializer = t
		c.state.Store(uint32(initializing))
	}
	return found
}

// runInitializers takes steps 6 to 11.
func (c *Class) runInitializers(t *Thread, why Why) error {
	defer t.end(t.begin(trace.Init, c.subject(), why))
	err := c.setConstants(t)
	if err == nil && !c.IsInterface() {
		err = c.initializeSupertypes(t)
	}
	if err == nil && c.Name == "java/lang/SecurityManager" {
		err = t.initializeHandles()
	}
	if clinit := c.DeclaredMethod("<clinit>", "()V"); err == nil && clinit != nil && clinit.IsStatic() {
		_, err = t.Runner.Call(clinit)
	}
	t.report(trace.InitDone, c.subject(), why, err)
	if err == nil {
		return nil
	}
	thrown := t.Runner.Throwable(err)
	if t.Classes.Release >= 17 {
		c.recordFailure(t, thrown)
	}
	if t.Is(thrown, "java/lang/Error") {
		return thrown
	}
	return t.Throw(throw.ExceptionInInitializerError, "(Ljava/lang/Throwable;)V", thrown.Ref.Value())
}

// initializeHandles does what HotSpot does at boot, and we put off. These classes read properties,
// which must not ask a SecurityManager: its own code may need method handles.
func (t *Thread) initializeHandles() error {
	for _, name := range [...]string{"MethodHandle", "MemberName", "MethodHandleNatives"} {
		if _, err := t.InitializedClass("java/lang/invoke/" + name); err != nil {
			return err
		}
	}
	return nil
}

// setConstants assigns the static fields that have a ConstantValue attribute (JVMS §4.7.2).
func (c *Class) setConstants(t *Thread) error {
	for i := range c.Fields {
		f := &c.Fields[i]
		if f.ConstantValue == 0 || !f.IsStatic() {
			continue
		}
		if f.Kind != classfile.Reference {
			f.Set(c.Mirror, heap.Value(c.File.Pool.Bits(f.ConstantValue)))
			continue
		}
		text, err := t.Literal(c.File.Pool.String(f.ConstantValue))
		if err != nil {
			return err
		}
		f.Set(c.Mirror, text.Value())
	}
	return nil
}

// initializeSupertypes takes step 7: the superclass, then the interfaces that have default methods.
func (c *Class) initializeSupertypes(t *Thread) error {
	if c.Super != nil {
		if err := c.Super.Initialize(t, Why{trace.Superclass, c}); err != nil {
			return err
		}
	}
	for _, i := range c.allInterfaces {
		if i.hasDefaults && !i.IsInitialized() {
			return c.initializeInterfaces(t, c.Interfaces, map[*Class]bool{})
		}
	}
	return nil
}

func (c *Class) initializeInterfaces(t *Thread, interfaces []*Class, visited map[*Class]bool) error {
	for _, i := range interfaces {
		if visited[i] {
			continue
		}
		visited[i] = true
		err := c.initializeInterfaces(t, i.Interfaces, visited)
		if err == nil && i.hasDefaults {
			err = i.Initialize(t, Why{trace.Interface, c})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// recordFailure keeps a description of the first failure, with its stack trace. The exception itself
// would keep its class's loader alive. Without the memory or stack to do so, nothing is kept.
func (c *Class) recordFailure(t *Thread, thrown *Thrown) {
	description := thrown.Class.String()
	if message := thrown.Message(); message != "" {
		description += ": " + message
	}
	message, err := t.NewString(fmt.Sprintf("Exception %s [in thread \"%s\"]", description, t.Runner.Name()))
	if err != nil {
		return
	}
	record, err := t.New(string(throw.ExceptionInInitializerError), "(Ljava/lang/String;)V", message.Value())
	if err != nil || c.Keep(t, record) != nil {
		return
	}
	c.firstError = record
	if frames, err := t.CallVirtual(thrown.Ref, "getStackTrace()[Ljava/lang/StackTraceElement;"); err == nil {
		fields := t.Object(record, "java/lang/Throwable")
		fields.SetRef("stackTrace", frames.Ref())
		fields.SetRef("backtrace", heap.Null)
	}
}

func (c *Class) previousFailure(t *Thread) error {
	err := throw.New(throw.NoClassDefFoundError, "Could not initialize class "+c.String())
	if c.firstError != heap.Null {
		err.Cause = &Thrown{c.firstError, t.Classes.ClassOf(c.firstError)}
	}
	return c.Blame(trace.InitFailedEarlier, nil, err)
}
