package loader

import (
	"bytes"
	"cmp"
	"fmt"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/loader/fault"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// OwnSource is the source of the classes that the VM writes for the bootstrap loader. They may extend sealed ones.
const OwnSource = "gojava"

// A Definition is a class file, and how to define it.
type Definition struct {
	Name   string // The internal name that it must have, or "" for any.
	Blank  bool   // The name was given as "", which no class has.
	Data   []byte // Kept by the class, so it must not change.
	Lent   bool   // Data may change after all, so the class needs bytes of its own.
	Source string
	Domain heap.Ref // Its ProtectionDomain.

	// A hidden class is unloaded when it is unreachable or, if Strong, when its loader is.
	// Name, if given, replaces the name in its file.
	Hidden, Strong bool
	NestHost       *class.Class // Of the nest that a hidden class joins.
	ClassData      heap.Ref     // For MethodHandles.classData.

	// Host makes a hidden class a VM-anonymous one, as before JDK 15: it has the host's access
	// rights, and Patches, indexed like its constant pool, replace strings and classes there.
	Host    *class.Class
	Patches []heap.Ref

	// Trusted says that the VM made the file, which then needs neither checking nor verifying.
	Trusted bool
	// Shared says that threads which race to define the class all get the winner's.
	Shared bool

	origin class.Origin
	found  []byte // Data, before any transformer changed it.
}

// Define derives a class from a class file, with l as its defining loader (JVMS §5.3.5).
func (t *Context) Define(l *class.Loader, d Definition) (*class.Class, error) {
	if d.Lent {
		d.Data = t.own(&d)
	}
	if !d.Hidden {
		defer t.lockUnlessParallel(l)()
	}
	about, why := class.Subject{Name: d.Name, Loader: l, Source: d.Source}, Why{Reason: trace.DefineClass}
	t.transform(l, &d)
	about.Agents, about.Found = d.origin.Agents, d.found
	c, err := t.parse(about, d)
	if c != nil {
		about = c.Subject()
	}
	t.observer.Begin(Event{Kind: trace.Loading, About: about, Why: why})
	defer t.observer.End()

	var defined *class.Class
	if err == nil {
		err = t.derive(c, d)
	} else if c != nil { // HotSpot finds a missing interface before most faults of format.
		err = cmp.Or(t.loadSupertypes(c, d.Domain), err)
	}
	if err == nil {
		defined, err = t.record(c, d)
	}
	if err != nil || defined == c {
		t.observer.Report(Event{trace.Load, about, why, err})
	}
	return defined, err
}

func (t *Context) own(d *Definition) []byte {
	if memory := t.system.options.Memory; memory != nil && !d.Hidden {
		return memory.Own(d.Name, d.Source, d.Data)
	}
	return bytes.Clone(d.Data)
}

// transform lets agents change a class file. They do not see those of hidden classes, or any that the VM made.
func (t *Context) transform(l *class.Loader, d *Definition) {
	d.found, d.origin.Base = d.Data, d.Data
	if d.Hidden || d.Trusted || t.runtime == nil || !t.system.transforming.Load() {
		return
	}
	draft := &Draft{Loader: l, Name: d.Name, Domain: d.Domain, Data: d.Data, Origin: d.origin}
	t.runtime.Transform(draft)
	d.Data, d.origin = draft.Data, draft.Origin
	d.origin.Altered = len(draft.Agents) > 0
}

func (t *Context) parseOptions(l *class.Loader, name string) classfile.Options {
	settings := &t.system.options
	verifying := settings.VerifyRest
	if l.IsBoot() {
		verifying = settings.VerifyBoot
	}
	return classfile.Options{
		Release: settings.Release, Preview: settings.Preview, Name: name,
		Trusted: !verifying, Relaxed: l.IsPlatform() && !settings.VerifyBoot,
	}
}

// parse takes step 2. With a fault of format it may still return a class that has only a name and some
// interfaces, as a wrong name and a missing interface count for more.
func (t *Context) parse(asked class.Subject, d Definition) (*class.Class, error) {
	l := asked.Loader
	options := t.parseOptions(l, d.Name)
	options.Trusted = options.Trusted || d.Host != nil || d.Trusted
	c, err := t.parseFile(&d, options)
	if err != nil {
		err = fault.Malformed(asked, d.Data, err)
		salvaged := classfile.Salvage(d.Data, options)
		if salvaged == nil || d.Hidden {
			return nil, err
		}
		c = class.New(salvaged)
	}
	c.Loader, c.Host = l, d.Host
	c.Hidden, c.Trusted = d.Hidden, options.Trusted
	c.Found, c.Source, c.Current.Origin = d.found, d.Source, d.origin
	switch {
	case d.Hidden && d.Name != "":
		c.Name = d.Name
	case d.Host != nil && classfile.PackageOf(c.Name) == "" && d.Host.Package != "":
		c.Name = d.Host.Package + "/" + c.Name
	case d.Name != "" && d.Name != c.File.Name, d.Blank:
		return nil, fault.WrongName(asked, c.File.Name)
	}
	c.Package = classfile.PackageOf(c.Name)
	if isProhibited(l, c.Package) && d.Host == nil {
		return nil, cmp.Or(err, fault.ProhibitedPackage(c))
	}
	c.Module = l.ModuleOf(c.Package)
	if d.Hidden {
		c.Name += t.system.hiddenSuffix(d.Host != nil)
	}
	return c, err
}

func (t *Context) parseFile(d *Definition, options classfile.Options) (*class.Class, error) {
	if memory := t.system.options.Memory; memory != nil && !d.Hidden {
		return memory.Parse(d.Data, options)
	}
	file, err := classfile.Parse(d.Data, options)
	if err != nil {
		return nil, err
	}
	return class.New(file), nil
}

// hiddenSuffix makes the name of a hidden class unique, in the form that the JDK in use has.
func (s *System) hiddenSuffix(anonymous bool) string {
	serial := s.hidden.Add(1)
	if anonymous && s.options.Release.NumbersAnonymousClasses() {
		return fmt.Sprintf("/%d", 1_000_000+serial)
	}
	return fmt.Sprintf("/0x%016x", 0x800000000+serial<<10)
}

// MetaspaceMessage is that of the OutOfMemoryError when there is no room for another class.
const MetaspaceMessage = "Metaspace"

// classOverhead, with the size of its file, is what a class counts against MaxMetaspace. That is
// less than it takes in HotSpot, so a limit that suits a program there suits it here.
const classOverhead = 400

// derive takes steps 3 and 4: it loads and checks the supertypes. Then it gives the class its mirror.
func (t *Context) derive(c *class.Class, d Definition) error {
	if err := t.loadSupertypes(c, d.Domain); err != nil {
		return err
	}
	c.Assemble()
	if err := t.checkSupertypes(c); err != nil {
		return err
	}
	if d.NestHost != nil {
		c.Nest.Store(&class.Nest{Host: d.NestHost})
	}
	c.Metaspace = int64(len(d.Data) + classOverhead)
	if err := t.install(c, d.Domain); err != nil {
		return err
	}
	if t.runtime != nil {
		t.runtime.Defined(c)
	}
	if c.IsUnloadable() {
		t.Heap.NoteExternal(int64(3*len(d.Data) + 2048)) // Roughly what its metadata and code will take.
	}
	if d.ClassData != heap.Null {
		t.Fields(c.Mirror, class.ClassClass).SetRef("classData", d.ClassData)
	}
	for _, needed := range [...]*class.Class{d.NestHost, d.Host} {
		if needed != nil {
			if err := t.KeepWith(c, needed.Mirror); err != nil {
				return err
			}
		}
	}
	return t.patch(c, d.Patches)
}

// install gives a class its ID and its mirror, which is kept on the thread, and adds it to the universe.
func (t *Context) install(c *class.Class, domain heap.Ref) (err error) {
	if !t.hasMetaspace() {
		return t.OutOfMemory(MetaspaceMessage)
	}
	if c.ID, err = t.Heap.AddShape(*c.Shape()); err != nil {
		return t.OutOfMemory(MetaspaceMessage)
	}
	if t.Classes.Known.Mirror.ID != 0 { // See Startup.
		if err := t.MakeMirror(c, domain); err != nil {
			t.Heap.RemoveShape(c.ID)
			return err
		}
	}
	t.Classes.Add(c)
	return nil
}

// hasMetaspace reports whether there is room for another class, after unloading what it can.
func (t *Context) hasMetaspace() bool {
	limit := t.system.options.MaxMetaspace
	if limit == 0 || t.Classes.Metaspace() < limit {
		return true
	}
	t.Allocator.Collect(heap.LastResort)
	return t.Classes.Metaspace() < limit
}

// patch replaces constants of a VM-anonymous class with objects.
func (t *Context) patch(c *class.Class, patches []heap.Ref) error {
	for i, patch := range patches {
		if patch == heap.Null {
			continue
		}
		r := &class.Resolution{Value: patch.Value()}
		switch tag := c.File.Pool.Tag(classfile.Index(i)); {
		case tag == classfile.TagClass && t.Classes.Known.Class.IsInstance(patch):
			r.Class = t.Classes.Mirrored(patch)
		case tag != classfile.TagString:
			return throw.Newf(throw.ClassFormatError, "Illegal unexpected patch at %d in class file %s", i, c.Name)
		}
		if err := t.KeepWith(c, patch); err != nil {
			return err
		}
		c.Current.Settle(classfile.Index(i), r)
	}
	return nil
}

// record takes step 5: it enters a derived class among its loader's. It returns c, or the class that
// won a race with it.
func (t *Context) record(c *class.Class, d Definition) (*class.Class, error) {
	if !c.Hidden {
		switch known, promised := c.Loader.Record(c); {
		case promised != nil:
			return nil, fault.LoadConstraint(c.Loader, c, promised) // §5.3.4
		case known != c && d.Shared:
			return known, nil
		case known != c:
			return nil, fault.Duplicate(c.Loader, known, c)
		}
	}
	if c.Loader.Object != heap.Null && (!c.Hidden || d.Strong) {
		if err := t.runtime.AddClass(c); err != nil {
			return nil, err
		}
	}
	t.Classes.MarkDefined(c)
	return c, nil
}
