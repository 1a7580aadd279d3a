package loader

import (
	"bytes"
	"sync"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
	"gojava/internal/verify"
)

// This file redefines classes, as RedefineClasses and RetransformClasses of the JVM Tool Interface do.

// A Redefinition is a class and its new class file.
type Redefinition struct {
	Class *class.Class
	Data  []byte // Kept by the class, so it must not change. Nil asks for retransformation.
	Agent string // That supplies the data, if any does.
}

// A Draft is a class file on its way to being defined, as transformers see it.
type Draft struct {
	Loader    *class.Loader
	Name      string // Empty if the loader gave none.
	Domain    heap.Ref
	Redefined *class.Class // Nil when a class is first defined.
	// Retransforming says that the transformers which cannot retransform have had their turn.
	Retransforming bool

	Data []byte
	class.Origin
}

// IsModifiable reports whether a class can be redefined.
func IsModifiable(c *class.Class) bool {
	return c.File != nil && !c.Hidden && (c.Name != "jdk/internal/vm/Continuation" || !c.Loader.IsBoot())
}

// Redefine gives some classes new class files, after any transformers have seen those. Either all change
// in one instant, or none does. The error is a [*Refusal], or else a VirtualMachineError.
//
// Calls from then on run the new methods, while frames that are running finish with the old. No
// initialiser runs again, and fields keep their values.
func (t *Context) Redefine(requests []Redefinition) error {
	classes := make([]*class.Class, len(requests))
	for i, r := range requests {
		if !IsModifiable(r.Class) {
			return &Refusal{Class: r.Class, Reason: Unmodifiable}
		}
		t.Keep(r.Class.Mirror)
		classes[i] = r.Class
	}
	defer t.claim(classes)()
	drafts, files := make([]*Draft, len(requests)), make([]*classfile.File, len(requests))
	for i, r := range requests {
		var err error
		drafts[i] = draftOf(r)
		if files[i], err = t.prepareRedefinition(drafts[i]); err != nil {
			return err
		}
	}
	anchors := make([]heap.Ref, len(classes))
	for i, c := range classes {
		var err error
		if anchors[i], err = t.NewAnchor(c); err != nil {
			return err
		}
	}
	var changed []*class.Class
	for _, d := range drafts {
		if d.Altered || d.Redefined.Current.Altered {
			changed = append(changed, d.Redefined)
		}
	}
	t.runtime.Replace(classes, func() {
		for i, c := range classes {
			c.Supersede(files[i], drafts[i].Origin, anchors[i])
		}
		t.countRedefinitions(classes)
	})
	for _, c := range changed {
		t.observer.Report(Event{Kind: trace.Redefine, About: c.Subject(), Why: Why{Reason: trace.Redefinition}})
	}
	return nil
}

func draftOf(r Redefinition) *Draft {
	c := r.Class
	d := &Draft{Loader: c.Loader, Name: c.Name, Domain: c.Domain(), Redefined: c, Data: r.Data}
	if r.Data == nil {
		d.Retransforming = true
		d.Data, d.Origin = c.Current.Base, c.Current.Origin
		d.Agents = d.Agents[:d.BaseAgents]
		return d
	}
	d.Base = r.Data
	if r.Agent != "" {
		d.Agents, d.BaseAgents = []string{r.Agent}, 1
	}
	return d
}

// prepareRedefinition transforms, parses, compares and verifies a class file.
func (t *Context) prepareRedefinition(d *Draft) (*classfile.File, error) {
	c := d.Redefined
	refuse := func(reason RefusalReason, cause error) (*classfile.File, error) {
		if cause != nil && t.Is(cause, "java/lang/VirtualMachineError") {
			return nil, cause
		}
		return nil, &Refusal{c, reason, d.Agents, cause}
	}
	t.runtime.Transform(d)
	d.Altered = !bytes.Equal(d.Data, c.Found)
	options := t.parseOptions(c.Loader, c.Name)
	options.Trusted = options.Trusted && !c.Release().VerifiesRedefinedBootClasses() || !t.system.options.VerifyRest
	file, err := classfile.Parse(d.Data, options)
	switch {
	case throw.Is(err, throw.UnsupportedClassVersionError):
		return refuse(UnsupportedVersion, err)
	case err != nil:
		return refuse(InvalidFormat, err)
	case file.Name != c.Name:
		return refuse(WrongName, nil)
	}
	if err := t.Link(c, Why{Reason: trace.VM}); err != nil {
		return refuse(Unlinkable, err)
	}
	if reason := compareShapes(c, file); reason != accepted {
		return refuse(reason, nil)
	}
	if !options.Trusted {
		if err := verify.Verify(file, verified{c}, verifier{t, c}, c.Release()); err != nil {
			return refuse(FailsVerification, fault.Unverifiable(c, err))
		}
	}
	return file, nil
}

// countRedefinitions makes the library drop what it has cached of the members and annotations of some
// classes, which their subtypes inherit.
func (t *Context) countRedefinitions(classes []*class.Class) {
	count := t.Classes.Known.Class.DeclaredField("classRedefinedCount", "I")
	if count == nil {
		return
	}
	for _, c := range t.Classes.Subtypes(classes) {
		count.Set(c.Mirror, heap.Int(count.Get(c.Mirror).Int()+1))
	}
}

// claims say which thread is redefining each class. Without them, a slow retransformation could undo a later one.
type claims struct {
	mu     sync.Mutex
	owners map[*class.Class]*claim
}

type claim struct {
	owner    *Context
	released chan struct{}
}

// claim waits until no other thread is redefining any of some classes, and returns the function that lets them go.
func (t *Context) claim(classes []*class.Class) (release func()) {
	all := &t.system.claims
	own := &claim{t, make(chan struct{})}
	for other := all.take(classes, own); other != nil; other = all.take(classes, own) {
		t.Waiting(func() { <-other.released })
	}
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		for _, c := range classes {
			if all.owners[c] == own {
				delete(all.owners, c)
			}
		}
		close(own.released)
	}
}

// take claims all the classes, or else returns another thread's claim on one.
func (all *claims) take(classes []*class.Class, own *claim) *claim {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, c := range classes {
		if other := all.owners[c]; other != nil && other.owner != own.owner {
			return other
		}
	}
	if all.owners == nil {
		all.owners = map[*class.Class]*claim{}
	}
	for _, c := range classes {
		if all.owners[c] == nil {
			all.owners[c] = own
		}
	}
	return nil
}
