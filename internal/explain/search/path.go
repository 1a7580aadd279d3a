// Package search knows every place where the built-in loaders look, in the order that they look.
//
// The VM stops at the first copy of a class, and leaves most of the search to the JDK's Java code.
// This package repeats that search without running any, and goes on to the copies that lose.
package search

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
	"gojava/internal/config"
	"gojava/internal/jdk"
	"gojava/internal/trace"
)

// A Path is the places of a loader and of its ancestors, in search order. Several goroutines may
// call CopyIn; its other methods are for one at a time.
type Path struct {
	JDK     jdk.JDK
	Places  []*Place
	Modules *Modules // Nil on JDK 8.
	// Application is the WAR or launched JAR whose places are among Places, if any. See [Path.Launch].
	Application *Application
	// Jar is what -jar names, and Ignored the class path that this has overridden, if any.
	Jar     string
	Ignored []string
	Main    string   // The main class as it was written, if the command line names one.
	Args    []string // For the program.

	folder string                     // The current one, without links.
	opened map[string]classpath.Entry // By real path, as a thousand loaders may share a JAR.
	// inflated counts the bytes of the nested archives that are held in memory.
	inflated *uint64

	parent  *Path            // Of a program's own loader. Its places come first in Places.
	tiers   map[string]*Path // The paths of the built-in loaders, as far as they were asked for.
	indexed *pathIndex       // Nil until needed.

	listsFolders bool
}

// New opens the places that a configuration names. If it fails, the path is usable but empty.
func New(cfg *config.Config) (*Path, error) {
	p := &Path{JDK: cfg.JDK, folder: RealPath("."), opened: map[string]classpath.Entry{}, inflated: new(uint64), tiers: map[string]*Path{}}
	var early, modulePath []*Place
	if cfg.JDK.Modular() {
		var err error
		if early, modulePath, err = p.openModules(cfg); err != nil {
			return p, err
		}
		early = append(early, p.imagePlace())
	}
	p.addBoot(cfg, early)
	p.addExtensions(cfg)
	p.Places = append(p.Places, modulePath...)
	p.addClassPath(cfg)
	p.Args = cfg.Args
	switch cfg.Mode {
	case config.ModeJar:
		p.Jar = cfg.Main
	case config.ModeClass:
		p.Main = cfg.Main
	}
	if cfg.IgnoredClassPath != "" {
		p.Ignored = strings.Split(cfg.IgnoredClassPath, ":")
	}
	return p, nil
}

// addBoot adds the boot path, and within it the JDK's modules with what patches or replaces them.
func (p *Path) addBoot(cfg *config.Config, modules []*Place) {
	add := func(paths []string, standard bool) {
		for _, path := range paths {
			if place := p.open(path, trace.BootstrapLoader); place.Dead == "" || !standard {
				p.Places = append(p.Places, place)
			}
		}
	}
	add(cfg.BootPrepend, false)
	p.Places = append(p.Places, modules...)
	add(cfg.BootPath, false)
	if cfg.BootPath == nil {
		add(cfg.JDK.BootPath(), true)
	}
	add(cfg.BootAppend, false)
}

// Tiers returns the names of the built-in loaders, each the parent of the next.
func (p *Path) Tiers() []string {
	if p.Modules != nil {
		return []string{trace.BootstrapLoader, trace.PlatformLoader, trace.AppLoader}
	}
	return []string{trace.BootstrapLoader, trace.ExtensionLoader, trace.AppLoader}
}

// TierOf returns the built-in loader that stands for the loader of a place: itself, or else the last.
func (p *Path) TierOf(loader string) string {
	if loader == trace.BootstrapLoader || loader == trace.PlatformLoader || loader == trace.ExtensionLoader {
		return loader
	}
	return trace.AppLoader
}

func (p *Path) addExtensions(cfg *config.Config) {
	tier := urlPath{Path: p, loader: p.Tiers()[1], seen: map[string]bool{}}
	folders := cfg.ExtDirs
	if folders == nil {
		folders = cfg.JDK.ExtDirs()
	}
	for _, folder := range folders {
		names, err := unsortedNames(folder)
		if err != nil && cfg.ExtDirs != nil {
			p.Places = append(p.Places, &Place{Name: folder, Loader: tier.loader, Dead: whyDead(folder, err), Real: RealPath(folder)})
		}
		if p.Modules != nil {
			slices.Sort(names) // As the VM gives them to the platform loader.
		}
		for _, name := range names {
			// Every file of the folder is tried as a JAR, so one that is none is no mistake.
			place := p.open(filepath.Join(folder, name), tier.loader)
			if place.Dead == "" || strings.HasSuffix(name, ".jar") {
				tier.add(place)
			}
		}
	}
}

func (p *Path) addClassPath(cfg *config.Config) {
	tier := urlPath{Path: p, loader: trace.AppLoader, seen: map[string]bool{}}
	classPath, _ := cfg.Properties.Get("java.class.path")
	if classPath == "" && cfg.Mode == config.ModeModule {
		return
	}
	for element := range strings.SplitSeq(classPath, ":") {
		if element == "" {
			element = "."
		}
		tier.add(p.open(element, tier.loader))
	}
}

// unsortedNames lists a folder in the file system's order, as File.list does.
func unsortedNames(path string) ([]string, error) {
	folder, err := os.Open(path + "/.")
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	return folder.Readdirnames(-1)
}

// A urlPath adds places as a URLClassPath does: each once, and after a JAR those of its manifest.
type urlPath struct {
	*Path
	loader string
	seen   map[string]bool

	ignoresClassPath bool
}

func (u urlPath) add(place *Place) {
	if u.seen[place.Real] {
		return
	}
	u.seen[place.Real] = true
	references := place.readManifest(u.JDK.Release)
	u.Places = append(u.Places, place)
	if u.ignoresClassPath {
		return
	}
	for _, reference := range references {
		// The JDK does not resolve links in these, so their own references start from where they are named.
		named := u.open(reference.Path, u.loader)
		named.Name, named.Via, named.base = u.shorten(reference.Path), place, reference.Path
		if named.Dead != "" && strings.Contains(reference.Path, "*") {
			named.Dead = "does not exist (a manifest has no wildcards)"
		}
		named.requireFolder(reference.Dir)
		if named.Dead == "" || !u.seen[named.Real] {
			u.add(named)
		}
	}
}

// Through returns the places that a loader sees, if it asks its parent first. Of the program's own
// loaders only URLClassLoaders have places that can be known; the others are returned by name.
func (p *Path) Through(l *trace.Loader) (path *Path, opaque []string) {
	if l == nil {
		return p, nil
	}
	if slices.Contains(p.Tiers(), l.Name) {
		return p.tier(l.Name), nil
	}
	inherited, opaque := p.Through(l.Parent)
	extended := *inherited
	extended.parent = inherited
	extended.indexed = nil
	extended.Places = slices.Clip(extended.Places)
	tier := urlPath{Path: &extended, loader: l.Name, seen: map[string]bool{}, ignoresClassPath: l.IgnoresClassPath}
	known := len(l.URLs) > 0
	for _, url := range l.URLs {
		place := p.OpenLocation(url)
		if place == nil {
			known = false
			continue
		}
		place.Loader = l.Name
		if strings.HasPrefix(url, "file:") && place.Outer == nil {
			place.requireFolder(strings.HasSuffix(url, "/"))
		}
		tier.add(place)
	}
	if !known {
		opaque = append(opaque, l.Name)
	}
	return &extended, opaque
}

// tier returns the places that a built-in loader sees.
func (p *Path) tier(loader string) *Path {
	if loader == trace.AppLoader {
		return p
	}
	if p.tiers[loader] == nil {
		tiers := p.Tiers()
		visible := *p
		visible.indexed = nil
		visible.Places = slices.DeleteFunc(slices.Clone(p.Places), func(place *Place) bool {
			return slices.Index(tiers, p.TierOf(place.Loader)) > slices.Index(tiers, loader)
		})
		p.tiers[loader] = &visible
	}
	return p.tiers[loader]
}

// A Copy is one file of some name.
type Copy struct {
	Place  *Place
	Source string // The place's name or, in the JDK's image, the module's.
	Loader string
	File   string // Its name there, which in a multi-release JAR may have a prefix.
	Data   []byte
	Err    error // Why it cannot be read.
	// HiddenBy is the module that owns the package of a class, if that is not where the copy is.
	// No loader ever looks for such a copy.
	HiddenBy string
	// Unresolved is the module that has the copy, if that is not in the boot layer. See [Path.LeftOut].
	Unresolved *Module
}

// Parse reads a class file of any version, and returns nil for a damaged one.
func (c Copy) Parse() *classfile.File {
	file, _ := classfile.Parse(c.Data, classfile.Options{Release: math.MaxUint16, Preview: true})
	return file
}

// Copies returns every copy of a file such as "a/B.class", in search order.
func (p *Path) Copies(file string) []Copy {
	var copies []Copy
	for _, place := range p.Candidates(file) {
		if c, ok := p.CopyIn(place, file); ok {
			copies = append(copies, c)
		}
	}
	return copies
}

// Count returns how many places have a file, without reading it.
func (p *Path) Count(file string) (n int) {
	for _, place := range p.Candidates(file) {
		if place.Has(file) {
			n++
		}
	}
	return n
}

// CopyIn returns a place's copy of a file, if it has one.
func (p *Path) CopyIn(place *Place, file string) (Copy, bool) {
	c, ok := place.read(file)
	if ok && p.afterModules(place) && strings.HasSuffix(file, ".class") {
		if owner := p.Modules.Owner(file); owner != nil && owner != place.Module {
			c.HiddenBy = owner.Name
		}
	}
	return c, ok
}

// afterModules reports whether a place is searched after the JDK's image.
func (p *Path) afterModules(place *Place) bool {
	if p.Modules == nil {
		return false
	}
	for _, earlier := range p.Places {
		if earlier == place || earlier.modules != nil {
			return earlier != place
		}
	}
	return false
}

// Winner returns the index of the copy that is used, or -1.
func Winner(copies []Copy) int {
	return slices.IndexFunc(copies, func(c Copy) bool { return c.HiddenBy == "" && c.Unresolved == nil })
}

// Used returns the index of the copy that a loader defined a class from, or -1.
func Used(copies []Copy, loader string, from *Place) int {
	return slices.IndexFunc(copies, func(c Copy) bool { return from != nil && c.Place.Real == from.Real && c.Loader == loader })
}

// ClassFile returns the name of the file for a binary name.
func ClassFile(class string) string { return strings.ReplaceAll(class, ".", "/") + ".class" }

// ClassOf returns the binary name that a file has on a class path, if it can be a class's.
func ClassOf(file string) (string, bool) {
	return strings.ReplaceAll(strings.TrimSuffix(file, ".class"), "/", "."), IsClassFile(file)
}

// IsClassFile reports whether a file can be a class's on a class path.
func IsClassFile(file string) bool {
	name, ok := strings.CutSuffix(file, ".class")
	return ok && !strings.Contains(name, ".") && !strings.HasPrefix(name, "META-INF/") && filepath.Base(name) != "module-info"
}

// Manifest returns the manifest of the JAR that -jar names.
func Manifest(cfg *config.Config) classpath.Manifest {
	if cfg.Mode != config.ModeJar {
		return classpath.Manifest{}
	}
	manifest, _ := classpath.PeekManifest(cfg.Main) // The launcher has checked it.
	return manifest
}
