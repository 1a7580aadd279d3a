package advice

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
)

// Limits on looking around, since the class path may be a home folder.
const (
	mostFiles   = 200_000 // Listed in one place.
	mostFolders = 200     // Looked into for JARs.
	mostJars    = 2000    // Opened there.
)

// classes are the class files of one place.
type classes struct {
	names        []string
	bySimpleName map[string][]string // The files.
	packages     map[string]bool
	count        int // Of those that a loader can find, or -1 if the place is too large to list.
}

func (a *Adviser) classesOf(place *search.Place) classes {
	if known, ok := a.namesake[place.Real]; ok {
		return known
	}
	all, files := classes{bySimpleName: map[string][]string{}, packages: map[string]bool{}}, 0
	for file := range place.Files() {
		if files++; files > mostFiles {
			all.count = -1
			break
		}
		if _, ok := search.ClassOf(file); ok {
			all.count++
		}
		if name, ok := strings.CutSuffix(file, ".class"); ok {
			simple := filepath.Base(name)
			all.names = append(all.names, strings.ReplaceAll(name, "/", "."))
			all.bySimpleName[simple] = append(all.bySimpleName[simple], file)
			all.packages[classfile.PackageOf(file)] = true
		}
	}
	if a.namesake == nil {
		a.namesake = map[string]classes{}
	}
	if place.Dead == "" {
		a.namesake[place.Real] = all
	}
	return all
}

// ClassCount returns how many classes a place has, or -1 if it is too large to list.
func (a *Adviser) ClassCount(place *search.Place) int { return a.classesOf(place).count }

// holding returns the places near the path, and not on it, that have a file.
func (a *Adviser) holding(file string) (places []*search.Place) {
	if a.beside == nil {
		a.beside = a.lookAround()
	}
	for _, place := range a.beside {
		if file != "" && place.Has(file) && !a.isMisplaced(place, file) {
			places = append(places, place)
		}
	}
	return places
}

// jarIn returns a JAR in a folder that has a file and is not on the path, or nil.
func (a *Adviser) jarIn(folder, file string) *search.Place {
	for _, place := range a.holding(file) {
		if !place.IsFolder() && search.RealPath(filepath.Dir(place.Name)) == folder {
			return place
		}
	}
	return nil
}

// isMisplaced reports whether a class file holds another class than its name says.
func (a *Adviser) isMisplaced(place *search.Place, file string) bool {
	if place == nil {
		return false
	}
	c, _ := a.Path.CopyIn(place, file)
	parsed := parse(c)
	return parsed != nil && classfile.ToUTF8(parsed.Name)+".class" != file
}

// lookAround opens the JARs and folders that are beside or just below the path's entries and the
// current folder, nearest first.
func (a *Adviser) lookAround() []*search.Place {
	type folder struct {
		path  string
		depth int // How much further down to go.
	}
	var queue []folder
	onPath := map[string]bool{}
	for _, place := range a.Path.Places {
		if onPath[place.Real] = onPath[place.Real] || place.Dead == ""; !place.InJDK {
			queue = append(queue, folder{place.Real, 1}, folder{filepath.Dir(place.Real), 1})
		}
	}
	here, _ := filepath.Abs(".")
	queue = append(queue, folder{here, 2})
	if !a.Path.JDK.Modular() {
		queue = append(queue, folder{filepath.Join(a.Path.JDK.JavaHome, "../lib"), 0}) // For tools.jar.
	}
	places, visited, folders := []*search.Place{}, map[string]int{}, 0
	add := func(path string) {
		if place := a.Path.Open(path); place.Dead == "" && !onPath[place.Real] {
			onPath[place.Real], places = true, append(places, place)
		}
	}
	for i := 0; i < len(queue) && folders < mostFolders; i++ {
		f := queue[i]
		if depth, ok := visited[f.path]; ok && depth >= f.depth {
			continue
		}
		visited[f.path] = f.depth
		children, err := os.ReadDir(f.path)
		if err != nil {
			continue
		}
		folders++
		add(f.path)
		for _, child := range children {
			switch path := filepath.Join(f.path, child.Name()); {
			case child.IsDir() && f.depth > 0 && !strings.HasPrefix(child.Name(), "."):
				queue = append(queue, folder{path, f.depth - 1})
			case strings.EqualFold(filepath.Ext(path), ".jar") && len(places) < mostJars:
				add(path)
			}
		}
	}
	return places
}

// likeliest returns the file that a missing entry is a misspelling or another version of, or "".
func (a *Adviser) likeliest(place *search.Place) string {
	folder, name := filepath.Split(place.Name)
	siblings, _ := os.ReadDir(folder + ".")
	unversioned := func(name string) string {
		return strings.Map(func(r rune) rune {
			if r == '.' || '0' <= r && r <= '9' {
				return -1
			}
			return r
		}, name)
	}
	nearest, version := nearness{wanted: name}, ""
	for _, sibling := range siblings {
		switch other := sibling.Name(); {
		case other == name:
			return ""
		case slices.ContainsFunc(a.Path.Places, func(p *search.Place) bool { return p.Name == folder+other }):
		case !nearest.consider(other) && unversioned(other) == unversioned(name):
			version = other
		}
	}
	for _, meant := range [...]string{nearest.best, version} {
		if meant != "" {
			return folder + meant
		}
	}
	return ""
}

// A nearness finds the name that is fewest slips away from the one wanted, if any is close.
type nearness struct {
	wanted, best string
	slips        int
}

// consider reports whether a name is the best so far.
func (n *nearness) consider(name string) bool {
	allowed := 1
	if len(n.wanted) >= 8 {
		allowed = 2
	}
	if n.best != "" {
		allowed = n.slips - 1
	}
	if name == n.wanted || max(len(name)-len(n.wanted), len(n.wanted)-len(name)) > allowed {
		return false
	}
	for slips := 0; slips <= allowed; slips++ {
		if within(strings.ToLower(name), strings.ToLower(n.wanted), slips) {
			n.best, n.slips = name, slips
			return true
		}
	}
	return false
}

// within reports whether so many insertions, deletions, changes or swaps turn a into b.
func within(a, b string, slips int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case a == "" || b == "":
		return len(a)+len(b) <= slips
	case slips == 0:
		return false
	case len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && within(a[2:], b[2:], slips-1):
		return true
	}
	return within(a[1:], b[1:], slips-1) || within(a[1:], b, slips-1) || within(a, b[1:], slips-1)
}
