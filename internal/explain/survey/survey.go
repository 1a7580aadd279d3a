// Package survey looks through the files on and near a path, for what a loader was meant to find: a class
// in another folder or under a near name, a JAR that is not on the path, or the entry that a dead one stands for.
//
// The path may be a home folder and have thousands of faults, so each search has a limit, and each listing is made once.
package survey

import (
	"strings"

	"gojava/internal/explain/search"
)

// A Survey keeps what it has listed. It is for one goroutine at a time.
type Survey struct {
	path     *search.Path
	classes  map[string]*Classes // By the real path of a place.
	majors   map[string]int      // Likewise. See ClassVersion.
	suffixes map[*search.Path]*suffixIndex

	// These are nil until needed.
	nearby     *search.Index       // The places near the path and not on it.
	ignored    *search.Index       // The places that -jar overrides.
	listings   map[string]*listing // By folder.
	entryNames map[string]bool     // Of the places on the path.
}

// New returns one that has read nothing.
func New(path *search.Path) *Survey {
	return &Survey{path: path, classes: map[string]*Classes{}, majors: map[string]int{}, suffixes: map[*search.Path]*suffixIndex{}}
}

// SimpleName returns a binary name without its package.
func SimpleName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }
