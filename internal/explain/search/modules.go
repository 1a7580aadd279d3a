package search

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
	"gojava/internal/config"
	"gojava/internal/trace"
)

// Modules is the boot layer that a command line gives: the modules that are resolved, what they read
// and export, and the observable ones that are left out. Its methods that take a file work on nil.
type Modules struct {
	// Faults are why the JVM would not start. With any, the rest is only an approximation.
	Faults []BootFault
	// Main is the module that -m names, if it was found.
	Main *Module
	// Grants are the --add-exports and --add-opens options, with those of the manifest that -jar names.
	Grants []Grant
	// Limited is the value of --limit-modules.
	Limited string
	// Elements are the entries of the module path.
	Elements []string

	image      *classpath.Image
	found      []*Module          // In search order, with those that another of the same name hides.
	observable map[string]*Module // Before --limit-modules.
	byName     map[string]*Module // The resolved ones.
	byPackage  map[string]*Module
	byFolder   sync.Map             // The answers of moduleWithFolder.
	leftOut    map[string][]*Module // The others, by package.
}

// A Module is a named module. Packages and classes have their internal names.
type Module struct {
	classfile.Descriptor
	Loader string
	Place  *Place // Nil in the JDK's image.
	// Automatic is set for a plain JAR on the module path, which reads, exports and opens everything.
	Automatic bool
	// NamedByFile is set if its manifest has no Automatic-Module-Name.
	NamedByFile bool

	Resolved     bool
	HiddenBy     *Module // An earlier module of the same name.
	Reads        []*Module
	ReadsUnnamed bool
}

// Source returns where the module's classes come from.
func (m *Module) Source() string {
	if m.Place != nil {
		return m.Place.Name
	}
	return modulePrefix + m.Name
}

// AllUnnamed stands for every unnamed module, and so for the class path, in the options on modules.
const AllUnnamed = "ALL-UNNAMED"

// A Grant opens or exports a package at launch.
type Grant struct {
	Opens           bool
	Module, Package string // With dots.
	To              []string
	InManifest      bool
}

// openModules finds and resolves the modules. It returns the places that are ahead of the JDK's image,
// and those of the module path.
func (p *Path) openModules(cfg *config.Config) (early, late []*Place, err error) {
	all := &Modules{observable: map[string]*Module{}, byName: map[string]*Module{}, byPackage: map[string]*Module{}, leftOut: map[string][]*Module{}}
	if all.image, err = classpath.OpenImage(cfg.JDK.Image()); err != nil {
		return nil, nil, err
	}
	finder := moduleFinder{Path: p, all: all}
	upgrades := finder.scan(cfg, "jdk.module.upgrade.path")
	if err := finder.scanImage(); err != nil {
		return nil, nil, err
	}
	system := slices.Clone(all.found)
	for _, m := range system {
		m.Loader = loaderName(cfg.JDK.LoaderOf(m.Name))
	}
	late = finder.scan(cfg, "jdk.module.path")
	patches := finder.patch(cfg.Patches)

	all.resolve(cfg, system)
	all.addOptions(cfg)
	p.Modules = all
	return slices.Concat(all.usable(patches), all.usable(upgrades)), all.usable(late), nil
}

// usable gives places their modules' loaders, and drops those of modules that are left out.
func (all *Modules) usable(places []*Place) []*Place {
	return slices.DeleteFunc(places, func(place *Place) bool {
		if place.Module != nil {
			place.Loader = place.Module.Loader
		}
		return place.Module != nil && !place.Module.Resolved
	})
}

// numbered returns the values of the properties that stand for a repeated module option.
func numbered(cfg *config.Config, prefix string) []string {
	var values []string
	for _, property := range cfg.Properties {
		if strings.HasPrefix(property.Name, prefix) {
			values = append(values, property.Value)
		}
	}
	return values
}

// commaList splits a list such as "a,b".
func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// addOptions applies --add-reads, --add-exports, --add-opens and the manifest's attributes for the
// last two. Before JDK 16, every package that JDK 8 had is open to the class path too.
func (all *Modules) addOptions(cfg *config.Config) {
	for _, option := range numbered(cfg, "jdk.module.addreads.") {
		name, targets, _ := strings.Cut(option, "=")
		for _, target := range commaList(targets) {
			switch m := all.byName[name]; {
			case m != nil && target == AllUnnamed:
				m.ReadsUnnamed = true
			case m != nil && all.byName[target] != nil:
				m.Reads = append(m.Reads, all.byName[target])
			}
		}
	}
	all.Grants = grants(cfg)
	for _, grant := range all.Grants {
		if pkg := internal(grant.Package); all.byPackage[pkg] != nil && all.byPackage[pkg].Name == grant.Module && len(grant.To) > 0 {
			all.open(pkg, grant.To...)
		}
	}
	if mode, _ := cfg.Properties.Get("jdk.module.illegalAccess"); cfg.JDK.Release.PermitsIllegalAccess() && mode != "deny" {
		list, _ := all.image.Read("java.base", "jdk/internal/module/jdk8_packages.dat")
		for line := range strings.Lines(string(list)) {
			if pkg := internal(strings.TrimSpace(line)); all.byPackage[pkg] != nil && all.byPackage[pkg].Place == nil {
				all.open(pkg, AllUnnamed)
			}
		}
	}
}

// open adds a package to its module's Opens. For linking, an open package and an exported one are alike.
func (all *Modules) open(pkg string, to ...string) {
	m := all.byPackage[pkg]
	m.Opens = append(m.Opens, classfile.Export{Package: pkg, To: to})
}

func grants(cfg *config.Config) (all []Grant) {
	manifest := Manifest(cfg)
	for _, kind := range []struct {
		opens               bool
		property, attribute string
	}{{false, "jdk.module.addexports.", "Add-Exports"}, {true, "jdk.module.addopens.", "Add-Opens"}} {
		for _, option := range numbered(cfg, kind.property) {
			name, targets, _ := strings.Cut(option, "=")
			module, pkg, _ := strings.Cut(name, "/")
			all = append(all, Grant{Opens: kind.opens, Module: module, Package: pkg, To: commaList(targets)})
		}
		for name := range strings.FieldsSeq(manifest.Get(kind.attribute)) {
			module, pkg, _ := strings.Cut(name, "/")
			all = append(all, Grant{Opens: kind.opens, Module: module, Package: pkg, To: []string{AllUnnamed}, InManifest: true})
		}
	}
	return all
}

func internal(binary string) string { return strings.ReplaceAll(binary, ".", "/") }

// All returns the resolved modules, in the order of their names.
func (all *Modules) All() []*Module {
	return slices.SortedFunc(maps.Values(all.byName), func(a, b *Module) int { return strings.Compare(a.Name, b.Name) })
}

// Found returns every module of the JDK and the module path, in search order.
func (all *Modules) Found() []*Module { return all.found }

// Named returns the module of that name, resolved or not, or nil.
func (all *Modules) Named(name string) *Module {
	if all == nil {
		return nil
	}
	return all.observable[name]
}

// Owner returns the resolved module that has the package of a file, or nil.
func (all *Modules) Owner(file string) *Module {
	if all == nil {
		return nil
	}
	return all.byPackage[classfile.PackageOf(file)]
}

// holder returns the resolved module of the image that may have a file. Unlike Owner it also knows
// folders that hold only resources.
func (all *Modules) holder(file string) *Module {
	m := all.Owner(file)
	if m == nil {
		m = all.byName[all.moduleWithFolder(classfile.PackageOf(file))]
	}
	if m == nil || m.Place != nil {
		return nil
	}
	return m
}

// moduleWithFolder returns the name of the image's module that has files in a folder, or "".
func (all *Modules) moduleWithFolder(folder string) string {
	if name, ok := all.byFolder.Load(folder); ok {
		return name.(string)
	}
	name, _ := all.image.ModuleOf(folder)
	all.byFolder.Store(strings.Clone(folder), name)
	return name
}

// LeftOut returns the copies of a file in modules that are not resolved, where no loader looks.
func (p *Path) LeftOut(file string) (copies []Copy) {
	if p.Modules == nil {
		return nil
	}
	modules := p.Modules.leftOut[classfile.PackageOf(file)]
	if !strings.HasSuffix(file, ".class") { // A resource need not be in a package.
		modules = slices.DeleteFunc(slices.Clone(p.Modules.found), func(m *Module) bool { return m.Resolved })
	}
	for _, m := range modules {
		c := Copy{Source: m.Source(), Loader: m.Loader, File: file}
		var ok bool
		if m.Place != nil {
			c, ok = m.Place.read(file)
		} else {
			c.Place = p.PlaceOf(c.Source)
			c.Data, c.Err = p.Modules.image.Read(m.Name, file)
			ok = c.Err == nil
		}
		if ok {
			c.Unresolved = m
			copies = append(copies, c)
		}
	}
	return copies
}

func (p *Path) imagePlace() *Place {
	return &Place{Name: imageName, Loader: trace.BootstrapLoader, InJDK: true, modules: p.Modules}
}
