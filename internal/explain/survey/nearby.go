package survey

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
)

// Limits on looking around, since the class path may be a home folder.
const (
	mostFolders = 200  // Looked into for JARs.
	mostJars    = 2000 // Opened there.
)

// Holding returns the places near the path, and not on it, that have a file, the likeliest first.
func (s *Survey) Holding(file string) (places []*search.Place) {
	if file == "" {
		return nil
	}
	if s.nearby == nil {
		s.nearby = search.NewIndex(s.LookAround())
	}
	for _, place := range s.nearby.Candidates(file) {
		if place.Has(file) && !s.IsMisplaced(place, file) {
			places = append(places, place)
		}
	}
	if class, ok := search.ClassOf(file); ok && len(places) > 1 {
		library := LibraryOf(class)
		slices.SortStableFunc(places, func(x, y *search.Place) int { return cmp.Compare(s.devotion(y, library), s.devotion(x, library)) })
	}
	return places
}

// devotion returns the share of a JAR's classes that belong to a library, which is small for a tool that bundles it.
// From a half on, and for a folder, all count the same, so that the nearest wins.
func (s *Survey) devotion(place *search.Place, library string) float64 {
	const enough = 0.5
	if place.IsFolder() {
		return enough
	}
	all := s.ClassesOf(place)
	if all.byLibrary == nil {
		all.byLibrary = map[string]int{}
		for _, name := range all.Names {
			all.byLibrary[LibraryOf(name)]++
		}
	}
	return min(enough, float64(all.byLibrary[library])/float64(max(len(all.Names), 1)))
}

// LibraryOf returns the part of a class's package that usually names its library, as org.apache.tools
// and javax.mail do. For a class without a package, that is the class.
func LibraryOf(class string) string {
	parts := strings.Split(cmp.Or(classfile.PackageOfBinary(class), class), ".")
	keep := 2
	if len(parts[0]) <= 3 { // A domain, as in org or de.
		keep = 3
	}
	return strings.Join(parts[:min(keep, len(parts))], ".")
}

// Overridden returns the places that have a file and that -jar has taken off the path.
func (s *Survey) Overridden(file string) (places []*search.Place) {
	if s.ignored == nil {
		var all []*search.Place
		for _, name := range s.path.Ignored {
			place := s.path.Open(name)
			place.Name = name
			all = append(all, place)
		}
		s.ignored = search.NewIndex(all)
	}
	for _, place := range s.ignored.Candidates(file) {
		if place.Has(file) {
			places = append(places, place)
		}
	}
	return places
}

// IsMisplaced reports whether a class file holds another class than its name says.
func (s *Survey) IsMisplaced(place *search.Place, file string) bool {
	if place == nil {
		return false
	}
	c, _ := s.path.CopyIn(place, file)
	parsed := c.Parse()
	return parsed != nil && classfile.ToUTF8(parsed.Name)+".class" != file
}

// LookAround opens the JARs and folders that are beside or just below the path's entries and the
// current folder, nearest first.
func (s *Survey) LookAround() []*search.Place {
	type folder struct {
		path  string
		depth int // How much further down to go.
	}
	var queue []folder
	onPath := map[string]bool{}
	for _, place := range s.path.Places {
		if place.Dead == "" {
			onPath[place.Real] = true
		}
		if !place.InJDK {
			queue = append(queue, folder{place.Real, 1}, folder{filepath.Dir(place.Real), 1})
		}
	}
	here, _ := filepath.Abs(".")
	queue = append(queue, folder{here, 2})
	if !s.path.JDK.Modular() {
		queue = append(queue, folder{filepath.Join(s.path.JDK.JavaHome, "../lib"), 0}) // For tools.jar.
	}
	var places []*search.Place
	visited := map[string]int{} // The depth that each folder was searched to.
	folders := 0
	add := func(path string) {
		if place := s.path.Open(path); place.Dead == "" && !onPath[place.Real] {
			onPath[place.Real] = true
			places = append(places, place)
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
