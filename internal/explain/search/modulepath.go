package search

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gojava/internal/classfile"
	"gojava/internal/config"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// This file finds the observable modules, by the rules that java.lang.module.ModuleFinder documents.

const moduleInfo = "module-info.class"

// A moduleFinder fills in the modules of a path, in search order.
type moduleFinder struct {
	*Path
	all *Modules
}

func (f moduleFinder) add(m *Module) {
	f.all.found = append(f.all.found, m)
	m.HiddenBy = f.all.observable[m.Name]
	if m.HiddenBy == nil {
		f.all.observable[m.Name] = m
	}
}

func (f moduleFinder) scanImage() error {
	var names []string
	for module, file := range f.all.image.All() {
		if file == moduleInfo {
			names = append(names, module)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		m := &Module{}
		data, err := f.all.image.Read(name, moduleInfo)
		if err == nil {
			m.Descriptor, err = classfile.ParseModule(data)
		}
		if err != nil {
			return fmt.Errorf("%s: module %s: %w", f.all.image, name, err)
		}
		f.add(m)
	}
	return nil
}

// loaderName returns the name that traces have for the loader of one of the JDK's modules.
func loaderName(l jdk.ModuleLoader) string {
	return [...]string{jdk.BootLoader: trace.BootstrapLoader, jdk.PlatformLoader: trace.PlatformLoader, jdk.AppLoader: trace.AppLoader}[l]
}

// scan reads the module path in a property. It returns the places of its modules, and the entries that do not exist.
func (f moduleFinder) scan(cfg *config.Config, property string) (places []*Place) {
	value, _ := cfg.Properties.Get(property)
	for _, element := range filepath.SplitList(value) {
		f.all.Elements = append(f.all.Elements, element)
		if _, err := os.Stat(element); err != nil {
			places = append(places, f.open(element, trace.AppLoader))
			continue
		}
		siblings := map[string]*Module{}
		for _, path := range modulesIn(element) {
			m, fault := f.describe(f.open(path, trace.AppLoader))
			if fault == nil && siblings[m.Name] != nil {
				fault = &BootFault{Problem: ModuleTwice, Name: m.Name, Other: siblings[m.Name]}
			}
			if fault != nil {
				fault.Module = m
				f.all.Faults = append(f.all.Faults, *fault)
			}
			if fault == nil || m.Name != "" && fault.Problem != ModuleTwice { // So that it is not also reported as missing.
				m.Place.Module, siblings[m.Name] = m, m
				places = append(places, m.Place)
				f.add(m)
			}
		}
	}
	return places
}

// modulesIn returns the files and exploded modules that an element of a module path stands for.
func modulesIn(element string) []string {
	isExploded := func(folder string) bool {
		_, err := os.Stat(filepath.Join(folder, moduleInfo))
		return err == nil
	}
	children, err := os.ReadDir(element)
	if err != nil || isExploded(element) {
		return []string{element}
	}
	var paths []string
	for _, child := range children {
		path := filepath.Join(element, child.Name())
		if isExploded(path) || !isFolder(path) && (strings.HasSuffix(path, ".jar") || strings.HasSuffix(path, ".jmod")) {
			paths = append(paths, path)
		}
	}
	return paths
}

// describe returns the module that a place is, as far as it can be told, and what is wrong with it.
func (f moduleFinder) describe(place *Place) (*Module, *BootFault) {
	m := &Module{Place: place, Loader: trace.AppLoader}
	switch {
	case !place.IsFolder() && !strings.HasSuffix(place.Name, ".jar"):
		return m, &BootFault{Problem: NotAModule}
	case place.Dead != "":
		return m, &BootFault{Problem: ModuleDamaged, Name: place.Dead}
	}
	place.readManifest(f.JDK.Release)
	info, explicit := place.read(moduleInfo)
	if !explicit {
		return m, m.derive()
	}
	if info.Err == nil {
		m.Descriptor, info.Err = classfile.ParseModule(info.Data)
	}
	switch {
	case info.Err != nil:
		return m, &BootFault{Problem: ModuleDamaged, Name: fmt.Sprintf("has a %s that cannot be read: %v", moduleInfo, info.Err)}
	case m.Release() > f.JDK.Release:
		return m, &BootFault{Problem: ModuleTooNew}
	case m.ListsPackages:
		return m, nil
	}
	named := m.Packages
	for _, provision := range m.Provides {
		for _, provider := range provision.With {
			named = append(named, classfile.PackageOf(provider))
		}
	}
	var fault *BootFault
	m.Packages, fault = packagesOf(place, true)
	for _, pkg := range named {
		if _, has := slices.BinarySearch(m.Packages, pkg); !has && fault == nil {
			fault = &BootFault{Problem: PackageMissing, Name: classfile.BinaryName(pkg)}
		}
	}
	return m, fault
}

// Release returns the release of Java that the module's descriptor was compiled for.
func (m *Module) Release() jdk.Release { return jdk.Release(m.Major) - classfile.Java9 + 9 }

// packagesOf returns the packages that have classes in a place or, if asked, any files.
func packagesOf(place *Place, resources bool) (_ []string, fault *BootFault) {
	packages := map[string]bool{}
	for file := range place.Files() {
		isClass := strings.HasSuffix(file, ".class")
		switch pkg := classfile.PackageOf(file); {
		case pkg == "" && isClass && file != moduleInfo && fault == nil:
			fault = &BootFault{Problem: ClassWithoutPackage, Name: file}
		case (isClass || resources) && !packages[pkg] && isQualifiedName(classfile.BinaryName(pkg)):
			packages[internal(pkg)] = true
		}
	}
	return slices.Sorted(maps.Keys(packages)), fault
}

// derive describes an automatic module.
func (m *Module) derive() (fault *BootFault) {
	m.Automatic, m.Open = true, true
	name, byFile := AutomaticName(m.Place)
	m.NamedByFile = byFile
	if !isQualifiedName(name) {
		return &BootFault{Problem: BadModuleName, Name: name}
	}
	m.Name = name
	m.Packages, fault = packagesOf(m.Place, false)
	for _, file := range m.Place.ServiceFiles() {
		provision := classfile.Provision{Service: internal(file.Service)}
		for _, provider := range file.Providers {
			class := internal(provider.Class)
			if _, has := slices.BinarySearch(m.Packages, classfile.PackageOf(class)); !has && fault == nil {
				fault = &BootFault{Problem: ForeignProvider, Name: provider.Class, Service: file.Service}
			}
			provision.With = append(provision.With, class)
		}
		if len(provision.With) > 0 {
			m.Provides = append(m.Provides, provision)
		}
	}
	m.MainClass = internal(m.Place.Manifest().MainClass())
	return fault
}

// ModuleName returns the name that a JAR or folder would have on the module path, or "".
func ModuleName(place *Place) string {
	if info, explicit := place.read(moduleInfo); explicit {
		d, _ := classfile.ParseModule(info.Data) // A damaged one has no name.
		return d.Name
	}
	if place.IsFolder() {
		return ""
	}
	name, _ := AutomaticName(place)
	return name
}

// AutomaticName returns the name of a JAR as an automatic module, which may be invalid.
func AutomaticName(place *Place) (name string, byFile bool) {
	if name := place.Manifest().Get("Automatic-Module-Name"); name != "" {
		return name, false
	}
	return NameFromFile(place.Name), true
}

// NameFromFile drops a JAR's version, and joins the words that are left with dots: foo-bar-1.2.jar is foo.bar.
func NameFromFile(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".jar")
	for i := range len(name) {
		rest, hyphen := strings.CutPrefix(name[i:], "-")
		if after := strings.TrimLeft(rest, "0123456789"); hyphen && after != rest && (after == "" || after[0] == '.') {
			name = name[:i]
			break
		}
	}
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }), ".")
}

// keywords are the words that are no identifiers (JLS §3.8).
const keywords = " _ abstract assert boolean break byte case catch char class const continue default do double else enum extends false" +
	" final finally float for goto if implements import instanceof int interface long native new null package private protected" +
	" public return short static strictfp super switch synchronized this throw throws transient true try void volatile while "

// IsIdentifier reports whether a word is one in Java.
func IsIdentifier(word string) bool {
	for i, r := range word {
		if !isIdentifierStart(r) && (i == 0 || !unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Cf)) {
			return false
		}
	}
	return word != "" && !strings.Contains(keywords, " "+word+" ")
}

func isIdentifierStart(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc)
}

func isQualifiedName(name string) bool {
	for word := range strings.SplitSeq(name, ".") {
		if !IsIdentifier(word) {
			return false
		}
	}
	return true
}

// patch applies --patch-module, and returns the places of the patches.
func (f moduleFinder) patch(patches []config.Patch) (places []*Place) {
	for _, patch := range patches {
		m := f.all.observable[patch.Module]
		for _, path := range patch.Path {
			place := f.open(path, trace.AppLoader)
			place.readManifest(f.JDK.Release)
			place.Module = m
			places = append(places, place)
			if m == nil {
				place.Dead = "patches the module " + patch.Module + ", which does not exist"
				continue
			}
			added, _ := packagesOf(place, true) // The JDK does not look for a class without a package in a patch.
			m.Packages = slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.Packages, added))))
		}
	}
	return places
}
