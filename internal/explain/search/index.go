package search

import (
	"slices"
	"strings"

	"gojava/internal/classpath"
)

// An Index narrows a list of places to those that may have a file, so that many look-ups on a long
// path do not each ask every JAR. It is for one goroutine at a time.
//
// It lists the JARs only when asking each has cost as much as listing would, so one look-up stays
// cheap. Folders may be huge, and change while a program runs, so they are listed only after [Path.ListFolders].
type Index struct {
	places       []*Place // The usable ones.
	listsFolders bool
	credit       int // How many more places may be asked before the JARs are listed.

	// These hold positions in places, in order. They are nil until the JARs are listed.
	listed   *Multimap // By file, without a prefix under META-INF/versions.
	unlisted []int
}

const fewPlaces = 16 // Asking so many costs no more than a look-up in an index.

// NewIndex returns an index of some places, which are in search order.
func NewIndex(places []*Place) *Index {
	x := &Index{}
	for _, place := range places {
		if place.Dead == "" {
			x.places = append(x.places, place)
		}
		if jar := place.listable(); jar != nil {
			x.credit += jar.Len() // To list a file costs about one look-up.
		}
	}
	return x
}

// listable returns the place's JAR, if it is a usable one outside the JDK.
func (p *Place) listable() *classpath.Jar {
	if jar, ok := p.entry.(*classpath.Jar); ok && p.Dead == "" && !p.InJDK {
		return jar
	}
	return nil
}

// Candidates returns, in search order, some places among which are all that have the file, for any
// release of Java. The caller must not change the result.
func (x *Index) Candidates(file string) []*Place {
	x.credit -= len(x.places)
	if x.credit >= 0 || len(x.places) <= fewPlaces || strings.HasSuffix(file, "/") { // A JAR's directories are not listed.
		return x.places
	}
	if x.listed == nil {
		x.list()
	}
	_, file = splitVersion(file)
	positions := append(slices.Collect(x.listed.Candidates(file)), x.unlisted...)
	slices.Sort(positions)
	var places []*Place
	for _, i := range slices.Compact(positions) {
		places = append(places, x.places[i])
	}
	return places
}

func (x *Index) list() {
	x.listed = new(Multimap)
	for i, place := range x.places {
		if place.InJDK || place.entry == nil || place.IsFolder() && !x.listsFolders {
			x.unlisted = append(x.unlisted, i)
			continue
		}
		for member := range place.entry.Names() {
			_, file := splitVersion(member)
			x.listed.Add(file, i)
		}
	}
}

// A pathIndex finds the places that a [Path] adds to those of its parent.
type pathIndex struct {
	files *Index
	// These hold the first usable place for each key.
	byName, byReal map[string]*Place
}

func (p *Path) index() *pathIndex {
	if p.indexed != nil {
		return p.indexed
	}
	own := p.Places
	if p.parent != nil {
		own = own[len(p.parent.Places):]
	}
	p.indexed = &pathIndex{files: NewIndex(own), byName: map[string]*Place{}, byReal: map[string]*Place{}}
	p.indexed.files.listsFolders = p.listsFolders
	for _, place := range slices.Backward(p.indexed.files.places) {
		p.indexed.byName[place.Name] = place
		p.indexed.byReal[place.Real] = place
	}
	return p.indexed
}

// ListFolders says that the folders on the path do not change, so that its index may list them too.
func (p *Path) ListFolders() {
	p.listsFolders = true
	p.indexed = nil
}

// Candidates is [Index.Candidates] for the places of the path.
func (p *Path) Candidates(file string) []*Place {
	own := p.index().files.Candidates(file)
	if p.parent == nil {
		return own
	}
	return slices.Concat(p.parent.Candidates(file), own)
}

// PlaceOf returns the place that a class's source stands for, or nil.
func (p *Path) PlaceOf(source string) *Place {
	if strings.HasPrefix(source, modulePrefix) {
		source = imageName
	}
	if place := p.first(func(x *pathIndex) *Place { return x.byName[source] }); place != nil {
		return place
	}
	l, ok := ParseLocation(source)
	if !ok {
		return nil
	}
	l.File = RealPath(l.File)
	return p.first(func(x *pathIndex) *Place { return x.byReal[l.String()] })
}

// first returns what a look-up finds in the path's ancestors, or else in the path.
func (p *Path) first(lookUp func(*pathIndex) *Place) *Place {
	if p.parent != nil {
		if place := p.parent.first(lookUp); place != nil {
			return place
		}
	}
	return lookUp(p.index())
}
