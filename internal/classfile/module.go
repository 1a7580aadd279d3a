package classfile

import "math"

// A Descriptor is what a module-info.class says of a module's packages, by their internal names.
type Descriptor struct {
	Packages []string
	Exports  []string // To every module.
	// OptIn is the JDK's mark on a module that is left out unless asked for, as incubating ones are.
	OptIn bool
}

// ParseModule reads a trusted module-info.class of any version (JVMS §4.7.25 and §4.7.26).
func ParseModule(data []byte) (Descriptor, error) {
	f := &File{Pool: Pool{data: data}}
	p := parser{reader: reader{rest: data}, file: f, pool: &f.Pool}
	p.Options = Options{Release: math.MaxUint16, Trusted: true, Name: "module-info"}
	p.u4()
	f.Minor, f.Major = p.u2(), p.u2()
	p.parsePool()
	p.bytes(12) // The flags and name, and no supertypes or members.
	attributes := p.attributes(p.pool)
	if p.short {
		p.fail("")
		return Descriptor{}, p.err
	}
	var d Descriptor
	r, _ := attributes.open("Module")
	r.bytes(6)               // Its name, flags and version.
	r.bytes(6 * int(r.u2())) // What it requires.
	for range r.count(6) {
		pkg, _ := r.index(), r.u2()
		if len(r.indexes()) == 0 && !r.short {
			d.Exports = append(d.Exports, f.Pool.text(pkg, TagPackage))
		}
	}
	// A module that exports all its packages need not list them again.
	for i := range Index(f.Pool.Len()) {
		if name := f.Pool.text(i, TagPackage); name != "" {
			d.Packages = append(d.Packages, name)
		}
	}
	const doNotResolveByDefault = 1
	r, _ = attributes.open("ModuleResolution")
	d.OptIn = r.u2()&doNotResolveByDefault != 0
	return d, nil
}
