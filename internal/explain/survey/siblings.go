package survey

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/explain/spelling"
)

// This file guesses what a missing entry of a path was meant to be, from the other files of its folder.

// A listing is a folder's files. It is made once, as a manifest may have thousands of dead entries there.
type listing struct {
	names []string // In order.

	// These have only the files that are not on the path.
	spellings spelling.Dictionary
	versions  map[string]string // The last file for each result of [withoutVersion].

	meant map[string]string // The results of [Survey.Likeliest], by name.
}

// listingOf lists a folder that is given as a prefix: empty, or ending in a slash.
func (s *Survey) listingOf(folder string) *listing {
	if s.listings == nil {
		s.listings = map[string]*listing{}
		s.entryNames = map[string]bool{}
		for _, place := range s.path.Places {
			s.entryNames[place.Name] = true
		}
	}
	if known := s.listings[folder]; known != nil {
		return known
	}
	l := &listing{versions: map[string]string{}, meant: map[string]string{}}
	var unused []string
	files, _ := os.ReadDir(folder + ".") // A folder that cannot be listed gives no hint.
	for _, file := range files {
		name := file.Name()
		l.names = append(l.names, name)
		if !s.entryNames[folder+name] {
			unused = append(unused, name)
			l.versions[withoutVersion(name)] = name
		}
	}
	l.spellings = spelling.New(unused)
	s.listings[folder] = l
	return l
}

// withoutVersion drops digits and dots, so that lib-1.2.jar and lib-1.10.3.jar are alike.
func withoutVersion(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, name)
}

// mostCloseLooks is how many missing entries of one folder may be two edits from what was meant. Among many
// near names that search costs a hundred times what one edit does, and so many entries are no slips of typing.
const mostCloseLooks = 100

// Likeliest returns the file that a missing entry is a misspelling or another version of, or "".
func (s *Survey) Likeliest(place *search.Place) string {
	folder, name := filepath.Split(place.Name)
	l := s.listingOf(folder)
	meant, known := l.meant[name]
	if _, exists := slices.BinarySearch(l.names, name); !known && !exists {
		edits := spelling.AllowedEdits(name)
		if len(l.meant) >= mostCloseLooks {
			edits = 1
		}
		meant, _ = l.spellings.Nearest(name, edits)
		if meant == "" {
			meant = l.versions[withoutVersion(name)]
		}
		l.meant[name] = meant
	}
	if meant == "" {
		return ""
	}
	return folder + meant
}

// IsCutAtSpace reports whether a file's name begins with that of a missing entry and a space.
func (s *Survey) IsCutAtSpace(place *search.Place) bool {
	folder, name := filepath.Split(place.Real)
	names := s.listingOf(folder).names
	i, _ := slices.BinarySearch(names, name+" ")
	return i < len(names) && strings.HasPrefix(names[i], name+" ")
}
