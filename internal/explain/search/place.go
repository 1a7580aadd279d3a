package search

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"gojava/internal/classpath"
	"gojava/internal/jdk"
)

// A Place is a folder or JAR on a path, or the JDK's module image.
type Place struct {
	Name   string // As the user wrote it.
	Real   string // Absolute, and without links.
	Loader string
	Module *Module // That it is or patches, if any.
	Via    *Place  // The JAR whose manifest names it.
	Outer  *Place  // The archive or unpacked application that it is part of, if any.
	Member string  // Its name there, such as WEB-INF/lib/x.jar.
	InJDK  bool
	// Provided is set if it is part of the container that runs a web application.
	Provided bool
	// Dead says why searches skip the place, such as "does not exist". It is empty if they do not.
	Dead string

	entry    classpath.Entry
	modules  *Modules
	admits   func(file string) bool // Which of the entry's files count. Nil for all.
	base     string                 // What its manifest's references are relative to.
	release  jdk.Release            // For a multi-release JAR.
	versions []jdk.Release          // The releases that a JAR has files for. Nil until needed.
	sealed   map[string]string      // The manifest's Sealed attributes, by section; the main one is "". Nil until needed.

	artifacts    []Coordinates // Nil until needed.
	dependencies []Dependency  // Nil until needed.
	signatures   []Signature   // Nil until needed.
}

// Open returns a place that is on no path. It takes the name of a nested one, too.
func (p *Path) Open(path string) *Place {
	return p.openLocation(locationOf(strings.Split(path, separator)))
}

func (p *Path) open(path, loader string) *Place {
	place := &Place{Name: path, Real: RealPath(path), Loader: loader}
	absolute, _ := filepath.Abs(path)
	place.base = place.Real
	place.InJDK = within(p.JDK.JavaHome, place.Real) || within(p.JDK.JavaHome, absolute) || within(p.JDK.Library(), place.Real)
	place.entry = p.opened[place.Real]
	if place.entry != nil {
		return place
	}
	var err error
	if place.entry, err = classpath.Open(path); err != nil {
		place.Dead = whyDead(path, err)
	} else {
		p.opened[place.Real] = place.entry
	}
	return place
}

func whyDead(path string, err error) string {
	folder, isWildcard := strings.CutSuffix(path, "*")
	var denied *fs.PathError
	switch {
	case !errors.Is(err, fs.ErrNotExist) && errors.As(err, &denied):
		return "cannot be opened: " + denied.Err.Error()
	case !errors.Is(err, fs.ErrNotExist):
		return "is not a usable JAR: " + strings.TrimPrefix(err.Error(), path+": ")
	case isWildcard && filepath.Base(path) == "*":
		if _, err := os.Stat(folder + "."); err == nil {
			return "matches no JAR"
		}
		return "is in a folder that does not exist"
	case strings.Contains(path, "*"):
		return "does not exist (the only wildcard is a lone *, as in lib/*)"
	case strings.Contains(path, ";"):
		return "does not exist (entries are separated by colons, not semicolons)"
	case strings.HasPrefix(path, "~"):
		return "does not exist (the shell has not expanded the ~)"
	}
	if _, err := os.Lstat(path); err == nil {
		return "is a link to nothing"
	}
	return "does not exist"
}

// requireFolder applies URLClassLoader's rule that a URL is a folder's if, and only if, it ends in a slash.
func (p *Place) requireFolder(folder bool) {
	switch {
	case p.Dead != "" || p.IsFolder() == folder:
	case folder:
		p.Dead = "is a file, but is named with a slash at the end"
	default:
		p.Dead = "is a folder, but is named without a slash at the end"
	}
}

// IsFolder reports whether the place is one.
func (p *Place) IsFolder() bool {
	_, ok := p.entry.(classpath.Dir)
	return ok
}

// IsJar reports whether the place is a whole archive, and not a folder, also within one.
func (p *Place) IsJar() bool {
	_, ok := p.entry.(*classpath.Jar)
	return ok
}

// readManifest notes whether a JAR is multi-release, and returns its Class-Path.
func (p *Place) readManifest(release jdk.Release) []classpath.Reference {
	jar, ok := p.entry.(*classpath.Jar)
	if !ok || p.Dead != "" {
		return nil
	}
	manifest, _ := jar.Manifest() // A JAR needs none.
	if manifest.MultiRelease() {
		p.release = release
	}
	if p.IsNested() { // The launchers that read nested JARs follow no Class-Path.
		return nil
	}
	return manifest.ClassPath(p.base)
}

// Seals reports whether the place's manifest seals a package such as "a/b". It is for one goroutine at a time.
func (p *Place) Seals(pkg string) bool {
	if p.sealed == nil {
		p.readSealed()
	}
	value, ok := p.sealed[pkg+"/"]
	if !ok {
		value = p.sealed[""]
	}
	return pkg != "" && strings.EqualFold(value, "true")
}

func (p *Place) readSealed() {
	p.sealed = map[string]string{}
	jar, ok := p.entry.(*classpath.Jar)
	if !ok {
		return
	}
	data, _ := jar.Read(manifestFile) // Without one, nothing is sealed.
	for name, section := range sections(data) {
		if value := section.Get("Sealed"); value != "" {
			p.sealed[name] = value
		}
	}
}

func (p *Place) read(file string) (Copy, bool) {
	c := Copy{Place: p, Source: p.Name, Loader: p.Loader, File: file}
	switch jar, _ := p.entry.(*classpath.Jar); {
	case p.Dead != "" || p.admits != nil && !p.admits(file):
		return c, false
	case p.modules != nil:
		m := p.modules.holder(file)
		if m == nil {
			return c, false
		}
		c.Source, c.Loader = modulePrefix+m.Name, m.Loader
		c.Data, c.Err = p.modules.image.Read(m.Name, file)
	case p.release != 0:
		c.File = jar.VersionedName(file, int(p.release))
		fallthrough
	default:
		c.Data, c.Err = p.entry.Read(c.File)
	}
	return c, !errors.Is(c.Err, fs.ErrNotExist)
}

// Has reports whether the place has a file, readable or not.
func (p *Place) Has(file string) bool {
	if p.admits != nil && !p.admits(file) {
		return false
	}
	switch entry := p.entry.(type) {
	case *classpath.Jar:
		if p.release != 0 {
			file = entry.VersionedName(file, int(p.release))
		}
		return p.Dead == "" && entry.Has(file)
	case subfolder:
		return entry.jar.Has(entry.prefix + file)
	case classpath.Dir:
		info, err := os.Stat(p.Real + "/" + file)
		return p.Dead == "" && err == nil && info.Mode().IsRegular()
	}
	_, ok := p.read(file)
	return ok
}

// PackedSize returns the sizes that a JAR states for a file, inflated and packed. They are 0 for any other place or file.
func (p *Place) PackedSize(file string) (size, packed uint64) {
	jar := p.listable()
	if folder, ok := p.entry.(subfolder); ok {
		jar, file = folder.jar, folder.prefix+file
	}
	if jar == nil {
		return 0, 0
	}
	i := jar.Index(jar.VersionedName(file, int(p.release)))
	if i < 0 {
		return 0, 0
	}
	return jar.Member(i).Sizes()
}

// Files lists each name under which the place has a file.
func (p *Place) Files() iter.Seq[string] {
	return func(yield func(string) bool) {
		switch {
		case p.Dead != "":
		case p.modules != nil:
			for _, name := range p.modules.image.All() {
				if !yield(name) {
					return
				}
			}
		default:
			for name := range p.entry.Names() {
				if name, ok := p.unversioned(name); ok && (p.admits == nil || p.admits(name)) && !yield(name) {
					return
				}
			}
		}
	}
}

// String names the place, and the manifest that it comes from.
func (p *Place) String() string {
	if p.Via != nil {
		return p.Name + " (from the manifest of " + p.Via.Name + ")"
	}
	return p.Name
}

// imageName is the name of the place that is the JDK's module image.
const imageName = "the JDK's modules"

// modulePrefix opens the source of a class in the JDK's image.
const modulePrefix = "jrt:/"

// FileOf returns the path of a class's source, which may be a path already or a URL. That of a
// nested place is as in [Location.String], which [Path.Open] takes.
func FileOf(source string) (string, bool) {
	l, ok := ParseLocation(source)
	if !ok {
		return source, false
	}
	return l.String(), true
}

// Describe returns a class's source as the user would write it.
func (p *Path) Describe(source string) string {
	l, ok := ParseLocation(source)
	if !ok {
		return source
	}
	if place := p.PlaceOf(source); place != nil {
		return place.Name
	}
	l.File = p.shorten(l.File)
	return l.String()
}

// shorten makes a path relative, if it is in the current folder.
func (p *Path) shorten(path string) string {
	if relative, err := filepath.Rel(p.folder, path); err == nil && filepath.IsLocal(relative) && p.folder != "/" {
		return relative
	}
	return filepath.Clean(path)
}

func within(folder, path string) bool { return strings.HasPrefix(path, folder+"/") }

// RealPath returns a path absolute and, if it exists, without links.
func RealPath(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	return absolute
}
