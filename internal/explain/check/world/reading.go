package world

import (
	"strings"
	"sync"
	"sync/atomic"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
)

// A reading is a world's one attempt to read a class.
type reading struct {
	once     sync.Once
	copy     *search.Copy // Nil if there is none.
	examined atomic.Bool  // This world has checked the whole class.
}

// readings are by internal name. A sync.Map would take several cache misses for each, as nearly all are new.
type readings struct {
	mu     sync.Mutex
	byName map[string]*reading
}

// of returns the reading of a class, which may be yet to begin.
func (rs *readings) of(name string) *reading {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r := rs.byName[name]
	if r == nil {
		r = new(reading)
		rs.byName[name] = r
	}
	return r
}

func (rs *readings) forget(name string) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	delete(rs.byName, name)
}

// winner returns the copy of a class that is used, or nil. It is read only once, although each
// loader asks.
func (w *World) winner(name string) *search.Copy {
	r := w.winners.of(name)
	r.once.Do(func() {
		r.copy = w.inherited[name]
		if r.copy == nil {
			r.copy = w.read(classfile.ToUTF8(name))
		}
		if r.copy != nil && !r.copy.Place.InJDK {
			w.FilesRead.Add(1)
			w.BytesRead.Add(int64(len(r.copy.Data)))
		}
	})
	return r.copy
}

func (w *World) read(name string) *search.Copy {
	for _, place := range w.PlacesOf(name) {
		if c, ok := w.CopyIn(place, name+".class"); ok && c.HiddenBy == "" {
			return &c
		}
	}
	return nil
}

// NoteExamined records that a class has been checked whole, so that the next world does not inherit its file.
func (w *World) NoteExamined(name string) { w.winners.of(name).examined.Store(true) }

// Inherit takes over some bytes of files from an old world, so as not to inflate them again. No thread may use either.
func (w *World) Inherit(old *World, room int64) { w.inherited = old.bequest(room) }

// bequest returns the files that the next world is likely to need: those that this one read for the
// sake of other classes. Either their turn is still to come,
// or many use them. What is left of the room goes to those that it inherited and did not need.
func (w *World) bequest(room int64) map[string]*search.Copy {
	files := map[string]*search.Copy{}
	add := func(name string, c *search.Copy) {
		if c != nil && !c.Place.InJDK && int64(len(c.Data)) <= room {
			room -= int64(len(c.Data))
			files[strings.Clone(name)] = c // The name may point into another class's file.
		}
	}
	for name, r := range w.winners.byName {
		if !r.examined.Load() {
			add(name, r.copy)
		}
	}
	for name, c := range w.inherited {
		if w.winners.byName[name] == nil {
			add(name, c)
		}
	}
	return files
}

// FileOf returns the file of a class that need not load, or nil if it does not parse.
func (w *World) FileOf(name string) *classfile.File {
	if c := w.App.Loaded(name); c != nil {
		return c.File
	}
	found := w.winner(name)
	if found == nil {
		return nil
	}
	file, _ := classfile.Parse(found.Data, classfile.Options{Release: w.Path.JDK.Release, Preview: true, Trusted: true}) // Loading reports the error.
	return file
}
