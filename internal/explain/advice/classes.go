package advice

import (
	"path/filepath"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/explain/spelling"
)

// This file lists the classes of places, to find a class that is not where it was looked for.

// mostFiles is how many files of one place are listed, since the class path may be a home folder.
const mostFiles = 200_000

// classes are the class files of one place.
type classes struct {
	names        []string
	spellings    spelling.Dictionary // Of names. Nil until needed.
	bySimpleName map[string][]string // The files.
	packages     map[string]bool
	byLibrary    map[string]int       // How many there are for each result of [LibraryOf]. Nil until needed.
	metadata     []string             // The files that may be meant as service files.
	subtypes     map[string][]subtype // By direct supertype. Nil until needed.
	major        int                  // The version of a sample of them. Zero until needed.
	count        int                  // Of those that a loader can find, or -1 if the place is too large to list.
}

func (a *Adviser) classesOf(place *search.Place) *classes {
	if place.Dead != "" {
		return &classes{}
	}
	if known := a.classes[place.Real]; known != nil {
		return known
	}
	all := &classes{bySimpleName: map[string][]string{}, packages: map[string]bool{}}
	files := 0
	for file := range place.Files() {
		files++
		if files > mostFiles {
			all.count = -1
			break
		}
		if _, ok := search.ClassOf(file); ok {
			all.count++
		}
		if name, ok := strings.CutSuffix(file, ".class"); ok {
			simple := filepath.Base(name)
			all.names = append(all.names, classfile.BinaryName(name))
			all.bySimpleName[simple] = append(all.bySimpleName[simple], file)
			all.packages[classfile.PackageOf(file)] = true
		} else if folder := strings.ToLower(file); strings.Contains(folder, "meta-inf") || strings.Contains(folder, "services/") {
			all.metadata = append(all.metadata, file)
		}
	}
	if a.classes == nil {
		a.classes = map[string]*classes{}
	}
	a.classes[place.Real] = all
	return all
}

// classVersion returns the major version of a place's first class, which stands for them all, or 0.
func (a *Adviser) classVersion(place *search.Place) int {
	all := a.classesOf(place)
	if all.major != 0 || all.count <= 0 {
		return all.major
	}
	for file := range place.Files() {
		if _, ok := search.ClassOf(file); !ok {
			continue
		}
		c, _ := a.Path.CopyIn(place, file)
		if parsed := parse(c); parsed != nil {
			all.major = int(parsed.Major)
		}
		break
	}
	return all.major
}

// ClassCount returns how many classes a place has, or -1 if it is too large to list.
func (a *Adviser) ClassCount(place *search.Place) int { return a.classesOf(place).count }

// nearName returns the class of a path that a name is a misspelling of, and its place, or nil.
func (a *Adviser) nearName(path *search.Path, class string) (name string, where *search.Place) {
	most := spelling.AllowedEdits(class)
	for _, place := range path.Places {
		all := a.classesOf(place)
		if all.spellings == nil {
			all.spellings = spelling.New(all.names)
		}
		if near, edits := all.spellings.Nearest(class, most); near != "" {
			name, where = near, place
			most = edits - 1
		}
	}
	return name, where
}

// A classFile is a file of some place.
type classFile struct {
	place *search.Place
	name  string
}

// namesakes returns the files of a path, outside the JDK, that have the simple name of a class.
// Brief advice gets only those that have its whole name, below some folder.
func (a *Adviser) namesakes(path *search.Path, class string) (files []classFile) {
	if a.Brief {
		return a.nestedIn(path).find(class)
	}
	for _, place := range path.Places {
		if !place.InJDK {
			for _, name := range a.classesOf(place).bySimpleName[simpleName(class)] {
				files = append(files, classFile{place, name})
			}
		}
	}
	return files
}

// A suffixIndex finds the class files of a path by the end of their names: "classes/a/B.class" under
// "a/B.class" and "B.class". Files are entered only when their simple name is first asked for.
type suffixIndex struct {
	pending  map[string][]classFile // By simple name.
	bySuffix map[string][]classFile
}

func (a *Adviser) nestedIn(path *search.Path) *suffixIndex {
	if known := a.suffixes[path]; known != nil {
		return known
	}
	x := &suffixIndex{pending: map[string][]classFile{}, bySuffix: map[string][]classFile{}}
	for _, place := range path.Places {
		if place.InJDK {
			continue
		}
		for simple, names := range a.classesOf(place).bySimpleName {
			for _, name := range names {
				x.pending[simple] = append(x.pending[simple], classFile{place, name})
			}
		}
	}
	if a.suffixes == nil {
		a.suffixes = map[*search.Path]*suffixIndex{}
	}
	a.suffixes[path] = x
	return x
}

func (x *suffixIndex) find(class string) []classFile {
	simple := simpleName(class)
	for _, file := range x.pending[simple] {
		for i := range len(file.name) {
			if file.name[i] == '/' {
				suffix := file.name[i+1:]
				x.bySuffix[suffix] = append(x.bySuffix[suffix], file)
			}
		}
	}
	delete(x.pending, simple)
	return x.bySuffix[search.ClassFile(class)]
}
