package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"gojava/internal/explain/search"
)

// A catalog says where the classes of a path are. It outlasts the worlds that load them.
type catalog struct {
	path    *search.Path
	names   []string                   // Of the classes outside the JDK, with slashes, each once.
	holders map[string][]*search.Place // The places outside the JDK that have each of them.
	library []*search.Place
	order   map[*search.Place]int
	own     map[string]bool // The sources outside the JDK.
	graph   *graph          // Nil until every class is read.
	circles sync.Map        // From a class that is its own supertype to the first name of its circle.

	overinflated uint64 // The sum of [overinflatedSize] over the class files.
}

func newCatalog(path *search.Path) *catalog {
	c := &catalog{path: path, holders: map[string][]*search.Place{}}
	c.sortPlaces()
	for _, place := range path.Places {
		for _, name := range classesIn(place) {
			c.overinflated += overinflatedSize(place, name+".class")
			c.holders[name] = append(c.holders[name], place)
			if len(c.holders[name]) == 1 {
				c.names = append(c.names, name)
			}
		}
	}
	return c
}

func (c *catalog) sortPlaces() {
	c.order, c.own = map[*search.Place]int{}, map[string]bool{}
	for i, place := range c.path.Places {
		c.order[place] = i
		if place.InJDK || place.Provided {
			c.library = append(c.library, place)
		} else {
			c.own[place.Name] = true
		}
	}
}

// classesIn returns the names of the classes of a place outside the JDK. The place may be nil.
func classesIn(place *search.Place) (names []string) {
	if place == nil || place.InJDK || place.Provided {
		return nil
	}
	for file := range place.Files() {
		if _, ok := search.ClassOf(file); ok {
			names = append(names, strings.TrimSuffix(file, ".class"))
		}
	}
	return names
}

// changed returns the catalog of a changed path, and the classes that another copy or none wins for.
func (c *catalog) changed(change search.Change) (after *catalog, affected []string) {
	after = &catalog{path: c.path.Changed(change), names: c.names, holders: maps.Clone(c.holders), overinflated: c.overinflated}
	after.sortPlaces()
	touched := slices.Concat(classesIn(change.Remove), classesIn(change.Insert))
	for _, name := range touched {
		after.holders[name] = slices.DeleteFunc(slices.Clone(c.holders[name]), func(p *search.Place) bool { return p == change.Remove || p == change.Insert })
	}
	for _, place := range after.path.Places {
		if _, known := c.order[place]; known {
			continue
		}
		for _, name := range classesIn(place) {
			after.overinflated += overinflatedSize(place, name+".class")
			after.holders[name] = after.inOrder(append(after.holders[name], place))
		}
	}
	slices.Sort(touched)
	return after, slices.DeleteFunc(slices.Compact(touched), func(name string) bool { return after.sourceOf(name) == c.sourceOf(name) })
}

func (c *catalog) inOrder(places []*search.Place) []*search.Place {
	slices.SortFunc(places, func(a, b *search.Place) int { return cmp.Compare(c.order[a], c.order[b]) })
	return places
}

// placesOf returns the places that have a class, in search order. The name is in UTF-8, with slashes.
func (c *catalog) placesOf(name string) []*search.Place {
	places := slices.Clip(c.holders[name])
	for _, place := range c.library {
		if place.Has(name + ".class") {
			places = append(places, place)
		}
	}
	if len(places) > len(c.holders[name]) {
		c.inOrder(places)
	}
	return places
}

// sourceOf returns the first place outside the JDK that has a class, or "". The name is as for placesOf.
func (c *catalog) sourceOf(name string) string {
	if places := c.holders[name]; len(places) > 0 {
		return places[0].Name
	}
	return ""
}

// slashed turns a binary name into the catalog's.
func slashed(binary string) string { return strings.ReplaceAll(binary, ".", "/") }
