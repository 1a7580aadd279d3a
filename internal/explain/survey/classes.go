package survey

import (
	"path/filepath"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/explain/spelling"
)

// This file lists the classes of places, to find a class that is not where it was looked for.

// MostFiles is how many files of one place are listed, since the class path may be a home folder.
const MostFiles = 200_000

// Classes are the class files of one place.
type Classes struct {
	Names        []string            // Binary ones.
	BySimpleName map[string][]string // The files.
	Packages     map[string]bool     // With slashes.
	Metadata     []string            // The files that may be meant as service files.
	Count        int                 // Of those that a loader can find, or -1 if the place is too large to list.

	spellings spelling.Dictionary // Of the names. Nil until needed.
	byLibrary map[string]int      // How many there are for each result of [LibraryOf]. Nil until needed.
}

// ClassesOf lists a place.
func (s *Survey) ClassesOf(place *search.Place) *Classes {
	if place.Dead != "" {
		return &Classes{}
	}
	if known := s.classes[place.Real]; known != nil {
		return known
	}
	all := &Classes{BySimpleName: map[string][]string{}, Packages: map[string]bool{}}
	files := 0
	for file := range place.Files() {
		files++
		if files > MostFiles {
			all.Count = -1
			break
		}
		if search.IsClassFile(file) {
			all.Count++
		}
		if name, ok := strings.CutSuffix(file, ".class"); ok {
			simple := filepath.Base(name)
			all.Names = append(all.Names, classfile.BinaryName(name))
			all.BySimpleName[simple] = append(all.BySimpleName[simple], file)
			all.Packages[classfile.PackageOf(file)] = true
		} else if folder := strings.ToLower(file); strings.Contains(folder, "meta-inf") || strings.Contains(folder, "services/") {
			all.Metadata = append(all.Metadata, file)
		}
	}
	s.classes[place.Real] = all
	return all
}

// ClassVersion returns the major version of a place's first class, which stands for them all, or 0.
func (s *Survey) ClassVersion(place *search.Place) int {
	major, known := s.majors[place.Real]
	if known || place.Dead != "" {
		return major
	}
	first, files := "", 0
	for file := range place.Files() {
		files++
		if files > MostFiles {
			first = ""
			break
		}
		if first == "" && search.IsClassFile(file) {
			first = file
		}
	}
	if first != "" {
		c, _ := s.path.CopyIn(place, first)
		if parsed := c.Parse(); parsed != nil {
			major = int(parsed.Major)
		}
	}
	s.majors[place.Real] = major
	return major
}

// NearName returns the class of a path that a name is a misspelling of, and its place, or nil.
func (s *Survey) NearName(path *search.Path, class string) (name string, where *search.Place) {
	most := spelling.AllowedEdits(class)
	for _, place := range path.Places {
		all := s.ClassesOf(place)
		if all.spellings == nil {
			all.spellings = spelling.New(all.Names)
		}
		if near, edits := all.spellings.Nearest(class, most); near != "" {
			name, where = near, place
			most = edits - 1
		}
	}
	return name, where
}

// A File is a file of some place.
type File struct {
	Place *search.Place
	Name  string
}

// Namesakes returns the files of a path, outside the JDK, that have the simple name of a class.
func (s *Survey) Namesakes(path *search.Path, class string) (files []File) {
	for _, place := range path.Places {
		if !place.InJDK {
			for _, name := range s.ClassesOf(place).BySimpleName[SimpleName(class)] {
				files = append(files, File{place, name})
			}
		}
	}
	return files
}

// Buried returns those namesakes that have the whole name of a class, below some folder. It suits many look-ups.
func (s *Survey) Buried(path *search.Path, class string) []File { return s.nestedIn(path).find(class) }

// A suffixIndex finds the class files of a path by the end of their names: "classes/a/B.class" under
// "a/B.class" and "B.class". Files are entered only when their simple name is first asked for.
type suffixIndex struct {
	files        []File
	bySimpleName search.Multimap // Positions in files.
	entered      map[string]bool // The simple names.
	bySuffix     map[string][]File
}

func (s *Survey) nestedIn(path *search.Path) *suffixIndex {
	if known := s.suffixes[path]; known != nil {
		return known
	}
	x := &suffixIndex{entered: map[string]bool{}, bySuffix: map[string][]File{}}
	for _, place := range path.Places {
		if !place.InJDK {
			x.list(place)
		}
	}
	s.suffixes[path] = x
	return x
}

func (x *suffixIndex) list(place *search.Place) {
	files := 0
	for file := range place.Files() {
		files++
		if files > MostFiles {
			break
		}
		if name, ok := strings.CutSuffix(file, ".class"); ok {
			x.bySimpleName.Add(filepath.Base(name), len(x.files))
			x.files = append(x.files, File{place, file})
		}
	}
}

func (x *suffixIndex) find(class string) []File {
	if simple := SimpleName(class); !x.entered[simple] {
		x.entered[simple] = true
		for i := range x.bySimpleName.Candidates(simple) {
			if file := x.files[i]; filepath.Base(file.Name) == simple+".class" {
				x.enter(file)
			}
		}
	}
	return x.bySuffix[search.ClassFile(class)]
}

func (x *suffixIndex) enter(file File) {
	for i := range len(file.Name) {
		if file.Name[i] == '/' {
			suffix := file.Name[i+1:]
			x.bySuffix[suffix] = append(x.bySuffix[suffix], file)
		}
	}
}
