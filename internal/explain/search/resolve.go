package search

import (
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/trace"
)

// This file resolves the boot layer, as the package java.lang.module and JEP 261 describe it:
//
//  1. The roots are the main module and those of --add-modules. Without a main module, so is each of
//     the JDK's modules that exports a package to all.
//  2. Whatever a resolved module requires is resolved, unless the requirement is static. One automatic
//     module brings in all the others.
//  3. Whatever provides a service that a resolved module uses is resolved too.
//
// So with -m app, where app requires only the plain JAR pool, java.sql is left out even if pool needs it.

// A BootProblem is a reason why the boot layer cannot be made. The comments name the parts of the [BootFault].
type BootProblem uint8

// The problems.
const (
	NotAModule          BootProblem = iota // The place of Module is a file, but no JAR.
	ModuleDamaged                          // Name says how, as [Place.Dead] does.
	ModuleTooNew                           // The descriptor of Module is for a later JDK.
	BadModuleName                          // Name is not valid for the automatic Module.
	ClassWithoutPackage                    // Module has the file Name.
	ForeignProvider                        // A service file of Module lists the class Name for Service, but Module lacks its package.
	PackageMissing                         // The descriptor of Module names the package Name, which it lacks.
	ModuleTwice                            // Module and Other are in one folder, and both are called Name.
	ModuleMissing                          // There is no module Name. Module requires it, or else Option names it.
	ModuleCycle                            // Module requires itself, through those of Cycle.
	SplitPackage                           // Module and Other both have Packages.
	ProhibitedPackage                      // Module is not the JDK's, and has the package Name.
	ServiceUnseen                          // Module uses or provides Service, and reads no module that exports it.
)

// A BootFault is one reason why the JVM would not start. Packages and classes have their binary names.
type BootFault struct {
	Problem               BootProblem
	Module, Other         *Module
	Name, Service, Option string
	Packages, Cycle       []string
}

// A resolver makes the closure of some roots.
type resolver struct {
	found    []*Module // In search order.
	finder   map[string]*Module
	resolved map[string]*Module
	order    []*Module
	faults   []BootFault
}

func (all *Modules) resolve(cfg *config.Config, system []*Module) {
	main, _ := cfg.Properties.Get("jdk.module.main")
	added := commaList(strings.Join(numbered(cfg, "jdk.module.addmods."), ","))
	r := &resolver{found: all.found, finder: all.observable, resolved: map[string]*Module{}}
	all.Limited, _ = cfg.Properties.Get("jdk.module.limitmods")
	if all.Limited != "" {
		r.limit(commaList(all.Limited), append(added, main))
	}
	r.require("java.base", BootFault{})
	if main != "" {
		r.require(main, BootFault{Option: "-m"})
		all.Main = r.resolved[main]
	} else {
		added = append(added, "ALL-DEFAULT")
	}
	for _, name := range added {
		switch name {
		case "ALL-DEFAULT":
			r.requireEach(system, (*Module).isDefaultRoot)
		case "ALL-SYSTEM":
			r.requireEach(system, func(*Module) bool { return true })
		case "ALL-MODULE-PATH":
			r.requireEach(all.found[len(system):], func(*Module) bool { return true })
		default:
			r.require(name, BootFault{Option: "--add-modules"})
		}
	}
	r.bindServices()
	all.byName = r.resolved
	for _, m := range r.order {
		m.Resolved = true
	}
	for _, m := range r.order {
		r.read(m)
	}
	all.Faults = slices.Concat(all.Faults, r.faults, r.cycles(), all.assignPackages())
	if len(all.Faults) == 0 { // A missing module would hide its services too.
		all.Faults = all.unseenServices()
	}
}

func (m *Module) isDefaultRoot() bool {
	return !m.OptIn && slices.ContainsFunc(m.Exports, func(e classfile.Export) bool { return len(e.To) == 0 })
}

// limit keeps only some modules, what they require, and the roots.
func (r *resolver) limit(names, roots []string) {
	for _, name := range names {
		r.require(name, BootFault{Option: "--limit-modules"})
	}
	for _, name := range roots {
		if m := r.finder[name]; m != nil {
			r.resolved[name] = m
		}
	}
	r.finder, r.resolved, r.order = r.resolved, map[string]*Module{}, nil
}

// require resolves a module and what it needs. Missing says who asks.
func (r *resolver) require(name string, missing BootFault) {
	m := r.finder[name]
	if m == nil {
		missing.Problem, missing.Name = ModuleMissing, name
		r.faults = append(r.faults, missing)
		return
	}
	if r.resolved[name] != nil {
		return
	}
	isFirstAutomatic := m.Automatic && !slices.ContainsFunc(r.order, func(m *Module) bool { return m.Automatic })
	r.resolved[name], r.order = m, append(r.order, m)
	if isFirstAutomatic {
		r.requireEach(r.found, func(m *Module) bool { return m.Automatic })
	}
	for _, requirement := range m.Requires {
		if !requirement.Static {
			r.require(requirement.Module, BootFault{Module: m})
		}
	}
}

// requireEach resolves those of some modules that are observable and pass a test.
func (r *resolver) requireEach(modules []*Module, test func(*Module) bool) {
	for _, m := range modules {
		if r.finder[m.Name] == m && test(m) {
			r.require(m.Name, BootFault{})
		}
	}
}

func (r *resolver) bindServices() {
	providers := map[string][]*Module{}
	for _, m := range r.found {
		for _, provision := range m.Provides {
			providers[provision.Service] = append(providers[provision.Service], m)
		}
	}
	for i := 0; i < len(r.order); i++ { // The list grows.
		for _, service := range r.order[i].Uses {
			r.requireEach(providers[service], func(m *Module) bool { return !m.OptIn })
		}
	}
}

// read sets what a module reads: what it requires, and what those require transitively.
func (r *resolver) read(m *Module) {
	if m.Automatic {
		m.Reads, m.ReadsUnnamed = slices.Clip(r.order), true
		return
	}
	seen := map[*Module]bool{m: true, nil: true}
	var visit func(*Module)
	visit = func(other *Module) {
		if seen[other] {
			return
		}
		seen[other] = true
		m.Reads = append(m.Reads, other)
		for _, requirement := range other.Requires {
			if requirement.Transitive {
				visit(r.resolved[requirement.Module])
			}
		}
	}
	for _, requirement := range m.Requires {
		visit(r.resolved[requirement.Module])
	}
	if slices.ContainsFunc(m.Reads, func(other *Module) bool { return other.Automatic }) {
		for _, other := range r.order {
			if other.Automatic {
				visit(other)
			}
		}
	}
}

func (r *resolver) cycles() (faults []BootFault) {
	var open []string
	done := map[*Module]bool{nil: true}
	var visit func(*Module)
	visit = func(m *Module) {
		if done[m] {
			return
		}
		if i := slices.Index(open, m.Name); i >= 0 {
			faults = append(faults, BootFault{Problem: ModuleCycle, Module: m, Name: m.Name, Cycle: slices.Clone(open[i:])})
			return
		}
		open = append(open, m.Name)
		for _, requirement := range m.Requires {
			visit(r.resolved[requirement.Module])
		}
		open, done[m] = open[:len(open)-1], true
	}
	for _, m := range r.order {
		visit(m)
	}
	return faults
}

// assignPackages gives each package to its module. In the boot layer, no two may share one, exported or not.
func (all *Modules) assignPackages() (faults []BootFault) {
	for _, m := range all.found {
		splits := map[*Module]int{} // Indexes of faults.
		for _, pkg := range m.Packages {
			name := classfile.BinaryName(pkg)
			switch other := all.byPackage[pkg]; {
			case !m.Resolved:
				all.leftOut[pkg] = append(all.leftOut[pkg], m)
			case other != nil:
				if _, known := splits[other]; !known {
					splits[other] = len(faults)
					faults = append(faults, BootFault{Problem: SplitPackage, Module: m, Other: other, Name: name})
				}
				split := &faults[splits[other]]
				split.Packages = append(split.Packages, name)
			case m.Loader == trace.AppLoader && strings.HasPrefix(pkg+"/", "java/"):
				faults = append(faults, BootFault{Problem: ProhibitedPackage, Module: m, Name: name})
			default:
				all.byPackage[pkg] = m
			}
		}
	}
	return faults
}

func (all *Modules) unseenServices() (faults []BootFault) {
	for _, m := range all.All() {
		if m.Place == nil || m.Automatic {
			continue
		}
		services := slices.Clone(m.Uses)
		for _, provision := range m.Provides {
			services = append(services, provision.Service)
		}
		for _, service := range services {
			if owner := all.Owner(service); owner != m && (!slices.Contains(m.Reads, owner) || !owner.exportsTo(classfile.PackageOf(service), m)) {
				name := classfile.BinaryName(service)
				faults = append(faults, BootFault{Problem: ServiceUnseen, Module: m, Other: owner, Name: name, Service: name})
			}
		}
	}
	return faults
}

func (m *Module) exportsTo(pkg string, user *Module) bool {
	return m.Automatic || slices.ContainsFunc(m.Exports, func(e classfile.Export) bool {
		return e.Package == pkg && (len(e.To) == 0 || slices.Contains(e.To, user.Name))
	})
}
