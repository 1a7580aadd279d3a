package class

import (
	"fmt"
	"maps"
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/throw"
)

const moduleClass = "java/lang/Module"

// A Module is a run-time module (JVMS §5.3.6). On JDK 8 every class is in its loader's unnamed one.
type Module struct {
	Name              string // Empty for an unnamed module.
	Version, Location string
	Loader            *Loader
	Object            heap.Ref
	Open              bool

	reads        []*Module
	readsUnnamed bool
	transformed  bool
}

// A Package is a package of a named module.
type Package struct {
	module           *Module
	toAll, toUnnamed bool
	to               []*Module
}

// ModuleOf returns the module that a class of the loader in that package belongs to.
func (l *Loader) ModuleOf(pkg string) *Module {
	u := l.Universe
	u.mu.Lock()
	defer u.mu.Unlock()
	if p := l.packages[pkg]; p != nil {
		return p.module
	}
	if l.IsBoot() && u.JavaBase != nil && u.JavaBase.Object == heap.Null {
		return u.JavaBase // The library has not described it yet, and uses no other until then.
	}
	return l.Unnamed
}

// NamedModules returns the object of each named module, and the object of each loader, which has an unnamed one.
func (u *Universe) NamedModules() (modules, loaders []heap.Ref) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Sorted(maps.Keys(u.modules)), slices.Sorted(maps.Keys(u.loaders))
}

// ModuleOf returns the module of a java.lang.Module object, or nil if it is named and not defined.
func (u *Universe) ModuleOf(object heap.Ref) *Module {
	u.mu.Lock()
	m := u.modules[object]
	u.mu.Unlock()
	if m != nil {
		return m
	}
	if u.load(object, moduleClass, "name") == heap.Null {
		return u.LoaderOf(u.load(object, moduleClass, "loader")).Unnamed
	}
	return nil
}

// AddModule adds a named module, with packages given by their internal names, to its loader.
func (u *Universe) AddModule(m *Module, packages []string) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	l := m.Loader
	if err := l.checkModule(m, packages); err != nil {
		return err
	}
	if l.IsBoot() && m.Name == u.JavaBase.Name {
		*u.JavaBase = *m
		m = u.JavaBase
		for _, c := range slices.Concat(u.permanent, u.unloadable) {
			if c.Module == m {
				u.Heap.Store(c.Mirror, u.Known.Mirror.Module, m.Object)
			}
		}
	}
	if l.packages == nil {
		l.packages = make(map[string]*Package, len(packages))
	}
	entries := make([]Package, len(packages))
	for i, pkg := range packages {
		entries[i].module = m
		l.packages[pkg] = &entries[i]
	}
	u.modules[m.Object] = m
	l.modules = append(l.modules, m)
	return nil
}

// A ModuleDescription is all that the VM has been told of a named module.
type ModuleDescription struct {
	*Module
	Reads        []*Module
	ReadsUnnamed bool
	Packages     []PackageDescription
}

// A PackageDescription is a package, and the modules that it is exported to.
type PackageDescription struct {
	Name             string
	ToAll, ToUnnamed bool
	To               []*Module
}

// DescribeModules returns the named modules, each loader's in the order in which they were defined.
func (u *Universe) DescribeModules() (all []ModuleDescription) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, l := range slices.AppendSeq([]*Loader{u.Boot}, maps.Values(u.loaders)) {
		packages := map[*Module][]PackageDescription{}
		for name, p := range l.packages {
			packages[p.module] = append(packages[p.module], PackageDescription{name, p.toAll, p.toUnnamed, slices.Clone(p.to)})
		}
		for _, m := range l.modules {
			all = append(all, ModuleDescription{m, slices.Clone(m.reads), m.readsUnnamed, packages[m]})
		}
	}
	return all
}

// checkModule refuses a module whose name or packages are not the loader's to give.
func (l *Loader) checkModule(m *Module, packages []string) error {
	if slices.ContainsFunc(l.modules, func(other *Module) bool { return other.Name == m.Name }) {
		return throw.Newf(throw.IllegalStateException, "Module %s is already defined", m.Name)
	}
	unnamed := map[string]bool{}
	if !l.IsBoot() { // Until its modules are defined, it has only java.base's classes.
		for c := range l.classes.all() {
			if c.Module == l.Unnamed {
				unnamed[c.Package] = true
			}
		}
	}
	for _, pkg := range packages {
		const taken = "Package %s for module %s is already in %s defined to the class loader"
		switch p := l.packages[pkg]; {
		case p != nil:
			return throw.Newf(throw.IllegalStateException, taken, classfile.BinaryName(pkg), m.Name, "another module, "+p.module.Name+",")
		case unnamed[pkg]:
			return throw.Newf(throw.IllegalStateException, taken, classfile.BinaryName(pkg), m.Name, "the unnamed module")
		}
	}
	return nil
}

// AddReads makes m read another module or, given nil, every unnamed one.
func (m *Module) AddReads(other *Module) {
	m.Loader.Universe.mu.Lock()
	defer m.Loader.Universe.mu.Unlock()
	if other == nil {
		m.readsUnnamed = true
	} else if !slices.Contains(m.reads, other) {
		m.reads = append(m.reads, other)
	}
}

// MarkTransformed notes that an agent has changed a class of m, and reports whether that is news.
func (m *Module) MarkTransformed() bool {
	m.Loader.Universe.mu.Lock()
	defer m.Loader.Universe.mu.Unlock()
	was := m.transformed
	m.transformed = true
	return !was
}

// Export makes a package of m accessible to another module or, given nil, to all.
func (m *Module) Export(pkg string, to *Module) error {
	return m.changePackage(pkg, func(p *Package) {
		if to == nil {
			p.toAll = true
		} else if !slices.Contains(p.to, to) {
			p.to = append(p.to, to)
		}
	})
}

// ExportToUnnamed makes a package of m accessible to every unnamed module.
func (m *Module) ExportToUnnamed(pkg string) error {
	return m.changePackage(pkg, func(p *Package) { p.toUnnamed = true })
}

func (m *Module) changePackage(pkg string, change func(*Package)) error {
	if m.Name == "" {
		return nil // It exports everything already.
	}
	m.Loader.Universe.mu.Lock()
	defer m.Loader.Universe.mu.Unlock()
	p := m.Loader.packages[pkg]
	if p == nil || p.module != m {
		return throw.Newf(throw.IllegalArgumentException, "Package %s not found in from_module %s", classfile.BinaryName(pkg), m.Name)
	}
	change(p)
	return nil
}

// Reads reports whether code in m may use what another module exports to it (JVMS §5.4.4).
func (m *Module) Reads(other *Module) bool {
	if m.Name == "" {
		return true
	}
	u := m.Loader.Universe
	u.mu.Lock()
	defer u.mu.Unlock()
	return other == u.JavaBase || other.Name == "" && m.readsUnnamed || slices.Contains(m.reads, other)
}

// Exports reports whether m lets another module use the public classes of a package.
func (m *Module) Exports(pkg string, to *Module) bool {
	m.Loader.Universe.mu.Lock()
	defer m.Loader.Universe.mu.Unlock()
	p := m.Loader.packages[pkg]
	return p == nil || m.Name == "" || m.Open || p.toAll || p.toUnnamed && to.Name == "" || slices.Contains(p.to, to)
}

// String names the module as messages do.
func (m *Module) String() string {
	if m.Name == "" {
		return fmt.Sprintf("unnamed module @0x%x", m.Loader.Universe.Heap.IdentityHash(m.Object))
	}
	return "module " + m.Name
}

// BootPackages returns, for each package in which the bootstrap loader has defined a class, one such class.
func (u *Universe) BootPackages() map[string]*Class {
	u.mu.Lock()
	defer u.mu.Unlock()
	packages := map[string]*Class{}
	for _, c := range slices.Backward(u.permanent) {
		if c.File != nil && c.Loader.IsBoot() && c.Package != "" {
			packages[c.Package] = c
		}
	}
	return packages
}

// sweepModules forgets the modules of loaders that are gone.
func (u *Universe) sweepModules() {
	dead := func(m *Module) bool { return m.Loader.gone }
	maps.DeleteFunc(u.modules, func(_ heap.Ref, m *Module) bool { return dead(m) })
	sweepExports := func(l *Loader) {
		for _, p := range l.packages {
			p.to = slices.DeleteFunc(p.to, dead)
		}
	}
	for _, m := range u.modules {
		m.reads = slices.DeleteFunc(m.reads, dead)
	}
	sweepExports(u.Boot)
	for _, l := range u.loaders {
		sweepExports(l)
	}
}
