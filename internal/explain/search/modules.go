package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
	"gojava/internal/config"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// Modules are the modules of a JDK's image that a program on the class path gets.
type Modules struct {
	image     *classpath.Image
	byName    map[string]*Module
	byPackage map[string]*Module
}

// A Module is one module of the JDK. Packages have their internal names.
type Module struct {
	Name, Loader string
	Packages     []string
	// Exports are the packages that code on the class path may use.
	Exports []string
}

func openModules(config *config.Config) (*Modules, error) {
	image, err := classpath.OpenImage(config.JDK.Image())
	if err != nil {
		return nil, err
	}
	all := &Modules{image, map[string]*Module{}, map[string]*Module{}}
	added := "," + strings.Join(numbered(config, "jdk.module.addmods."), ",") + ","
	for module, name := range image.All() {
		if name != "module-info.class" {
			continue
		}
		m, optIn, err := all.read(module)
		if err != nil {
			return nil, fmt.Errorf("%s: module %s: %w", image, module, err)
		}
		if optIn && !strings.Contains(added, ","+module+",") && !strings.Contains(added, ",ALL-SYSTEM,") {
			continue
		}
		m.Loader = loaderName(config.JDK.LoaderOf(module))
		all.byName[module] = m
		for _, pkg := range m.Packages {
			all.byPackage[pkg] = m
		}
	}
	all.addExports(config)
	return all, nil
}

// numbered returns the values of the properties that stand for a repeated module option.
func numbered(config *config.Config, prefix string) []string {
	var values []string
	for _, property := range config.Properties {
		if strings.HasPrefix(property.Name, prefix) {
			values = append(values, property.Value)
		}
	}
	return values
}

// read decodes a module's descriptor (JVMS §4.7.25 and §4.7.26), and says whether the module is
// left out unless --add-modules names it, as incubating ones are.
func (all *Modules) read(module string) (m *Module, optIn bool, err error) {
	data, err := all.image.Read(module, "module-info.class")
	if err != nil {
		return nil, false, err
	}
	d, err := classfile.ParseModule(data)
	if err != nil {
		return nil, false, err
	}
	return &Module{Name: module, Packages: d.Packages, Exports: d.Exports}, d.OptIn, nil
}

// loaderName returns the name that traces have for the loader of one of the JDK's modules.
func loaderName(l jdk.ModuleLoader) string {
	return [...]string{jdk.BootLoader: trace.BootstrapLoader, jdk.PlatformLoader: trace.PlatformLoader, jdk.AppLoader: trace.AppLoader}[l]
}

// addExports applies --add-exports, --add-opens and their manifest attributes. Before JDK 16, every
// package that JDK 8 had is open to the class path too.
func (all *Modules) addExports(config *config.Config) {
	manifest := Manifest(config)
	opened := strings.Fields(manifest.Get("Add-Exports") + " " + manifest.Get("Add-Opens"))
	for _, option := range slices.Concat(numbered(config, "jdk.module.addexports."), numbered(config, "jdk.module.addopens.")) {
		if pkg, targets, _ := strings.Cut(option, "="); strings.Contains(targets, "ALL-UNNAMED") {
			opened = append(opened, pkg)
		}
	}
	if mode, _ := config.Properties.Get("jdk.module.illegalAccess"); config.JDK.Release < 16 && mode != "deny" {
		list, _ := all.image.Read("java.base", "jdk/internal/module/jdk8_packages.dat")
		for line := range strings.Lines(string(list)) {
			opened = append(opened, strings.TrimSpace(line))
		}
	}
	for _, name := range opened {
		pkg := strings.ReplaceAll(name[strings.IndexByte(name, '/')+1:], ".", "/")
		if m := all.byPackage[pkg]; m != nil {
			m.Exports = append(m.Exports, pkg)
		}
	}
}

// All returns the modules, in the order of their names.
func (all *Modules) All() []*Module {
	return slices.SortedFunc(maps.Values(all.byName), func(a, b *Module) int { return strings.Compare(a.Name, b.Name) })
}

// Owner returns the module that has the package of a file, or nil.
func (all *Modules) Owner(file string) *Module {
	if all == nil {
		return nil
	}
	return all.byPackage[classfile.PackageOf(file)]
}

// holder returns the module that may have a file. Unlike Owner it also knows folders that hold only resources.
func (all *Modules) holder(file string) *Module {
	if m := all.Owner(file); m != nil {
		return m
	}
	name, _ := all.image.ModuleOf(classfile.PackageOf(file))
	return all.byName[name]
}

func (all *Modules) loaderOf(module string) string {
	if all != nil && all.byName[module] != nil {
		return all.byName[module].Loader
	}
	return trace.AppLoader
}
