package classfile

import (
	"errors"
	"math"
	"slices"
)

// A Descriptor is what a module-info.class says. Packages and classes have their internal names.
type Descriptor struct {
	Major          uint16
	Name           string
	Open           bool
	Requires       []Requirement
	Exports, Opens []Export
	Uses           []string
	Provides       []Provision
	MainClass      string

	// Packages are those that the file names. Only if ListsPackages is set are they sure to be all.
	Packages      []string
	ListsPackages bool
	// OptIn is the JDK's mark on a module that is left out unless asked for, as incubating ones are.
	OptIn bool
}

// A Requirement is a "requires" directive.
type Requirement struct {
	Module             string
	Transitive, Static bool
}

// An Export is an "exports" or "opens" directive.
type Export struct {
	Package string
	To      []string // Empty for every module.
}

// A Provision is a "provides" directive.
type Provision struct {
	Service string
	With    []string
}

// The flags of a module, of a requirement and of the JDK's ModuleResolution attribute.
const (
	moduleOpen            = 0x20
	requiresTransitive    = 0x20
	requiresStatic        = 0x40
	doNotResolveByDefault = 1
)

var errNoModule = errors.New("it has no valid Module attribute")

// ParseModule reads a module-info.class of any version (JVMS §4.7.25 to §4.7.27).
func ParseModule(data []byte) (Descriptor, error) {
	f := &File{Pool: Pool{data: data}}
	p := parser{reader: reader{rest: data}, file: f, pool: &f.Pool}
	p.Options = Options{Release: math.MaxUint16, Trusted: true, Name: "module-info"}
	if p.u4() != Magic {
		return Descriptor{}, errors.New("it is no class file")
	}
	f.Minor, f.Major = p.u2(), p.u2()
	p.parsePool()
	p.bytes(12) // The flags and name, and no supertypes or members.
	attributes := p.attributes(p.pool)
	if p.short {
		p.fail("")
		return Descriptor{}, p.err
	}
	d := Descriptor{Major: f.Major}
	r, _ := attributes.open("Module")
	d.readDirectives(&r, &f.Pool)
	if r.short || d.Name == "" {
		return Descriptor{}, errNoModule
	}
	r, d.ListsPackages = attributes.open("ModulePackages")
	d.Packages = f.Pool.texts(r.indexes(), TagPackage)
	for _, export := range slices.Concat(d.Exports, d.Opens) {
		d.Packages = append(d.Packages, export.Package)
	}
	slices.Sort(d.Packages)
	d.Packages = slices.Compact(d.Packages)
	r, _ = attributes.open("ModuleMainClass")
	d.MainClass = f.Pool.ClassName(r.index())
	r, _ = attributes.open("ModuleResolution")
	d.OptIn = r.u2()&doNotResolveByDefault != 0
	return d, nil
}

// readDirectives reads the Module attribute.
func (d *Descriptor) readDirectives(r *reader, pool *Pool) {
	d.Name = pool.text(r.index(), TagModule)
	d.Open = r.u2()&moduleOpen != 0
	r.index() // Its version.
	for range r.count(6) {
		module, flags, _ := r.index(), r.u2(), r.index()
		d.Requires = append(d.Requires, Requirement{pool.text(module, TagModule), flags&requiresTransitive != 0, flags&requiresStatic != 0})
	}
	for _, list := range []*[]Export{&d.Exports, &d.Opens} {
		for range r.count(6) {
			pkg, _ := r.index(), r.u2()
			*list = append(*list, Export{pool.text(pkg, TagPackage), pool.texts(r.indexes(), TagModule)})
		}
	}
	d.Uses = pool.texts(r.indexes(), TagClass)
	for range r.count(4) {
		service := pool.ClassName(r.index())
		d.Provides = append(d.Provides, Provision{service, pool.texts(r.indexes(), TagClass)})
	}
}

func (p *Pool) texts(indexes []Index, tag Tag) (texts []string) {
	for _, i := range indexes {
		texts = append(texts, p.text(i, tag))
	}
	return texts
}
