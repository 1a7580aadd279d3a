package search

import (
	"fmt"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"gojava/internal/classpath"
)

// This file opens the JARs and folders that are inside an archive. Nothing is unpacked to disk.

// The limits on nested archives.
const (
	// MaxNesting is how many archives may be around a place. A library of a WAR in an EAR has two.
	MaxNesting = 2
	// MaxInflated is how many bytes the deflated archives inside others may have together. They are held in memory.
	MaxInflated = 512 << 20
)

// separator stands between an archive and its member in the name of a place.
const separator = "!/"

// A Location is a file or folder, or something inside an archive.
type Location struct {
	File    string
	Members []string // Each inside the one before, without a slash at either end.
}

// String returns a name such as shop.war!/WEB-INF/lib/x.jar.
func (l Location) String() string {
	return strings.Join(append([]string{l.File}, l.Members...), separator)
}

// ParseLocation reads a class's source or a loader's URL. It knows absolute paths, file: URLs, and these:
//
//	jar:file:/a.jar!/BOOT-INF/lib/b.jar!/       Spring Boot before 3.2
//	jar:nested:/a.jar/!BOOT-INF/lib/b.jar!/     Spring Boot since
//	jar:war:file:/a.war*/WEB-INF/lib/b.jar!/    Tomcat, which may also write ^/
func ParseLocation(source string) (Location, bool) {
	rest, separators := source, []string{separator, separator}
	for !strings.HasPrefix(rest, "/") {
		scheme, after, _ := strings.Cut(rest, ":")
		switch scheme {
		case "file", "jar":
		case "nested":
			separators = append(separators, "/!", separator)
		case "war":
			separators = append(separators, "*/", separator, "^/", separator)
		default:
			return Location{}, false
		}
		if scheme == "file" && !strings.HasPrefix(after, "/") { // A relative URL, which is from the current folder.
			after = RealPath(".") + "/" + after
		}
		rest = after
	}
	if strings.HasPrefix(source, "nested:") || strings.HasPrefix(source, "jar:nested:") {
		rest = strings.Replace(rest, "/!/", separator, 1) // The end of a folder, as in /!BOOT-INF/classes/!/.
	}
	parts := strings.Split(strings.NewReplacer(separators...).Replace(rest), separator)
	for i, part := range parts {
		if decoded, err := url.PathUnescape(part); err == nil && rest != source {
			parts[i] = decoded
		}
	}
	return locationOf(parts), true
}

// locationOf takes the pieces between the separators. A folder's name may end in "!", too.
func locationOf(parts []string) Location {
	for len(parts) > 1 && isFolder(parts[0]+"!") {
		parts = append([]string{parts[0] + separator + parts[1]}, parts[2:]...)
	}
	l := Location{File: filepath.Clean(parts[0])}
	for _, part := range parts[1:] {
		if member := strings.Trim(part, "/"); member != "" {
			l.Members = append(l.Members, member)
		}
	}
	return l
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// OpenLocation returns the place for a class's source or a loader's URL, or nil if that is none that
// [ParseLocation] knows. The place is on no path.
func (p *Path) OpenLocation(source string) *Place {
	l, ok := ParseLocation(source)
	if !ok {
		return nil
	}
	return p.openLocation(l)
}

func (p *Path) openLocation(l Location) *Place {
	place := p.open(l.File, "")
	place.Name = p.shorten(l.File)
	place.readManifest(p.JDK.Release)
	for _, member := range l.Members {
		place = p.Inside(place, member)
	}
	return place
}

// Inside returns the JAR or folder that has a name such as WEB-INF/classes within a place.
func (p *Path) Inside(outer *Place, member string) *Place {
	member = strings.Trim(member, "/")
	if member == "" {
		return outer
	}
	var place *Place
	switch entry := outer.entry.(type) {
	case classpath.Dir:
		place = p.open(filepath.Join(outer.Real, member), outer.Loader)
		place.Name = filepath.Join(outer.Name, member)
	case subfolder:
		return p.Inside(outer.Outer, entry.prefix+member)
	default:
		place = &Place{Name: outer.Name + separator + member, Real: outer.Real + separator + member, Loader: outer.Loader}
		place.entry = p.opened[place.Real]
		if place.entry == nil {
			place.entry, place.Dead = p.openMember(outer, member)
			p.opened[place.Real] = place.entry
		}
	}
	place.Outer, place.Member = outer, member
	place.readManifest(p.JDK.Release)
	return place
}

// openMember returns a JAR or folder in an archive, or why it is unusable.
func (p *Path) openMember(outer *Place, member string) (_ classpath.Entry, dead string) {
	jar, ok := outer.entry.(*classpath.Jar)
	switch {
	case !ok:
		return nil, "is in an archive that " + outer.Dead
	case strings.Count(outer.Real, separator) >= MaxNesting:
		return nil, fmt.Sprintf("%s: gojava opens nothing that is inside more than %d archives", notRead, MaxNesting)
	case !jar.Has(member):
		folder := subfolder{jar, member + "/"}
		for range folder.Names() {
			return folder, ""
		}
		if jar.Has(folder.prefix) {
			return folder, ""
		}
		return nil, "does not exist"
	}
	if size, packed := jar.Member(jar.Index(member)).Sizes(); size != packed {
		if size > MaxInflated-*p.inflated {
			return nil, fmt.Sprintf("%s: the compressed archives inside others pass gojava's limit of %d MiB together", notRead, MaxInflated>>20)
		}
		*p.inflated += size
	}
	nested, err := jar.OpenNested(member)
	if err != nil {
		return nil, whyDead(jar.String()+separator+member, err)
	}
	return nested, ""
}

// notRead opens the reason of a place that a loader could use, but that is past one of our limits.
const notRead = "was not read"

// IsPastLimit reports whether the place is dead only because of a limit on nested archives.
func (p *Place) IsPastLimit() bool { return strings.HasPrefix(p.Dead, notRead) }

// IsNested reports whether the place is inside an archive.
func (p *Place) IsNested() bool { return p.Outer != nil && (!p.Outer.IsFolder() || p.Outer.IsNested()) }

// A subfolder is the members of an archive that are under a prefix such as "WEB-INF/classes/".
type subfolder struct {
	jar    *classpath.Jar
	prefix string
}

func (s subfolder) String() string { return s.jar.String() + separator + s.prefix }

func (s subfolder) Read(name string) ([]byte, error) {
	if name == "" {
		return nil, fs.ErrNotExist
	}
	return s.jar.Read(s.prefix + name)
}

func (s subfolder) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for member := range s.jar.Names() {
			if name, ok := strings.CutPrefix(member, s.prefix); ok && !yield(name) {
				return
			}
		}
	}
}
