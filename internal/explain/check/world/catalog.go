package world

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"gojava/internal/explain/search"
)

// A Catalog says where the classes of a path are. It outlasts the worlds that load them.
type Catalog struct {
	Path    *search.Path
	Names   []string                   // Of the classes outside the JDK, with slashes, each once.
	Holders map[string][]*search.Place // The places outside the JDK that have each of them.
	library []*search.Place
	order   map[*search.Place]int
	Own     map[string]bool // The sources outside the JDK.
	Graph   *Graph          // Nil until every class is read.
	Circles sync.Map        // From a class that is its own supertype to the first name of its circle.

	overinflated uint64 // The sum of [overinflatedSize] over the class files.
}

// NewCatalog lists the classes of a path.
func NewCatalog(path *search.Path) *Catalog {
	listed, count := make([][]string, len(path.Places)), 0
	for i, place := range path.Places {
		listed[i] = ClassesIn(place)
		count += len(listed[i])
	}
	c := &Catalog{Path: path, Names: make([]string, 0, count), Holders: make(map[string][]*search.Place, count)}
	c.sortPlaces()
	for i, place := range path.Places {
		alone := []*search.Place{place} // Shared by most of its classes. It is full, so appending copies it.
		for _, name := range listed[i] {
			c.overinflated += overinflatedSize(place, name+".class")
			if earlier := c.Holders[name]; earlier != nil {
				c.Holders[name] = append(earlier, place)
			} else {
				c.Holders[name] = alone
				c.Names = append(c.Names, name)
			}
		}
	}
	return c
}

func (c *Catalog) sortPlaces() {
	c.order, c.Own = map[*search.Place]int{}, map[string]bool{}
	for i, place := range c.Path.Places {
		c.order[place] = i
		if place.InJDK || place.Provided {
			c.library = append(c.library, place)
		} else {
			c.Own[place.Name] = true
		}
	}
}

// ClassesIn returns the names of the classes of a place outside the JDK. The place may be nil.
func ClassesIn(place *search.Place) (names []string) {
	if place == nil || place.InJDK || place.Provided {
		return nil
	}
	for file := range place.Files() {
		if search.IsClassFile(file) {
			names = append(names, strings.TrimSuffix(file, ".class"))
		}
	}
	return names
}

// Changed returns the catalog of a changed path, and the classes that another copy or none wins for.
func (c *Catalog) Changed(change search.Change) (after *Catalog, affected []string) {
	after = &Catalog{Path: c.Path.Changed(change), Names: c.Names, Holders: maps.Clone(c.Holders), overinflated: c.overinflated}
	after.sortPlaces()
	touched := slices.Concat(ClassesIn(change.Remove), ClassesIn(change.Insert))
	for _, name := range touched {
		after.Holders[name] = slices.DeleteFunc(slices.Clone(c.Holders[name]), func(p *search.Place) bool { return p == change.Remove || p == change.Insert })
	}
	for _, place := range after.Path.Places {
		if _, known := c.order[place]; known {
			continue
		}
		for _, name := range ClassesIn(place) {
			after.overinflated += overinflatedSize(place, name+".class")
			after.Holders[name] = after.inOrder(append(after.Holders[name], place))
		}
	}
	slices.Sort(touched)
	return after, slices.DeleteFunc(slices.Compact(touched), func(name string) bool { return after.SourceOf(name) == c.SourceOf(name) })
}

func (c *Catalog) inOrder(places []*search.Place) []*search.Place {
	slices.SortFunc(places, func(a, b *search.Place) int { return cmp.Compare(c.order[a], c.order[b]) })
	return places
}

// PlacesOf returns the places that have a class, in search order. The name is in UTF-8, with slashes.
func (c *Catalog) PlacesOf(name string) []*search.Place {
	places := slices.Clip(c.Holders[name])
	for _, place := range c.library {
		if place.Has(name + ".class") {
			places = append(places, place)
		}
	}
	if len(places) > len(c.Holders[name]) {
		c.inOrder(places)
	}
	return places
}

// SourceOf returns the first place outside the JDK that has a class, or "". The name is as for placesOf.
func (c *Catalog) SourceOf(name string) string {
	if places := c.Holders[name]; len(places) > 0 {
		return places[0].Name
	}
	return ""
}
