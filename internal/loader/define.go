package loader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// MaxHierarchy is the longest chain of superclasses and superinterfaces that a class may have.
const MaxHierarchy = 2000

// A Definition is a class file, and how to define it.
type Definition struct {
	Name   string // The internal name that it must have, or "" for any.
	Blank  bool   // The name was given as "", which no class has.
	Data   []byte // Kept by the class, so it must not change.
	Source string
	Domain heap.Ref // Its ProtectionDomain.

	// A hidden class is unloaded when it is unreachable or, if Strong, when its loader is.
	// Name, if given, replaces the name in its file.
	Hidden, Strong bool
	Keeper         *Class   // One that will keep the hidden class alive, if any.
	NestHost       *Class   // Of the nest that a hidden class joins.
	ClassData      heap.Ref // For MethodHandles.classData.

	// Host makes a hidden class a VM-anonymous one, as before JDK 15: it has the host's access
	// rights, and Patches, indexed like its constant pool, replace strings and classes there.
	Host    *Class
	Patches []heap.Ref

	// Trusted says that the VM made the file, which then needs neither checking nor verifying.
	Trusted bool

	shared bool // Threads that race to load the class all get the winner's.
}

// Define derives a class from a class file, with l as its defining loader (JVMS §5.3.5).
func (l *Loader) Define(t *Thread, d Definition) (*Class, error) {
	if !d.Hidden {
		defer l.lockUnlessParallel(t)()
	}
	about, why := subject{name: d.Name, loader: l, source: d.Source}, Why{Reason: trace.DefineClass}
	c, err := l.parse(d)
	if c != nil {
		about = c.subject()
	}
	t.settle(about.name, 0)
	defer t.end(t.begin(trace.Loading, about, why))
	known := c
	if err == nil {
		known, err = l.admit(t, c, d)
	} else if c != nil {
		known, err = nil, cmp.Or(c.loadSupertypes(t, d.Domain), err)
	}
	if err != nil || known == c {
		t.settle(about.name, 0)
		t.report(trace.Load, about, why, err)
	}
	return known, err
}

// admit derives a parsed class and enters it among l's. It returns c, or the class that won a race with it.
func (l *Loader) admit(t *Thread, c *Class, d Definition) (*Class, error) {
	if err := c.derive(t, d); err != nil {
		return nil, err
	}
	if !c.Hidden {
		known, err := l.record(c)
		if known != c && known != nil && !d.shared {
			return nil, known.Blame(trace.Duplicate, c, l.duplicateError(c))
		}
		if known != c {
			return known, err
		}
	}
	if l.Object != heap.Null && (!c.Hidden || d.Strong) {
		if err := l.addClass(t, c); err != nil {
			return nil, err
		}
	}
	t.Classes.countLoaded(c)
	return c, nil
}

func (u *Universe) countLoaded(c *Class) {
	u.mu.Lock()
	defer u.mu.Unlock()
	c.counted = true
	u.counts.Loaded++
}

// addClass makes the loader keep a class alive.
func (l *Loader) addClass(t *Thread, c *Class) error {
	m, err := t.Classes.ClassOf(l.Object).Ancestor(classLoaderClass).MethodNamed("addClass(Ljava/lang/Class;)V")
	if err == nil {
		_, err = t.Runner.Call(m, l.Object.Value(), c.Mirror.Value())
	}
	return err
}

// parse makes a class of a file. With a fault of format it may still return one that has only a name
// and some interfaces, as a wrong name and a missing interface count for more.
func (l *Loader) parse(d Definition) (*Class, error) {
	u := l.universe
	verifying := u.VerifyRest
	if l.IsBoot() {
		verifying = u.VerifyBoot
	}
	trusted := !verifying || d.Host != nil || d.Trusted
	options := classfile.Options{Release: u.Release, Preview: u.Preview, Trusted: trusted, Name: d.Name, Relaxed: l.IsPlatform() && !u.VerifyBoot}
	file, err := classfile.Parse(d.Data, options)
	if err != nil {
		if file, err = classfile.Salvage(d.Data, options), l.blameFile(d, err); file == nil || d.Hidden {
			return nil, err
		}
	}
	c := &Class{
		Name: file.Name, Loader: l, File: file, Source: d.Source, Flags: file.Flags, Kind: classfile.Reference,
		Hidden: d.Hidden, Host: d.Host, keeper: d.Keeper, trusted: trusted,
	}
	switch {
	case d.Hidden && d.Name != "":
		c.Name = d.Name
	case d.Host != nil && classfile.PackageOf(c.Name) == "" && d.Host.Package != "":
		c.Name = d.Host.Package + "/" + c.Name
	case d.Name != "" && d.Name != file.Name, d.Blank:
		misplaced := fault{problem: trace.WrongName, about: subject{name: d.Name, source: d.Source, loader: l}, name: file.Name}
		return nil, misplaced.attach(u.wrongName(d.Name, file.Name))
	}
	c.Package = classfile.PackageOf(c.Name)
	if !l.IsBoot() && !l.IsPlatform() && strings.HasPrefix(c.Name, "java/") && d.Host == nil {
		return nil, cmp.Or(err, l.prohibitedPackage(c.Package))
	}
	c.Module = l.moduleOf(c.Package)
	if d.Hidden {
		c.Name += u.hiddenSuffix(d.Host != nil)
	}
	return c, err
}

func (u *Universe) wrongName(asked, found string) error {
	if u.Release > 8 && u.Release < 17 {
		asked, found = found, asked
	}
	return throw.New(throw.NoClassDefFoundError, classfile.ToUTF8(asked+" (wrong name: "+found+")"))
}

// hiddenSuffix makes the name of a hidden class unique, in the form that the JDK in use has.
func (u *Universe) hiddenSuffix(anonymous bool) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.counts.Hidden++
	if anonymous && u.Release == 8 {
		return fmt.Sprintf("/%d", 1_000_000+u.counts.Hidden)
	}
	return fmt.Sprintf("/0x%016x", 0x800000000+u.counts.Hidden<<10)
}

// derive loads and checks the supertypes, lays the class out and gives it its Class object.
func (c *Class) derive(t *Thread, d Definition) error {
	if err := c.loadSupertypes(t, d.Domain); err != nil {
		return err
	}
	c.makeMembers()
	if err := c.checkSupertypes(); err != nil {
		return err
	}
	c.inherit()
	c.layOutInstances()
	if d.NestHost != nil {
		c.nest.Store(&nest{host: d.NestHost})
	}
	c.metaspace = int64(len(d.Data) + classOverhead)
	if err := t.install(c, d.Domain); err != nil {
		return err
	}
	if c.IsUnloadable() {
		t.Heap.NoteExternal(int64(3*len(d.Data) + 2048)) // Roughly what its metadata and code will take.
	}
	if d.ClassData != heap.Null {
		t.Object(c.Mirror, classClass).SetRef("classData", d.ClassData)
	}
	for _, needed := range [...]*Class{d.NestHost, d.Host} {
		if needed != nil {
			if err := c.Keep(t, needed.Mirror); err != nil {
				return err
			}
		}
	}
	return c.patch(t, d.Patches)
}

func (c *Class) loadSupertypes(t *Thread, domain heap.Ref) (err error) {
	if err := t.checkCircularity(c.Loader, c.Name); err != nil {
		return err
	}
	depth := t.subtypesWaitingFor(c) + 1
	if depth > MaxHierarchy {
		return c.tooDeep()
	}
	t.deriving = append(t.deriving, derivation{c, depth})
	defer func() { t.deriving = slices.Delete(t.deriving, len(t.deriving)-1, len(t.deriving)) }()

	// HotSpot loads the interfaces first.
	c.Interfaces = make([]*Class, len(c.File.Interfaces))
	for i, name := range c.File.Interfaces {
		if c.Interfaces[i], err = c.Loader.resolveFor(t, domain, name, Why{trace.Interface, c}); err != nil {
			return err
		}
		if !c.Interfaces[i].IsInterface() {
			return c.Interfaces[i].Blame(trace.NotAnInterface, c, c.notAnInterface(c.Interfaces[i]))
		}
		c.height = max(c.height, c.Interfaces[i].height+1)
	}
	if c.File.Super != "" {
		if c.Super, err = c.Loader.resolveFor(t, domain, c.File.Super, Why{trace.Superclass, c}); err != nil {
			return err
		}
		c.height = max(c.height, c.Super.height+1)
	}
	if c.height > MaxHierarchy {
		return c.tooDeep()
	}
	return nil
}

// A derivation is a class whose supertypes are being loaded.
type derivation struct {
	*Class
	depth int // One more than that of the subtype that waits for it.
}

// subtypesWaitingFor returns the length of the chain of subtypes that c is loaded for. A class that
// loadClass or an error needs on the way starts a chain of its own, and so is never refused.
func (t *Thread) subtypesWaitingFor(c *Class) int {
	if len(t.deriving) == 0 {
		return 0
	}
	if last := t.deriving[len(t.deriving)-1]; last.File.Super == c.Name || slices.Contains(last.File.Interfaces, c.Name) {
		return last.depth
	}
	return 0
}

// checkCircularity refuses a class that this thread needs in order to derive that very class.
// No thread waits for another's derivation, so each finds a circle for itself.
func (t *Thread) checkCircularity(l *Loader, name string) error {
	for _, c := range t.deriving {
		if c.Loader == l && c.Name == name {
			return c.Blame(trace.Circular, nil, throw.New(throw.ClassCircularityError, classfile.ToUTF8(name)))
		}
	}
	return nil
}

func (l *Loader) circular(name string) error {
	circle := fault{problem: trace.Circular, about: subject{name: name, loader: l}}
	return circle.attach(throw.New(throw.ClassCircularityError, classfile.ToUTF8(name)))
}

func (c *Class) tooDeep() error {
	return throw.Newf(throw.LinkageError, "%s is in a hierarchy more than %d classes and interfaces deep, which is gojava's limit", c, MaxHierarchy)
}

func (c *Class) makeMembers() {
	c.Methods = make([]Method, len(c.File.Methods))
	for i := range c.Methods {
		m := &c.Methods[i]
		m.Method, m.Class, m.Slot = &c.File.Methods[i], c, uint16(i)
		if c.IsInterface() && !m.Flags.Has(classfile.Abstract|classfile.Static) && m.Name != "<clinit>" {
			c.hasDefaults = true
		}
	}
	injected := c.injectedFields()
	c.Fields = make([]Field, len(c.File.Fields)+len(injected))
	for i := range c.Fields {
		f := &c.Fields[i]
		if f.Injected = i >= len(c.File.Fields); f.Injected {
			f.Field = &injected[i-len(c.File.Fields)]
		} else {
			f.Field = &c.File.Fields[i]
		}
		f.Class, f.Slot, f.Kind = c, uint16(i), classfile.KindOf(f.Descriptor)
	}
}

// inherit fills in what follows from the supertypes.
func (c *Class) inherit() {
	c.Depth = DisplaySize
	if super := c.Super; super == nil {
		c.Depth = 0
	} else {
		c.Display, c.allInterfaces, c.Finalizable = super.Display, slices.Clip(super.allInterfaces), super.Finalizable
		if !c.IsInterface() && !c.IsArray() {
			c.Depth = min(super.Depth+1, DisplaySize)
		}
	}
	if c.Depth < DisplaySize {
		c.Display[c.Depth] = c
	}
	c.inheritInterfaces()
	if finalize := c.DeclaredMethod("finalize", "()V"); finalize != nil && !finalize.IsStatic() && !c.Loader.universe.NoFinalization {
		code, _ := finalize.Code()
		c.Finalizable = len(code.Bytes) != 1 // An empty finalizer needs no call.
	}
}

// inheritInterfaces appends the superinterfaces that are new, each before its own (JVMS §5.4.3.2).
func (c *Class) inheritInterfaces() {
	if len(c.Interfaces) == 0 {
		return
	}
	seen := make(map[*Class]bool, 8)
	for _, i := range c.allInterfaces {
		seen[i] = true
	}
	add := func(i *Class) {
		if !seen[i] {
			seen[i], c.allInterfaces = true, append(c.allInterfaces, i)
		}
	}
	for _, direct := range c.Interfaces {
		add(direct)
		for _, i := range direct.allInterfaces {
			add(i)
		}
	}
}

// patch replaces constants of a VM-anonymous class with objects.
func (c *Class) patch(t *Thread, patches []heap.Ref) error {
	for i, patch := range patches {
		if patch == heap.Null {
			continue
		}
		r := &resolution{value: patch.Value()}
		switch tag := c.File.Pool.Tag(classfile.Index(i)); {
		case tag == classfile.TagClass && t.Classes.Known.Class.IsInstance(patch):
			r.class = t.Classes.Mirrored(patch)
		case tag != classfile.TagString:
			return throw.Newf(throw.ClassFormatError, "Illegal unexpected patch at %d in class file %s", i, c.Name)
		}
		if err := c.Keep(t, patch); err != nil {
			return err
		}
		c.slot(classfile.Index(i)).Store(r)
	}
	return nil
}
